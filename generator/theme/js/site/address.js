/**
 * Keeps the address bar and the figures in step. An entry of the history holds the figures' wishes
 * twice: in its address as far as they fit, and whole in its state.
 */

import { page, t } from "../page.js";
import { bringBack } from "./keeping.js";
import { isLink, readLink, TooLong, writeLink } from "./link.js";

/** @typedef {import("../figure/element.js").BpeFigure} BpeFigure */

/** Browsers limit the size of a history entry. */
const MOST_CHARACTERS = 500_000;

/** @param {Pick<BpeFigure, "wish" | "data">} figure */
export const isAsWritten = ({ wish, data }) =>
  wish.preset === data.first && !Object.keys({ ...wish.changes, ...wish.state }).length;

/**
 * Reading a story, or watching a figure play by itself, is not the reader's doing.
 * @param {BpeFigure} figure
 */
export const isUntouched = (figure) => isAsWritten(figure) || (figure.isLed && !figure.isEdited);

/** @param {BpeFigure} figure */
const size = ({ wish }) => Object.values(wish.changes).reduce((sum, text) => sum + text.length, 0);

/** @param {BpeFigure[]} figures */
const wishesOf = (figures) => Object.fromEntries(figures.map(({ id, wish }) => [id, wish]));

/** @param {BpeFigure[]} figures */
export function followAddress(figures) {
  if (!figures.length) return;
  let turn = 0;
  let timer = 0;
  const touched = () => figures.filter((figure) => !isUntouched(figure));
  const state = () => ({
    wishes: wishesOf(touched().filter((each) => size(each) < MOST_CHARACTERS / figures.length)),
  });
  /** @param {string} [fragment] */
  const note = (fragment) => {
    const address = fragment === undefined ? undefined : location.href.split("#")[0] + fragment;
    history.replaceState(state(), "", address);
    timer = 0;
  };
  const write = () => {
    const mine = ++turn;
    clearTimeout(timer); // Safari allows only so many replaceState calls a second
    timer = window.setTimeout(async () => {
      const fragment = await fragmentOf(touched());
      if (mine === turn) note(fragment || isLink(location.hash) ? fragment : undefined);
    }, 150);
  };
  document.addEventListener("bpe-change", write);
  // What was typed a moment before a link is followed, or the page is left, must not wait.
  document.addEventListener("click", () => timer && note(), true);
  addEventListener("beforeunload", () => timer && note());
  carryOverReload(() => (timer ? state() : history.state));
  const arrive = async (isFirst = false) => {
    turn++;
    clearTimeout(timer);
    const isAnchor = !isFirst && !history.state?.wishes && !isLink(location.hash);
    if (isAnchor) note();
    else await open(figures, isFirst);
    if (!isLink(location.hash) || history.state?.wishes) write();
  };
  addEventListener("popstate", () => arrive());
  // Marked at once, or coming back to this entry would look like following an anchor.
  if (!history.state?.wishes && !isLink(location.hash)) note();
  arrive(true);
}

/**
 * Chromium drops an entry's state if its address changes while it reloads. So the last state also
 * goes by way of the tab's storage.
 * @param {() => unknown} last
 */
function carryOverReload(last) {
  const key = `bpe-explainer:${location.pathname}`;
  try {
    const kept = JSON.parse(sessionStorage.getItem(key) ?? "null");
    sessionStorage.removeItem(key);
    const [arrival] = performance.getEntriesByType("navigation");
    if (kept && Reflect.get(arrival, "type") === "reload") history.replaceState(kept, "");
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(last())));
  } catch {
    // A sandbox has no storage.
  }
}

/**
 * The fragment for as many of the figures as fit, smallest first.
 * @param {BpeFigure[]} figures
 */
async function fragmentOf(figures) {
  for (const kept = figures.toSorted((a, b) => size(a) - size(b)); kept.length; kept.pop()) {
    const fragment = await writeLink({ figures: wishesOf(kept) }).catch(() => "");
    if (fragment) return fragment;
  }
  return "";
}

/**
 * Set every figure as this entry of the history has it.
 * @param {BpeFigure[]} figures
 * @param {boolean} isFirst
 */
async function open(figures, isFirst) {
  const damaged = t("This link is damaged, so the figure shows its default.");
  /** @type {Record<string, Wish> | undefined} */
  const own = history.state?.wishes;
  /** @type {import("./link.js").Link} */
  let link = { figures: own ?? {} };
  try {
    if (!own && isLink(location.hash)) link = await readLink(location.hash);
  } catch (error) {
    const tooLong = t("This link is over the limit of 8 kB, so the figure shows its default.");
    for (const figure of figures) figure.showDefault(error instanceof TooLong ? tooLong : damaged);
    return;
  }
  for (const figure of figures) {
    const wish = Object.hasOwn(link.figures, figure.id) && link.figures[figure.id];
    const how = { own: Boolean(own), wait: page.mode === "embed" && !own };
    if (isFirst) await bringBack(figure, !wish);
    if (wish) {
      if (how.wait) await figure.prebuilt.load(); // to know whether the wish needs Python
      if (!figure.restore(wish, how)) figure.showDefault(own ? "" : damaged);
    } else if (
      !isFirst &&
      !isUntouched(figure) &&
      size(figure) < MOST_CHARACTERS / figures.length
    ) {
      figure.showDefault("");
    }
  }
  if (!own && Object.keys(link.figures).some((id) => !figures.some((each) => each.id === id))) {
    figures[0].status.say(t("This link is for a figure that is not on this page."));
  }
  if (page.mode === "embed") return;
  const named = figures.find(({ id }) => id === link.at);
  // A story goes to the passage that belongs to the frame, and takes the figure with it.
  if (named?.dispatchEvent(new Event("bpe-reveal", { cancelable: true }))) named.scrollIntoView();
}
