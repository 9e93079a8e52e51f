/**
 * A long text, of which a frame draws only the part near the state's `near`. Every block has a
 * `data-from` offset, and those that are not drawn are empty and hold the room.
 */

import { all, hit } from "../page.js";

/** @param {import("./element.js").BpeFigure} figure */
export function enableWindowing(figure) {
  const stage = figure.stage.element;
  const blocks = () => all(stage, "[data-from]");
  /** @type {{from: string, top: number} | undefined} The block at the top, to hold it in place. */
  let anchor;

  const look = () => {
    const every = blocks();
    const clip = every[0]?.closest(".scroll")?.getBoundingClientRect();
    const first = every.findIndex(
      (block) => block.getBoundingClientRect().bottom > (clip?.top ?? 0),
    );
    if (!clip || first < 0) return;
    const from = every[first].dataset.from ?? "";
    anchor = { from, top: every[first].getBoundingClientRect().top - clip.top };
    const isNear = (/** @type {HTMLElement} */ block) =>
      block.getBoundingClientRect().top < clip.bottom + clip.height / 2;
    const wanted = every.slice(Math.max(first - 1, 0), first + 4).filter(isNear);
    const isAsked = (figure.wish.state.near ?? "0") === from;
    if (!isAsked && wanted.some((block) => !block.firstChild))
      figure.act(`near=${from}`, false, true);
  };
  stage.addEventListener(
    "scroll",
    (event) => hit(event, ":has(> [data-from])") === event.target && look(),
    true,
  );
  figure.addEventListener("bpe-frame", () => {
    const block = anchor && blocks().find(({ dataset }) => dataset.from === anchor?.from);
    const scroller = block?.closest(".scroll");
    if (anchor && block && scroller) {
      const top = block.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      scroller.scrollTop += top - anchor.top;
    }
    if (blocks().length > 1) look();
  });
  if (blocks().length > 1) look(); // the reader may have scrolled while this was loading
  // The tokens follow the place where the reader types.
  figure.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLTextAreaElement) || blocks().length < 2) return;
    const block = blocks().findLast(({ dataset }) => Number(dataset.from) <= target.selectionStart);
    const scroller = block?.closest(".scroll");
    if (!block || !scroller) return;
    const [box, clip] = [block.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const end = Number(block.nextElementSibling?.getAttribute("data-from") ?? target.value.length);
    const share =
      (target.selectionStart - Number(block.dataset.from)) /
      (end - Number(block.dataset.from) || 1);
    const caret = box.top + box.height * Math.min(share, 1);
    if (caret < clip.top || caret > clip.bottom)
      scroller.scrollTop += caret - clip.top - clip.height / 2;
  });
}
