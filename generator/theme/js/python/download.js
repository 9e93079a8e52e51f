/** Fetching Python's files, and knowing whether that would use the network. */

import { loadAsset } from "../assets.js";
import { page, siteRoot } from "../page.js";
import { browserStore } from "../site/storage.js";

const PREFIX = "python-";
/** With more, all pieces would arrive together at the end, and no progress could be shown. */
const AT_ONCE = 4;

/** A single file carries its assets within it, and lists no addresses. */
const names = () =>
  Object.keys({ ...page.assets, ...bpeAssets }).filter((name) => name.startsWith(PREFIX));

export const hasPython = () => names().length > 0;

/**
 * Each part as base64. A long one comes in pieces, `NAME.0`, `NAME.1` and so on.
 * @param {(done: number, total: number) => void} onProgress
 */
export async function download(onProgress) {
  const wanted = names();
  const queue = wanted.values();
  let done = 0;
  const lane = async () => {
    for (const name of queue) {
      await loadAsset(name);
      onProgress(++done, wanted.length);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  browserStore.update((saved) => Object.assign(saved, { hasRunPython: true }));
  /** @type {Record<string, string>} */
  const parts = {};
  for (const name of wanted) {
    const [part] = name.slice(PREFIX.length).split(".");
    parts[part] = (parts[part] ?? "") + bpeAssets[name];
  }
  return parts;
}

/** For a reader who has had Python from this site: whether this very version is still at hand. */
export async function isCached() {
  if (location.protocol === "file:") return true;
  const checks = names()
    .filter((name) => !(name in bpeAssets))
    .map(async (name) => {
      const address = new URL(page.assets[name], siteRoot);
      const kept = await fetch(address, { cache: "only-if-cached", mode: "same-origin" });
      kept.body?.cancel();
      return kept.ok;
    });
  return (await Promise.all(checks).catch(() => [false])).every(Boolean);
}
