"""The course in Chromium: Python's speed, response, motion and memory."""

import json
import statistics
from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Browser, Page

from . import core, texts
from .browser import EDIT, WATCH, session, steps_figure
from .measure import Row, best_times

# The share of 60 frames a second that are missed while a figure plays its first round.
_PLAY = """(figure) => new Promise((done) => {
  const times = [];
  let isLast = false;
  figure.addEventListener("bpe-frame", ({ detail }) => (isLast = detail.frame.player.step >= 1));
  const tick = (now) => {
    times.push(now);
    if (!isLast || figure.duration) requestAnimationFrame(tick);
    else done(1 - (times.length - 1) / Math.round((now - times[0]) * 0.06));
  };
  figure.querySelector("[data-do=play]").click();
  requestAnimationFrame(tick);
})"""
_TRAIN_IN_PYODIDE = """
import json, time, bpe_core
text, times = open("/text").read(), []
for _ in range(3):
    start = time.perf_counter()
    bpe_core.train(text, 8000, unit="byte", split="gpt2")
    times.append(time.perf_counter() - start)
min(times)
"""


def runtime() -> Iterator[Row]:
    with session() as (browser, root):
        page = browser.new_page()
        steps_figure(page, root).evaluate(EDIT, ["abc", "aria-busy", "false"])
        for size, text in (("1 MB", texts.book()), ("10 MB", texts.speeches())):
            page.workers[0].evaluate("text => bpePython.FS.writeFile('/text', text)", text)
            there = page.workers[0].evaluate(
                f"bpePython.runPython({json.dumps(_TRAIN_IN_PYODIDE)})"
            )
            [here] = best_times(partial(core.train, text), rounds=3)
            yield Row(f"train {size} of English in Pyodide, beside CPython", there, here, "s", 2.5)


def response() -> Iterator[Row]:
    with session() as (browser, root):
        page = browser.new_page()
        page.add_init_script(WATCH)
        page.goto(f"{root}playground.html")
        figure = page.locator("#playground")
        page.evaluate("seen.task = 0; seen.since = performance.now()")  # the page has loaded
        figure.get_by_role("button", name="Moby-Dick").click()
        for step in (4000, 17, 7999, 2500, 6000, 100):
            figure.get_by_role("slider", name="Merges").fill(str(step))
            page.wait_for_selector(
                "#playground[aria-busy=false][data-engine=ready]", timeout=120_000
            )
        longest = max(page.evaluate("seen.task"), 50)  # Chromium reports no task under 50 ms
        yield Row(
            "the longest main-thread task, training and scrubbing a book", longest, None, "ms", 100
        )

        yield Row("frames dropped in a round, CPU slowed 4×", _dropped(browser, root), None, "%", 5)

        figure, book = steps_figure(page, root), texts.book()
        edits = ([book[n : n + 30], "aria-busy", "false"] for n in range(0, 60_000, 100))
        times = [figure.evaluate(EDIT, next(edits)) for _ in range(51)][1:]
        yield Row("the slowest of 50 keystrokes, to its frame", max(times), None, "ms", 100)
        before = _megabytes(page)
        for _ in range(500):
            figure.evaluate(EDIT, next(edits))
        yield Row(
            "memory after 500 more edits, beside before", _megabytes(page), before, "MB", 1.05
        )


def _dropped(browser: Browser, root: str) -> float:
    shares = []
    for _ in range(5):
        with browser.new_context(viewport={"width": 1366, "height": 680}) as context:
            figure = steps_figure(page := context.new_page(), root)
            figure.hover()
            page.wait_for_timeout(1000)
            figure.locator("[data-do=reset]").evaluate("button => button.click()")
            context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
            shares.append(100 * figure.evaluate(_PLAY))
    return float(statistics.median(shares))


def _megabytes(page: Page) -> float:
    """Python's WebAssembly memory and the page's JavaScript heap."""
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")
    python = page.workers[0].evaluate("bpePython._module.HEAPU8.length")
    return float(heap["usedSize"] + heap.get("embedderHeapUsedSize", 0) + python) / 1e6
