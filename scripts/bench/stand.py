"""The servers that the benchmarks run on. PostgreSQL keeps its databases between runs."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import psycopg
import yaml
from psycopg.sql import SQL, Identifier

from askmart import demo
from scripts import services

KEPT = services.CACHE / "bench"
ASKMART = Path(sys.executable).with_name("askmart")


@dataclass(frozen=True)
class Stand:
    uv: Path
    scratch: Path
    warehouses: str  # The kept server's URL, without a database.
    store_url: str
    redis_url: str

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def cards(self, *cards: dict[str, object]) -> Path:
        folder = self.folder()
        for card in cards:
            (folder / f"{card['table']}.yaml").write_text(yaml.safe_dump(card, sort_keys=False))
        return folder

    def settings(self, warehouse_url: str, cards: Path) -> dict[str, str]:
        """As in production, but with no result cache."""
        return {
            "WAREHOUSE_URL": warehouse_url,
            "KNOWLEDGE_DIR": str(cards),
            "DATA_DIR": str(self.scratch / warehouse_url.rpartition("/")[2]),
            "STORE_URL": self.store_url,
            "REDIS_URL": self.redis_url,
            "TODAY": str(demo.TODAY),
            "CACHE_SECONDS": "0",
        }

    def database(self, name: str, recipe: str, fill: Callable[[psycopg.Connection], object] | None = None) -> str:
        """The URL of a database that `fill`, or else the recipe's SQL, has filled. A new recipe makes it anew."""
        version = hashlib.sha256(recipe.encode()).hexdigest()
        url = f"{self.warehouses}/{name}"
        with psycopg.connect(f"{self.warehouses}/postgres", autocommit=True) as server:
            comment = "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s"
            if server.execute(comment, [name]).fetchone() != (version,):
                print(f"Building the database {name}, which is done once…", file=sys.stderr)
                server.execute(SQL("DROP DATABASE IF EXISTS {}").format(Identifier(name)))
                server.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
                with psycopg.connect(url, autocommit=True) as connection:
                    fill(connection) if fill else connection.execute(recipe.encode())
                    connection.execute("VACUUM (FREEZE, ANALYZE)")
                server.execute(SQL("COMMENT ON DATABASE {} IS {}").format(Identifier(name), version))
        return url


@contextmanager
def open_stand(uv: Path) -> Iterator[Stand]:
    with (
        services.exclusive("bench"),
        TemporaryDirectory(prefix="askmart-bench-") as scratch,
        _kept_postgres() as warehouses,
        services.postgres_server() as store,
        services.redis_server() as redis,
    ):
        yield Stand(uv.absolute(), Path(scratch), warehouses, store.url, redis.url)


@contextmanager
def _kept_postgres() -> Iterator[str]:
    programs, folder, user = services.install("postgresql") / "bin", KEPT / "postgres", services.POSTGRES_USER
    if not (folder / "data").exists():
        folder.mkdir(parents=True, exist_ok=True)
        if user:
            shutil.chown(folder, user)
        initdb = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"]
        subprocess.run([programs / "initdb", *initdb], cwd=folder, user=user, check=True, stdout=subprocess.PIPE)
    port = services.free_port()
    url = f"postgresql://postgres@127.0.0.1:{port}"

    def ready() -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False

    options = ["-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
    tuning = ["--wal_level=minimal", "--max_wal_senders=0", "--shared_buffers=1GB", "--maintenance_work_mem=1GB"]
    command: list[str | Path] = [programs / "postgres", *options, *tuning]
    with services.Server(url, port, command, folder, ready, user, stop_signal="INT").running():
        yield url
