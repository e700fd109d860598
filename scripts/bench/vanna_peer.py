# mypy: disable-error-code="import-not-found, import-untyped, misc"
"""Vanna's `ask` behind lines of JSON. It runs in an environment of its own, and imports nothing of askmart's.

The first line gives the warehouse, its tables and the examples to train on. Each later one gives a question and the
SQL that the model replies with, at once. Vectors are hashes of words, so no time goes to an embedding model.
"""

import json
import sys
import time
import zlib
from contextlib import redirect_stdout
from typing import Any
from urllib.parse import urlsplit

from chromadb import Documents, EmbeddingFunction
from vanna.legacy.base import VannaBase
from vanna.legacy.chromadb import ChromaDB_VectorStore

DIMENSIONS = 384
PLOT = "fig = px.bar(df, x=df.columns[0], y=df.columns[-1])"


class WordHashes(EmbeddingFunction[Documents]):
    def __init__(self) -> None:
        pass

    def __call__(self, input: Documents) -> Any:
        vectors = [[0.001] * DIMENSIONS for _ in input]
        for vector, text in zip(vectors, input, strict=True):
            for word in text.lower().split():
                vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
        return vectors


class Peer(ChromaDB_VectorStore, VannaBase):
    def __init__(self, url: str, tables: list[str], examples: list[tuple[str, str]]) -> None:
        super().__init__({"path": ".", "embedding_function": WordHashes()})
        parts = urlsplit(url)
        self.connect_to_postgres(parts.hostname, parts.path[1:], parts.username, "unused", parts.port)
        self._run_sql: Any = vars(self)["run_sql"]
        self.run_sql = self._timed
        self._replies: list[str] = []
        self._warehouse_ms = 0.0
        for ddl in tables:
            self.add_ddl(ddl)
        for question, sql in examples:
            self.add_question_sql(question, sql)

    def answer(self, question: str, sql: str, chart: bool) -> dict[str, Any]:
        self._replies = [sql, PLOT]
        _, rows, figure = self.ask(question, print_results=False, auto_train=False, visualize=chart)
        if rows is None or (chart and figure is None):
            raise RuntimeError(f"Vanna did not answer «{question}»")
        return {"warehouse_ms": self._warehouse_ms}

    def submit_prompt(self, prompt: object, **_: object) -> str:
        return self._replies.pop(0)

    def system_message(self, message: str) -> dict[str, str]:
        return {"role": "system", "content": message}

    def user_message(self, message: str) -> dict[str, str]:
        return {"role": "user", "content": message}

    def assistant_message(self, message: str) -> dict[str, str]:
        return {"role": "assistant", "content": message}

    def log(self, message: str, title: str = "") -> None:
        pass

    def _timed(self, sql: str) -> Any:
        started = time.perf_counter()
        rows = self._run_sql(sql)
        self._warehouse_ms = (time.perf_counter() - started) * 1000
        return rows


if __name__ == "__main__":
    out = sys.stdout
    with redirect_stdout(sys.stderr):
        peer = Peer(**json.loads(input()))
        print("{}", file=out, flush=True)
        for line in sys.stdin:
            print(json.dumps(peer.answer(**json.loads(line))), file=out, flush=True)
