"""The rules that choose among pairs with the same count."""

from collections.abc import Callable, Sequence
from typing import Any

from ..basics.options import Options
from ..basics.tokens import Pair, Token
from .tape import IdPair


def tie_key(
    options: Options,
    vocab: Sequence[Token],
    pairs: Sequence[IdPair],
    first_place: Callable[[int], int],
) -> Callable[[int], Any]:
    """A sort key for indices of `pairs` that puts the winner first. Both lists may still grow."""

    def tokens(pair: int) -> Pair:
        left, right = pairs[pair]
        return vocab[left], vocab[right]

    rules: dict[str, Callable[[int], Any]] = {
        "first": first_place,
        "smallest": tokens,
        "greatest": lambda pair: _Reversed(tokens(pair)),
        "lowest-id": pairs.__getitem__,
    }
    rule = rules[options.ties]
    if not options.prefer:
        return rule
    wishes = {pair: order for order, pair in reversed(list(enumerate(options.prefer)))}
    return lambda pair: (wishes.get(tokens(pair), len(options.prefer)), rule(pair))


class _Reversed:
    __slots__ = ("pair",)

    def __init__(self, pair: Pair) -> None:
        self.pair = pair

    def __lt__(self, other: "_Reversed") -> bool:
        return self.pair > other.pair
