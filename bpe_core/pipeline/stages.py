"""What each stage makes of a text, piece by piece, with the place that each piece came from."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..basics.tokens import well_formed
from ..models.adapter import TokenizerModel
from ..models.lattice import UnigramModel
from ..models.lookup import WordPieceModel
from ..models.tokenizer import Tokenizer
from .pipeline import Pipeline, route_of
from .plain import AnyTokenizer, as_pipeline
from .route import Part, Wrapper


class Piece(NamedTuple):
    """It came from `text[start:end]` of the original, which is empty if a stage put it in."""

    text: str
    start: int
    end: int
    id: int | None = None
    """For a token, whose `text` is then its spelling."""


class Stage(NamedTuple):
    name: str
    steps: tuple[str, ...]
    """What it consists of, by the names that tokenizer files use."""
    pieces: list[Piece]


def stages(
    tokenizer: AnyTokenizer, text: str, *, special: bool = False, wrap: bool = True
) -> list[Stage]:
    """`normalize`, `split`, `model`, `wrap` and `decode`, which decodes what `model` gave.

    >>> from bpe_core import pretrained
    >>> _, split, model, *_ = stages(pretrained("bert"), "Naïveté!")
    >>> [piece.text for piece in split.pieces], model.pieces[1]
    (['naivete', '!'], Piece(text='##te', start=5, end=7, id=2618))
    """
    pipeline, text = as_pipeline(tokenizer), well_formed(text)
    route = route_of(pipeline)
    recipe = route.recipe
    parts = list(route.normalized(text, lambda _start, _end: special))
    chunks = [chunk for part in parts for chunk in route.chunks(part)]
    tokens = _tokens(pipeline, chunks)
    wrapper = recipe.wrapper if wrap else Wrapper()
    before, after = (
        [Piece(str(pipeline.token(number)), at, at, number) for number in ids]
        for ids, at in ((wrapper.before, 0), (wrapper.after, len(text)))
    )

    def names(steps: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name, _ in groupby(steps))

    return [
        Stage("normalize", names(n.name for n in recipe.normalizers), list(_characters(parts))),
        Stage("split", names(s.name for s in recipe.splitters), list(map(_whole, chunks))),
        Stage("model", (pipeline.kind,), tokens),
        Stage("wrap", ("Template",) * bool(before or after), [*before, *tokens, *after]),
        Stage("decode", names(d.name for d in recipe.decoders), _decoded(tokenizer, tokens)),
    ]


def placed_tokens(
    tokenizer: AnyTokenizer, text: str, *, special: bool = False, plain: Collection[int] = ()
) -> list[Piece]:
    """The `model` stage alone. A special token's spelling over a `plain` offset stays text."""
    pipeline = as_pipeline(tokenizer)
    route = route_of(pipeline)

    def allows(start: int, end: int) -> bool:
        return special and not any(start <= offset < end for offset in plain)

    parts = route.normalized(well_formed(text), allows)
    return _tokens(pipeline, [chunk for part in parts for chunk in route.chunks(part)])


def _tokens(pipeline: Pipeline, chunks: Iterable[Part]) -> list[Piece]:
    found = [token for chunk in chunks for token in route_of(pipeline).tokens(chunk)]
    spellings = {number: str(pipeline.token(number)) for number in {token[0] for token in found}}
    return [Piece(spellings[number], start, end, number) for number, start, end in found]


def _whole(part: Part) -> Piece:
    return Piece(part.text.value, *part.text.origin(0, len(part.text.value)), part.id)


def _characters(parts: Iterable[Part]) -> Iterator[Piece]:
    for part in parts:
        if part.id is not None:
            yield _whole(part)
        else:
            yield from map(Piece, *part.text)


def _decoded(tokenizer: AnyTokenizer, tokens: Sequence[Piece]) -> list[Piece]:
    """The decoded text, shared out among the tokens by what each adds to those before it."""
    groups: list[list[Piece]] = []  # tokens that share a character decode only together
    for token in tokens:
        if groups and token.start < groups[-1][-1].end:
            groups[-1].append(token)
        else:
            groups.append([token])

    def decode(pieces: Iterable[Piece]) -> str:
        return tokenizer.decode(piece.id or 0 for piece in pieces)

    whole, at, pieces = decode(tokens), 0, []
    for previous, group in zip([[], *groups], groups, strict=False):
        own = decode(previous + group)[len(decode(previous)) :]
        start = max(whole.find(own, at, at + len(own) + 2), at)
        end = len(whole) if group is groups[-1] else start + len(own)
        pieces.append(Piece(whole[at:end], min(t.start for t in group), max(t.end for t in group)))
        at = end
    return [piece for piece in pieces if piece.text]


class Fit(NamedTuple):
    """A token that fits `chunk[start:end]`."""

    text: str
    start: int
    end: int
    taken: bool
    score: float | None = None


def fits(tokenizer: AnyTokenizer, chunk: str) -> list[Fit]:
    """The tokens that WordPiece or Unigram could use in a chunk. Other models weigh none."""
    model = route_of(as_pipeline(tokenizer)).recipe.model
    if model.byte_level or not isinstance(model, WordPieceModel | UnigramModel):
        return []
    taken = model.cut(chunk)
    scores = dict.fromkeys(taken) | dict(model.fits(chunk))
    return [Fit(model.names[c.id], c.start, c.end, c in taken, s) for c, s in scores.items()]


def keeps_bytes(tokenizer: AnyTokenizer) -> bool:
    """Whether it is BPE over bytes, whose tokens laid end to end are the text's own bytes."""
    if isinstance(tokenizer, Tokenizer):
        return tokenizer.options.unit == "byte" and not tokenizer.options.end_marker
    model = route_of(tokenizer).recipe.model
    if isinstance(model, TokenizerModel):
        return keeps_bytes(model.tokenizer)
    return model.byte_level and model.kind == "BPE"
