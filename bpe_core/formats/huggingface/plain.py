"""A `tokenizer.json` that holds plain BPE and one of our splits opens as a `Tokenizer`."""

from typing import Any

from ...basics.errors import BpeError
from ...basics.options import Options
from ...basics.tokens import UNKNOWN, Token
from ...basics.unicode import WHITESPACE
from ...models.tokenizer import Tokenizer
from ...pipeline.pipeline import Pipeline
from ...pipeline.plain import PipedMerges, SavedMerges
from ...pipeline.splits import PATTERNS
from ..shapes import from_gpt2_notation, merge_names, names_by_id, special_ids
from .fields import Json

_SPLIT_OF = {pattern: {"split": name} for name, pattern in PATTERNS.items()} | {
    r"\s": {"split": "words", "separators": "keep"},
    r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+": {
        "split": "gpt2"
    },
}
_HABITS = (
    "continuing_subword_prefix",
    "end_of_word_suffix",
    "fuse_unk",
    "byte_fallback",
    "ignore_merges",
)
_FLAGS = ("single_word", "lstrip", "rstrip")


def as_tokenizer(document: Json, pipeline: Pipeline) -> Tokenizer | None:
    """`pipeline` has been read from the document, which is therefore well formed."""
    model, added = document["model"], document.get("added_tokens") or []
    wrappers = _stages(document.get("post_processor"), "processors")
    if (
        pipeline.kind != "BPE"
        or any(map(model.get, _HABITS))
        or _stages(document.get("normalizer"), "normalizers")
        or document.get("piece_normalizer")
        or any(stage["type"] != "ByteLevel" for stage in wrappers)
        or any(not entry.get("special") or any(map(entry.get, _FLAGS)) for entry in added)
    ):
        return None
    options = _options(_stages(document.get("pre_tokenizer"), "pretokenizers"), model)
    try:
        tokenizer = _tokenizer(document, options, dict(pipeline.special)) if options else None
    except BpeError:  # such as ids with gaps, which only a pipeline can hold
        return None
    if tokenizer:
        tokenizer.pipeline, tokenizer.notes = pipeline, pipeline.notes
    return tokenizer


def _stages(part: Json | None, key: str) -> list[Json]:
    stages: list[Any] = part[key] if part and part["type"] == "Sequence" else [part]
    return list(filter(None, stages))


def _options(stages: list[Json], model: Json) -> Options | None:
    unit = "byte" if model.get("byte_level") else "char"
    splits: list[dict[str, str]] = []
    for stage in stages:
        isolates = stage.get("behavior", "Isolated") == "Isolated" and not stage.get("invert")
        match stage:
            case {"type": "ByteLevel", "add_prefix_space": False} if stage is stages[-1]:
                unit = "byte"
                splits += [{"split": "gpt2"}] if stage.get("use_regex", True) else []
            case {"type": "WhitespaceSplit"}:
                splits.append({"split": "words"})
            case {"pattern": {"Regex": str(source) | {"pattern": source}}} if (
                isolates and source in _SPLIT_OF
            ):
                splits.append(_SPLIT_OF[source])
            case _:
                return None
    if len(splits) > 1:
        return None
    return Options.of(unit=unit, end_marker=False, **(splits[0] if splits else {"split": "none"}))


def _tokenizer(document: Json, options: Options, special: dict[str, int]) -> PipedMerges | None:
    model = document["model"]
    unknown = model.get("unk_token")

    def token(name: str) -> Token:
        if name == unknown:
            return UNKNOWN
        by_byte = options.unit == "byte" and name not in special
        return from_gpt2_notation(name) if by_byte else Token(name.encode())

    tokens = {name: token(name) for name in model["vocab"]}
    vocab = [tokens[name] for name in names_by_id(model["vocab"], special.keys() - {unknown})]
    merges = [(tokens[left], tokens[right]) for left, right in merge_names(model["merges"])]
    if options.keeps_separators:  # they and the unknown token follow the vocabulary
        tail = [*(Token(character.encode()) for character in WHITESPACE), UNKNOWN]
        if vocab[-len(tail) :] != tail:
            return None
        del vocab[-len(tail) :]
    unknown_special = {unknown: special.pop(unknown)} if unknown in special else {}
    # Hugging Face writes every field of a model, and we write only those in use.
    is_ours = document.get("decoder") == {"type": "Fuse"} and "dropout" not in model
    kind = SavedMerges if is_ours and options.unit == "char" else PipedMerges
    return kind(options, vocab, merges, special_ids(special, vocab) | unknown_special)
