"""Connections to Redis that follow a failover, whether Sentinel announces it or an address is moved."""

from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.asyncio.sentinel import Sentinel, SentinelConnectionPool, SentinelManagedConnection
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import ReadOnlyError

from bot.state.sessions import PREFIX

SECONDS = 5
SENTINEL_SECONDS = 1  # Then the next sentinel is asked.
SENTINEL_PORT = 26379
CONNECTIONS = 100


def connect(url: str | None) -> Redis:
    """With no URL, a Redis in this process. A bad URL raises ValueError."""
    if url is None:
        from fakeredis import FakeAsyncRedis, FakeServer

        return FakeAsyncRedis(server=FakeServer(), connection_pool_class=BlockingConnectionPool)
    options: dict[str, Any] = {
        "max_connections": CONNECTIONS,
        "timeout": SECONDS,
        "socket_timeout": SECONDS,
        "socket_connect_timeout": SECONDS,
        # One retry replaces a connection that was dropped or demoted while idle; an outage still fails at once.
        "retry": Retry(NoBackoff(), 1, (RedisConnectionError,)),
    }
    if urlsplit(url).scheme.endswith("+sentinel"):
        return Redis.from_pool(_sentinel_pool(url, options))
    options |= parse_url(url)
    given = options.pop("connection_class", Connection)
    return Redis.from_pool(BlockingConnectionPool(connection_class=TO_PRIMARY.get(given, given), **options))


async def try_write(redis: Redis) -> None:
    """A replica and a full server both answer PING. The write is made by a script, as the inbox's are."""
    await redis.eval("return redis.call('SET', KEYS[1], 1, 'EX', 60)", 1, f"{PREFIX}health")


class _PrimaryConnection(Connection):
    async def read_response(self, *args: Any, **keys: Any) -> Any:
        try:
            return await super().read_response(*args, **keys)
        except ReadOnlyError as error:
            await self.disconnect()  # The same address may now lead to the new primary.
            raise RedisConnectionError(f"the server is a replica: {error}") from error


class _SecurePrimaryConnection(_PrimaryConnection, SSLConnection):
    pass


TO_PRIMARY: dict[type, type[Connection]] = {Connection: _PrimaryConnection, SSLConnection: _SecurePrimaryConnection}


class _SentinelConnection(SentinelManagedConnection):
    async def send_packed_command(self, *args: Any, **keys: Any) -> None:
        if not self.is_connected:  # By itself, a retry would go back to the old primary without asking Sentinel.
            await self.connect()  # type: ignore[no-untyped-call]
        await super().send_packed_command(*args, **keys)


class _SecureSentinelConnection(_SentinelConnection, SSLConnection):
    pass


class _SentinelPool(SentinelConnectionPool, BlockingConnectionPool):  # type: ignore[misc]
    """Waits for a free connection, where redis-py's own would fail."""

    async def aclose(self) -> None:
        await super().aclose()
        for sentinel in self.sentinel_manager.sentinels:
            await sentinel.aclose()


def _sentinel_pool(url: str, options: dict[str, Any]) -> _SentinelPool:
    """`redis+sentinel://user:password@host1:26379,host2:26379/service/0?sentinel_password=...`"""
    parts = urlsplit(url)
    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    service, _, database = parts.path.strip("/").partition("/")
    if not (service and all(host.hostname for host in hosts) and (database.isdigit() or not database)):
        raise ValueError("must look like redis+sentinel://:password@host1:26379,host2:26379/service/0")
    query = dict(parse_qsl(parts.query))
    secure = parts.scheme.startswith("rediss")
    tls = {name: query.pop(name) for name in list(query) if secure and name.startswith("ssl_")}
    login = {name: query.pop(f"sentinel_{name}", None) for name in ("username", "password")}
    if query:
        raise ValueError("takes no options but sentinel_username, sentinel_password and, with TLS, ssl_*")
    waits = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), SENTINEL_SECONDS)
    sentinels = Sentinel(
        [(host.hostname or "", host.port or SENTINEL_PORT) for host in hosts],
        sentinel_kwargs={**login, **tls, **waits, "ssl": secure, "retry": options["retry"]},
    )
    username, password = (unquote(part) if part else None for part in (parts.username, parts.password))
    options = {**options, "connection_class": _SecureSentinelConnection if secure else _SentinelConnection}
    return _SentinelPool(  # type: ignore[no-untyped-call]
        unquote(service), sentinels, db=int(database or 0), username=username, password=password, **tls, **options
    )
