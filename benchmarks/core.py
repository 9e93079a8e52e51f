"""Training and encoding beside the native libraries, and how both grow with the input."""

import json
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import bpe_core
from bpe_core.basics.options import Split

from . import peers, texts
from .measure import Row, best_times, encoding_times

MERGES = 8000
_PEAK_MEMORY = """
import re, sys, bpe_core
bpe_core.train(sys.stdin.buffer.read().decode(), 8000, unit="byte", split="gpt2")
if sys.platform == "linux":  # where ru_maxrss would start from the parent's
    print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024)
else:
    print(__import__("resource").getrusage(0).ru_maxrss)
"""


def train(text: str, split: Split = "gpt2") -> object:
    return bpe_core.train(text, MERGES, unit="byte", split=split)


def encode_cold(text: str) -> object:
    tokenizer = bpe_core.pretrained("cl100k_base")
    tokenizer.clear_cache()
    return tokenizer.encode(text)


def training() -> Iterator[Row]:
    corpora = {
        "1 MB of English": texts.book(),
        "10 MB of English": texts.speeches(),
        "1 MB in many languages": texts.many_languages(),
    }
    targets = zip((1, 1, 0.9), (1.5, 2, None), strict=True)
    for (name, text), (by_huggingface, by_rust) in zip(corpora.items(), targets, strict=True):
        # The peers take an iterable of texts, as they would read a file.
        paragraphs = text.splitlines(keepends=True)
        ours, huggingface, rust = best_times(
            partial(train, text),
            partial(peers.train_huggingface, paragraphs, MERGES),
            partial(peers.train_rustbpe, paragraphs, MERGES),
            rounds=5
            if len(text) > texts.MB
            else 15,  # short work needs more tries at a quiet moment
        )
        yield Row(f"train {name}, beside Hugging Face", ours, huggingface, "s", by_huggingface)
        yield Row(f"train {name}, beside rustbpe", ours, rust, "s", by_rust)
    command = [sys.executable, "-c", _PEAK_MEMORY]
    peak = subprocess.run(command, input=texts.speeches().encode(), capture_output=True, check=True)
    yield Row("train 10 MB of English, whole process", int(peak.stdout) / 1e6, None, "MB", 400)


def encoding() -> Iterator[Row]:
    tokenizer, peer = bpe_core.pretrained("cl100k_base"), peers.tiktoken_encoding("cl100k_base")
    for name, text, target in (
        ("of English", texts.book(), 1.7),
        ("in many languages", texts.many_languages(), 3.8),
    ):
        if encode_cold(text) != peer.encode_ordinary(text):
            raise SystemExit("the ids differ from tiktoken's")
        works = partial(tokenizer.encode, text), partial(peer.encode_ordinary, text)
        ours, theirs = best_times(*works, rounds=15, reset=tokenizer.clear_cache)
        yield Row(f"encode 1 MB {name}, beside tiktoken", ours, theirs, "s", target)


def fastest() -> Iterator[Row]:
    environment = peers.installed_apart("tokenizers==1.0.0", "gigatoken==0.10.0", "gigabpe==0.1.0")
    command = [sys.executable, "-m", "benchmarks.fastest"]
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return (Row(*json.loads(line)) for line in printed.splitlines())


def growth() -> Iterator[Row]:
    english, unsplit = texts.speeches(), partial(train, split="none")
    cases: list[tuple[str, Callable[[str], object], str]] = [
        ("train English, 10 MB", train, english),
        ("train English with no split, 1 MB", unsplit, english[: texts.MB]),
        ("train English with no split, 10 MB", unsplit, english),
        ("train one letter, 1 MB", train, "a" * texts.MB),
        ("train spaces, 1 MB", train, " " * texts.MB),
        ("encode English, 10 MB", encode_cold, english),
        ("encode one letter, 1 MB", encode_cold, "a" * texts.MB),
        ("encode spaces, 1 MB", encode_cold, " " * texts.MB),
    ]
    for name, work, text in cases:
        sizes = partial(work, text), partial(work, text[: len(text) // 10])
        large, small = best_times(*sizes, rounds=3)
        yield Row(f"{name} beside a tenth: time", large, small, "s", 13)
        large, small = map(_peak_megabytes, sizes)
        yield Row(f"{name} beside a tenth: memory", large, small, "MB", 11)


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def real_models() -> Iterator[Row]:
    """From the same `tokenizer.json`. Each round encodes with a tokenizer that is fresh from it."""
    text = texts.book()
    for name, target in (("bert", 1), ("qwen", 1), ("t5", 1.5)):
        file = peers.tokenizer_json(name)
        loads = partial(bpe_core.loads, file), partial(peers.load_huggingface, file)
        loading, their_loading = best_times(*loads)
        yield Row(f"load {name}, beside Hugging Face", loading, their_loading, "s", 3)
        if loads[0]().encode(text, wrap=True) != loads[1]().encode(text).ids:
            raise SystemExit(f"the ids of {name} differ from Hugging Face's")
        ours, theirs, tenth = encoding_times(
            (loads[0], text), (loads[1], text), (loads[0], text[: len(text) // 10])
        )
        yield Row(f"encode 1 MB with {name}, beside Hugging Face", ours, theirs, "s", target)
        yield Row(f"encode 1 MB with {name}, beside a tenth", ours, tenth, "s", 13)
