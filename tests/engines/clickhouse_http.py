"""ClickHouse's HTTP interface in front of chdb, which is the real engine with no server around it."""

import re
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb
from sqlglot import exp

NOT_SETTINGS = {"query", "query_id", "database", "client_protocol_version", "wait_end_of_query", "buffer_size"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        parameters = dict(parse_qsl(urlsplit(self.path).query))
        sql = parameters.get("query", "") + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        settings = {name: value for name, value in parameters.items() if name not in NOT_SETTINGS}
        settings["log_comment"] = parameters.get("query_id", "")  # chdb gives a query its id by itself.
        sql = sql.replace("KILL QUERY WHERE query_id", "KILL QUERY WHERE Settings['log_comment']")
        output = re.search(r"FORMAT (\w+)\s*$", sql)
        try:
            with closing(chdb.connect(":memory:")) as session:
                session.query("SET " + ", ".join(f"{k} = {exp.convert(v).sql()}" for k, v in settings.items()))
                status, body = 200, session.query(sql, output[1] if output else "TabSeparated").bytes()
        except RuntimeError as error:
            status, body = 400, str(error).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _start(folder, port):
    shard = f"<shard><replica><host>127.0.0.1</host><port>{port}</port></replica></shard>"
    cluster = f"<remote_servers><twice>{shard * 2}</twice></remote_servers>"
    (folder / "config.xml").write_text(f"<clickhouse><tcp_port>{port}</tcp_port>{cluster}</clickhouse>")
    return chdb.connect(f":memory:?config-file={folder}/config.xml")


@contextmanager
def clickhouse_server(folder):
    """Gives the URL, and a session that may write. The cluster `twice` has this same engine as both of its shards."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, closing(_start(folder, server.server_port)) as admin:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"clickhouse://default@127.0.0.1:{server.server_port}/default", admin
        finally:
            server.shutdown()
