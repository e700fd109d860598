"""A real one-node Trino on loopback, installed from conda-forge."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from trino.client import ClientSession, TrinoQuery, TrinoRequest
from trino.exceptions import Error, HttpError

from scripts.services import Server, free_port, install

PLUGINS = ("memory", "postgresql", "tpch")  # The other forty only slow the start.


@contextmanager
def trino_server(catalogs: Mapping[str, Mapping[str, str]], config: Mapping[str, str]) -> Iterator[Server]:
    """`catalogs` gives the properties of each catalog, and `config` more of the server's."""
    prefix = install("trino-server")
    home = prefix / "opt" / "trino-server"
    port = free_port()
    http = f"http://127.0.0.1:{port}"

    def ready() -> bool:
        # The server reports itself started a little before it has a node to read a catalog with.
        with suppress(Error, HttpError, OSError):
            request = TrinoRequest("127.0.0.1", port, ClientSession("askmart"), max_attempts=1)
            return bool(list(TrinoQuery(request, "SELECT name FROM tpch.tiny.region").execute()))
        return False

    with TemporaryDirectory(prefix="askmart-trino-") as name:
        folder = Path(name)
        (folder / "plugin").mkdir()
        for plugin in PLUGINS:
            (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
        node = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.http.port": str(port),
            "discovery.uri": http,
        }
        _write_properties(folder / "etc" / "config.properties", {**node, **config})
        for catalog, properties in {**catalogs, "tpch": {"connector.name": "tpch"}}.items():
            _write_properties(folder / "etc" / "catalog" / f"{catalog}.properties", properties)
        command: list[str | Path] = [
            prefix / "bin" / "java",
            *("-Xmx2G", "-Dfile.encoding=UTF-8", "-Djdk.attach.allowAttachSelf=true", "-XX:+UseG1GC"),
            *("-Dconfig=etc/config.properties", "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"),
        ]
        with Server(f"trino://askmart@127.0.0.1:{port}", port, command, folder, ready).running() as server:
            yield server


def _write_properties(path: Path, properties: Mapping[str, str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
