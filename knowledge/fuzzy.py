"""The nearest of many strings: shared trigrams narrow them down, and rapidfuzz ranks what is left."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

SCANNED = 3000  # Up to this many strings, a scan is as quick as narrowing.
POSTINGS = 120_000  # The rarest trigrams are used until they have named this many strings.
BUCKETS = 2**22


class Fuzzy:
    def __init__(self, strings: Sequence[str]) -> None:
        self._strings = strings
        if len(strings) > SCANNED:
            owners = np.repeat(np.arange(len(strings), dtype=np.int32), [len(string) + 2 for string in strings])
            trigrams = _trigrams("".join(f" {string} " for string in strings))
            self._owners = owners[np.argsort(trigrams, kind="stable")]
            self._offsets = np.concatenate(([0], np.cumsum(np.bincount(trigrams, minlength=BUCKETS)))).astype(np.uint32)

    def nearest(self, text: str, limit: int, cutoff: float = 0) -> list[str]:
        """Best first. The cutoff is a similarity from 0 to 100."""
        choices = self._strings if len(self._strings) <= SCANNED else self._candidates(text)
        return [
            match for match, _, _ in process.extract(text, choices, scorer=fuzz.ratio, limit=limit, score_cutoff=cutoff)
        ]

    def _candidates(self, text: str) -> list[str]:
        trigrams = np.unique(_trigrams(f" {text} "))
        postings = sorted((self._owners[self._offsets[at] : self._offsets[at + 1]] for at in trigrams), key=len)
        within = int(np.searchsorted(np.cumsum([len(posting) for posting in postings]), POSTINGS)) + 1
        owners, shared = np.unique(np.concatenate(postings[:within]), return_counts=True)
        if len(owners) > SCANNED:
            owners = np.sort(owners[np.argpartition(-shared, SCANNED)[:SCANNED]])
        return [self._strings[owner] for owner in owners.tolist()]


def _trigrams(text: str) -> NDArray[np.uint32]:
    letters = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
    hashed: NDArray[np.uint32] = (letters[:-2] * np.uint32(1_000_003) + letters[1:-1]) * np.uint32(8191) + letters[2:]
    return hashed % np.uint32(BUCKETS)
