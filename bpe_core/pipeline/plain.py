"""Between a plain `Tokenizer` and a `Pipeline`, in both directions."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..models.adapter import TokenizerModel
from ..models.merges import MergeTokenizer
from ..models.ranks import RankTokenizer
from ..models.tokenizer import Tokenizer
from .added import AddedToken
from .pipeline import Pipeline
from .route import Recipe
from .splitters import named_split

AnyTokenizer = Tokenizer | Pipeline


class Piped(Tokenizer):
    """A file of plain BPE opens as a `Tokenizer`, but its own stages give the ids and the text."""

    pipeline: Pipeline

    def split(self, text: str) -> list[str]:
        return self.pipeline.split(text)

    def encode_blocks(
        self, text: str, *, special: bool = False, wrap: bool = False
    ) -> Iterator[tuple[int, list[int]]]:
        return self.pipeline.encode_blocks(text, special=special, wrap=wrap)

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        return self.pipeline.decode_bytes(ids)

    def clear_cache(self) -> None:
        self.pipeline.clear_cache()


class PipedMerges(Piped, MergeTokenizer):
    pass


class SavedMerges(PipedMerges):
    """One that `save` wrote decodes as it did before, with U+FFFD for the unknown token."""

    decode_bytes = Tokenizer.decode_bytes


class PipedRanks(Piped, RankTokenizer):
    pass


def as_pipeline(tokenizer: AnyTokenizer) -> Pipeline:
    if isinstance(tokenizer, Pipeline):
        return tokenizer
    return tokenizer.pipeline if isinstance(tokenizer, Piped) else _around(tokenizer)


def special_tokens(tokenizer: Tokenizer) -> list[AddedToken]:
    return [AddedToken(content, number) for content, number in tokenizer.special.items()]


@lru_cache(maxsize=8)
def _around(tokenizer: Tokenizer) -> Pipeline:
    splitters = named_split(tokenizer.options.split, separators=tokenizer.options.keeps_separators)
    recipe = Recipe(TokenizerModel(tokenizer), splitters=splitters, added=special_tokens(tokenizer))
    return Pipeline(recipe, tokenizer.notes)
