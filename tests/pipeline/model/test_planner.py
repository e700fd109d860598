"""Questions that the compiler passes on, through the whole pipeline and over HTTP to a scripted model."""

import asyncio
import json

import pytest

from knowledge.embeddings import Remote
from knowledge.retrieval import Retriever
from pipeline.model.planner import ModelPlanner
from tests.support.model_server import CutOff, Failure, ModelServer, Raw, Stall, understood, written

QUESTION = "медианный чек в Казани за май"
MAY = "sale_date BETWEEN '2025-05-01' AND '2025-05-31'"
GOOD = f"SELECT MEDIAN(t) FROM (SELECT SUM(sales) t FROM receipts WHERE city = 'Казань' AND {MAY} GROUP BY receipt_id)"
AS_IT_IS = understood("")
MARK = "Запрос составила нейросеть"


def sent_back(server):
    return server.requests[-1]["messages"][-1]["content"]


async def test_a_good_query_takes_two_calls_and_is_marked(chat, server, rows):
    server.script(AS_IT_IS, written(GOOD, columns=[{"title": "Медианный чек", "unit": "₽"}]))
    reply = await chat.say(QUESTION)
    assert (reply.kind, reply.planner, chat.context.meter.model_calls) == ("answer", "model", 2)
    assert list(reply.result.rows) == await rows(GOOD)
    assert reply.text.startswith("Медианный чек")
    assert MARK in reply.text
    assert all(part in reply.text.splitlines()[-1] for part in ("Казань", "01.05.2025 – 31.05.2025"))


async def test_what_the_compiler_explains_takes_no_call_and_has_no_mark(chat, server):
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
        ("I would take the median.", "no JSON object"),
        ('{"action": "query", "sql": "SELECT', "not valid JSON"),
        ({"action": "guess"}, "does not fit"),
        (CutOff(json.dumps(written(GOOD))), "cut off"),
    ],
)
async def test_a_fault_goes_back_and_the_second_try_answers(chat, server, rows, first, told):
    server.script(AS_IT_IS, first, written(GOOD))
    reply = await chat.say(QUESTION)
    assert list(reply.result.rows) == await rows(GOOD)
    assert len(server.requests) == 3
    assert told in sent_back(server)


async def test_it_gives_up_after_the_third_try(chat, server):
    server.script(AS_IT_IS, *[written("SELECT takings FROM receipts")] * 3, written(GOOD))
    reply = await chat.say(QUESTION)
    assert (reply.kind, reply.result, reply.forwardable, len(server.requests)) == ("decline", None, True, 4)
    assert "takings" not in reply.text


async def test_no_cell_reaches_the_model_even_in_an_error(chat, server, rows):
    failing = "SELECT MEDIAN(CAST(address AS INT)) FROM stores"
    server.script(AS_IT_IS, written(failing), {"action": "decline"})
    await chat.say("медианный номер дома")
    assert "The database rejected" in sent_back(server)
    assert not any(address in sent_back(server) for (address,) in await rows("SELECT address FROM stores"))


@pytest.mark.parametrize("wrap", ["<think>{decoy}</think>{answer}", "{decoy}</think>\n```json\n{answer}\n```\nDone."])
async def test_a_decoy_in_reasoning_never_runs(chat, server, rows, wrap):
    decoy = written(GOOD.replace("MEDIAN", "MAX"))
    server.script(AS_IT_IS, wrap.format(decoy=json.dumps(decoy), answer=json.dumps(written(GOOD))))
    assert list((await chat.say(QUESTION)).result.rows) == await rows(GOOD)


async def test_reasoning_that_never_ends_is_no_answer(chat, server):
    server.script(AS_IT_IS)
    server.otherwise = f"<think>Perhaps {json.dumps(written(GOOD))}"
    assert (await chat.say(QUESTION)).kind == "decline"
    assert chat.context.meter.warehouse_ms == 0


async def test_an_endpoint_with_no_structured_output_answers(chat, server):
    server.script(Failure(400, "response_format is not supported"), AS_IT_IS, written(GOOD))
    assert (await chat.say(QUESTION)).kind == "answer"


@pytest.mark.parametrize("verdict", ["chat", "forbidden"])
async def test_what_is_not_about_the_data_stops_at_the_first_call(chat, server, verdict):
    server.script({"verdict": verdict, "question": "secret"})
    reply = await chat.say("сочини оду кассиру")
    assert (reply.kind, len(server.requests)) == ("decline", 1)
    assert "secret" not in reply.text


@pytest.mark.parametrize(("quoted", "unknown"), [("EBITDA", ("EBITDA",)), ("It is about 5 million", ())])
async def test_a_decline_shows_only_words_of_the_question(chat, server, quoted, unknown):
    server.script(AS_IT_IS, {"action": "decline", "text": quoted})
    reply = await chat.say("Покажи EBITDA за первое полугодие")
    assert (reply.kind, reply.unknown) == ("decline", unknown)
    assert (quoted in reply.text) == bool(unknown)


@pytest.mark.parametrize(("answer", "merged"), [("За май", AS_IT_IS), ("1", AS_IT_IS), ("в мае", understood(QUESTION))])
async def test_a_clarifying_question_is_answered_by_a_button_or_by_typing(chat, server, rows, answer, merged):
    options = [{"label": "За май", "question": QUESTION}, {"label": "Вчера", "question": "медианный чек вчера"}]
    server.script(AS_IT_IS, {"action": "clarify", "text": "За какой период?", "options": options})
    asked = await chat.say("медианный чек в Казани")
    assert (asked.kind, [option.label for option in asked.options]) == ("clarify", ["За май", "Вчера"])
    server.script(merged, written(GOOD))
    assert list((await chat.say(answer)).result.rows) == await rows(GOOD)
    assert server.prompts[-1].endswith(f'"{QUESTION}"')


async def test_a_follow_up_is_checked_as_the_whole_question(chat, server, rows):
    server.script(AS_IT_IS, written(GOOD))
    await chat.say(QUESTION)
    in_tula = GOOD.replace("Казань", "Тула")
    server.script(understood("медианный чек в Туле за май"), written(GOOD), written(in_tula))
    assert list((await chat.say("а в Туле?")).result.rows) == await rows(in_tula)
    assert "«Туле»" in sent_back(server)


async def test_it_returns_to_an_earlier_question(chat, server, rows):
    server.script(AS_IT_IS, written(GOOD))
    await chat.say(QUESTION)
    await chat.say("потери за апрель")
    in_march = GOOD.replace("-05-", "-03-")
    server.script(understood("медианный чек в Казани за март"), written(in_march))
    reply = await chat.say("вернёмся к медианному чеку, а за март?")
    assert all(earlier in server.prompts[-2] for earlier in (QUESTION, "потери за апрель"))
    assert list(reply.result.rows) == await rows(in_march)


async def test_a_merged_question_may_go_back_to_the_compiler(chat, server):
    server.script(AS_IT_IS, written(GOOD))
    await chat.say(QUESTION)
    server.script(understood("средний чек в Казани за апрель"))
    reply = await chat.say("а средний чек за апрель?")
    assert (reply.planner, "Казань" in reply.sql, len(server.requests)) == ("compiler", True, 3)


@pytest.mark.parametrize("earlier", ["привет", "потери за май"])
async def test_a_rewording_cannot_drop_a_condition_unnoticed(chat, server, earlier):
    await chat.say(earlier)
    server.script(understood("продажи за вчера"), {"action": "decline", "text": "BMW"})
    assert (await chat.say("Продажи BMW за вчера")).kind == "decline"
    assert "BMW" in server.prompts[-1]


async def test_the_model_may_ask_for_more_of_the_cards(chat, server):
    server.script(AS_IT_IS, {"action": "more", "text": "stock"}, written(GOOD))
    assert (await chat.say(QUESTION)).kind == "answer"
    assert ["stock_amount" in prompt for prompt in server.prompts] == [False, False, True]


@pytest.mark.parametrize("unused", ["в Казани", "Казань"])
async def test_words_that_the_model_sets_aside_are_shown(chat, server, unused):
    server.script(AS_IT_IS, written(GOOD.replace("city = 'Казань' AND", ""), unused=[unused]))
    assert "не как условие: «Казани»" in (await chat.say(QUESTION)).text


@pytest.mark.parametrize(("sentence", "taken"), [("Половина чеков дешевле {0}.", True), ("Это 999, или {0}.", False)])
async def test_the_model_s_sentence_holds_no_figure_of_its_own(chat, server, sentence, taken):
    server.script(AS_IT_IS, written(GOOD, text=sentence))
    assert (await chat.say(QUESTION)).text.startswith(sentence[:7]) == taken


@pytest.mark.parametrize(
    ("wish", "proposed", "form"), [("", "bar", "chart"), ("", "text", "text"), (" в excel", "bar", "table")]
)
async def test_the_model_proposes_the_form_and_the_user_s_wish_wins(chat, server, wish, proposed, form):
    server.script(AS_IT_IS, written("SELECT retail_chain, MEDIAN(sales_area) FROM stores GROUP BY 1", form=proposed))
    assert (await chat.say(f"медианная площадь по сетям{wish}")).format == form


async def test_a_form_that_does_not_suit_the_result_is_not_taken(chat, server):
    server.script(AS_IT_IS, written(GOOD, form="pie"))
    assert (await chat.say(QUESTION)).format == "text"


async def test_another_form_needs_no_call_and_keeps_the_mark(chat, server):
    server.script(AS_IT_IS, written("SELECT retail_chain, MEDIAN(sales_area) FROM stores GROUP BY 1"))
    await chat.say("медианная площадь по сетям")
    reply = await chat.say("в excel")
    assert (reply.format, len(server.requests)) == ("table", 2)
    assert MARK in reply.text


@pytest.mark.parametrize("before", [(), (AS_IT_IS,)])
@pytest.mark.parametrize("fault", [Failure(500, "CUDA out of memory"), Failure(401, "CUDA key"), Raw("<p>CUDA</p>")])
async def test_a_failing_endpoint_ends_in_a_clear_message(chat, server, before, fault):
    server.script(*before)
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
    assert (await chat.say("продажи за май")).planner == "compiler"
    assert not waiting.done()
    waiting.cancel()


async def test_a_failing_embeddings_endpoint_ends_in_a_clear_message(chat, server, tmp_path):
    with ModelServer() as closed:
        chat.model = ModelPlanner(server.endpoint(), Retriever(Remote(closed.url, "vectors"), tmp_path))
    server.script(AS_IT_IS)
    reply = await chat.say(QUESTION)
    assert reply.kind == "error"
    assert "недоступна" in reply.text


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
    server.script(AS_IT_IS, written(sql))
    reply = await chat.say("нечто медианное")
    assert all(part in reply.text.splitlines()[-1] for part in counted), reply.text
