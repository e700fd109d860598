import psycopg
import pytest
from sqlalchemy import select

from bot.conversation.messages import Document
from bot.runtime.errors import Unavailable
from bot.store.schema import journal
from scripts import services
from tests.support.office import ADMIN, CARD, USER, Person, figure
from tests.support.telegram import locked


async def test_redis_down_is_said_and_passes(office):
    with services.redis_server() as server:
        app = await office.start(redis_url=server.url)
        user = Person(app, USER)
        assert figure(await user.say("выручка за вчера")) == 130
        server.stop()
        assert (await user.say("выручка за вчера")).reply.kind == "error"
        with pytest.raises(Unavailable):
            await app.conversation.admits(USER)
        server.start()
        assert figure(await user.say("выручка за вчера")) == 130
        server.stop()
        server.start()
        assert figure(await user.say("выручка за вчера")) == 130
        await office.stop()


async def test_with_the_store_down_only_known_rights_serve(office):
    with services.postgres_server() as server:
        app = await office.start(store_url=server.url)
        user = Person(app, USER)
        server.stop()
        answer = await user.say("выручка за вчера")
        assert figure(answer) == 130
        assert (await user.press(answer, "👍")).reply.kind == "error"
        assert (await Person(app, ADMIN).say("/stats")).reply.kind == "error"
        assert await app.conversation.due(office.now) == []
        newcomer = Person(await office.start(store_url=server.url), USER)
        assert (await newcomer.say("выручка за вчера")).reply.kind == "error"
        server.start()
        assert figure(await newcomer.say("выручка за вчера")) == 130
        app = await office.restart(store_url=server.url)
        assert len(await app.store.rows(select(journal))) == 2
        await office.stop()


async def test_a_slow_store_holds_up_no_answer_and_journals_it_once(office, postgres_url):
    app = await office.start(store_url=postgres_url)
    async with locked(postgres_url, "journal"):
        assert figure(await Person(app, USER).say("выручка за вчера")) == 130
        assert (await Person(app, ADMIN).say("/stats")).reply.kind == "error"
    await app.services.journal.flush()
    assert len(await app.store.rows(select(journal))) == 1


async def test_it_starts_without_the_warehouse(office):
    file = office.folder / "orders.duckdb"
    away = file.rename(office.folder / "away")
    user = Person(await office.start(), USER)
    assert "Хранилище" in (await user.say("выручка за вчера")).reply.text
    away.rename(file)
    assert figure(await user.say("выручка за вчера")) == 130


async def test_values_refresh_on_schedule(office, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("CREATE TABLE orders (day date, region text, product text, amount int, cost int)")
        database.execute("INSERT INTO orders VALUES ('2025-06-18', 'Север', 'Утюг', 1, 1)")
        app = await office.start(warehouse_url=postgres_url)
        await app.conversation.upkeep(office.now)
        database.execute("INSERT INTO orders VALUES ('2025-06-18', 'Север', 'Самовар', 7, 1)")
    app = await office.restart(warehouse_url=postgres_url)
    user = Person(app, USER)
    await app.conversation.upkeep(office.now.replace(hour=23))
    misspelt = "выручка самавар за вчера"  # Spelled right, it would be looked up in the warehouse at once.
    assert (await user.say(misspelt)).reply.kind != "answer"
    await app.conversation.upkeep(office.now.replace(day=20))
    assert figure(await user.say(misspelt)) == 7


async def test_a_sent_card_that_the_warehouse_outgrew_can_be_undone(office, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("CREATE TABLE orders (day date, region text, product text, amount int, cost int, tax int)")
        admin = Person(await office.start(warehouse_url=postgres_url), ADMIN)
        card = Document("orders.yaml", (CARD + "  tax: {title: Налог, role: measure}\n").encode())
        added = await admin.send(document=card)
        database.execute("ALTER TABLE orders DROP tax")
    admin = Person(await office.restart(warehouse_url=postgres_url), ADMIN)
    assert (await admin.say("выручка за вчера")).reply.kind == "error"
    assert "tax" in (await admin.say("/reload")).reply.text
    await admin.press(added, "Отменить")
    assert (await admin.say("выручка за вчера")).reply.kind == "answer"
