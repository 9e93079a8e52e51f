"""From a corpus to counted chunks, an alphabet and a tape."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..basics.errors import BpeError, quote
from ..basics.options import Options
from ..basics.tokens import END, GPT2_SYMBOLS, Token, well_formed
from ..pipeline.splits import blocks, split
from .tape import GAP, UNLISTED, Tape

Corpus = str | Sequence[str] | Mapping[str, int]
# These let all chunks be laid out in one go. No well-formed text holds them, and no UTF-8 holds
# the bytes 0xFE and 0xFF that they are encoded to.
_MARKER, _PARTING = "\udcfe", "\udcff"


def weighted_texts(corpus: Corpus) -> list[tuple[str, int]]:
    """Any kind of corpus as (text, how many times it counts)."""
    if isinstance(corpus, str):
        return [(well_formed(corpus), 1)]
    if isinstance(corpus, Mapping):
        for word, count in corpus.items():
            if not isinstance(count, int) or isinstance(count, bool) or count < 0:
                raise BpeError(
                    f"the count of {quote(word)} must be a whole number of 0 or more, "
                    f"not {quote(count)}"
                )
        return [(well_formed(word), count) for word, count in corpus.items() if count]
    if isinstance(corpus, Iterable) and not isinstance(corpus, bytes):
        return [(well_formed(text), 1) for text in corpus]
    raise BpeError(
        "a corpus is a text, a list of texts or a mapping from word to count, "
        f"not {type(corpus).__name__}"
    )


def count_chunks(
    texts: list[tuple[str, int]], options: Options, into: Counter[str]
) -> Iterator[int]:
    """Count distinct chunks in the order they first appear, yielding the characters read."""
    read = 0
    for text, times in texts:
        for block in blocks(text, options.split):
            chunks = split(block, options.split)
            if times == 1:
                into.update(chunks)
            else:
                for chunk in chunks:
                    into[chunk] += times
            read += len(block)
            yield read


def base_tokens(chunks: Iterable[str], options: Options) -> list[Token]:
    """The vocabulary before any merge, in id order."""
    if options.unit == "byte":
        order = GPT2_SYMBOLS if options.alphabet else range(256)
        symbols = [bytes([byte]) for byte in order]
    else:
        seen = sorted(set("".join(chunks))) if options.alphabet is None else options.alphabet
        symbols = [character.encode() for character in seen]
    return [END] * options.end_marker + [Token(symbol) for symbol in symbols]


def lay_out(chunks: Mapping[str, int], alphabet: list[Token], options: Options) -> Tape:
    """Write each distinct chunk on a tape as the ids of its base symbols."""
    as_bytes = options.unit == "byte"
    ids: dict[int | str, int] = {
        token.data[0] if as_bytes else token.text: number
        for number, token in enumerate(alphabet)
        if token != END
    }
    ids |= {_MARKER: 0, 0xFE: 0, _PARTING: GAP, 0xFF: GAP}
    ending = _MARKER * options.end_marker + _PARTING
    text = _PARTING + ending.join([*chunks, ""])
    symbols = text.encode(errors="surrogateescape") if as_bytes else text
    cells = [ids.get(symbol, UNLISTED) for symbol in symbols]
    weights = [0]
    for chunk, count in chunks.items():
        weights += [count] * (len(chunk.encode() if as_bytes else chunk) + len(ending))
    return Tape(cells, weights, len(alphabet))
