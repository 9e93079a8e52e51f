"""Runs inside Pyodide: writes the trimmed standard library, and our bytecode."""

import importlib
import importlib.util
import json
import marshal
import sys
import zipfile
from pathlib import Path

WORK, APP = Path("/work"), Path("/app")
BEATS = ("count", "choose", "replace")

# What the figures import. These ship as bytecode, which is what makes Python start quickly.
FIGURES = """abc array ast base64 bisect codecs collections.abc contextlib csv dataclasses difflib
    encodings.cp1252 encodings.latin_1 encodings.unicode_escape encodings.utf_16
    encodings.utf_16_le encodings.utf_32 encodings.utf_8_sig fnmatch functools hashlib heapq html
    importlib.util itertools jinja2 jinja2.debug json math operator pathlib random re struct
    textwrap traceback typing annotationlib zipimport"""
# What a reader's code, or an author's own figure, may also import, and what decodes a dropped
# file or runs a chat template. These ship as source.
READERS = """__future__ cmath copy datetime decimal encodings.ascii encodings.cp437
    encodings.raw_unicode_escape encodings.utf_16_be encodings.utf_32_be encodings.utf_32_le enum
    fractions graphlib numbers pprint statistics string time timeit warnings zlib
    charset_normalizer jinja2.ext jinja2.sandbox"""


def files_after_importing(names: str) -> set[str]:
    for name in names.split():
        importlib.import_module(name)
    files = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    return {file for file in files if file}


def bytecode(name: str, source: bytes, *, optimize: int, checked: bool = False) -> bytes:
    """A .pyc file of PEP 552. Python ignores a `checked` one once its source has changed."""
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    header = (0b11 if checked else 0b01).to_bytes(4, "little") + importlib.util.source_hash(source)
    return importlib.util.MAGIC_NUMBER + header + marshal.dumps(code)


def write_library() -> None:
    stock_path = next(path for path in sys.path if path.endswith(".zip"))
    sys.path.append(str(WORK))
    sys.dont_write_bytecode = True
    compiled = files_after_importing(FIGURES)
    needed = files_after_importing(READERS)
    carried = {*sys.modules, *sys.builtin_module_names}
    (WORK / "modules.txt").write_text("\n".join(sorted(carried)))
    with zipfile.ZipFile(stock_path) as stock, zipfile.ZipFile(WORK / "stdlib.zip", "w") as out:
        sources = {f"{stock_path}/{name}": (name, stock.read(name)) for name in stock.namelist()}
        for file in WORK.glob("*/*.py"):
            sources[str(file)] = str(file.relative_to(WORK)), file.read_bytes()
        # Starting makes much and frees little. The worker switches the collector on after that.
        out.writestr(zipfile.ZipInfo("sitecustomize.py"), "import gc; gc.disable()")
        for path, (name, source) in sorted(sources.items()):
            if path in compiled:
                # Pyodide's own modules read their docstrings; the others do without.
                code = bytecode(name, source, optimize=1 if "pyodide" in name else 2)
                out.writestr(zipfile.ZipInfo(name + "c"), code)
            elif path in needed or (name.endswith(".py") and name.startswith("pyodide/")):
                out.writestr(zipfile.ZipInfo(name), source)


def write_own_bytecode() -> None:
    """What one frame of a step figure compiles: a line of JSON with sizes, and then the files."""
    sources = {"generator/__init__.py": "", **json.loads((WORK / "own.json").read_bytes())}
    for name, source in sources.items():
        (APP / name).parent.mkdir(parents=True, exist_ok=True)
        (APP / name).write_text(source, "utf-8")
    (APP / "compiled").mkdir()
    sys.path.insert(0, str(APP))
    bridge = importlib.import_module("generator.figures.bridge")
    for state in ({}, {"step": "1"}, *({"step": "0", "beat": beat} for beat in BEATS)):
        request = {"op": "frame", "kind": "steps", "options": {"text": "aa a"}, "changes": {}}
        job = bridge.Job(json.dumps(request | {"state": state}))
        while "progress" in (reply := json.loads(job.advance())):
            pass
        if "value" not in reply:
            raise SystemExit(f"a figure fails in Pyodide: {reply}")
    files = {f"compiled/{f.name}": f.read_bytes() for f in sorted((APP / "compiled").iterdir())}
    imported = files_after_importing("generator.figures.kinds.code.job")
    for name, source in sources.items():
        if f"{APP}/{name}" in imported:
            code = bytecode(f"{APP}/{name}", source.encode(), optimize=2, checked=True)
            files[importlib.util.cache_from_source(name)] = code
    sizes = json.dumps({name: len(content) for name, content in files.items()})
    (WORK / "bytecode.bin").write_bytes(b"".join([sizes.encode(), b"\n", *files.values()]))


write_library()
write_own_bytecode()
