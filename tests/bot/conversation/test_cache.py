import psycopg

from tests.support.office import ADMIN, NORTHERNER, USER, Person, figure

QUESTION = "выручка за май"


async def test_a_result_is_reused_under_the_same_rights_until_a_reload(app):
    async def ask(user):
        answer = await Person(app, user).say(QUESTION)
        return figure(answer), answer.meter.warehouse_ms > 0

    assert await ask(USER) == (31 * 130, True)
    assert await ask(USER) == (31 * 130, False)
    assert await ask(NORTHERNER) == (31 * 30, True)
    assert await app.redis.keys("askmart:result:*")
    await Person(app, ADMIN).say("/reload")
    assert not await app.redis.keys("askmart:result:*")
    assert await ask(USER) == (31 * 130, True)


async def test_a_cached_figure_is_not_shown_under_a_fresher_note(office, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("CREATE TABLE orders (day date, region text, product text, amount int, cost int)")
        database.execute("INSERT INTO orders VALUES ('2025-05-01', 'Север', 'Утюг', 1, 1)")
        early = Person(await office.start(warehouse_url=postgres_url), USER)
        assert figure(await early.say(QUESTION)) == 1
        database.execute("INSERT INTO orders VALUES ('2025-05-20', 'Север', 'Утюг', 10, 1)")
    late = Person(await office.start(warehouse_url=postgres_url), USER)
    assert "20.05.2025" in (await late.say("затраты за май")).reply.text
    answer = await late.say(QUESTION)
    assert (figure(answer), "20.05.2025" in answer.reply.text) == (11, True)
