"""`askmart bot` and `askmart doctor`, as an operator runs them."""

import asyncio
import json

import psycopg
import pytest
from aiohttp import ClientSession
from redis import Redis
from typer.testing import CliRunner

from askmart.cli import app
from scripts import services
from scripts.bot_api import TOKEN, BotApi
from scripts.chaos import Instance, answered, fill_warehouse, question
from scripts.mattermost_api import MattermostApi
from scripts.services import free_port
from tests.support.model_server import ModelServer
from tests.support.office import Office
from tests.support.speech_server import SpeechServer
from tests.support.telegram import USER, locked, until_waiting


@pytest.fixture
async def api():
    async with BotApi().serving() as api:
        yield api


@pytest.fixture
def settings(api, tmp_path, postgres_url, redis_url):
    fill_warehouse(postgres_url, tmp_path / "cards")
    return {
        "TELEGRAM_TOKEN": TOKEN,
        "TELEGRAM_API_URL": api.url,
        "ADMIN_IDS": str(USER),
        "WAREHOUSE_URL": postgres_url,
        "REDIS_URL": redis_url,
        "KNOWLEDGE_DIR": str(tmp_path / "cards"),
        "QUIET_SECONDS": "0",
    }


async def askmart(command, settings):
    return await asyncio.to_thread(CliRunner().invoke, app, [command], env=settings)


async def doctor(settings):
    result = await askmart("doctor", settings)
    return result, {part: status for status, part, *_ in map(str.split, result.stdout.splitlines())}


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("TELEGRAM_TOKEN", None, "TELEGRAM_TOKEN is not set"),
        ("TELEGRAM_TOKEN", "my token", "not a bot token"),
        ("TELEGRAM_TOKEN", "1:revoked", "rejected"),
        ("TELEGRAM_API_URL", f"http://127.0.0.1:{free_port()}", "cannot be reached"),
        ("WEBHOOK_SECRET", "two words", "WEBHOOK_SECRET"),
    ],
    ids=["no token", "malformed token", "rejected token", "no server", "secret"],
)
async def test_a_wrong_setting_gets_one_line(settings, name, value, cause):
    result = await askmart("bot", {**settings, name: value})
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and cause in line and TOKEN not in line


async def test_a_question_survives_a_kill_and_a_stop_finishes_it(api, settings, postgres_url, tmp_path):
    bot = Instance(tmp_path / "bot", settings)
    try:
        await bot.start()
        async with locked(postgres_url, "orders"):
            api.say(USER, question(1))
            await until_waiting(postgres_url, 1)
            await api.until(lambda: not api.pending)
            await bot.stop(kill=True)
        await bot.start()
        assert answered((await api.reply(USER)).text) == 1

        async with locked(postgres_url, "orders"):
            api.say(USER, question(2))
            await until_waiting(postgres_url, 1)
            stopping = asyncio.create_task(bot.stop())
            while '"stopping"' not in bot.log.read_text(encoding="utf-8"):
                await asyncio.sleep(0.05)
        assert await stopping == 0
    finally:
        await bot.stop(kill=True)
    assert [answered(sent.text) for sent in api.sent[USER]] == [1, 2]
    log = bot.log.read_text(encoding="utf-8")
    assert [json.loads(line)["event"] for line in log.splitlines()].count("replied") == 2
    assert TOKEN not in log


async def test_health_and_a_stop_work_while_the_values_are_first_read(settings, postgres_url, redis_server, tmp_path):
    card = "{table: orders, title: Orders, columns: {amount: {title: Amount, role: dimension}}}"
    (tmp_path / "cards" / "orders.yaml").write_text(card)
    with services.sentinel_server("cache", redis_server, "s3cret") as sentinel:
        url = sentinel.url.replace("//", f"//127.0.0.1:{free_port()},")
        bot = Instance(tmp_path / "bot", {**settings, "REDIS_URL": url})
        try:
            async with locked(postgres_url, "orders"), ClientSession() as session:
                await bot.start(loaded=False)
                await until_waiting(postgres_url, 1)
                health = await (await session.get(f"{bot.monitoring}/health")).json()
                assert health == {"redis": "ok", "warehouse": "ok", "store": "ok", "knowledge": "loading"}
                assert await asyncio.wait_for(bot.stop(), 20) == 0
                await until_waiting(postgres_url, 0)
        finally:
            await bot.stop(kill=True)


async def test_doctor_fails_a_redis_that_takes_no_writes(settings):
    with services.redis_server() as full, Redis.from_url(full.url) as client:
        client.config_set("maxmemory", 1)
        result, parts = await doctor({**settings, "REDIS_URL": full.url})
    assert parts["redis"] == "fail" and "maxmemory" in result.stdout


async def test_doctor_warns_only_of_an_account_that_can_write(settings, postgres_url):
    with ModelServer() as model:
        model.script({"ok": True})
        result, parts = await doctor({**settings, "LLM_BASE_URL": model.url, "LLM_MODEL": "scripted"})
    assert (result.exit_code, parts.pop("warehouse"), set(parts.values())) == (0, "warn", {"ok", "off"})

    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE ROLE doctor_reader LOGIN; GRANT SELECT ON orders TO doctor_reader")
    _, parts = await doctor({**settings, "WAREHOUSE_URL": postgres_url.replace("postgres@", "doctor_reader@")})
    assert parts["warehouse"] == "ok"


@pytest.mark.parametrize(
    ("old", "new", "status", "cause"),
    [
        ("Север", "Юг", "ok", "roles: 1"),
        ("Север", "Север, Юк", "warn", "no row has region = 'Юк'"),
        ("[cost]", "[day]", "warn", "cannot be applied to orders"),
        ("[cost]", "[kost]", "fail", "roles.north.hidden"),
    ],
)
async def test_doctor_tries_each_role_on_the_cards(tmp_path, old, new, status, cause):
    office = Office(tmp_path)
    office.edit("access.yaml", old, new)
    result, parts = await doctor({name.upper(): str(value) for name, value in office.settings.items()})
    assert parts["access"] == status and cause in result.stdout


async def test_doctor_names_every_part_that_is_down_and_no_password(settings):
    nowhere = f"bot:hunter2@127.0.0.1:{free_port()}"
    down = {"REDIS_URL": f"redis://{nowhere}", "STORE_URL": f"postgresql://{nowhere}/x", "TELEGRAM_TOKEN": "1:revoked"}
    result, parts = await doctor({**settings, **down})
    assert [part for part, status in parts.items() if status == "fail"] == ["redis", "store", "telegram"]
    assert result.exit_code == 1 and "hunter2" not in result.output


async def test_doctor_tries_mattermost_and_speech(tmp_path):
    office = Office(tmp_path)
    async with MattermostApi().serving() as api, SpeechServer("", 401).serving() as speech:
        office.edit("access.yaml", "groups:", f"members:\n  {api.id_of(-1)}: north\n  {api.id_of(-2)}: all\ngroups:")
        values = {name.upper(): str(value) for name, value in (office.settings | speech.settings).items()}
        api.posts[-1], api.public = [], {-1}
        result, parts = await doctor(values | api.settings())
        assert (parts["mattermost"], parts["speech"]) == ("warn", "ok")
        assert "is public" in result.stdout and "add the bot" in result.stdout

        result, parts = await doctor(values | api.settings() | {"MATTERMOST_TOKEN": "revoked"})
        assert (parts["mattermost"], parts["speech"]) == ("fail", "fail") and "MATTERMOST_TOKEN" in result.stdout
