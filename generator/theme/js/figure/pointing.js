/**
 * Pointing at something with `data-span="START-END"` marks all else in the figure that overlaps it,
 * and those characters in the text box that the frame's `data-spans-of` names.
 */

import { all, hit } from "../page.js";
import { scrollTo } from "./edges.js";

const COPIED = /** @type {const} */ ([
  "fontFamily",
  "fontSize",
  "lineHeight",
  "padding",
  "direction",
  "tabSize",
  "whiteSpace",
  "overflowWrap",
]);

/** @param {HTMLElement} element */
const spanOf = (element) => (element.dataset.span ?? "").split("-").map(Number);

/** @type {WeakMap<HTMLElement, Mirror>} */
const mirrors = new WeakMap();

/**
 * @param {HTMLElement} figure
 * @param {Event} event Any but `pointerover` puts the marks out.
 */
export function lightSpan(figure, event) {
  const chosen = event.type === "pointerover" && hit(event, "[data-span]");
  if (event.type === "pointerleave" && event.target !== figure) return;
  for (const each of all(figure, "[data-span].linked")) each.classList.remove("linked");
  const mirror = mirrors.get(figure) ?? new Mirror();
  mirrors.set(figure, mirror);
  mirror.clear();
  if (!chosen) return;
  const [start, end] = spanOf(chosen);
  const scope = chosen.closest("[data-own-spans]") ?? figure;
  for (const each of all(scope, "[data-span]")) {
    const [from, to] = spanOf(each);
    if (each !== chosen && !(from < end && start < to)) continue;
    each.classList.add("linked");
    /** @type {Element | null} */
    const scroller = each.closest(".scroll[data-follows]");
    if (!scroller?.contains(chosen)) scrollTo(each, scroller);
  }
  const field = all(figure, "[data-spans-of]")[0]?.dataset.spansOf;
  const box = field && figure.querySelector(`[data-field="${field}"] textarea`);
  if (box instanceof HTMLTextAreaElement) mirror.mark(box, start, end);
}

/** A text box cannot mark its own characters, so an unseen copy of its text lies over it. */
class Mirror {
  #copy = Object.assign(document.createElement("div"), { className: "mirror", ariaHidden: "true" });

  clear() {
    for (const mark of all(this.#copy, "mark")) mark.remove();
  }

  /**
   * @param {HTMLTextAreaElement} box
   * @param {number} start In code points, as Python counts.
   * @param {number} end
   */
  mark(box, start, end) {
    const [copy, style] = [this.#copy, getComputedStyle(box)];
    if (copy.textContent !== box.value) copy.textContent = box.value;
    if (!copy.firstChild || copy.previousSibling !== box) box.after(copy);
    for (const name of COPIED) copy.style[name] = style[name];
    const size = {
      left: box.offsetLeft,
      top: box.offsetTop,
      width: box.clientWidth,
      height: box.clientHeight,
    };
    place(copy, size);
    const characters = [...box.value.slice(0, 2 * end)];
    const [from, to] = [start, end].map((at) => characters.slice(0, at).join("").length);
    const range = new Range();
    range.setStart(copy.firstChild ?? copy, from);
    range.setEnd(copy.firstChild ?? copy, to);
    copy.scrollTo(0, 0);
    const origin = copy.getBoundingClientRect();
    for (const { left, top, width, height } of range.getClientRects()) {
      const mark = copy.appendChild(document.createElement("mark"));
      place(mark, { left: left - origin.left, top: top - origin.top, width, height });
    }
    copy.scrollTo(box.scrollLeft, box.scrollTop);
    if (document.activeElement === box) return;
    for (const mark of all(copy, "mark").slice(0, 1)) scrollTo(mark, copy);
    box.scrollTo(copy.scrollLeft, copy.scrollTop);
  }
}

/** @type {(element: HTMLElement, box: Record<string, number>) => void} */
function place(element, box) {
  for (const [side, pixels] of Object.entries(box)) element.style.setProperty(side, `${pixels}px`);
}
