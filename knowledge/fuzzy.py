"""The nearest of many strings: shared trigrams narrow them down, and rapidfuzz ranks what is left."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

SCANNED = 3000  # Up to this many strings, a scan is as quick as narrowing.
POSTINGS = 120_000  # The rarest trigrams are used until they have named this many strings.
RANKED = 1000  # Of those, the ones that share the most trigrams.
BUCKETS = 2**22  # A power of two.
PIECE = 10_000  # Strings that are indexed at a time, so that building takes no more memory than the index.

Numbers = NDArray[np.uint32]


class Fuzzy:
    def __init__(self, strings: Sequence[str]) -> None:
        self._strings = strings
        if len(strings) > SCANNED:
            self._owners, self._offsets = _postings(strings)

    def nearest(self, text: str, limit: int, cutoff: float = 0) -> list[str]:
        """Best first. The cutoff is a similarity from 0 to 100."""
        if not text:
            return []
        choices = self._strings if len(self._strings) <= SCANNED else self._candidates(text)
        return [
            match for match, _, _ in process.extract(text, choices, scorer=fuzz.ratio, limit=limit, score_cutoff=cutoff)
        ]

    def _candidates(self, text: str) -> list[str]:
        trigrams = np.unique(_trigrams(f" {text} "))
        postings = sorted((self._owners[self._offsets[at] : self._offsets[at + 1]] for at in trigrams), key=len)
        within = int(np.searchsorted(np.cumsum([len(posting) for posting in postings]), POSTINGS)) + 1
        shared = np.zeros(len(self._strings), dtype=np.int16)  # Numbers this short get a radix sort.
        for posting in postings[:within]:
            shared[posting] += 1
        owners = np.flatnonzero(shared > 0)
        most = np.argsort(-shared[owners], kind="stable")[:RANKED]
        return [self._strings[owner] for owner in np.sort(owners[most]).tolist()]


def _postings(strings: Sequence[str]) -> tuple[Numbers, Numbers]:
    """The numbers of the strings that have each trigram, one trigram after another, and where each one's begin."""
    offsets = np.zeros(BUCKETS + 1, dtype=np.uint32)
    for trigrams, _ in _pieces(strings):
        np.add.at(offsets[1:], trigrams, np.uint32(1))
    np.cumsum(offsets, out=offsets)
    postings, free = np.empty(offsets[-1], dtype=np.uint32), offsets.copy()
    for trigrams, owners in _pieces(strings):
        # Sorting each pair as one number is several times quicker than argsort.
        pairs = np.sort(trigrams.astype(np.uint64) << np.uint64(32) | owners)
        distinct, counts = _runs((pairs >> np.uint64(32)).astype(np.uint32))
        shifts = free[distinct] - (np.cumsum(counts, dtype=np.int64) - counts)
        postings[np.repeat(shifts, counts) + np.arange(len(pairs))] = pairs.astype(np.uint32)
        free[distinct] += counts
    return postings, offsets


def _pieces(strings: Sequence[str]) -> Iterator[tuple[Numbers, Numbers]]:
    """For each piece: its trigrams, and the number of the string that each comes from."""
    for start in range(0, len(strings), PIECE):
        piece = strings[start : start + PIECE]
        lengths = np.fromiter(map(len, piece), np.intp, len(piece))
        owners = np.repeat(np.arange(start, start + len(piece), dtype=np.uint32), lengths)
        # A string has a trigram around each of its letters, and none around the space that follows it.
        yield np.delete(_trigrams(f" {' '.join(piece)}  "), np.cumsum(lengths + 1) - 1), owners


def _runs(ordered: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct numbers, and how often each occurs."""
    ends = np.flatnonzero(ordered != np.append(ordered[1:], np.uint32(BUCKETS)))
    return ordered[ends], np.diff(ends, prepend=-1).astype(np.uint32)


def _trigrams(text: str) -> Numbers:
    letters = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
    hashed: Numbers = (letters[:-2] * np.uint32(1_000_003) + letters[1:-1]) * np.uint32(8191) + letters[2:]
    return hashed & np.uint32(BUCKETS - 1)
