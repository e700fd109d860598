import asyncio

import pytest
import redis

from bot.state.redis_connection import connect, try_write
from scripts import services


@pytest.fixture(scope="module")
def servers():
    with services.redis_server() as first, services.redis_server() as second:
        yield first, second


@pytest.fixture
def pair(servers):
    for server in servers:
        command(server, "REPLICAOF", "NO", "ONE")
        command(server, "CONFIG", "SET", "maxmemory", 0, "repl-diskless-sync-delay", 0)
    return servers


def command(server, *words):
    with redis.Redis("127.0.0.1", server.port) as client:
        return client.execute_command(*words)


async def test_a_replica_and_a_full_server_fail_the_check(pair):
    first, second = pair
    command(first, "CONFIG", "SET", "maxmemory", 1)
    command(second, "REPLICAOF", "127.0.0.1", first.port)
    for server, cause in ((first, "maxmemory"), (second, "replica")):
        async with connect(server.url) as client:
            assert await client.ping()
            with pytest.raises(redis.RedisError, match=cause):
                await try_write(client)


@pytest.mark.parametrize("write", [try_write, lambda client: client.pipeline(transaction=False).set("a", 1).execute()])
async def test_a_write_follows_the_address_to_the_new_primary(pair, write):
    old, new = pair
    target = old

    async def pump(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target.port)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    listener = await asyncio.start_server(relay, "127.0.0.1", 0)
    async with listener, connect(f"redis://127.0.0.1:{listener.sockets[0].getsockname()[1]}") as client:
        await write(client)
        command(new, "FLUSHALL")
        command(old, "REPLICAOF", "127.0.0.1", new.port)
        target = new
        await write(client)
    assert command(new, "DBSIZE") == 1


async def test_sentinel_leads_to_the_primary_before_and_after_a_failover(pair):
    old, new = pair
    with services.sentinel_server("cache", old, password="s3cret") as sentinel:
        hosts = f"127.0.0.1:{services.free_port()},127.0.0.1:{sentinel.port}"  # The first is down.
        async with connect(f"redis+sentinel://{hosts}/cache/2?sentinel_password=s3cret") as client:
            await asyncio.gather(*(client.incr("before") for _ in range(150)))  # More than the pool holds.
            command(old, "REPLICAOF", "127.0.0.1", new.port)
            with redis.Redis("127.0.0.1", sentinel.port, password="s3cret") as announcer:
                announcer.execute_command("SENTINEL", "REMOVE", "cache")
                announcer.execute_command("SENTINEL", "MONITOR", "cache", "127.0.0.1", new.port, 1)
            await client.set("after", 1)
    with redis.Redis("127.0.0.1", new.port, db=2) as primary:
        assert primary.get("after") == b"1"


@pytest.mark.parametrize("rest", ["a:1", "a:1,/cache", "a:1/cache/x", "a:1/cache?colour=red"])
def test_a_bad_sentinel_url_is_refused(rest):
    with pytest.raises(ValueError, match="sentinel") as refusal:
        connect(f"redis+sentinel://:hunter2@{rest}")
    assert "hunter2" not in str(refusal.value)
