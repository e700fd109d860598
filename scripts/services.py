"""Real PostgreSQL and Redis on loopback, installed from conda-forge with nothing but Python.

python -m scripts.services    # prints their URLs and keeps them up until Ctrl-C
"""

import asyncio
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import redis

ROOT = os.geteuid() == 0
# PostgreSQL refuses to run as root, and `nobody` cannot reach root's home.
CACHE = Path("/var/cache/askmart") if ROOT else Path.home() / ".cache" / "askmart"
POSTGRES_USER = "nobody" if ROOT else None

# Runs a server until this process closes the pipe, which the system does for it even after `kill -9`.
GUARD = 'signal=$1; shift; exec 3<&0; "$@" & server=$!; (read _ <&3; kill -s "$signal" $server) & wait $server'


@dataclass
class Server:
    """Can be stopped and started again, on the same port and with the same data."""

    url: str
    port: int
    command: Sequence[str | Path]
    folder: Path
    ready: Callable[[], bool]
    user: str | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    stop_signal: str = "TERM"
    _guard: subprocess.Popen[bytes] | None = None

    def start(self, seconds: float = 240) -> None:
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self._guard = subprocess.Popen(
                ["sh", "-c", GUARD, "guard", self.stop_signal, *self.command],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env={**os.environ, **self.environment},
                user=self.user,
                start_new_session=True,
            )
        deadline = time.monotonic() + seconds
        while not self.ready():
            if self._guard.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.command[0]} did not start:\n{log.read_text(errors='replace')[-3000:]}")
            time.sleep(0.05)

    def stop(self) -> None:
        if self._guard:
            self._guard.communicate()
            self._guard = None

    @contextmanager
    def running(self) -> Iterator["Server"]:
        try:
            self.start()
            yield self
        finally:
            self.stop()


@contextmanager
def postgres_server() -> Iterator[Server]:
    """Its URL is the superuser's, for the database `postgres`. Any role may log in without a password."""
    programs = install("postgresql") / "bin"
    port = free_port()
    url = f"postgresql://postgres@127.0.0.1:{port}/postgres"

    def ready() -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False

    with TemporaryDirectory(prefix="askmart-postgres-", dir="/tmp") as name:
        folder = Path(name)
        if POSTGRES_USER:
            shutil.chown(folder, POSTGRES_USER)
        initdb = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *initdb], cwd=folder, user=POSTGRES_USER, check=True, stdout=subprocess.PIPE
        )
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        server = Server(url, port, [programs / "postgres", *options], folder, ready, POSTGRES_USER, stop_signal="INT")
        with server.running():
            yield server


@contextmanager
def redis_server() -> Iterator[Server]:
    program = install("redis-server") / "bin" / "redis-server"
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"

    def ready() -> bool:
        with suppress(redis.ConnectionError), redis.Redis.from_url(url) as client:
            return bool(client.ping())
        return False

    with TemporaryDirectory(prefix="askmart-redis-") as folder:
        options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--appendonly", "yes"]
        with Server(url, port, [program, *options], Path(folder), ready).running() as server:
            yield server


@contextmanager
def sentinel_server(service: str, primary: Server, password: str) -> Iterator[Server]:
    program = install("redis-server") / "bin" / "redis-server"
    port = free_port()
    with TemporaryDirectory(prefix="askmart-sentinel-") as name:
        config = Path(name, "sentinel.conf")
        lines = ["bind 127.0.0.1", f"port {port}", f"requirepass {password}"]
        config.write_text("\n".join([*lines, f"sentinel monitor {service} 127.0.0.1 {primary.port} 1", ""]))
        url = f"redis+sentinel://127.0.0.1:{port}/{service}?sentinel_password={password}"
        with Server(
            url, port, [program, config, "--sentinel"], config.parent, partial(_listens, port)
        ).running() as server:
            yield server


@contextmanager
def pgbouncer_server(postgres: Server) -> Iterator[Server]:
    """Pools by transaction, with one connection for each database. conda-forge lacks it, so it must be installed."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        raise RuntimeError("pgbouncer is not installed: apt-get install pgbouncer")
    port = free_port()
    with TemporaryDirectory(prefix="askmart-pgbouncer-", dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        lines = [
            *("[databases]", f"* = host=127.0.0.1 port={postgres.port} user=postgres"),
            *("[pgbouncer]", "listen_addr = 127.0.0.1", f"listen_port = {port}", "unix_socket_dir ="),
            *("auth_type = any", "pool_mode = transaction", "default_pool_size = 1", ""),
        ]
        (folder / "pgbouncer.ini").write_text("\n".join(lines))
        url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
        with Server(
            url, port, [program, "pgbouncer.ini"], folder, partial(_listens, port), POSTGRES_USER
        ).running() as server:
            yield server


def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def install(package: str, build: str = "*") -> Path:
    """The folder that holds a conda-forge package with all it needs. Downloads it the first time."""
    prefix = CACHE / package
    with exclusive(package):
        if not (prefix / ".installed").exists():
            asyncio.run(_download(f"{package} * {build}", prefix))
            (prefix / ".installed").touch()
    return prefix


async def _download(package: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """One process at a time fills this part of the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), postgres_server() as postgres, redis_server() as cache:
        print(f"STORE_URL={postgres.url}\nREDIS_URL={cache.url}", flush=True)
        signal.pause()
