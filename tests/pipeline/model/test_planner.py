"""Questions for the model, through the whole pipeline and over HTTP to a scripted model."""

import asyncio
import json
from datetime import date

import pytest

from pipeline.chain import Pipeline
from pipeline.model.planner import ModelPlanner
from pipeline.turn.context import Switches
from pipeline.turn.request import Request
from tests.support.model_server import CutOff, Failure, Raw, Stall, typed, written

QUESTION = "медианный чек в Казани за май"
MAY = "sale_date BETWEEN '2025-05-01' AND '2025-05-31'"
GOOD = f"SELECT MEDIAN(t) FROM (SELECT SUM(sales) t FROM receipts WHERE city = 'Казань' AND {MAY} GROUP BY receipt_id)"
TYPED = {
    "show": ["f1"],
    "period": ["май"],
    "where": [{"key": "receipts.city", "op": "is", "values": ["казань"]}],
    "figures": [{"kind": "median", "name": "f1", "of": "receipts.rto", "per": ["receipts.receipt_id"]}],
}
MARK = "Запрос составила нейросеть"


@pytest.fixture(autouse=True)
def without_the_parser(chat):
    chat.change(switches=Switches(compiler=False))


def in_city(name, op="is"):
    return [{"key": "receipts.city", "op": op, "values": [name]}]


def sent_back(server):
    return server.requests[-1]["messages"][-1]["content"]


async def test_a_good_query_in_sql_takes_one_call_and_is_marked(chat, server, rows):
    server.script(written(GOOD, columns=[{"title": "Медианный чек", "unit": "₽"}]))
    reply = await chat.say(QUESTION)
    assert (reply.kind, reply.planner, chat.context.meter.model_calls) == ("answer", "model", 1)
    assert list(reply.result.rows) == await rows(GOOD)
    assert reply.text.startswith("Медианный чек")
    assert MARK in reply.text
    assert all(part in reply.text.splitlines()[-1] for part in ("Казань", "01.05.2025 – 31.05.2025"))


async def test_a_typed_query_goes_the_way_of_a_parsed_one(chat, server, rows):
    server.script(typed(**TYPED))
    reply = await chat.say(QUESTION)
    assert (reply.planner, chat.context.meter.model_calls, MARK in reply.text) == ("model", 1, True)
    assert float(reply.result.rows[0][0]) == pytest.approx(float((await rows(GOOD))[0][0]), abs=0.01)
    assert any(option.edits for option in reply.options)


async def test_a_digest_of_a_typed_query_moves_on_with_no_call(chat, server):
    server.script(typed(**TYPED | {"period": ["2025-06-18"]}))
    await chat.say("медианный чек в Казани за вчера")
    chat.change(today=date(2025, 3, 11))
    turn = await Pipeline(chat.runner, chat.folder).answer(Request((), about=chat.dialog.topics[-1]), chat.context)
    assert (turn.reply.planner, "2025-03-10" in turn.reply.sql) == ("model", True)


async def test_a_digest_of_raw_sql_asks_its_question_again(chat, server):
    server.script(written(GOOD), written(GOOD.replace("'Казань'", "'Тула'")), written(GOOD))
    await chat.say(QUESTION)
    pipeline = Pipeline(chat.runner, chat.folder, chat.model)
    turn = await pipeline.answer(Request((), about=chat.dialog.topics[-1]), chat.context)
    assert (turn.reply.kind, "«Казани»" in sent_back(server)) == ("answer", True)


async def test_a_message_too_long_for_the_parser_goes_whole_to_the_model(chat, server):
    server.script({"action": "missing"})
    reply = await chat.say(f"выручка за май {'пожалуйста ' * 80} без Казани")
    assert (reply.kind, "без Казани" in server.prompts[0]) == ("decline", True)


async def test_the_model_may_ask_why(chat, server):
    server.script(typed(action="why", show=["receipts.rto"], period=["май"]))
    await chat.say("отчего такая петрушка с выручкой за май")
    assert chat.dialog.topics[-1].explains


@pytest.mark.parametrize(
    "wrong", [typed(**TYPED | {"where": in_city("Казань", "is_not")}), written(GOOD.replace("=", "<>"))]
)
async def test_a_reading_that_the_model_insists_on_is_confirmed_first(chat, server, wrong):
    server.otherwise = wrong
    asked = await chat.say(QUESTION)
    assert (asked.kind, asked.result, chat.context.meter.warehouse_ms) == ("clarify", None, 0)
    assert "кроме" in asked.text
    reply = await chat.say(asked.options[0].says)
    assert (reply.kind, reply.planner, len(server.requests)) == ("answer", "model", 2)


async def test_a_confirmation_is_not_given_by_another_message(chat, server):
    server.otherwise = typed(**TYPED | {"where": in_city("Тула")})
    for text in (QUESTION, QUESTION, "нет"):
        assert (await chat.say(text)).kind != "answer"


async def test_what_the_parser_explains_takes_no_call_and_has_no_mark(chat, server):
    chat.change(switches=Switches())
    reply = await chat.say("продажи в Казани за май")
    assert (reply.planner, server.requests) == ("compiler", [])
    assert MARK not in reply.text


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (written(GOOD.replace("sales", "takings")), "takings"),
        (written(GOOD.replace("'Казань'", "'Казан'")), "The nearest: 'Казань'"),
        (written(GOOD.replace("city = 'Казань' AND", "")), "«Казани»"),
        (written(GOOD.replace(f"AND {MAY}", "")), "no condition on sale_date"),
        (written(GOOD.replace("SUM(sales)", "SUM(CAST(store_name AS INT))")), "The database rejected"),
        (written(f"{GOOD}; DROP TABLE stores"), "one"),
        (written("DELETE FROM stores"), "SELECT"),
        (written("SELECT customer_phone FROM receipts"), "customer_phone"),
        (written("SELECT FROM WHERE ("), "Reply again"),
        (written(f"SELECT city FROM receipts, stores WHERE {MAY} AND stores.city = 'Казань'"), "The database rejected"),
        (written(""), "Reply again"),
        (typed(**TYPED | {"where": in_city("Козельск")}), "has no value"),
        (typed(**TYPED | {"where": []}), "«Казани»"),
        (typed(**TYPED | {"period": ["апрель"]}), "«май»"),
        (typed(**TYPED | {"by": ["losses.loss_reason"]}), "is not kept by"),
        (typed(**TYPED, having="x"), "does not fit"),
        ("I would take the median.", "no JSON object"),
        ('{"action": "query", "sql": "SELECT', "not valid JSON"),
        ({"action": "guess"}, "does not fit"),
        (CutOff(json.dumps(written(GOOD))), "cut off"),
    ],
)
async def test_a_fault_goes_back_and_the_second_try_answers(chat, server, rows, first, told):
    server.script(first, written(GOOD))
    reply = await chat.say(QUESTION)
    assert list(reply.result.rows) == await rows(GOOD)
    assert len(server.requests) == 2
    assert told in sent_back(server)


async def test_it_gives_up_after_the_third_try(chat, server):
    server.script(*[written("SELECT takings FROM receipts")] * 3, written(GOOD))
    reply = await chat.say(QUESTION)
    assert (reply.kind, reply.result, reply.forwardable, len(server.requests)) == ("decline", None, True, 3)
    assert "takings" not in reply.text


async def test_no_cell_reaches_the_model_even_in_an_error(chat, server, rows):
    failing = "SELECT MEDIAN(CAST(address AS INT)) FROM stores"
    server.script(written(failing), {"action": "missing"})
    await chat.say("медианный номер дома")
    assert "The database rejected" in sent_back(server)
    assert not any(address in sent_back(server) for (address,) in await rows("SELECT address FROM stores"))


@pytest.mark.parametrize("wrap", ["<think>{decoy}</think>{answer}", "{decoy}</think>\n```json\n{answer}\n```\nDone."])
async def test_a_decoy_in_reasoning_never_runs(chat, server, rows, wrap):
    decoy = written(GOOD.replace("MEDIAN", "MAX"))
    server.script(wrap.format(decoy=json.dumps(decoy), answer=json.dumps(written(GOOD))))
    assert list((await chat.say(QUESTION)).result.rows) == await rows(GOOD)


@pytest.mark.parametrize("reply", [written(f"```sql\n{GOOD}\n```"), f"Here:\n```sql\n{GOOD}\n```"])
async def test_sql_may_come_in_fences(chat, server, rows, reply):
    server.script(reply)
    assert list((await chat.say(QUESTION)).result.rows) == await rows(GOOD)


async def test_reasoning_that_never_ends_is_no_answer(chat, server):
    server.otherwise = f"<think>Perhaps {json.dumps(written(GOOD))}"
    assert (await chat.say(QUESTION)).kind == "decline"
    assert chat.context.meter.warehouse_ms == 0


async def test_an_endpoint_with_no_structured_output_answers(chat, server):
    server.script(Failure(400, "response_format is not supported"), written(GOOD))
    assert (await chat.say(QUESTION)).kind == "answer"


@pytest.mark.parametrize("verdict", ["chat", "forbidden"])
async def test_what_is_not_about_the_data_is_declined(chat, server, verdict):
    server.script({"action": verdict, "text": "secret"})
    reply = await chat.say("сочини оду кассиру")
    assert (reply.kind, len(server.requests)) == ("decline", 1)
    assert "secret" not in reply.text


@pytest.mark.parametrize(("quoted", "unknown"), [("EBITDA", ("EBITDA",)), ("It is about 5 million", ())])
async def test_a_decline_shows_only_words_of_the_question(chat, server, quoted, unknown):
    server.script({"action": "missing", "text": quoted})
    reply = await chat.say("Покажи EBITDA за первое полугодие")
    assert (reply.kind, reply.unknown) == ("decline", unknown)
    assert (quoted in reply.text) == bool(unknown)


@pytest.mark.parametrize("answer", ["За май", "1", "в мае"])
async def test_a_clarifying_question_is_answered_by_a_button_or_by_typing(chat, server, rows, answer):
    options = [{"label": "За май", "question": QUESTION}, {"label": "Вчера", "question": "медианный чек вчера"}]
    server.script({"action": "ask", "text": "За какой период?", "options": options}, written(GOOD))
    asked = await chat.say("медианный чек в Казани")
    assert (asked.kind, [option.label for option in asked.options]) == ("clarify", ["За май", "Вчера"])
    assert list((await chat.say(answer)).result.rows) == await rows(GOOD)


async def test_a_missing_period_is_asked_for_in_our_own_words(chat, server):
    server.script(typed(**TYPED | {"period": []}))
    assert "За какой период" in (await chat.say("медианный чек в Казани")).text


async def test_a_follow_up_edits_the_last_query(chat, server):
    same = ["show", "period", "where"]
    server.script(typed(**TYPED), typed(same=same), typed(same=same, where=in_city("Тула")))
    await chat.say(QUESTION)
    reply = await chat.say("а в Туле?")
    assert '"per":["receipts.receipt_id"]' in server.prompts[1]
    assert "«Туле»" in sent_back(server)
    assert ("Тула" in reply.sql, "Казань" in reply.sql, "2025-05-01" in reply.sql) == (True, False, True)


async def test_a_follow_up_cannot_lose_a_condition(chat, server):
    server.script(typed(**TYPED), *[typed(same=["show", "period"], by=["@day"])] * 2)
    await chat.say(QUESTION)
    assert (await chat.say("по дням")).kind == "clarify"


async def test_a_follow_up_of_raw_sql_is_remembered_as_a_whole_question(chat, server, rows):
    in_tula, whole = GOOD.replace("Казань", "Тула"), "медианный чек в Туле за май"
    server.script(written(GOOD), written(in_tula, question=whole))
    await chat.say(QUESTION)
    reply = await chat.say("а в Туле?")
    assert (list(reply.result.rows), reply.question) == (await rows(in_tula), whole)


async def test_the_model_may_ask_for_more_of_the_cards(chat, server):
    server.script({"action": "more", "text": "stock"}, written(GOOD))
    assert (await chat.say(QUESTION)).kind == "answer"
    assert ["stock_amount" in prompt for prompt in server.prompts] == [False, True]


@pytest.mark.parametrize(("sentence", "taken"), [("Половина чеков дешевле {0}.", True), ("Это 999, или {0}.", False)])
async def test_the_model_s_sentence_holds_no_figure_of_its_own(chat, server, sentence, taken):
    server.script(written(GOOD, sentence=sentence))
    assert (await chat.say(QUESTION)).text.startswith(sentence[:7]) == taken


@pytest.mark.parametrize(
    ("wish", "proposed", "form"), [("", "bar", "chart"), ("", "text", "text"), (" в excel", "bar", "table")]
)
async def test_the_model_proposes_the_form_and_the_user_s_wish_wins(chat, server, wish, proposed, form):
    server.script(written("SELECT retail_chain, MEDIAN(sales_area) FROM stores GROUP BY 1", form=proposed))
    assert (await chat.say(f"медианная площадь по сетям{wish}")).format == form


async def test_a_form_that_does_not_suit_the_result_is_not_taken(chat, server):
    server.script(written(GOOD, form="pie"))
    assert (await chat.say(QUESTION)).format == "text"


async def test_another_form_needs_no_call_and_keeps_the_mark(chat, server):
    server.script(written("SELECT retail_chain, MEDIAN(sales_area) FROM stores GROUP BY 1"))
    await chat.say("медианная площадь по сетям")
    reply = await chat.say("в excel")
    assert (reply.format, len(server.requests)) == ("table", 1)
    assert MARK in reply.text


@pytest.mark.parametrize("fault", [Failure(500, "CUDA out of memory"), Failure(401, "CUDA key"), Raw("<p>CUDA</p>")])
async def test_a_failing_endpoint_ends_in_a_clear_message(chat, server, fault):
    server.otherwise = fault
    reply = await chat.say(QUESTION)
    assert reply.kind == "error"
    assert "недоступна" in reply.text
    assert "CUDA" not in reply.text


async def test_a_stalled_endpoint_ends_at_the_deadline(chat, server, retriever):
    chat.model = ModelPlanner(server.endpoint(seconds=0.3), retriever)
    server.otherwise = Stall()
    reply = await chat.say(QUESTION)
    assert reply.kind == "error"
    assert "не ответила" in reply.text


async def test_the_compiler_answers_while_the_model_stalls(chat, server):
    server.otherwise = Stall()
    waiting = asyncio.create_task(chat.say(QUESTION))
    while not server.requests:
        await asyncio.sleep(0.01)
    chat.change(switches=Switches())
    assert (await chat.say("продажи за май")).planner == "compiler"
    assert not waiting.done()
    waiting.cancel()


@pytest.mark.parametrize(
    ("sql", "counted"),
    [
        (
            f"SELECT t.v FROM stores s, "
            f"LATERAL (SELECT SUM(sales) v FROM receipts WHERE store_id = s.store_id AND {MAY}) t",
            ["РТО", "01.05.2025 – 31.05.2025"],
        ),
        (
            f"SELECT n, COUNT(*) FROM generate_series(1, 3) g(n) JOIN receipts ON quantity = n WHERE {MAY} GROUP BY 1",
            ["01.05.2025 – 31.05.2025"],
        ),
        (
            "SELECT MEDIAN(sales_area) FROM stores WHERE city <> 'Тула' AND NOT has_bakery",
            ["медиана", "кроме Тула", "нет"],
        ),
        (
            "SELECT SUM(stock_amount) FROM stock WHERE stock_date = (SELECT MAX(stock_date) FROM stock)",
            ["последний день"],
        ),
    ],
)
async def test_what_was_counted_is_read_off_the_query(chat, server, sql, counted):
    server.script(written(sql))
    reply = await chat.say("нечто медианное")
    assert all(part in reply.text.splitlines()[-1] for part in counted), reply.text
