"""Taking measurements, and printing them as ratios beside their targets."""

import gc
import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Row(NamedTuple):
    """Ours against something else from the same run. Without `other`, `target` is a plain limit."""

    work: str
    ours: float
    other: float | None
    unit: str
    target: float | None = None

    @property
    def figure(self) -> float:
        return self.ours if self.other is None else self.ours / self.other

    @property
    def met(self) -> bool:
        return self.target is None or self.figure <= self.target

    def __str__(self) -> str:
        unit = f" {self.unit}".rstrip()
        if self.target is None and self.other is None:
            return f"| {self.work} | {self.ours:.3g}{unit} | | | | |"
        if self.target is None:
            times = f"{self.ours:.3g}{unit} | {self.other:.3g}{unit}"
            return f"| {self.work} | {times} | {self.figure:.2f}× | | |"
        if self.other is None:
            cells = [f"{self.ours:.3g}{unit}", "", "", f"{self.target:g}{unit}"]
        else:
            both = [f"{value:.3g}{unit}" for value in (self.ours, self.other)]
            cells = [*both, f"{self.figure:.2f}×", f"{self.target:g}×"]
        return f"| {' | '.join([self.work, *cells, 'met' if self.met else 'MISSED'])} |"


HEADER = "| work | ours | beside | ratio | target | |\n| --- | --- | --- | --- | --- | --- |"


def best_times(
    *works: Callable[[], object], rounds: int = 5, reset: Callable[[], object] = tuple
) -> list[float]:
    """Each work's least CPU time. They take turns, so that a noisy moment costs all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            reset()
            gc.collect()
            start = time.process_time()
            work()
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def encoding_times(*cases: tuple[Callable[[], Any], str], rounds: int = 5) -> list[float]:
    """Of each (loader, text), with a tokenizer that is fresh in every round."""

    def encoder(load: Callable[[], Any], text: str) -> Callable[[], object]:
        fresh = [load() for _ in range(rounds)]
        turns = iter(fresh)  # the list keeps them, so that freeing one is not timed
        return lambda: (next(turns).encode(text), fresh)

    return best_times(*(encoder(*case) for case in cases), rounds=rounds)
