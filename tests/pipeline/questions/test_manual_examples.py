"""The example questions in the README and the manual are answered on the demo."""

import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
README, QUESTIONS, GUIDE = (
    (CHECKOUT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/questions.md", "docs/guide-ru.md")
)
[OPENING] = re.findall("After «(.*?)»:", QUESTIONS)


def table(page, heading):
    found = page.partition(f"| {heading} |")[2].partition("\n\n")[0]
    assert found
    return found


def examples(page, heading):
    return [russian or english for russian, english in re.findall("«((?:[^«»]|«.*?»)*)»|“(.*?)”", table(page, heading))]


IN_GUIDE = re.findall(r"^\| .* \| (.*) \|$", table(GUIDE, "Что нужно"), re.MULTILINE)


@pytest.mark.parametrize("question", dict.fromkeys(examples(QUESTIONS, "Kind") + examples(README, "To get") + IN_GUIDE))
async def test_a_question(shop, question):
    reply = await shop.say(question, form="text")
    assert reply.kind == "answer", reply.text


@pytest.mark.parametrize("follow_up", examples(QUESTIONS, "Follow-ups"))
async def test_a_follow_up_changes_the_query(shop, follow_up):
    await shop.say(OPENING, form="text")
    first = shop.turn.topic.query
    reply = await shop.say(follow_up, form="text")
    assert reply.kind == "answer" and shop.turn.topic.query != first, reply.text


async def test_the_readmes_conversation_is_real(shop):
    [conversation] = re.findall("```text\n(.*?)\n```", README, re.DOTALL)
    for turn in conversation.split("\n\n"):
        question, _, shown = turn.removeprefix("> ").partition("\n")
        reply = await shop.say(question)
        assert reply.text.partition("\n\n")[0].split() == shown.split()
