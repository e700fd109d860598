from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from bot.digests.phrases import Unclear, read_wish, wants_to_stop
from bot.digests.schedule import Schedule

READ = {
    "Присылай это каждый понедельник в 9:00": "every Monday at 9:00",
    "присылай каждый день в 8": "every day at 8:00",
    "Присылайте, пожалуйста, этот отчёт по будням в 8.30": "on weekdays at 8:30",
    "отправляй мне это по вторникам и пятницам в 6 вечера": "every Tuesday and Friday at 18:00",
    "присылай каждую среду в 2 часа дня": "every Wednesday at 14:00",
    "присылай каждое утро": "every day at 9:00",
    "присылай каждый вечер в 7": "every day at 19:00",
    "присылай ежедневно в 12 ночи": "every day at 0:00",
    "присылай каждый день в 11 ночи": "every day at 23:00",
    "присылай каждый день вечером": "every day at 18:00",
    "присылай с понедельника по пятницу в 10": "on weekdays at 10:00",
    "каждую неделю присылай это": "every Monday at 9:00",
    "присылай 5-го числа каждого месяца в 10:15": "on day 5 of every month at 10:15",
    "присылай раз в месяц": "on day 1 of every month at 9:00",
    "подпиши меня на это каждый рабочий день": "on weekdays at 9:00",
    "сделай рассылку по понедельникам": "every Monday at 9:00",
    "лучше каждый вторник в 10": "every Tuesday at 10:00",
    "every Friday at 5pm": "every Friday at 17:00",
    "Send this every Monday at 9:00": "every Monday at 9:00",
    "please send me this daily at 7pm": "every day at 19:00",
    "send it on weekdays at 8:30 a.m.": "on weekdays at 8:30",
    "send this on the 15th of every month at 12 pm": "on day 15 of every month at 12:00",
    "send this weekly on Friday at 5 PM": "every Friday at 17:00",
}
NAMED = {
    "присылай выручку каждый день в 9:00": ("every day at 9:00", "выручку"),
    "Присылай мне сводку по понедельникам в 8:30": ("every Monday at 8:30", "сводку"),
    "каждое утро присылай продажи по городам за вчера": ("every day at 9:00", "продажи по городам за вчера"),
    "присылай каждый день график выручки в 7 вечера": ("every day at 19:00", "график выручки"),
    "присылай выручку за субботу каждый вторник": ("every Tuesday at 9:00", "выручку за субботу"),
    "присылай выручку за 3 дня по будням": ("on weekdays at 9:00", "выручку за 3 дня"),
    "присылай выручку с начала месяца ежедневно": ("every day at 9:00", "выручку с начала месяца"),
    "подпиши меня на сводку раз в неделю": ("every Monday at 9:00", "сводку"),
    "присылай по пятницам:\n1. выручка\n2. топ 5 товаров": ("every Friday at 9:00", "выручка", "топ 5 товаров"),
    "send me a briefing every Monday at 9": ("every Monday at 9:00", "a briefing"),
    "send me sales this month; stock every day at 7pm": ("every day at 19:00", "sales this month", "stock"),
    "send me sales for the last 7 days every Friday": ("every Friday at 9:00", "sales for the last 7 days"),
}
COUNTED = {
    "присылай последние 3 вопроса каждый день": 3,
    "присылай оба по понедельникам": 2,
    "присылай всё это одной рассылкой по будням": None,
    "send the last two answers every Friday": 2,
    "send all of these together daily": None,
}
UNCLEAR = [
    "присылай это",
    "присылай это каждый час",
    "присылай каждый день в 25:00",
    "присылай каждый день в 9:00 и в 18:00",
    "присылай каждый второй понедельник",
    "присылай первый понедельник месяца",
    "присылай каждый день кроме субботы",
    "присылай с понедельника по среду",
    "присылай 32 числа",
    "присылай выручку",
    "присылай это каждый день в 9 по Новосибирску",
    "send this every other week",
    "send this every 2nd week",
    "send this monthly on Monday",
]
QUESTIONS = [
    "выручка за каждый день",
    "пришли выручку за понедельник",
    "каждый день",
    "в понедельник 16.06",
    "выручка за каждый день в 2024",
    "send me daily sales",
    "send me sales for every day",
    "пришли выручку за каждый день",
    "send me sales for every store",
    "send me sales for every store this month",
    "send this in excel",
]


@pytest.mark.parametrize(("text", "meaning"), READ.items())
def test_a_schedule_is_read(text, meaning):
    wish = read_wish(text)
    assert (wish.schedule.in_words("en"), wish.questions, wish.count) == (meaning, (), 1)


@pytest.mark.parametrize(("text", "meaning"), NAMED.items())
def test_the_questions_are_told_from_their_schedule(text, meaning):
    wish = read_wish(text)
    assert (wish.schedule.in_words("en"), *wish.questions) == meaning


@pytest.mark.parametrize(("text", "count"), COUNTED.items())
def test_several_answers_make_a_pack(text, count):
    assert read_wish(text).count == count


@pytest.mark.parametrize(
    "text",
    [
        "Отпиши меня",
        "больше не присылай это",
        "отмени рассылку",
        "хочу отписаться от рассылки",
        "stop sending this",
        "отпиши меня от всего",
        "отписаться от всех оповещений",
    ],
)
def test_a_wish_to_stop_is_told_from_a_question(text):
    assert wants_to_stop(text)
    assert not wants_to_stop(f"{text} выручку")


@pytest.mark.parametrize("text", UNCLEAR)
def test_a_schedule_is_never_guessed(text):
    with pytest.raises(Unclear):
        read_wish(text)


@pytest.mark.parametrize("text", QUESTIONS)
def test_a_question_is_no_schedule(text):
    assert read_wish(text) is None


@pytest.mark.parametrize(
    ("schedule", "start", "moments"),
    [
        (Schedule(time(9)), "03-28 12:00", ["03-29 08:00", "03-30 07:00", "03-31 07:00"]),
        (Schedule(time(2, 30)), "03-29 12:00", ["03-30 01:30", "03-31 00:30"]),
        (Schedule(time(2, 30)), "10-25 12:00", ["10-26 00:30", "10-27 01:30"]),
        (Schedule(time(0, 30), weekdays=(0,)), "06-19 12:00", ["06-22 22:30", "06-29 22:30"]),
        (Schedule(time(9), monthday=31), "01-31 08:00", ["02-28 08:00", "03-31 07:00"]),
    ],
    ids=["summer time", "a skipped hour", "a repeated hour", "the local weekday", "a short month"],
)
def test_it_falls_at_local_time(schedule, start, moments):
    now = datetime.fromisoformat(f"2025-{start}").replace(tzinfo=UTC)
    for moment in moments:
        now = schedule.after(now, ZoneInfo("Europe/Berlin"))
        assert f"{now:%m-%d %H:%M}" == moment
