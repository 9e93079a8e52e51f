"""Normalizers rewrite a text before it is cut. What they take out never comes back.

Each does exactly what its namesake in Hugging Face tokenizers does. That library's Unicode tables
are of several ages, and the versions and exceptions here were measured against it. With `newer`,
they are those of tokenizers 1.0.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from ..basics import unicode
from ..basics.errors import BpeError
from ..basics.memory import Memo
from ..basics.tokens import gpt2_notation
from ..basics.unicode import WHITESPACE, Characters
from .patterns import Pattern
from .text import Change

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
Where = Literal["everywhere", "first character", "first piece"]


class Normalizer(NamedTuple):
    name: str
    changes: Callable[[str], Iterable[Change]]
    """What becomes of each stretch of a text."""
    rewrite: Callable[[str], str]
    """The same result in one piece, for when nobody asks where a character came from."""
    where: Where = "everywhere"
    """Some act only on the piece that holds the text's first character, or opens the text."""


def from_changes(name: str, changes: Callable[[str], Iterable[Change]]) -> Normalizer:
    return Normalizer(name, changes, lambda text: "".join([new for _, new in changes(text)]))


def per_character(name: str, change: Callable[[str], str]) -> Normalizer:
    table = Memo[int, str](lambda point: change(chr(point)))
    return Normalizer(
        name, lambda text: ((c, table[ord(c)]) for c in text), lambda text: text.translate(table)
    )


def lowercase() -> Normalizer:
    return per_character("Lowercase", unicode.lower)


def byte_level() -> Normalizer:
    """Each byte as one visible character, so that a space is Ġ."""
    return per_character("ByteLevel", lambda character: gpt2_notation(character.encode()))


def unicode_form(form: Form, *, newer: bool = False) -> Normalizer:
    """Composed (é is one character) or decomposed (e and an accent). With K, ﬁ is f and i."""

    version = 14 if newer else 9

    def rewrite(text: str) -> str:
        if unicodedata.is_normalized(form, text):
            return text
        return _known_to(version).sub(lambda run: unicodedata.normalize(form, run[0]), text)

    def changes(text: str) -> Iterator[Change]:
        start = 0
        for at in range(1, len(text)):
            is_accent = unicodedata.combining(unicodedata.normalize("NFKD", text[at])[0])
            if is_accent and _known_to(version).match(text[at]):
                continue
            new = rewrite(text[start:at])
            if new + rewrite(text[at]) == rewrite(text[start : at + 1]):  # they do not combine
                yield text[start:at], new
                start = at
        yield text[start:], rewrite(text[start:])

    return Normalizer(form, changes, rewrite)


@cache
def _known_to(version: int) -> re.Pattern[str]:
    return re.compile(unicode.named(f"age={version}").regex() + "+")


def refuse_the_newest() -> Normalizer:
    """Tokenizers 1.0 changes a few hundred characters that Python 3.11 does not know yet."""
    newest = unicode.named("changes-since-14")

    def check(character: str) -> str:
        if character in newest:
            raise BpeError(f"U+{ord(character):04X} is too new to be normalized exactly here")
        return character

    return per_character("", check)


def strip_accents() -> Normalizer:
    marks = _as_of(9, "M", then="\u1cf2\u1cf3", since="\U000111c9")
    return per_character("StripAccents", lambda c: "" if c in marks else c)


def _as_of(version: int, category: str, *, then: str = "", since: str = "") -> Characters:
    """A category in an older Unicode: with those that were in it then, less those that joined."""
    known = unicode.named(category) & unicode.named(f"age={version}")
    return (known | Characters.of(then)) - Characters.of(since)


@cache
def punctuation(*, newer: bool) -> Characters:
    """What BERT counts as punctuation."""
    if newer:
        return unicode.named("P") | Characters.of("$+<=>^`|~")
    return _as_of(8, "P", then="$+<=>^`|~\u166d\U000111c9")


_CHINESE = Characters.of_ranges(
    [
        *((0x3400, 0x4DC0), (0x4E00, 0xA000), (0xF900, 0xFB00), (0x20000, 0x2A6E0)),
        *((0x2A700, 0x2B820), (0x2B920, 0x2CEB0), (0x2F800, 0x2FA20)),
    ]
)


def bert(
    clean_text: bool = True,
    handle_chinese_chars: bool = True,
    strip_accents: bool | None = None,
    lowercase: bool = True,
    *,
    newer: bool = False,
) -> list[Normalizer]:
    controls = _as_of(8, "Cc", since="\t\n\r") | _as_of(8, "Cf") | _as_of(8, "Co", then="\ufffd")
    accents = _as_of(8, "Mn", then="\u1734\U0001171e", since="\u1885\u1886\ua9bd\U000111c9")
    strips = lowercase if strip_accents is None else strip_accents

    def clean(c: str) -> str:
        if clean_text and c in controls:
            return ""
        if clean_text and c in WHITESPACE:
            return " "
        return f" {c} " if handle_chinese_chars and c in _CHINESE else c

    def simplify(c: str) -> str:
        if strips and c in accents:
            return ""
        return unicode.lower(c) if lowercase else c

    return [
        per_character("BertNormalizer", clean),
        *[unicode_form("NFD", newer=newer)._replace(name="BertNormalizer")] * strips,
        per_character("BertNormalizer", simplify),
    ]


def nmt() -> Normalizer:
    """Control characters vanish, and some invisible ones become spaces."""
    spaces = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"
    dropped = "".join(map(chr, range(1, 32))) + "\x7f\x8f\x9f"
    return per_character("Nmt", lambda c: " " if c in spaces else "" if c in dropped else c)


def strip(strip_left: bool = True, strip_right: bool = True) -> Normalizer:
    def changes(text: str) -> list[Change]:
        start = len(text) - len(text.lstrip(WHITESPACE)) if strip_left else 0
        end = max(len(text.rstrip(WHITESPACE)), start) if strip_right else len(text)
        return [(text[:start], ""), (text[start:end], text[start:end]), (text[end:], "")]

    return from_changes("Strip", changes)


def prepend(prepend: str) -> Normalizer:
    return from_changes("Prepend", lambda text: [("", prepend), (text, text)])


def open_with(mark: str, name: str) -> Normalizer:
    """Puts the mark before a piece that lacks it, so that the first word is like the others."""
    return Normalizer(
        name,
        lambda text: [("", "" if text.startswith(mark) else mark), (text, text)],
        lambda text: text if text.startswith(mark) else mark + text,
    )


def mark_spaces(mark: str, name: str) -> Normalizer:
    return Normalizer(
        name,
        lambda text: ((c, mark if c == " " else c) for c in text),
        lambda text: text.replace(" ", mark),
    )


def replace(pattern: Pattern, content: str) -> Normalizer:
    def changes(text: str) -> Iterator[Change]:
        at = 0
        for start, end in pattern.spans(text):
            last = max(start, end - 1)  # the new text stands for the last character of the old
            yield text[at:start], text[at:start]
            yield text[start:last], ""
            yield text[last:end], content
            at = end
        yield text[at:], text[at:]

    return from_changes("Replace", changes)
