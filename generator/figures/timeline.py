"""A frame's motion, as data: which key, which effect, when."""

from collections.abc import Iterable, Sequence
from typing import Any

Track = dict[str, Any]


class Timeline:
    """What is seen on the way to a frame from the one before it. Previous plays it backwards.

    The frame is the end of the motion, so every effect leaves things as the template drew them.
    A `key` is an element's `data-key`, and "" is the whole frame. Times are in milliseconds. A
    keyed element with no entrance here (`show`, `draw`, `move`, `fuse`, `fly`) slides from its
    place in the frame before, or else fades in.
    """

    def __init__(self) -> None:
        self.tracks: list[Track] = []

    def show(self, key: str, at: float, length: float = 250) -> None:
        """It is missing until then, and fades in."""
        self._add("show", key, at, length)

    def draw(self, key: str, at: float, length: float = 400) -> None:
        """It is uncovered in the direction of reading, as a line is drawn."""
        self._add("draw", key, at, length)

    def move(self, key: str, at: float, length: float = 500) -> None:
        """It slides from its place in the frame before."""
        self._add("move", key, at, length)

    def fuse(self, key: str, parts: Sequence[str], at: float, length: float = 800) -> None:
        """Those parts of the frame before slide together and become it."""
        self._add("fuse", key, at, length, sources=list(parts))

    def fly(self, key: str, source: str, at: float, length: float = 650) -> None:
        """It comes out of another element of this frame."""
        self._add("fly", key, at, length, sources=[source])

    def fall(self, key: str, at: float, length: float = 650) -> None:
        """An element of the frame before drops out of sight."""
        self._add("fall", key, at, length)

    def drop(
        self, key: str, label: str, sources: Sequence[str], at: float, length: float = 420
    ) -> None:
        """A label falls into it from under those elements."""
        self._add("drop", key, at, length, sources=list(sources), name=label)

    def mark(self, key: str, name: str, until: float, at: float = 0) -> None:
        """It has this CSS class for a while."""
        self._add("mark", key, at, until - at, name=name)

    def count(self, key: str, values: Iterable[tuple[float, int | str]], until: float) -> None:
        """It shows these values, each from its time on, before its own.

        If it has a `data-count` element inside, that shows them, and a `data-grow` element is
        scaled by a number's share of the last one.
        """
        self._add("count", key, 0, until, stops=[[round(at), value] for at, value in values])

    def walk(
        self, stops: Sequence[tuple[float, Sequence[str]]], until: float, *, dot: bool = False
    ) -> None:
        """A window, or a dot, is on each stop's keys at its time. They get the class `passed`.

        All but the last of a stop get `paired` too.
        """
        if stops:
            places = [[round(at), *keys] for at, keys in stops]
            at = stops[0][0]
            self._add("walk", "", at, until - at, stops=places, name="dot" if dot else "window")

    def _add(self, effect: str, key: str, at: float, length: float, **details: Any) -> None:
        when = {"at": round(at), "length": round(length)}
        self.tracks.append({"effect": effect, "key": key, **when, **details})
