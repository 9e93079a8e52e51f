"""A figure's page as PNG, PDF, GIF or MP4. Films seek the timeline, so they drop no frame."""

import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
from PIL import Image
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfWriter

from bpe_core import BpeError

from . import chromium

_PER_SECOND = {".gif": 20, ".mp4": 30}
_REST = 1400
"""Milliseconds for which the end of a beat stays, to be read."""
_BARE = """
.figure-head > :not(.figure-title), .controls.below { display: none !important; }
.player, .menu, .legal { display: none !important; }
.stage { outline: none; }
*, *::before, *::after { transition: none !important; }
"""
# Goes to a state, holds its motion at the start, and says how long that is. After "!" it cuts.
_GO = """async (action) => {
  const figure = document.querySelector("bpe-figure");
  figure.classList.add("bare");
  const arrived = new Promise((resolve, reject) => {
    const hold = ({ detail }) => (figure.seek(0), resolve({ ...detail.frame.player }));
    figure.addEventListener("bpe-frame", hold, { once: true });
    const { element } = figure.status;
    const watch = () => element.dataset.tone === "error" && reject(element.innerText);
    new MutationObserver(watch).observe(element, { attributes: true });
  });
  figure.act(action.replace("!", ""), !action.startsWith("!"));
  return { ...(await arrived), duration: figure.duration };
}"""
_SEEK = "time => document.querySelector('bpe-figure').seek(time)"
_FINISH = "document.querySelector('bpe-figure').stage.projector.finish()"


def write(html: str, ending: str, steps: range | None, size: tuple[int, int]) -> bytes:
    # In a thread of its own, because Playwright refuses to run in a notebook's event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_write, html, ending, steps, size).result()


def _write(html: str, ending: str, steps: range | None, size: tuple[int, int]) -> bytes:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder) / "figure.html"
        file.write_text(html, encoding="utf-8")
        page = chromium.launch(playwright).new_page(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor={".png": 3, ".mp4": 2}.get(ending, 1),
            reduced_motion="no-preference",
        )
        page.goto(file.as_uri())
        page.emulate_media(media="screen")
        page.add_style_tag(content=_BARE)
        _cut_to(page, steps[0] if steps else None)
        if ending == ".png":
            _fitted_height(page, size)
            return page.screenshot()
        if ending == ".pdf":
            return _pdf(page, steps, size)
        if not steps or len(steps) < 2:
            raise BpeError("nothing moves on the way to step 0; choose a later one")
        frames = _frames(page, steps[-1], 1000 / _PER_SECOND[ending])
        return _gif(frames) if ending == ".gif" else _mp4(frames, size)


def _cut_to(page: Page, step: int | None) -> None:
    page.evaluate(_GO, "!" if step is None else f"!step={step}&beat=")


def _fitted_height(page: Page, size: tuple[int, int]) -> int:
    """A stage takes the height that it is given, but a card is as tall as what it shows."""
    width, height = size
    if not page.locator("bpe-figure.card").count():
        return height
    page.set_viewport_size({"width": width, "height": 4000})
    last = page.locator(".viewport, .caption").last.bounding_box()
    height = round(last["y"] + last["height"]) + 16 if last else height
    page.add_style_tag(content="bpe-figure.alone { height: 100vh !important; }")
    page.set_viewport_size({"width": width, "height": height})
    return height


def _pdf(page: Page, steps: range | None, size: tuple[int, int]) -> bytes:
    height = _fitted_height(page, size)
    document, file = PdfWriter(), io.BytesIO()
    for step in steps or [None]:
        _cut_to(page, step)
        sheet = page.pdf(
            width=f"{size[0]}px", height=f"{height}px", print_background=True, page_ranges="1"
        )
        document.append(io.BytesIO(sheet))
    document.compress_identical_objects()
    document.write(file)
    return file.getvalue()


def _frames(page: Page, last: int, tick: float) -> Iterator[tuple[bytes, float]]:
    """Each picture as a PNG, and how many milliseconds it stays."""

    def picture() -> bytes:
        return page.screenshot(animations="allow")

    now = page.evaluate(_GO, "!")
    yield picture(), _REST
    while now["next"] and (now["step"] < last or now["length"] == last):
        now = page.evaluate(_GO, now["next"])
        for number in range(int(now["duration"] / tick)):
            page.evaluate(_SEEK, number * tick)
            yield picture(), tick
        page.evaluate(_FINISH)
        yield picture(), _REST


def _opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("RGB")


def _gif(frames: Iterator[tuple[bytes, float]]) -> bytes:
    """All frames share one palette, so that each needs to hold only what has changed."""
    pngs, times = zip(*frames, strict=True)
    samples = [_opened(png) for png in (*pngs[:: len(pngs) // 16 + 1], pngs[-1])]
    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        strip.paste(sample, (0, place * height))
    palette, file = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000), io.BytesIO()
    first, *rest = (
        _opened(png).quantize(palette=palette, dither=Image.Dither.NONE) for png in pngs
    )
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=list(map(round, times)), loop=0
    )
    return file.getvalue()


def _mp4(frames: Iterator[tuple[bytes, float]], size: tuple[int, int]) -> bytes:
    file, rate = io.BytesIO(), _PER_SECOND[".mp4"]
    with av.open(file, "w", format="mp4") as film:
        stream = film.add_stream("h264", rate, {"crf": "20", "preset": "veryfast"})
        stream.width, stream.height, stream.pix_fmt = 2 * size[0], 2 * size[1], "yuv420p"
        for png, time in frames:
            picture = _opened(png)
            for _ in range(round(time * rate / 1000)):
                film.mux(stream.encode(av.VideoFrame.from_image(picture)))  # type: ignore[no-untyped-call]
        film.mux(stream.encode(None))
    return file.getvalue()
