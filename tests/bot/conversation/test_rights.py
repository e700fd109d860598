import asyncio
from datetime import timedelta

import psycopg
import pytest

from bot.conversation.messages import Document, Incoming
from tests.support.office import ADMIN, CARD, GROUP, NORTHERNER, STRANGER, USER, Person, figure


async def test_a_stranger_is_told_their_id(app):
    for person, told in ((Person(app, STRANGER), STRANGER), (Person(app, ADMIN, "-200"), "-200")):
        reply = (await person.say("выручка за вчера")).reply
        assert reply.kind == "decline" and told in reply.text
        assert not await app.conversation.admits(person.user, person.group)


async def test_a_role_narrows_answers_and_descriptions(app):
    assert figure(await Person(app, USER).say("выручка за вчера")) == 130
    assert "Затраты" in (await Person(app, USER).say("/tables")).reply.text
    northerner = Person(app, NORTHERNER)
    assert figure(await northerner.say("выручка за вчера")) == 30
    assert "Затраты" not in (await northerner.say("/tables")).reply.text


async def test_a_group_has_one_role_and_a_dialog_for_each(app):
    admin, user = Person(app, ADMIN, GROUP), Person(app, USER, GROUP)
    asking = await admin.say("выручка")
    refusal = await user.press(asking, asking.reply.options[0].label)
    assert refusal.toast and refusal.reply.kind == "decline"
    assert (await user.say("за вчера", reply_to=asking)).reply.kind == "decline"
    assert figure(await admin.say("за вчера")) == 30
    assert (await admin.say("/review")).reply.kind == "decline"


@pytest.mark.parametrize("command", ["/reload", "/stats", "/review", "/grant 9 all", "/revoke 3", "/alias a = Юг"])
async def test_admin_commands_are_for_admins(app, command):
    assert "только администратор" in (await Person(app, USER).say(command)).reply.text


@pytest.mark.usefixtures("either_store")
async def test_grants_reach_every_instance_and_last(office):
    admin, other = Person(await office.start(), ADMIN), await office.start()
    assert (await admin.say("/grant 9")).reply.kind == "decline"
    await admin.say("/grant 9 north")
    await admin.say("/revoke 2")
    assert figure(await Person(other, STRANGER).say("выручка за вчера")) == 30
    assert not await other.conversation.admits(USER)
    await other.redis.flushall()
    app = await office.restart()
    assert await app.conversation.admits(STRANGER) and not await app.conversation.admits(USER)


async def test_nothing_old_is_shown_after_rights_narrow(app):
    user = Person(app, USER)
    answer = await user.say("выручка по товарам за май")
    await Person(app, ADMIN).say("/grant 2 north")
    for message in (
        await user.press(answer, "В Excel"),
        await user.press(answer, "SQL"),
        await user.say("в excel", reply_to=answer),
        await user.say("в excel"),
    ):
        assert message.reply.kind != "answer"


async def test_a_restricted_user_can_reply_to_an_admins_reply(app):
    user, admin = Person(app, NORTHERNER), Person(app, ADMIN)
    await user.press(await user.say("выручка от лизинга за вчера"), "Спросить администратора")
    await admin.say("Спросите без лизинга", reply_to=user.received[0])
    assert figure(await user.say("выручка за вчера", reply_to=admin.received[0])) == 30


async def test_reload_reaches_every_instance(office):
    admin, other = Person(await office.start(), ADMIN), await office.start()
    assert figure(await Person(other, NORTHERNER).say("выручка за вчера")) == 30
    office.edit("access.yaml", "Север", "Юг")
    office.edit("cards/orders.yaml", "SUM(amount)", "SUM(amount) * 2")
    assert (await admin.say("/reload")).reply.kind == "answer"
    assert [key async for key in other.redis.scan_iter("askmart:result:*")] == []
    assert figure(await Person(other, NORTHERNER).say("выручка за вчера")) == 200


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("cards/orders.yaml", "SUM(cost)", "SUM(kost)"),
        ("access.yaml", "[cost]", "[kost]"),
        ("access.yaml", "rows", "kost"),
    ],
)
async def test_a_failed_reload_changes_nothing(office, app, file, old, new):
    office.edit("access.yaml", "Север", "Юг")
    office.edit("cards/orders.yaml", "SUM(amount)", "SUM(amount) * 2")
    office.edit(file, old, new)
    reply = (await Person(app, ADMIN).say("/reload")).reply
    assert reply.kind == "decline" and "kost" in reply.text
    assert figure(await Person(app, NORTHERNER).say("выручка за вчера")) == 30


@pytest.mark.parametrize(
    ("file", "good", "bad"),
    [("access.yaml", "rows", "lines"), ("access.yaml", "[cost]", "[kost]"), ("cards/orders.yaml", "(cost)", "(kost)")],
)
async def test_an_instance_that_cannot_follow_keeps_what_it_had_until_it_can(office, file, good, bad):
    admin, other = Person(await office.start(), ADMIN), Person(await office.start(), NORTHERNER)
    office.edit("access.yaml", "Север", "Юг")
    office.edit("cards/orders.yaml", "SUM(amount)", "SUM(amount) * 2")
    await admin.say("/reload")
    office.edit(file, good, bad)
    assert figure(await other.say("выручка за вчера")) == 30
    await other.app.conversation.upkeep(office.now)
    assert figure(await other.say("выручка за вчера")) == 30
    office.edit(file, bad, good)
    await other.app.conversation.upkeep(office.now)
    assert figure(await other.say("выручка за вчера")) == 200


COSTS = "сумма себестоимости за вчера"


@pytest.fixture
def show_cost(office):
    """The card hides the cost at first. This makes it visible there, and hides it from the role in its place."""
    office.edit("cards/orders.yaml", "  spent: {title: Затраты, sql: SUM(cost)}\n", "")
    office.edit("cards/orders.yaml", "{title: Себестоимость,", "{hidden: true, title: Себестоимость,")
    office.edit("access.yaml", "    hidden: [cost]\n", "")

    def show():
        office.edit("cards/orders.yaml", "hidden: true, ", "")
        office.edit("access.yaml", "    rows:", "    hidden: [cost]\n    rows:")

    return show


async def test_only_a_reload_reads_the_files_and_then_it_reads_both(office, show_cost):
    apps = [await office.start(), await office.start()]
    admin = Person(apps[0], ADMIN)

    async def who_sees_it():
        asked = [Person(app, user) for app in apps for user in (USER, NORTHERNER)]
        return [person.user for person in asked if (await person.say(COSTS)).reply.kind == "answer"]

    await apps[0].conversation.upkeep(office.now)
    show_cost()
    await apps[0].conversation.upkeep(office.now + timedelta(days=2))
    assert await who_sees_it() == []
    for command in ("/synonym навар = выручка", "/alias тропики = Юг"):
        added = await admin.say(command)
        assert await who_sees_it() == []
    await admin.press(added, "Отменить")
    assert await who_sees_it() == []
    await admin.say("/reload")
    assert await who_sees_it() == [USER, USER]


async def test_a_card_from_the_chat_comes_under_the_rights_in_force(office, app):
    office.edit("access.yaml", "    hidden: [cost]\n", "")
    added = await Person(app, ADMIN).send(document=Document("orders.yaml", CARD.encode()))
    assert added.reply.kind == "answer"
    assert (await Person(app, NORTHERNER).say(COSTS)).reply.kind == "decline"


async def test_a_start_without_the_warehouse_does_not_read_the_cards_later_than_the_rights(office, show_cost):
    file = office.folder / "orders.duckdb"
    away = file.rename(office.folder / "away")
    northerner = Person(await office.start(), NORTHERNER)
    show_cost()
    away.rename(file)
    assert (await northerner.say(COSTS)).reply.kind == "decline"


async def test_a_message_from_before_a_reload_is_not_shown_the_new_cards(office, show_cost):
    app, seen = await office.start(), []

    async def slow_work(exchange):
        show_cost()
        await Person(app, ADMIN).say("/reload")
        seen.append(await exchange.context())

    [refusal] = await app.conversation._exchange(Incoming(NORTHERNER, NORTHERNER), slow_work, office.now)
    assert (refusal.reply.kind, seen) == ("decline", [])


@pytest.fixture
def database(office, postgres_url):
    office.settings["warehouse_url"] = postgres_url
    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE TABLE orders (day date, region text, product text, amount int, cost int)")
        connection.execute("INSERT INTO orders VALUES ('2025-06-18', 'Юг', 'Утюг', 777, 1)")
        connection.execute("INSERT INTO orders VALUES ('2025-06-18', 'Север', 'Утюг', 0, 1)")
        connection.commit()
        yield connection


async def during(work, database, admin, command):
    """The work's outcome, when the command comes while its query waits in the warehouse."""
    database.execute("LOCK TABLE orders")
    task = asyncio.create_task(work)
    async with asyncio.timeout(20):
        while not database.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
            await asyncio.sleep(0.01)
    await admin.say(command)
    database.rollback()
    return await task


async def test_an_answer_in_flight_is_withheld_if_its_rights_have_changed(office, database):
    admin, app = Person(await office.start(), ADMIN), await office.start(cache_seconds=0)
    user = Person(app, USER)
    assert figure(await during(user.say("выручка за вчера"), database, admin, "/revoke 3")) == 777
    for command in ("/revoke 2", "/grant 2 north"):
        await admin.say("/grant 2 all")
        reply = (await during(user.say("выручка за вчера"), database, admin, command)).reply
        assert (reply.kind, reply.result) == ("decline", None) and "777" not in reply.text


async def test_so_is_a_digest(office, database):
    admin, app = Person(await office.start(), ADMIN), await office.start(cache_seconds=0)
    for text in ("выручка за 18 июня 2025", "присылай каждый день", "да"):
        await Person(app, USER).say(text)
    assert [figure(each) for each in await app.conversation.due(office.now + timedelta(days=1))] == [777]
    assert await during(app.conversation.due(office.now + timedelta(days=2)), database, admin, "/revoke 2") == []
