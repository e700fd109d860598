import pytest

from tests.support.office import ADMIN, GROUP, NORTHERNER, STRANGER, USER, Person, figure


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


async def test_an_instance_that_cannot_follow_answers_nothing(office):
    admin, other = Person(await office.start(), ADMIN), Person(await office.start(), NORTHERNER)
    await admin.say("/reload")
    office.edit("access.yaml", "rows", "lines")
    assert (await other.say("выручка за вчера")).reply.kind == "error"
    office.edit("access.yaml", "lines", "rows")
    assert figure(await other.say("выручка за вчера")) == 30
