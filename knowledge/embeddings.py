"""Three ways to turn texts into vectors, and a disk cache for them. All of it blocks."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import parse_qsl

from knowledge.morphology import lemma, words

if TYPE_CHECKING:
    import numpy as np
    from langchain_openai import OpenAIEmbeddings
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

Numbers = Sequence[Sequence[float]]

LEXICAL_SIZE = 1024
GRAM = 4


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Differs whenever the vectors do."""

    def embed(self, texts: Sequence[str]) -> Numbers: ...


class Lexical:
    """Hashed lemmas and their character n-grams: knows word forms and typos, but not meanings."""

    name = "lexical-1"

    def embed(self, texts: Sequence[str]) -> Numbers:
        vectors = [[0.0] * LEXICAL_SIZE for _ in texts]
        for vector, text in zip(vectors, texts, strict=True):
            for feature in _features(text):
                sign, place = divmod(zlib.crc32(feature.encode()), LEXICAL_SIZE)
                vector[place] += 1 if sign % 2 else -1  # Collisions cancel out, on average.
        return vectors


def _features(text: str) -> Iterator[str]:
    for word in words(text):
        marked = f"<{lemma(word)}>"
        yield marked
        yield from (marked[start : start + GRAM] for start in range(len(marked) - GRAM + 1))


@dataclass(frozen=True)
class Remote:
    """A model behind an OpenAI-compatible endpoint."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)

    @property
    def name(self) -> str:
        return f"{self.base_url} {self.model}"

    def embed(self, texts: Sequence[str]) -> Numbers:
        from openai import BadRequestError

        try:
            return self._client.embed_documents(list(texts))
        except BadRequestError:
            if len(texts) == 1:
                raise
            return self._client.embed_documents(list(texts), chunk_size=1)  # Yandex takes one text a request.

    @cached_property
    def _client(self) -> "OpenAIEmbeddings":
        from langchain_openai import OpenAIEmbeddings
        from pydantic import SecretStr

        base_url, query = split_query(self.base_url)
        return OpenAIEmbeddings(
            openai_api_base=base_url,
            default_query=query,
            model_kwargs={"encoding_format": "float"},  # Not every server can send base64.
            model=self.model,
            openai_api_key=SecretStr(self.api_key or "none"),
            check_embedding_ctx_length=False,  # Or it sends token ids, which only OpenAI reads.
            chunk_size=32,
            request_timeout=30,
            max_retries=1,
        )


def split_query(url: str) -> tuple[str, dict[str, str]]:
    """OpenAI's library would append its paths to a query, such as Azure's `?api-version=`."""
    base, _, query = url.partition("?")
    return base, dict(parse_qsl(query))


@dataclass(frozen=True)
class Local:
    """A sentence-transformers model, by its name on the hub or its folder."""

    name: str

    def __post_init__(self) -> None:
        if find_spec("sentence_transformers") is None:
            raise ValueError("a local embeddings model needs the extra: uv sync --extra embeddings")

    def embed(self, texts: Sequence[str]) -> Numbers:
        vectors: Numbers = self._model.encode(list(texts), show_progress_bar=False)
        return vectors

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(self.name)


def unit_vectors(embedder: Embedder, texts: Sequence[str]) -> "Vectors":
    import numpy as np

    vectors = np.asarray(embedder.embed(texts), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return vectors


def cached_vectors(embedder: Embedder, texts: Sequence[str], folder: Path) -> "Vectors":
    """Unit vectors, each computed once for its text and embedder."""
    import numpy as np

    folder.mkdir(parents=True, exist_ok=True)
    keys = {text: sha256(f"{embedder.name}\0{text}".encode()).digest() for text in texts}
    with closing(sqlite3.connect(folder / "vectors-1.sqlite", timeout=30)) as cache, cache:
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        found: dict[str, bytes] = {
            text: vector
            for text, key in keys.items()
            for (vector,) in cache.execute("SELECT vector FROM vectors WHERE key = ?", (key,))
        }
        if new := [text for text in keys if text not in found]:
            found.update(zip(new, (vector.tobytes() for vector in unit_vectors(embedder, new)), strict=True))
            cache.executemany("REPLACE INTO vectors VALUES (?, ?)", [(keys[text], found[text]) for text in new])
    return np.stack([np.frombuffer(found[text], dtype=np.float32) for text in texts])
