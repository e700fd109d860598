import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.conversation.messages import Outgoing
from bot.mattermost import layout
from pipeline.turn.reply import Option, Reply
from scripts.mattermost_api import MARKDOWN, POST_CHARS, mentions, shown
from warehouse.protocol import Result

PIECES = [*"\\`*_[]()~|$#@<>&!-+=:;.1a \n", "@all", "&amp;", "&#64;", "```", "    ", "1. ", "http://", "---", "<b>"]


def posts(text, code=False, buttons=True, kind="answer", **fields):
    return layout.messages(Outgoing("chat", "id", Reply(kind, text, **fields), code=code), buttons)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_becomes_markup_or_a_mention(text):
    escaped = layout.escape(text)
    assert {block.type for block in MARKDOWN.parse(escaped)} <= {"paragraph_open", "inline", "paragraph_close"}
    assert shown(escaped).split() == text.split()
    assert not list(mentions(escaped))


@pytest.mark.parametrize("text", ["#sale", "~town-square", ":smile:", ":)", "http://a.example", "www.a.example"])
def test_what_the_apps_would_turn_into_a_link_or_a_picture_is_broken_up(text):
    assert text not in layout.escape(text).replace("\\", "")


def test_an_ordinary_answer_is_left_as_it_is():
    text = "Выручка: 1 234,50 ₽ (−3,1 %)\n\n01.05.2025 в 9:00 · $12"
    assert posts(text) == [text]


def test_code_cannot_close_its_own_fence():
    code = "SELECT '\n```\n@all'"
    [post] = posts(code, code=True)
    assert (shown(post), list(mentions(post))) == (code, [])


def test_a_long_text_fits_however_much_of_it_is_escaped():
    text = "~" * 20_000
    assert max(map(len, posts(text))) <= POST_CHARS and "".join(map(shown, posts(text))) == text


def test_commands_are_spelled_as_they_are_typed_but_values_are_not():
    assert posts("See /help, and/or /tables.") == ["See !help, and/or !tables."]
    assert posts("/help: 12 visits", result=Result(("page",), [("/help",)])) == ["/help: 12 visits"]


def test_without_buttons_a_clarification_lists_its_choices():
    options = (Option("May", "May"), Option("June", "June"))
    assert posts("When?", buttons=False, kind="clarify", options=options) == ["When?\n• May\n• June"]
