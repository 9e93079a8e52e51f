/** Where a frame's keyed elements stand. Effects measure nothing else: that would lay out anew. */

import { all } from "../page.js";

const MOST_THINGS = 900;

/**
 * @typedef {object} Seen
 * @property {HTMLElement} element
 * @property {DOMRect} box From the scene's corner, so that a scroll or a shift above moves nothing.
 * @property {boolean} inView False if its panel has scrolled past it.
 * @property {DOMRect} [bar] The box of its `data-grow` element.
 * @property {string} fontSize
 * @property {boolean} isRtl
 * @property {HTMLElement} [copy] Its looks, for when it is gone.
 * @typedef {Map<string, Seen>} Survey
 */

/**
 * @param {HTMLElement} scene
 * @param {Set<string>} [copied] The keys whose looks are needed later.
 * @returns {Survey}
 */
export function survey(scene, copied = new Set()) {
  const shown = all(scene, "[data-key]").filter((element) => element.getClientRects().length);
  return new Map(
    shown.slice(0, MOST_THINGS).map((element) => {
      const key = element.dataset.key ?? "";
      const seen = see(scene, element);
      if (copied.has(key)) seen.copy = lookalike(element);
      return [key, seen];
    }),
  );
}

/**
 * @param {HTMLElement} scene
 * @param {HTMLElement} element
 * @returns {Seen}
 */
export function see(scene, element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const origin = scene.getBoundingClientRect();
  const clip = (element.closest(".scroll") ?? scene).getBoundingClientRect();
  const bar = element.querySelector("[data-grow]")?.getBoundingClientRect();
  const { fontSize, direction } = getComputedStyle(element);
  const [across, down] = [x + width / 2, y + height / 2];
  return {
    element,
    box: new DOMRect(x - origin.x, y - origin.y, width, height),
    inView: across > clip.left && across < clip.right && down > clip.top && down < clip.bottom,
    bar: bar && new DOMRect(bar.x - origin.x, bar.y - origin.y, bar.width, bar.height),
    fontSize,
    isRtl: direction === "rtl",
  };
}

/**
 * A copy that no program, link or screen reader can take for the real thing.
 * @param {HTMLElement} element
 */
export function lookalike(element) {
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  for (const part of [copy, ...all(copy, "*")]) {
    for (const name of ["id", "data-token", "data-panel", "data-say"]) part.removeAttribute(name);
  }
  copy.inert = true;
  return copy;
}
