/** The page's side of a Python worker. */

import { loadAsset } from "../assets.js";
import { t } from "../page.js";
import { download, hasPython, pieces, workerSource } from "./download.js";
import { isUpload, uploaded } from "./uploads.js";

/** Milliseconds of silence after which a reader is offered Cancel, and after which it takes force. */
const SILENCE = 900;

/** The worker was stuck and has been ended. Whoever still wants an answer asks the next one. */
class Replaced extends Error {}

/** Python could not start, or has died. Anything else that `ask` throws is about the input. */
export class EngineError extends Error {}

/**
 * @typedef {{progress?: Working, value?: unknown, error?: string, need?: string}} Reply
 * @typedef {{signal?: AbortSignal, onProgress?: (working: Working) => void, file?: Uint8Array, withoutLoading?: boolean}} Ask
 */

/** Dispatches `change` when its `status` changes, and `progress` while it downloads. */
export class Engine extends EventTarget {
  /** @type {"idle" | "loading" | "ready" | "failed"} */
  status = "idle";
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<void> | undefined} */
  #started;
  /** @type {Map<number, (reply: Reply | Error) => void>} */
  #waiting = new Map();
  /** How many pieces of Python have arrived. */
  #downloaded = 0;
  #lastId = 0;
  #module;

  /** @param {string} module The Python module whose `Job` class answers requests. */
  constructor(module) {
    super();
    this.#module = module;
  }

  start() {
    this.#started ??= this.#boot().catch((error) => {
      const failure = new EngineError(error.message);
      this.stop(failure, "failed");
      throw failure;
    });
    return this.#started;
  }

  /**
   * End the worker at once. The next request starts a new one.
   * @param {Error} error What the requests that are still waiting get.
   * @param {"idle" | "failed"} [status]
   */
  stop(error, status = "idle") {
    this.#worker?.terminate();
    this.#worker = this.#started = undefined;
    this.#setStatus(status);
    for (const answer of [...this.#waiting.values()]) answer(error);
  }

  /** For Cancel. A pattern or a template from a file can keep the worker from ever hearing of it. */
  endIfStuck() {
    if (this.status !== "ready") return;
    const id = ++this.#lastId;
    const timer = setTimeout(() => this.stop(new Replaced()), SILENCE);
    this.#waiting.set(id, () => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
    this.#worker?.postMessage({ ping: id });
  }

  /**
   * @param {object} request
   * @param {Ask} [options]
   * @returns {Promise<any>}
   */
  ask(request, options = {}) {
    return this.#ask(request, options).catch((error) => {
      if (error instanceof Replaced) return this.ask(request, options);
      throw error;
    });
  }

  /**
   * @param {object} request
   * @param {Ask} options
   */
  async #ask(request, options) {
    const { signal, onProgress } = options;
    const report = () => {
      const [done, all] = [this.#downloaded, pieces().length];
      const label = done < all ? t("Downloading Python") : t("Starting Python");
      // The last quarter stands for the start. A bar that swung to and fro would slow that down.
      if (!signal?.aborted) onProgress?.({ label, done: done * 3, total: all * 4 });
    };
    if (this.status !== "ready") report();
    this.addEventListener("progress", report);
    await unlessAborted(this.start(), signal).finally(() =>
      this.removeEventListener("progress", report),
    );
    const sent = new Set();
    for (;;) {
      const reply = await this.#send(request, options);
      if (reply.error) throw new Error(reply.error);
      if (!reply.need || options.withoutLoading) return reply.value;
      if (sent.has(reply.need)) throw new Error(`${reply.need} is damaged`);
      sent.add(reply.need);
      const name = isUpload(reply.need) ? t("the tokenizer") : reply.need;
      onProgress?.({ label: t("Loading {name}", { name }), done: 0, total: 0 });
      const load = isUpload(reply.need) ? uploaded : loadAsset;
      const content = await unlessAborted(load(reply.need), signal);
      this.#worker?.postMessage({ dataFile: reply.need, content });
    }
  }

  /**
   * @param {object} request
   * @param {Ask} options
   * @returns {Promise<Reply>}
   */
  async #send(request, { signal, onProgress, file }) {
    signal?.throwIfAborted();
    if (!this.#worker) throw new EngineError(t("the worker was stopped"));
    const id = ++this.#lastId;
    const quiet = setTimeout(
      () => onProgress?.({ label: t("Working"), done: 0, total: 0 }),
      SILENCE,
    );
    const answered = new Promise((resolve, reject) => {
      this.#waiting.set(id, (reply) => {
        clearTimeout(quiet);
        if (reply instanceof Error) reject(reply);
        else if (reply.progress) onProgress?.(reply.progress);
        else resolve(reply);
      });
    });
    this.#worker.postMessage({ id, request, file });
    try {
      return await unlessAborted(answered, signal);
    } finally {
      clearTimeout(quiet);
      this.#waiting.delete(id);
      if (signal?.aborted) this.#worker?.postMessage({ cancel: id });
    }
  }

  async #boot() {
    this.#downloaded = 0;
    this.#setStatus("loading");
    if (!hasPython()) {
      throw new Error(t("this copy was saved without it"));
    }
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw new Error(t("this browser lacks WebAssembly or DecompressionStream"));
    }
    const source = await workerSource();
    await new Promise((resolve, reject) => {
      const blocked = t("the page may not start a worker; see its Content-Security-Policy");
      // A module worker from a data: URL is the one kind that starts everywhere, file:// included.
      const worker = new Worker(`data:text/javascript;base64,${source}`, { type: "module" });
      this.#worker = worker;
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message || blocked));
      };
      worker.onmessage = ({ data }) => {
        if (data.ready) resolve(null);
        else if (!data.crashed) this.#waiting.get(data.id)?.(data);
        else if (this.status === "ready") this.stop(new EngineError(data.crashed), "failed");
        else reject(new Error(data.crashed));
      };
      // The worker unpacks each part while the next ones download.
      worker.postMessage({ boot: pieces(), module: this.#module });
      /** @type {(piece: string, content: string) => void} */
      const pass = (piece, content) => {
        if (this.#worker !== worker) return;
        worker.postMessage({ piece, content });
        this.#downloaded++;
        this.dispatchEvent(new Event("progress"));
      };
      download(pass, () => this.#worker === worker).catch(reject);
    });
    this.#setStatus("ready");
  }

  /** @param {Engine["status"]} status */
  #setStatus(status) {
    this.status = status;
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    promise.then(resolve, reject);
  });
}
