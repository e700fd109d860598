"""An admin corrects an answer, and from then on everyone gets the corrected one."""

import duckdb
import pytest

from tests.support.office import ADMIN, NORTHERNER, USER, Person, buttons, figure

MAY = "FROM orders WHERE day >= '2025-05-01' AND day < '2025-06-01'"
# Each leaves out the irons, which are 20 of a day's 130.
CORRECTIONS = [
    "кроме утюгов",
    f"SELECT SUM(amount) {MAY} AND product <> 'Утюг'",
    "```sql\nSELECT SUM(amount) FROM orders WHERE date_trunc('month', day) = '2025-05-01' AND amount <> 20\n```",
    "SELECT SUM(amount) FROM orders WHERE EXTRACT(YEAR FROM day) = 2025 AND EXTRACT(MONTH FROM day) = 5 "
    "AND product IN ('Чайник', 'Пылесос')",
]


async def complain(app, question="выручка за май"):
    user, admin = Person(app, USER), Person(app, ADMIN)
    await user.press(await user.say(question), "👎")
    await admin.press(await admin.say("/review"), "Исправить")
    return user, admin


async def approve(admin, correction):
    """What the admin is told, and the offer to change the card if there is one."""
    await admin.press(await admin.say(correction), "Одобрить")
    told, *others = admin.received
    return told.reply.text, next((it for it in others if "Изменить показатель" in buttons(it)), None)


@pytest.mark.parametrize("correction", CORRECTIONS)
async def test_a_correction_serves_other_periods_and_follow_ups(app, correction):
    user, admin = await complain(app)
    told, _ = await approve(admin, correction)
    assert "«выручка за май»" in told and "можно менять: «май»" in told
    assert figure(await user.say("выручка за май")) == 110 * 31
    assert figure(await user.say("revenue вчера")) == 110
    assert figure(await user.say("а на севере?")) == 10
    assert figure(await user.say("затраты за вчера")) == 65


@pytest.mark.parametrize(("correction", "expected"), [("кроме утюгов", 10), ("кроме утюгов и пылесосов", 30)])
async def test_a_role_is_served_unless_the_example_names_a_value_beyond_its_rights(app, correction, expected):
    _, admin = await complain(app)
    await approve(admin, correction)
    assert figure(await Person(app, NORTHERNER).say("выручка за 3 июня")) == expected


async def test_a_correction_serves_other_values_and_the_newer_one_wins(app):
    for correction, expected in (("кроме утюгов", 10), ("только утюги", 20)):
        user, admin = await complain(app, "выручка на юге за май")
        told, _ = await approve(admin, f"выручка на юге за май {correction}")
        assert "«юге», «май»" in told
        assert figure(await user.say("выручка на севере за вчера")) == expected


async def test_a_typo_does_not_end_the_correction(app):
    user, admin = await complain(app)
    for typo in (f"SELECT SUM(amuont) {MAY}", f"SELEC SUM(amount) {MAY}", "кроме фывапролдж"):
        refused = await admin.say(typo)
        assert "/cancel" in refused.reply.text and "Одобрить" not in buttons(refused)
    await admin.say("кроме утюгов")
    await approve(admin, "только на севере")
    assert figure(await user.say("выручка за вчера")) == 10


async def test_an_example_that_only_sql_can_say_is_followed_up(app):
    user, admin = await complain(app, "выручка на юге за май")
    await approve(admin, f"SELECT SUM(amount + cost) {MAY} AND region = 'Юг'")
    assert figure(await user.say("выручка на юге за вчера")) == 150
    assert figure(await user.say("а на севере?")) == 45
    assert figure(await user.say("а за май")) == 45 * 31


@pytest.mark.parametrize(("correction", "expected"), [("кроме утюгов", 110), (f"SELECT SUM(amount + cost) {MAY}", 195)])
async def test_digests_from_before_and_after_follow_the_correction(office, correction, expected):
    app = await office.start()

    async def subscribe(person):
        await person.say("выручка за 3 июня")
        await person.say("а за вчера")
        await person.press(await person.say("присылай это каждый день в 9:00"), "Подписаться")

    await subscribe(Person(app, ADMIN))
    user, admin = await complain(app)
    await approve(admin, correction)
    await subscribe(user)
    office.now = office.now.replace(day=20)
    digests = await app.conversation.due(office.now)
    assert [(figure(it), "2025-06-19" in it.reply.sql) for it in digests] == [(expected, True)] * 2


@pytest.mark.parametrize(("correction", "expected"), [("кроме утюгов", 10), (f"SELECT SUM(amount + cost) {MAY}", 45)])
async def test_a_new_meaning_of_a_metric_is_offered_to_the_card_and_outranks_its_rollup(office, correction, expected):
    with duckdb.connect(office.folder / "orders.duckdb") as connection:
        connection.execute("CREATE TABLE daily AS SELECT day, region, SUM(amount) AS amount FROM orders GROUP BY ALL")
    rollup = "rollups: [{table: daily, by: [day, region], metrics: {revenue: SUM(amount)}}]"
    office.edit("cards/orders.yaml", "metrics:\n", f"{rollup}\nmetrics:\n")
    user, admin = await complain(await office.start())
    _, offer = await approve(admin, correction)
    before = await user.say("выручка на севере за вчера")
    assert (figure(before), "daily" in before.reply.sql) == (30, True)
    added = await admin.press(offer, "Изменить показатель")
    assert figure(await user.say("выручка на севере за вчера")) == expected
    await admin.press(added, "Отменить")
    assert figure(await user.say("выручка на севере за вчера")) == 30


@pytest.mark.parametrize("correction", ["по регионам", "за июнь", f"SELECT SUM(cost) {MAY}"])
async def test_another_reading_is_no_new_meaning(app, correction):
    _, admin = await complain(app)
    assert (await approve(admin, correction))[1] is None


async def test_an_example_that_cannot_be_reused_is_not_said_to_be(app):
    _, admin = await complain(app)
    told, _ = await approve(admin, "SELECT SUM(amount) FROM orders WHERE day < CURRENT_DATE")
    assert "только подсказкой" in told
