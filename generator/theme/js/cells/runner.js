/**
 * Runs readers' code, one run at a time. A worker serves a single run, so nothing that one run
 * does can reach the next; its successor starts at once, while the reader looks at the result.
 */

import { all, t } from "../page.js";
import { Engine, EngineError } from "../python/engine.js";

/** Python stops itself at the limit and can then name the line, so it gets the first chance. */
const GRACE_SECONDS = 1;

const cellEngine = new Engine("generator.figures.kinds.code.job");
cellEngine.addEventListener("change", () => {
  for (const cell of all(document, "bpe-figure[data-kind=code]"))
    cell.dataset.engine = cellEngine.status;
});

/** @type {{abort: AbortController, ended: Promise<unknown>} | undefined} */
let latest;

/**
 * Ends any other run first. Rejects with a sentence for the reader.
 * @param {object} request
 * @param {AbortController} abort
 * @param {(label: string) => void} onProgress
 * @returns {Promise<import("./cell.js").Ran>}
 */
export function runCode(request, abort, onProgress) {
  latest?.abort.abort(new Error(t("Stopped, because another cell was run.")));
  const turn = latest?.ended ?? Promise.resolve();
  const answer = turn.then(() => ask(request, abort, onProgress));
  latest = { abort, ended: answer.catch(() => {}) };
  return answer;
}

/** @type {typeof runCode} */
async function ask(request, abort, onProgress) {
  let timer = 0;
  let began = false;
  /** @param {Working} working Has a total, the seconds allowed, when the code begins. */
  const watch = ({ label, total: n }) => {
    onProgress(label);
    clearTimeout(timer);
    if (!n || cellEngine.status !== "ready") return;
    began = true;
    const late = new Error(t("Stopped after {n} seconds. Is there a loop that never ends?", { n }));
    timer = window.setTimeout(() => abort.abort(late), (n + GRACE_SECONDS) * 1000);
  };
  try {
    return await cellEngine.ask(request, { signal: abort.signal, onProgress: watch });
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    const why = error.message;
    throw new Error(
      began
        ? t("This code made Python crash: {why}. You can run again.", { why })
        : t("The code cannot run, because Python could not start: {why}.", { why }),
    );
  } finally {
    clearTimeout(timer);
    if (cellEngine.status === "ready") {
      cellEngine.stop(new Error(t("Stopped.")));
      cellEngine.start().catch(() => {}); // the next run tries again, and reports it
    }
  }
}
