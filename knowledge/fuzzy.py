"""The nearest of many strings: shared trigrams narrow them down, and rapidfuzz ranks what is left."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

SCANNED = 3000  # Up to this many strings, a scan is as quick as narrowing.
POSTINGS = 120_000  # The rarest trigrams are used until they have named this many strings.
BUCKETS = 2**22
PIECE = 10_000


class Fuzzy:
    def __init__(self, strings: Sequence[str]) -> None:
        self._strings = strings
        if len(strings) > SCANNED:
            pairs = _pairs(strings)
            self._offsets = np.searchsorted(pairs, np.arange(BUCKETS + 1, dtype=np.uint64) << 32).astype(np.uint32)
            self._owners = pairs.astype(np.uint32)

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


def _pairs(strings: Sequence[str]) -> NDArray[np.uint64]:
    """Each trigram above its string's number, in order. Filled in pieces and sorted in place, to spare memory."""
    pairs, filled = np.empty(sum(map(len, strings)), dtype=np.uint64), 0
    for start in range(0, len(strings), PIECE):
        piece = strings[start : start + PIECE]
        lengths = np.array([len(string) for string in piece])
        owners = np.repeat(np.arange(start, start + len(piece), dtype=np.uint64), lengths)
        # A string has a trigram around each of its letters, and none around the space that follows it.
        trigrams = np.delete(_trigrams(f" {' '.join(piece)}  "), np.cumsum(lengths + 1) - 1)
        pairs[filled : filled + len(owners)] = trigrams.astype(np.uint64) << 32 | owners
        filled += len(owners)
    pairs.sort()
    return pairs


def _trigrams(text: str) -> NDArray[np.uint32]:
    letters = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
    hashed: NDArray[np.uint32] = (letters[:-2] * np.uint32(1_000_003) + letters[1:-1]) * np.uint32(8191) + letters[2:]
    return hashed % np.uint32(BUCKETS)
