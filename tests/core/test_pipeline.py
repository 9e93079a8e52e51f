"""Generated combinations of stages give the ids and the text that Hugging Face gives."""

import json
import random
from functools import cache

import pytest
import tokenizers

import bpe_core
from benchmarks import texts
from bpe_core import BpeError
from bpe_core.formats.published import QWEN_PATTERN
from bpe_core.pipeline.splits import PATTERNS
from tests.core.odd_text import odd_texts
from tests.core.peers import bundled_file, same_as_huggingface

BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
SCHEMES = ["always", "first", "never"]
FLAG = [False, True]
PATTERN = [
    *({"String": text} for text in (" ", "e", "the", "▁", ".")),
    *({"Regex": source} for source in (QWEN_PATTERN, *PATTERNS.values())),
    *(
        {"Regex": source}
        for source in (" {2,}", r"\s+", r"\p{N}{1,3}", r"\w+", r"[一-龥぀-ゟ]+", r"\p{P}")
    ),
]
CHARMAP = json.loads(bundled_file("t5"))["normalizer"]["precompiled_charsmap"]
BYTE_LEVEL = {"add_prefix_space": FLAG, "trim_offsets": FLAG, "use_regex": FLAG}
METASPACE = {"replacement": "▁_", "prepend_scheme": SCHEMES, "split": FLAG}
NORMALIZERS = {
    **{
        n: {}
        for n in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Nmt", "StripAccents", "ByteLevel")
    },
    "BertNormalizer": {
        "clean_text": FLAG,
        "handle_chinese_chars": FLAG,
        "strip_accents": [None, *FLAG],
        "lowercase": FLAG,
    },
    "Strip": {"strip_left": FLAG, "strip_right": FLAG},
    "Prepend": {"prepend": ["▁", "a "]},
    "Replace": {"pattern": PATTERN, "content": ["▁", "", " ", "xy"]},
    "Precompiled": {"precompiled_charsmap": [CHARMAP]},
}
SPLITTERS = {
    **{n: {} for n in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit", "UnicodeScripts")},
    "ByteLevel": BYTE_LEVEL,
    "CharDelimiterSplit": {"delimiter": " e"},
    "Digits": {"individual_digits": FLAG},
    "FixedLength": {"length": [1, 3]},
    "Metaspace": METASPACE,
    "Punctuation": {"behavior": BEHAVIORS},
    "Split": {"pattern": PATTERN, "behavior": BEHAVIORS, "invert": FLAG},
}
DECODERS = {
    **{n: {} for n in ("ByteFallback", "Fuse")},
    "BPEDecoder": {"suffix": ["</w>"]},
    "ByteLevel": BYTE_LEVEL,
    "CTC": {"pad_token": ["<s>", "e"], "word_delimiter_token": ["|", "▁"], "cleanup": FLAG},
    "Metaspace": METASPACE,
    "Replace": {"pattern": PATTERN, "content": [" ", ""]},
    "Strip": {"content": " ▁t", "start": [0, 1, 2], "stop": [0, 0, 1]},
    "WordPiece": {"prefix": ["##"], "cleanup": FLAG},
}
ENDS = {"cls": [["<s>", 1]], "sep": [["</s>", 2]]}
TEXT, START = {"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "s", "type_id": 0}}
WRAPPERS = {
    "BertProcessing": ENDS,
    "RobertaProcessing": ENDS | {"trim_offsets": FLAG, "add_prefix_space": FLAG},
    "ByteLevel": BYTE_LEVEL,
    "TemplateProcessing": {
        "single": [[TEXT], [START, TEXT], [START, TEXT, START]],
        "pair": [[TEXT, {"Sequence": {"id": "B", "type_id": 1}}]],
        "special_tokens": [{"s": {"id": "s", "ids": [1, 2], "tokens": ["<s>", "</s>"]}}],
    },
}
ADDED = ["<s>", "</s>", "<mask>", "<MASK>x", "low", "newest", "\n\n", "é!"]


@cache
def trained(kind, prefix="", suffix=""):
    marks = {"continuing_subword_prefix": prefix, "end_of_word_suffix": suffix}
    options = {name: mark for name, mark in marks.items() if mark}
    peer = tokenizers.Tokenizer(getattr(tokenizers.models, kind)())
    trainer = getattr(tokenizers.trainers, f"{kind}Trainer".replace("BPE", "Bpe"))
    options |= {"unk_token": "<unk>"} if kind == "Unigram" else {}
    special = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(0xF0))]
    words = texts.book()[:6000].split() + odd_texts(0, 60, longest=4)
    corpus = [mark + word for word in words for mark in ("", "▁", "Ġ")] + ["of▁the", "▁▁▁"] * 50
    peer.train_from_iterator(
        corpus, trainer(vocab_size=1100, special_tokens=special, show_progress=False, **options)
    )
    return json.loads(peer.to_str())["model"]


def generated(seed):
    chance = random.Random(seed)

    def stage(table):
        kind = chance.choice(sorted(table))
        return {
            "type": kind,
            **{name: chance.choice(values) for name, values in table[kind].items()},
        }

    def sequence(table, key):
        stages = [stage(table) for _ in range(chance.randrange(4))]
        return {"type": "Sequence", key: stages} if len(stages) > 1 else next(iter(stages), None)

    kind = chance.choice(["BPE", "BPE", "Unigram", "WordPiece", "WordLevel"])
    if kind == "BPE":
        model = trained(kind, *chance.choice([(), (), ("##",), ("", "</w>")]))
        model = model | {
            name: chance.choice(FLAG) for name in ("fuse_unk", "byte_fallback", "ignore_merges")
        }
        model["unk_token"] = chance.choice(["<unk>", None])
    elif kind == "Unigram":
        model = trained(kind) | {"byte_fallback": chance.choice(FLAG)}
    else:
        model = trained(kind) | {"unk_token": "<unk>"}
    flags = ("special", "single_word", "lstrip", "rstrip", "normalized")
    added = [
        {"id": 5000, "content": content, **{flag: chance.random() < 0.4 for flag in flags}}
        for content in chance.sample(ADDED, chance.randrange(5))
    ]
    return {
        "version": "1.0",
        "added_tokens": added,
        "normalizer": sequence(NORMALIZERS, "normalizers"),
        "pre_tokenizer": sequence(SPLITTERS, "pretokenizers"),
        "post_processor": stage(WRAPPERS) if chance.random() < 0.7 else None,
        "decoder": sequence(DECODERS, "decoders"),
        "model": model,
    }


def compare(seeds):
    compared = 0
    for seed in seeds:
        document = generated(seed)
        text = json.dumps(document)
        try:
            ours = bpe_core.loads(text)
        except BpeError as error:
            assert "normalized" in str(error)
            continue
        try:
            compared += same_as_huggingface(
                ours, tokenizers.Tokenizer.from_str(text), odd_texts(seed, 12, ADDED)
            )
        except AssertionError as error:
            document["model"] = {
                k: v for k, v in document["model"].items() if k not in ("vocab", "merges")
            }
            error.add_note(f"seed {seed}: {document}".replace(CHARMAP, "…"))
            raise
    return compared


def test_generated_pipelines_are_exact():
    assert compare(range(150)) > 1500


@pytest.mark.parametrize("seed", [2836, 3085, 14733])
def test_rare_pipelines_are_exact(seed):
    assert compare([seed]) > 5


@pytest.mark.extended
@pytest.mark.parametrize("first", range(1000, 5000, 1000))
def test_thousands_of_generated_pipelines_are_exact(first):
    assert compare(range(first, first + 1000)) > 10_000


@pytest.mark.extended
@pytest.mark.parametrize(
    ("place", "stage"),
    [("normalizer", {"type": kind}) for kind, fields in NORMALIZERS.items() if not fields]
    + [("normalizer", json.loads(bundled_file(name))["normalizer"]) for name in ("bert", "t5")]
    + [("pre_tokenizer", {"type": kind}) for kind, fields in SPLITTERS.items() if not fields]
    + [("pre_tokenizer", {"type": "Digits", "individual_digits": True})],
    ids=lambda value: value if isinstance(value, str) else value["type"],
)
def test_every_character_is_treated_as_hugging_face_treats_it(place, stage):
    text = json.dumps(
        {"model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}, place: stage}
    )
    ours, theirs = bpe_core.loads(text), tokenizers.Tokenizer.from_str(text)
    points = [*range(0xD800), *range(0xE000, 0x33500), *range(0xE0000, 0xE0200), 0x10FFFF]
    for start in range(0, len(points), 500):
        sample = "".join(f"a{chr(point)}\u0323" for point in points[start : start + 500])
        if place == "normalizer":
            assert ours.split(sample) == [theirs.normalizer.normalize_str(sample)]
        else:
            assert ours.split(sample) == [
                c for c, _ in theirs.pre_tokenizer.pre_tokenize_str(sample)
            ]


def pieces(name, text, stage, **how):
    [found] = (
        each
        for each in bpe_core.stages(bpe_core.pretrained(name), text, **how)
        if each.name == stage
    )
    return [(piece.text, text[piece.start : piece.end]) for piece in found.pieces]


def test_each_piece_knows_its_place_in_the_original():
    assert pieces("t5", "ﬁve  x²", "normalize")[:3] == [("f", "ﬁ"), ("i", "ﬁ"), ("v", "v")]
    assert pieces("t5", "ﬁve  x²", "split") == [("▁five", "ﬁve"), ("▁x2", "x²")]
    assert pieces("t5", "ﬁve  x²", "wrap")[-1] == ("</s>", "")
    assert pieces("t5", "ﬁve  x²", "decode") == [("five", "ﬁve"), (" ", ""), ("x", "x"), ("2", "²")]
    assert pieces("bert", "Cafe\u0301 [MASK]", "model", special=True) == [
        ("cafe", "Cafe"),
        ("[MASK]", "[MASK]"),
    ]
    assert pieces("qwen", "e\u0301 12", "model") == [
        ("é", "e\u0301"),
        (" ", " "),
        ("1", "1"),
        ("2", "2"),
    ]
    assert pieces("mistral", "a🫩", "model") == [
        ("▁a", "a"),
        *((f"<0x{b:02X}>", "🫩") for b in "🫩".encode()),
    ]
    assert pieces("gpt2", "a 🫩", "decode") == [("a", "a"), (" 🫩", " 🫩")]


def test_a_trained_tokenizer_has_stages_too():
    tokenizer = bpe_core.train("low low", 2).tokenizer()
    model = bpe_core.stages(tokenizer, " low é")[2].pieces
    assert [(p.text, p.start, p.end) for p in model] == [
        ("low", 1, 4),
        ("</w>", 4, 4),
        ("<unk>", 5, 6),
        ("</w>", 6, 6),
    ]
    assert [piece.id for piece in model] == tokenizer.encode(" low é")


@pytest.mark.parametrize("name", ["qwen", "mistral"])
def test_a_pipeline_with_bpe_can_be_traced(name):
    tokenizer = bpe_core.pretrained(name)
    for text in odd_texts(1, 60):
        traced = list(bpe_core.trace(tokenizer, text))
        assert [span.id for chunk in traced for span in chunk.tokens] == tokenizer.encode(text)
        for step in (step for chunk in traced for step in chunk.steps):
            assert step.left.token.join(step.right.token) == step.result.token
    [token] = tokenizer.tokens("hello"[: 5 if name == "qwen" else 4])
    left, right = bpe_core.merge_tree(tokenizer, token).children
    assert left.token.join(right.token) == token


def test_what_needs_merges_says_so():
    for ask in (lambda t: list(bpe_core.trace(t, "a")), lambda t: bpe_core.merge_tree(t, "a")):
        with pytest.raises(BpeError, match="needs BPE, and the tokenizer is WordPiece"):
            ask(bpe_core.pretrained("bert"))
