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
from pipeline.context import Switches
from pipeline.model.planner import ModelPlanner
from scripts.retrieval import card_characters, demo_questions, shown_for
from scripts.services import Server, free_port
from tests.support.model_server import understood, written

QUESTION = "медианный LFL РТО магазина в Ростове за май"
DECLINE = {"action": "decline"}


@pytest.fixture
def prompt(chat, server):
    async def of(question):
        server.script(understood(""), DECLINE)
        await chat.say(question)
        return server.prompts[-1]

    return of


async def test_it_holds_what_the_question_needs(prompt):
    shown = await prompt(QUESTION)
    needed = ("duckdb", "Today: 2025-06-19", "city = 'Ростов-на-Дону'", "2025-05-01 to 2025-05-31", "= SUM(sales)")
    assert all(part in shown for part in (*needed, "Hint: LFL", "LFL РТО в Туле"))
    assert not any(part in shown for part in ("fiscal_drive_no", "stock_amount", "customer_phone"))


async def test_the_stable_part_comes_first(prompt):
    one, other = await prompt(QUESTION), await prompt(QUESTION.replace("май", "март"))
    assert one.partition("Linked:")[0] == other.partition("Linked:")[0]
    assert one.partition("Table ")[0] == (await prompt("медианные потери за май")).partition("Table ")[0]


async def test_it_is_small_and_holds_the_gold_query_s_columns(context, retriever):
    shown = [await shown_for(case, context, retriever) for case in demo_questions()]
    assert mean(each.characters for each in shown) <= card_characters() / 3
    assert mean(not each.missing for each in shown) >= 0.98


def test_the_command_sends_the_same_prompts_for_the_same_question(server, data_dir):
    settings = {"LLM_BASE_URL": server.url, "LLM_MODEL": "scripted", "DATA_DIR": str(data_dir)}
    for seed in "12":
        server.script(understood(""), written("SELECT MEDIAN(sales_area) FROM stores WHERE city = 'Самара'"))
        done = subprocess.run(
            [sys.executable, "-c", "from askmart.cli import main; main()", "ask", "--json"],
            input=json.dumps({"chat": seed, "say": "медианная площадь магазина в Самаре"}),
            env=os.environ | settings | {"PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        )
        reply = json.loads(done.stdout)
        assert (reply["kind"], reply["planner"], reply["model_calls"]) == ("answer", "model", 2)
    assert server.prompts[:2] == server.prompts[2:]


@pytest.mark.parametrize(
    ("part", "text", "shown"),
    [("values", "Ростов-на-Дону", False), ("examples", "Example", False), ("columns", "fiscal_drive_no", True)],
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
    assert shown.partition('Example: "')[2].startswith(nearest)


@pytest.mark.parametrize(
    ("role", "question", "secrets"),
    [
        (Role(hidden=("cost",)), "медианная маржа и закупочная стоимость за май", ["- cost number", "- cost)"]),
        (Role(hidden=("is_lfl",)), QUESTION, ["is_lfl"]),
        (Role(tables=("receipts", "stores")), "медианный уровень потерь за май", ["losses", "loss_amount", "Потери"]),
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
    server.script(understood(""), {"action": "more", "text": "all"}, near_miss, DECLINE)
    await chat.say(question)
    assert len(server.requests) == 4
    assert [line for line in "\n".join(server.prompts).splitlines() if any(s in line for s in secrets)] == []


async def test_the_model_s_query_counts_only_the_asker_s_rows(chat, server, make_knowledge, demo_warehouse, rows):
    chat.change(knowledge=await make_knowledge(demo_warehouse, demo.CARDS, Role(rows={"city": "Казань"})))
    sql = "SELECT MEDIAN(sales_area), COUNT(*) FROM stores"
    server.script(understood(""), written(sql))
    assert list((await chat.say("медианная площадь")).result.rows) == await rows(f"{sql} WHERE city = 'Казань'")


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
    server.script(understood(""))
    assert (await chat.say(QUESTION)).kind == "error"
