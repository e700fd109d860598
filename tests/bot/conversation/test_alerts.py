"""The company sells 10 and 20 in the north and 100 in the south every day, so each figure here is plain arithmetic."""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import chain

import duckdb
import pytest

from tests.support.office import ADMIN, NORTHERNER, USER, Person, buttons, killed_while_sending

BELOW_100 = "напиши, если выручка за день ниже 100"


def moscow(day, hour, minute=0):
    return datetime(2025, 6, day, hour, minute, tzinfo=UTC) - timedelta(hours=3)


def south_sells(amount, *days):
    dates = ", ".join(f"DATE '2025-06-{day}'" for day in days)
    return f"UPDATE orders SET amount = {amount} WHERE region = 'Юг' AND day IN ({dates})"


async def loaded(office, *statements, **settings):
    """The bot is stopped while its warehouse changes, so every load is a restart too."""
    await office.stop()
    with duckdb.connect(office.folder / "orders.duckdb") as connection:
        for statement in statements:
            connection.execute(statement)
    return await office.start(**settings)


async def watch(app, text=BELOW_100, user=USER):
    """Gives the confirmation, with plain spaces."""
    person = Person(app, user)
    offer = await person.say(text)
    assert offer.reply.kind == "clarify", offer.reply.text
    assert (await person.send(press=offer.buttons[0][0].data)).reply.kind == "answer"
    return text_of(offer)


def text_of(message):
    return message.reply.text.replace("\N{NO-BREAK SPACE}", " ")


async def fired(app, *moment):
    """The reports that come at that moment, without their titles."""
    return [text_of(each).partition("\n\n")[2] for each in await app.conversation.due(moscow(*moment))]


async def test_it_is_confirmed_with_its_reading_and_its_record(office):
    offer = await watch(await loaded(office, south_sells(50, 2, 17), south_sells(70, 10)))
    assert "Выручка за день ниже 100\n" in offer
    assert "За 20.05.2025 – 18.06.2025 сработало бы 2 раза из 30" in offer
    assert "17.06.2025, вторник\n• Выручка: 80\n" in offer


@pytest.mark.usefixtures("either_store")
async def test_it_fires_once_for_each_event_across_restarts_and_instances(office):
    await watch(await loaded(office, south_sells(50, 18, 19, 21)))
    instances = [await office.restart(), await office.start(), await office.start()]

    async def everywhere(*moment):
        return [*chain(*await asyncio.gather(*(fired(app, *moment) for app in instances)))]

    assert await everywhere(19, 23) == []  # The 18th was before the alert, and the 19th is not over.
    assert await everywhere(20, 7, 59) == []
    assert await everywhere(20, 8) == ["19.06.2025, четверг\n• Выручка: 80"]
    instances = [await office.restart()]
    assert await everywhere(20, 9) == await everywhere(21, 9) == []
    assert await everywhere(22, 9) == ["21.06.2025, суббота\n• Выручка: 80"]


async def test_neither_a_kill_nor_days_of_downtime_lose_an_event(office):
    await watch(app := await loaded(office, south_sells(50, 19), south_sells(60, 22)))
    await killed_while_sending(app, moscow(20, 8))
    app = await office.restart()
    assert await fired(app, 24, 8) == ["19.06.2025, четверг\n• Выручка: 80\n\n22.06.2025, воскресенье\n• Выручка: 90"]
    assert await fired(app, 25, 8) == []


async def test_a_day_without_rows_waits_for_them_and_a_long_wait_is_told_once(office):
    app = await loaded(office, "DELETE FROM orders WHERE day > '2025-06-18'", alert_hour=6)
    await watch(app)
    assert await fired(app, 20, 12) == await fired(app, 22, 12) == []
    [notice] = await app.conversation.due(moscow(23, 12))
    assert "После 18.06.2025 новых данных нет" in notice.reply.text
    assert await fired(app, 24, 5) == []
    app = await loaded(office, "INSERT INTO orders VALUES ('2025-06-19', 'Юг', 'Пылесос', 7, 1)")
    assert await fired(app, 24, 5, 15) == ["19.06.2025, четверг\n• Выручка: 7"]


async def test_the_card_says_when_a_day_is_loaded_even_one_with_no_rows(office):
    office.edit("cards/orders.yaml", "period:", "complete_until: 2025-06-18\nperiod:")
    app = await loaded(office, "DELETE FROM orders WHERE day > '2025-06-19' OR day = '2025-06-19' AND amount = 100")
    await watch(app)
    assert await fired(app, 20, 15) == []  # The south is still being loaded.
    office.edit("cards/orders.yaml", "06-18", "06-20")
    app = await loaded(office, "INSERT INTO orders VALUES ('2025-06-19', 'Юг', 'Пылесос', 100, 50)")
    assert await fired(app, 21, 0, 15) == ["20.06.2025, пятница\n• Выручка: 0"]


async def test_a_drop_of_any_member_is_against_the_same_weekday(office):
    kettles_halve = "UPDATE orders SET amount = 5 WHERE product = 'Чайник' AND day = '2025-06-20'"
    no_irons = "DELETE FROM orders WHERE product = 'Утюг' AND day = '2025-06-20'"
    app = await loaded(office, south_sells(200, 18), south_sells(71, 19), south_sells(70, 20), kettles_halve, no_irons)
    assert "в тот же день прошлой недели, на 30 % и больше" in await watch(app, "если какой-то товар упадёт на 30%")
    assert await fired(app, 20, 8) == []
    [alert] = await app.conversation.due(moscow(21, 8))
    assert text_of(alert).splitlines()[3:] == [
        "• Утюг: 0 против 20 (−100,0 %)",
        "• Чайник: 5 против 10 (−50,0 %)",
        "• Пылесос: 70 против 100 (−30,0 %)",
    ]
    assert len((await Person(app, USER).press(alert, "В Excel")).reply.result.rows) == 3


async def test_anything_unusual_and_why(office):
    app = await loaded(office, south_sells(61, 20))
    assert "would never have fired" in await watch(app, "tell me if anything is unusual")
    assert await fired(app, 20, 8) == []
    [alert] = await app.conversation.due(office.now + timedelta(days=2))
    assert text_of(alert).splitlines()[2:] == ["20 Jun 2025, Friday", "• Выручка: 91, usually about 130 (−30.0%)"]
    why = await Person(app, USER).press(alert, "Why?")
    assert "13 Jun 2025" in text_of(why) and "−39" in text_of(why)


async def test_a_week_is_checked_when_it_is_over(office):
    app = await loaded(office, south_sells(9, 19))
    assert "ни разу" in await watch(app, "сообщи, если выручка за неделю упадёт на 10%")
    assert await fired(app, 20, 8) == await fired(app, 22, 8) == []
    assert await fired(app, 23, 8) == ["16.06.2025 – 22.06.2025\n• Выручка: 819 против 910 (−10,0 %)"]


async def test_a_total_for_the_month_fires_on_the_day_that_it_is_passed(app):
    await watch(app, "напиши, когда выручка за месяц превысит 2500")
    assert await fired(app, 20, 8) == []  # 19 days make 2470.
    assert await fired(app, 21, 8) == ["01.06.2025 – 20.06.2025\n• Выручка: 2 600"]
    assert await fired(app, 22, 8) == []


async def test_a_total_that_is_passed_already_fires_at_the_first_check(app):
    assert "1 раз из 14" in await watch(app, "напиши, когда выручка с начала месяца превысит 100")
    assert await fired(app, 20, 8) == ["01.06.2025 – 19.06.2025\n• Выручка: 2 470"]
    assert await fired(app, 21, 8) == []


async def test_it_is_tried_and_checked_under_the_rights_of_the_day(app):
    assert "30 раз из 30" in await watch(app, user=NORTHERNER)
    await watch(app)
    await Person(app, ADMIN).say("/revoke 3")
    assert await fired(app, 20, 8) == []
    await Person(app, ADMIN).say("/grant 2 north")
    assert await fired(app, 21, 8) == ["20.06.2025, пятница\n• Выручка: 30"]


async def test_what_is_no_longer_allowed_is_told_once_and_shows_no_figure(app):
    await watch(app, "напиши, если затраты выше 1")
    await Person(app, ADMIN).say("/grant 2 north")
    [notice] = await app.conversation.due(moscow(20, 8))
    assert notice.reply.kind == "decline" and list(buttons(notice)) == ["Отписаться"]
    assert await fired(app, 21, 8) == []
    assert "не проверяется" in (await Person(app, USER).say("мои оповещения")).reply.text


async def test_it_is_listed_and_removed_with_the_digests(app):
    user = Person(app, USER)
    for text in ("присылай выручку каждый день", "да", "присылай уведомление, если выручка выше 1", "да"):
        await user.say(text)
    assert "уже есть" in (await user.press(await user.say("если выручка выше 1, напиши"), "Подписаться")).reply.text
    listing = await user.say("/subscriptions")
    assert listing.reply.text.splitlines()[2] == "2. 🔔 Выручка за день выше 1 — проверено по 18.06.2025"
    await user.press(listing, "Удалить 2")
    [digest] = await app.conversation.due(moscow(20, 9))
    assert digest.reply.text.startswith("Рассылка")
