/** Site search, loaded on first use. */

import MiniSearch from "minisearch";
import { one, siteRoot, t } from "./page.js";

/**
 * @typedef {{url: string, title: string, text: string, terms: string}} Section
 * @typedef {{url: string, title: string, excerpt: string}} Found
 */

/**
 * Words, and tokens such as </w>, with each character of a script that has no spaces counted as a word.
 * @param {string} text
 */
const tokenize = (text) =>
  text
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ")
    .match(/<[/|]?\w+\|?>|[\p{L}\p{M}\p{N}]+/gu) ?? [];

/**
 * @param {Section[]} sections
 * @returns {(query: string) => Found[]}
 */
function makeSearch(sections) {
  const index = new MiniSearch({ fields: ["title", "terms", "text"], tokenize });
  index.addAll(sections.map((section, id) => ({ ...section, id })));
  return (query) =>
    index
      .search(query, {
        prefix: (term) => term.length > 1 || !/[a-z]/.test(term),
        fuzzy: (term) => !term.startsWith("<") && 0.15,
        combineWith: "AND",
        boost: { title: 3, terms: 6 },
      })
      .slice(0, 20)
      .map(({ id, terms }) => {
        const { url, title, text } = sections[id];
        const at = text.toLowerCase().indexOf(terms[0]);
        const start = at > 60 ? Math.max(text.lastIndexOf(" ", at - 50) + 1, at - 70) : 0;
        const more = text.length > start + 170 ? "…" : "";
        return { url, title, excerpt: (start ? "…" : "") + text.slice(start, start + 170) + more };
      });
}

/** @param {Found} found */
function resultItem({ url, title, excerpt }) {
  const item = document.createElement("li");
  const link = Object.assign(document.createElement("a"), { textContent: title });
  link.href = new URL(url, siteRoot).href;
  item.append(link, Object.assign(document.createElement("p"), { textContent: excerpt }));
  return item;
}

/** @type {(dialog: HTMLElement, sections: Section[]) => void} */
function enableSearch(dialog, sections) {
  const search = makeSearch(sections);
  /** @type {HTMLInputElement} */
  const input = one(dialog, "input");
  const update = () => {
    const found = search(input.value);
    const summary = t("{n} result|{n} results", { n: found.length });
    one(dialog, "[role=status]").textContent = input.value.trim() ? summary : "";
    one(dialog, "ol").replaceChildren(...found.map(resultItem));
  };
  input.oninput = update;
  update();
}

globalThis.bpeAssets ??= {};
bpeAssets.search = enableSearch;
