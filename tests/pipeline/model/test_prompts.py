"""What the model is shown."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from statistics import mean
from urllib.request import urlopen

import pytest

from askmart import demo
from knowledge.cards import Example
from knowledge.embeddings import Lexical, Remote
from knowledge.library import load_library
from knowledge.retrieval import Retriever
from knowledge.rights import Role
from pipeline.model.planner import ModelPlanner
from pipeline.turn.context import Switches
from scripts.retrieval import card_characters, demo_questions, shown_for
from scripts.services import Server, free_port
from tests.support.model_server import Failure, ModelServer, Stall, written

QUESTION = "типичный LFL РТО магазина в Ростове за май"
DECLINE = {"action": "missing"}


@pytest.fixture
def prompt(chat, server):
    async def of(question):
        server.script(DECLINE)
        await chat.say(question)
        return server.prompts[-1]

    return of


async def test_it_holds_what_the_question_needs(prompt):
    shown = await prompt(QUESTION)
    needed = ("duckdb", "Today: 2025-06-19", "city = 'Ростов-на-Дону'", "2025-05-01..2025-05-31", "= SUM(sales)")
    assert all(part in shown for part in (*needed, "Hint: LFL", "LFL РТО в Туле", "- receipt_id", "- sold_at"))
    assert not any(part in shown for part in ("- fiscal_drive_no", "stock_amount", "customer_phone"))


async def test_the_stable_part_comes_first(prompt):
    one, other = await prompt(QUESTION), await prompt(QUESTION.replace("май", "март"))
    assert one.partition("Linked:")[0] == other.partition("Linked:")[0]
    assert one.partition("\nTable ")[0] == (await prompt("типичные потери за май")).partition("\nTable ")[0]


async def test_it_is_small_and_holds_the_gold_query_s_columns(context, retriever):
    shown = [await shown_for(case, context, retriever) for case in demo_questions()]
    assert mean(each.characters for each in shown) <= card_characters() / 3
    assert mean(not each.missing for each in shown) >= 0.98


def test_the_command_sends_the_same_prompts_for_the_same_question(server, data_dir):
    settings = {"LLM_BASE_URL": server.url, "LLM_MODEL": "scripted", "DATA_DIR": str(data_dir)}
    for seed in "12":
        server.script(written("SELECT MEDIAN(sales_area) FROM stores WHERE city = 'Самара'"))
        done = subprocess.run(
            [sys.executable, "-c", "from askmart.cli import main; main()", "ask", "--json"],
            input=json.dumps({"chat": seed, "say": "типичная площадь магазина в Самаре"}),
            env=os.environ | settings | {"PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        )
        reply = json.loads(done.stdout)
        assert (reply["kind"], reply["planner"], reply["model_calls"]) == ("answer", "model", 1)
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize(
    ("part", "text", "shown"),
    [
        ("values", "Ростов-на-Дону", False),
        ("examples", "LFL РТО в Туле", False),
        ("columns", "- fiscal_drive_no", True),
    ],
)
async def test_a_retriever_can_be_turned_off(chat, prompt, part, text, shown):
    assert (text in await prompt(QUESTION)) != shown
    chat.change(switches=Switches(**{part: False}))
    assert (text in await prompt(QUESTION)) == shown


@pytest.mark.parametrize(("masking", "nearest"), [(True, "разброс цен"), (False, "пик продаж")])
async def test_examples_are_compared_without_their_values(chat, prompt, demo_warehouse, tmp_path, masking, nearest):
    questions = ["разброс цен в Туле за май", "пик продаж в Нижнем Новгороде за первое полугодие 2024"]
    examples = [Example(question=question, sql="SELECT MAX(sales) FROM receipts") for question in questions]
    library = await load_library(demo.CARDS, demo_warehouse, tmp_path, examples=examples)
    chat.change(knowledge=await library.view(), switches=Switches(masking=masking))
    shown = await prompt("разброс всяких цен в Нижнем Новгороде за первое полугодие 2024")
    assert max(questions, key=shown.find).startswith(nearest)  # The nearest comes last.


@pytest.mark.parametrize(
    ("role", "question", "secrets"),
    [
        (Role(hidden=("cost",)), "типичная маржа и закупочная стоимость за май", ["- cost number", "- cost)"]),
        (Role(hidden=("is_lfl",)), QUESTION, ["is_lfl"]),
        (Role(tables=("receipts", "stores")), "типичный уровень потерь за май", ["losses", "loss_amount", "Потери"]),
        (Role(rows={"city": "Казань"}), QUESTION, ["Ростов-на-Дону", "Тула"]),
    ],
)
async def test_it_holds_nothing_beyond_the_asker_s_rights(
    chat, server, prompt, make_knowledge, demo_warehouse, role, question, secrets
):
    open_to_all = await prompt(question)
    assert all(secret in server.prompts[0] + open_to_all for secret in secrets)
    chat.change(knowledge=await make_knowledge(demo_warehouse, demo.CARDS, role))
    server.requests.clear()
    near_miss = written("SELECT COUNT(*) FROM stores WHERE city = 'Ростов'")
    server.script({"action": "more", "text": "all"}, near_miss, DECLINE)
    await chat.say(question)
    assert len(server.requests) == 3
    assert [
        line for line in json.dumps(server.requests, ensure_ascii=False).split("\\n") if any(s in line for s in secrets)
    ] == []


async def test_the_model_s_query_counts_only_the_asker_s_rows(chat, server, make_knowledge, demo_warehouse, rows):
    chat.change(knowledge=await make_knowledge(demo_warehouse, demo.CARDS, Role(rows={"city": "Казань"})))
    sql = "SELECT MEDIAN(sales_area), COUNT(*) FROM stores"
    server.script(written(sql))
    assert list((await chat.say("типичная площадь")).result.rows) == await rows(f"{sql} WHERE city = 'Казань'")


async def test_the_cards_vectors_are_computed_once(chat, server, prompt, tmp_path):
    for _ in range(2):
        chat.model = ModelPlanner(server.endpoint(), Retriever(Remote(server.url, "vectors"), tmp_path))
        assert "= SUM(sales)" in await prompt(QUESTION)
    assert server.embedded.count("номер фискального накопителя") == 1


async def test_instances_share_a_chroma_server(chat, server, prompt, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def ready():
        with suppress(OSError), urlopen(f"{url}/api/v2/heartbeat"):
            return True
        return False

    alone = await prompt(QUESTION)
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", str(port)]
    with Server(url, port, command, tmp_path, ready, stop_signal="KILL").running():
        for instance in ("first", "second"):
            chat.model = ModelPlanner(server.endpoint(), Retriever(Lexical(), tmp_path / instance, url))
            assert await prompt(QUESTION) == alone
        assert not (tmp_path / "second").exists()  # It found the vectors there, and computed none.
    assert await prompt(QUESTION) == alone  # The search by words takes over.


@pytest.mark.parametrize("fault", [Failure(401), Stall()])
async def test_the_search_is_by_words_while_the_embeddings_fail(chat, server, prompt, tmp_path, fault):
    by_words = await prompt(QUESTION)
    with ModelServer() as broken:
        broken.embeddings_fault = fault
        chat.model = ModelPlanner(server.endpoint(), Retriever(Remote(broken.url, "vectors"), tmp_path, seconds=0.2))
        assert await prompt(QUESTION) == by_words


def test_embeddings_go_one_by_one_where_a_batch_is_refused(server):
    server.embeddings_batch = 1
    assert len(Remote(server.url, "vectors").embed(["one", "two"])) == 2


async def test_a_chance_link_is_not_shown(prompt):
    linked = (await prompt("размах чеков дороже 2000 руб в выручке своего отдела за май")).partition("Linked:")[2]
    assert '"май": 2025' in linked
    assert '"2000' not in linked
    assert '"своего"' not in linked
