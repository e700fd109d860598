"""What a reply says beside its figures."""

from dataclasses import replace
from datetime import date

import pytest

from knowledge.period import whole
from pipeline.present.suggestions import suggestions
from pipeline.turn.request import Shown


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("выручка по чату за февраль", "Выручка · Канал: Чат · 01.02.2025 – 28.02.2025"),
        ("выручка за март", "есть только по 12.03.2025"),
        ("выручка вчера", "загружены полностью только по 11.03.2025"),
        ("выручка за 2023", "начинаются с 01.01.2024"),
        ("выручка за февраль к январю", "(28 дн. против 31)"),
        ("очередь за февраль", "Очередь · 27.02.2025"),
        ("выручка за 30 февраля", "«30 февраля» — такой даты"),
        ("выручка бегемота за февраль", "«бегемота»"),
        ("прогноз выручки на февраль", "«прогноз» мне понятно"),
        ("топ 12345678901234567890123 продуктов за февраль", "выходит за допустимые пределы"),
        ("что такое уровень возвратов", "100 × «Возвраты» ÷ «Выручка»"),
        ("почему упала типичная оплата в феврале", "не складывается из частей"),
    ],
)
async def test_reply_says(desk, question, said):
    assert said in (await desk.say(question)).text


@pytest.mark.parametrize(
    ("question", "label", "kept"),
    [
        ("шеф просит выручку без чата за февраль", "Без учёта слов «шеф просит»", ("Выручка", "кроме", "Чат")),
        ("выручка по каналу почтовому в Твери за февраль", "Почта", ("Выручка", "Тверь")),
        ("навар в Твери без чата за февраль", "Количество заявок", ("Тверь", "кроме", "Чат")),
        ("выручка без чата по сотрудникам за февраль", "ператор", ("Выручка", "кроме", "Чат")),
    ],
)
async def test_an_offer_keeps_all_that_was_understood(desk, question, label, kept):
    declined = await desk.say(question)
    assert declined.forwardable and label in declined.options[0].label
    assert all(word in option.label for option in declined.options for word in kept)
    answer = await desk.say(declined.options[0].says)
    assert answer.kind == "answer" and all(word in answer.text for word in kept)


@pytest.mark.parametrize("question", ["выручка в Париже за февраль", "выручка без бегемотов за февраль"])
async def test_no_offer_leaves_out_what_may_be_a_filter(desk, question):
    declined = await desk.say(question)
    assert [option.says for option in declined.options] == list(suggestions(desk.context, 3))


async def test_every_suggestion_and_next_step_works(shop):
    await shop.say("привет")
    questions = [
        *suggestions(shop.context, 6),
        *suggestions(replace(shop.context, language="en"), 6),
        "рто в Казани за май",
    ]
    for question in questions:
        first = await shop.say(question)
        assert first.kind == "answer", question
        topic = shop.turn.topic
        for option in first.options:
            assert (await shop.say(option.says, about=topic, edits=option.edits)).kind == "answer", (question, option)
    assert len(questions) == 13


async def test_another_form_runs_no_query(desk):
    first = await desk.say("выручка по каналам за февраль")
    second = await desk.say("столбиками", shown=Shown(first.sql, first.result))
    assert (second.format, second.result, desk.context.meter.warehouse_ms) == ("chart", first.result, 0)


@pytest.mark.parametrize(
    ("question", "dates"),
    [
        ("выручка за прошлую неделю к прошлому году", "24.02.2025 – 02.03.2025 против 24.02.2024"),
        ("выручка за январь", "01.01.2025"),
    ],
)
async def test_a_question_asked_again_counts_from_the_new_day(desk, question, dates):
    desk.today = date(2025, 2, 3)
    await desk.say(question)
    desk.today = date(2025, 3, 4)
    assert dates in (await desk.say(about=desk.turn.topic)).text


@pytest.mark.parametrize("grain", ["дням", "неделям", "месяцам", "кварталам", "полугодиям", "годам", "month", "year"])
async def test_every_period_offered_for_a_series_holds_several_of_its_points(shop, grain):
    options = (await shop.say(f"losses by {grain}" if grain.isascii() else f"потери по {grain}")).options
    asking = shop.dialog
    assert len(options) > 1
    for option in options:
        shop.dialog = asking
        assert (await shop.say(option.says, form="text")).kind == "answer", option.label
        query = shop.turn.topic.query
        span = query.when.span
        assert span.is_open or span.last > whole(query.by[0].grain, span.first).last, option.label
