"""Where each merge happened, so that any moment of a training can be shown without retraining."""

from array import array
from collections.abc import Iterator
from itertools import compress, groupby, islice, pairwise

from .tape import GAP, IdPair, Tape

_INSIDE = -3
"""A cell where a token once started, now within a longer one."""


class History:
    def __init__(self, tape: Tape) -> None:
        self._start = tape.cells
        self._weights = tape.weights
        self._widths = tape.widths
        self._first_id = len(tape.widths)
        self._joints = array("I")  # of all merges, end to end
        self._merges: list[tuple[int, int]] = []  # the left token's id, and how many joints
        self._shown: tuple[int, list[int]] | None = None

    def record(self, left: int, joints: list[int]) -> None:
        self._joints.fromlist(joints)
        self._merges.append((left, len(joints)))

    def cells(self, merges: int) -> list[int]:
        """The tape after this many merges, with each id in its token's first cell only."""
        done, cells = self._shown if self._shown and self._shown[0] <= merges else (0, self._start)
        cells = list(cells)
        joints = iter(self._joints[sum(count for _, count in self._merges[:done]) :])
        for new, (left, count) in enumerate(self._merges[done:merges], self._first_id + done):
            width = self._widths[left]
            for joint in islice(joints, count):
                cells[joint - width] = new
                cells[joint] = _INSIDE
        self._shown = merges, cells
        return cells

    def chunks(self, merges: int) -> Iterator[list[int]]:
        """Each distinct chunk's ids after this many merges."""
        for is_gap, cells in groupby(self.cells(merges), GAP.__eq__):
            if not is_gap:
                yield [cell for cell in cells if cell != _INSIDE]

    def counts(self, merges: int) -> dict[IdPair, int]:
        """Every pair's count after this many merges, in the order the pairs first appear."""
        cells = self.cells(merges)
        starts = [cell != _INSIDE for cell in cells]
        counts: dict[IdPair, int] = {}
        pairs = pairwise(compress(cells, starts))
        for pair, weight in zip(pairs, compress(self._weights, starts), strict=False):
            counts[pair] = counts.get(pair, 0) + weight
        return {pair: count for pair, count in counts.items() if pair[0] >= 0 and pair[1] >= 0}

    def symbols(self) -> int:
        """How many tokens the whole corpus has before any merge."""
        return sum(compress(self._weights, (cell != GAP for cell in self._start)))
