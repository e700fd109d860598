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
