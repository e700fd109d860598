"""Chroma indexes that find the columns and the examples nearest to a question."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

import structlog

from knowledge.cards import Example, Named
from knowledge.embeddings import Embedder, Lexical, cached_vectors, unit_vectors
from knowledge.knowledge import Knowledge
from knowledge.names import Name
from knowledge.tables import Ref

if TYPE_CHECKING:
    from chromadb import Collection
    from chromadb.api import ClientAPI

    from knowledge.embeddings import Vectors

Item = TypeVar("Item")

KEPT_COLLECTIONS = 64
NEAREST_TEXTS = 24
PATIENCE = 10  # Seconds that a question waits for Chroma and the embeddings.
REST = 60  # Seconds for which they are left alone after a failure.
# Wide enough for the search to be exact on thousands of texts, so that one question always gives one prompt.
SEARCH: Any = {"hnsw": {"space": "ip", "ef_construction": 200, "ef_search": 1000, "num_threads": 1}}

log = structlog.get_logger()


@dataclass(frozen=True)
class _Index(Generic[Item]):
    name: str  # A hash of the texts: instances share a collection, and roles that see different things do not.
    texts: Sequence[str]
    items: Sequence[Sequence[Item]]  # What each text stands for.

    def ranked(self, distances: Iterable[tuple[float, int]]) -> dict[Item, float]:
        """From the distances to some of its texts, each with its number."""
        nearest: dict[Item, float] = {}
        for distance, number in sorted(distances):
            for item in self.items[number]:
                nearest.setdefault(item, 1 - distance)
        return nearest

    def nearest_by_words(self, queries: Sequence[str]) -> dict[Item, float]:
        """Needs neither Chroma nor an embeddings model."""
        rows = (1 - unit_vectors(Lexical(), queries) @ self._lexical.T).tolist()
        pairs = ([(round(distance, 3), number) for number, distance in enumerate(row)] for row in rows)
        return self.ranked(pair for own in pairs for pair in sorted(own)[:NEAREST_TEXTS])

    @cached_property
    def _lexical(self) -> "Vectors":
        return unit_vectors(Lexical(), self.texts)


class Retriever:
    """Builds a knowledge's indexes when they are first searched. Chroma is given vectors and no texts.

    While Chroma or the embeddings fail or stall, the search is by words.
    """

    def __init__(
        self, embedder: Embedder, cache_dir: Path, chroma_url: str | None = None, seconds: float = PATIENCE
    ) -> None:
        self._seconds = seconds
        self._embedder = embedder
        self._cache_dir = cache_dir
        self._chroma_url = chroma_url
        self._columns: WeakKeyDictionary[Knowledge, dict[object, _Index[Name]]] = WeakKeyDictionary()
        self._examples: WeakKeyDictionary[Knowledge, dict[object, _Index[Example]]] = WeakKeyDictionary()
        self._collections: dict[str, Collection] = {}  # The least recently used comes first.
        self._lock = Lock()
        self._failed: Future[Any] | None = None  # The last search that failed, which may still be running.
        self._resting_until = 0.0

    async def columns(self, knowledge: Knowledge, queries: Sequence[str]) -> dict[Name, float]:
        """The tables, columns, metrics and filters nearest to any of the queries, with similarities, best first."""
        indexes = self._columns.setdefault(knowledge, {})
        return await self._search(indexes, None, lambda: _column_texts(knowledge), queries)

    async def examples(
        self, knowledge: Knowledge, query: str, masked: Callable[[Example], str] | None = None
    ) -> dict[Example, float]:
        """The nearest examples, best first. `masked` gives the text to index in place of an example's question."""
        indexes = self._examples.setdefault(knowledge, {})
        texts = ((masked(example) if masked else example.question, example) for example in knowledge.examples)
        return await self._search(indexes, bool(masked), lambda: texts, [query])

    async def _search(
        self,
        indexes: dict[object, _Index[Item]],
        key: object,
        entries: Callable[[], Iterable[tuple[str, Item]]],
        queries: Sequence[str],
    ) -> dict[Item, float]:
        if key not in indexes:
            indexes[key] = await asyncio.to_thread(lambda: self._index(entries()))
        index = indexes[key]
        if not index.texts:
            return {}
        if time.monotonic() >= self._resting_until and (not self._failed or self._failed.done()):
            search = _in_thread(lambda: self._nearest(index, queries))
            try:
                return await asyncio.wait_for(asyncio.wrap_future(search), self._seconds)
            except Exception as error:  # Chroma and the embedders share no base class, and raise built-in ones too.
                log.warning("retrieval_by_words", cause=f"{type(error).__name__}: {error}")
                self._failed, self._resting_until = search, time.monotonic() + REST * (not search.running())
        return await asyncio.to_thread(index.nearest_by_words, queries)

    def _index(self, entries: Iterable[tuple[str, Item]]) -> _Index[Item]:
        items: dict[str, list[Item]] = {}
        for text, item in entries:
            items.setdefault(text, []).append(item)
        digest = sha256("\0".join((self._embedder.name, *items)).encode()).hexdigest()
        return _Index(f"askmart-1-{digest[:32]}", list(items), list(items.values()))

    def _nearest(self, index: _Index[Item], queries: Sequence[str]) -> dict[Item, float]:
        from chromadb.errors import NotFoundError

        vectors = unit_vectors(self._embedder, queries)
        try:
            found = self._collection(index).query(vectors, n_results=NEAREST_TEXTS, include=["distances"])
        except NotFoundError:  # The server has lost it, or another instance has dropped it.
            self._collections.pop(index.name, None)
            found = self._collection(index).query(vectors, n_results=NEAREST_TEXTS, include=["distances"])
        ranked: list[tuple[float, int]] = []
        for ids, distances in zip(found["ids"], found["distances"] or (), strict=True):
            pairs = [(round(distance, 3), int(number)) for number, distance in zip(ids, distances, strict=True)]
            # Which of several equally distant texts made the end of a full list is up to chance.
            ranked += [pair for pair in pairs if len(pairs) == len(index.texts) or pair[0] < pairs[-1][0]]
        return index.ranked(ranked)

    def _collection(self, index: _Index[Item]) -> "Collection":
        from chromadb.errors import NotFoundError

        with self._lock:
            kept = self._collections.pop(index.name, None)
            collection = self._collections[index.name] = kept or self._fill(index)
            if len(self._collections) > KEPT_COLLECTIONS:
                oldest = self._collections.pop(next(iter(self._collections)))
                with suppress(NotFoundError):
                    self._chroma.delete_collection(oldest.name)
            return collection

    def _fill(self, index: _Index[Item]) -> "Collection":
        collection = self._chroma.get_or_create_collection(index.name, configuration=SEARCH, embedding_function=None)
        if collection.count() < len(index.texts):
            vectors = cached_vectors(self._embedder, index.texts, self._cache_dir)
            ids, size = [str(number) for number in range(len(vectors))], self._chroma.get_max_batch_size()
            for start in range(0, len(ids), size):
                collection.upsert(ids[start : start + size], vectors[start : start + size])
        return collection

    @cached_property
    def _chroma(self) -> "ClientAPI":
        import chromadb
        from chromadb.config import Settings

        settings = Settings(anonymized_telemetry=False)
        if not self._chroma_url:
            return chromadb.EphemeralClient(settings)
        url = urlsplit(self._chroma_url)
        secure = url.scheme == "https"
        return chromadb.HttpClient(self._chroma_url, url.port or (443 if secure else 80), secure, settings=settings)


def _in_thread(work: Callable[[], Item]) -> Future[Item]:
    """Chroma's client has no timeout, and a pool's thread that hangs in it would keep the process from ending."""
    future: Future[Item] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name="retrieval", daemon=True).start()
    return future


def _column_texts(knowledge: Knowledge) -> Iterator[tuple[str, Name]]:
    """Each wording stands apart, or a long description would drown a short title."""
    for key, table in knowledge.tables.items():
        card = table.card
        parts: list[tuple[str, str, Named]] = [
            ("table", key, card),
            *((column.role, name, column) for name, column in table.columns.items()),
            *(("metric", name, metric) for name, metric in card.metrics.items()),
            *(("filter", name, condition) for name, condition in card.filters.items()),
        ]
        for kind, name, part in parts:
            for text in filter(None, (*part.names, name.replace("_", " "), part.description)):
                yield text.lower(), Name(kind, Ref(key, name))
