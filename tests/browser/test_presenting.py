"""Presenting a lesson, and saving a figure as a picture."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.helpers import BANANA, QUIZ, button, open_menu, tokens

STORY = """
```bpe-steps
id: s
text: aaab aab
split: none
merges: 1
story: true
```

[Count](#s?step=0&beat=count) first.

[Done](#s?step=1) at last.

## Next

"""
LESSON = "Words.\n\n" * 40 + STORY + QUIZ + "\nWords.\n" * 40
WHERE = "(figure => figure.id + ' ' + new URLSearchParams(figure.wish.state))(document.querySelector('.presented'))"


def test_a_clicker_goes_beat_by_beat_and_on_and_escape_returns(show, page):
    figure = show(LESSON)
    page.evaluate("scrollTo(0, 900)")
    page.evaluate("document.querySelector('.lead [data-present]').click()")
    page.wait_for_selector(".presented[aria-busy=false]")
    seen = [page.evaluate(WHERE)]
    expect(page.locator(".captions .now")).to_have_text("Count first.")
    for key in ["PageDown", " ", "ArrowRight", "PageDown", "PageUp", "ArrowLeft"]:
        page.keyboard.press(key)
        seen.append(page.evaluate(WHERE))
        if seen[-1] == "s step=1":
            expect(page.locator(".captions .now")).to_have_text("Done at last.")
    choose = "s beat=choose&step=0"
    assert [sorted(each.replace("&", " ").split()) for each in seen] == [
        sorted(each.replace("&", " ").split())
        for each in ["s beat=count&step=0", choose, "s step=1", "q", "q", "s step=1", choose]
    ]
    assert "?present" in page.url
    figure.get_by_role("textbox", name="Training text").fill("")
    page.keyboard.type("x x x")
    page.keyboard.press("PageDown")
    assert "x" in "".join(tokens(figure))
    page.keyboard.press("Escape")
    page.wait_for_function("scrollY === 900 && !document.querySelector('.presenting')")
    assert "present" not in page.url.rpartition("/")[2].partition("#")[0]


@pytest.mark.parametrize(("width", "height", "least"), [(1920, 1080, 26), (1024, 768, 19)])
def test_every_figure_of_the_course_fills_a_projector_in_large_type(
    page, course, course_url, width, height, least
):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(reduced_motion="reduce")
    faults = []
    measure = """async () => {
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const figure = document.querySelector(".presented"), stage = figure.stage.element;
        const sizes = [...stage.querySelectorAll("p, .chip, td")].map((e) => parseFloat(getComputedStyle(e).fontSize));
        const { width, bottom } = figure.getBoundingClientRect();
        const under = document.querySelector(".lectern").getBoundingClientRect().top;
        return [figure.id, width, Math.min(...sizes, 99), bottom <= under + 1 && stage.scrollWidth <= stage.clientWidth + 1];
    }"""
    for lesson in (lesson for lesson in course.lessons if lesson.figures):
        page.goto(f"{course_url}{lesson.url}?present")
        for figure in lesson.figures:
            name, wide, smallest, fits = page.evaluate(measure)
            if (name, wide, fits) != (figure.id, width, True) or smallest < least:
                faults.append((lesson.name, name, wide, smallest, fits))
            page.evaluate("document.querySelector('[data-present=next]').click()")
    assert faults == []


def test_save_as_picture_holds_the_readers_own_text_and_loads_on_first_use(show, page):
    figure = show(BANANA)

    def saved():
        open_menu(figure)
        with page.expect_download() as download:
            button(figure, "Save as picture").click()
        button(figure, "Close").click()
        return download.value.suggested_filename, Image.open(download.value.path()).convert("RGB")

    assert not [url for url in page.requests_made if "/picture." in url]
    name, before = saved()
    figure.get_by_role("textbox", name="Training text").fill("mississippi")
    assert "".join(tokens(figure)) == "mississippi"
    _, after = saved()
    assert name == "b.png" and before.width > 2400 and len(before.getcolors(1 << 24)) > 100
    assert before.size == after.size and before.tobytes() != after.tobytes()
