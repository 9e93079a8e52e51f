"""Finding the most frequent pair without looking at every pair.

Once a pair exists its count only falls. So pairs wait on shelves, each under the count it last
had, and a pair is looked at again only when its shelf is the highest. If it has fallen since, it
moves down. The tie rule is worked out only for the pairs that are truly level at the top.

    top = 9     tied:    heap of (tie key, pair)
                shelves: {7: [pair, pair], 6: [pair], 2: [pair, pair, pair]}
"""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import Any


class Leaderboard:
    """Pairs go by their numbers on the tape."""

    def __init__(self, counts: list[int], tie_key: Callable[[int], Any]) -> None:
        self._counts = counts
        self._tie_key = tie_key
        self._shelves: dict[int, list[int]] = {}
        self._levels: list[int] = []  # the shelves' counts, negated, as a heap
        self._tied: list[tuple[Any, int]] = []
        self._top = 0
        self.shelve(range(len(counts)))

    def shelve(self, pairs: Iterable[int]) -> None:
        counts, shelves = self._counts, self._shelves
        for pair in pairs:
            count = counts[pair]
            if count in shelves:
                shelves[count].append(pair)
            elif count:
                shelves[count] = [pair]
                heappush(self._levels, -count)

    def pop(self) -> int | None:
        """Take out the winning pair. None when no pair is left."""
        counts, tied = self._counts, self._tied
        while tied or self._levels:
            if not tied or self._top in self._shelves:
                self._open_top_shelf()
                continue
            pair = heappop(tied)[1]
            if counts[pair] == self._top:
                return pair
            self.shelve([pair])
        return None

    def _open_top_shelf(self) -> None:
        self._top = top = -heappop(self._levels)
        counts, fallen = self._counts, []
        for pair in self._shelves.pop(top):
            if (count := counts[pair]) == top:
                heappush(self._tied, (self._tie_key(pair), pair))
            elif count:
                fallen.append(pair)
        self.shelve(fallen)
