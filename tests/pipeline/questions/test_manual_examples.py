"""Every example in docs/questions.md is answered on the demo."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[3] / "docs" / "questions.md").read_text(encoding="utf-8")
[OPENING] = re.findall("After «(.*?)»:", PAGE)


def examples(heading):
    table = PAGE.partition(f"| {heading} |")[2].partition("\n\n")[0]
    found = [russian or english for russian, english in re.findall("«((?:[^«»]|«.*?»)*)»|“(.*?)”", table)]
    assert found
    return found


@pytest.mark.parametrize("question", examples("Kind"))
async def test_a_question(shop, question):
    reply = await shop.say(question, form="text")
    assert reply.kind == "answer", reply.text


@pytest.mark.parametrize("follow_up", examples("Follow-ups"))
async def test_a_follow_up_changes_the_query(shop, follow_up):
    await shop.say(OPENING, form="text")
    first = shop.turn.topic.query
    reply = await shop.say(follow_up, form="text")
    assert reply.kind == "answer" and shop.turn.topic.query != first, reply.text
