/** Starts Pyodide inside a worker from packed strings alone, so that it needs no network. */

import { XzReadableStream } from "xz-decompress";
import { fromBase64, toBase64, whole } from "../bytes.js";

const HOME = "https://pyodide.invalid/";

/** @type {Map<string, (content: string) => void>} */
const awaited = new Map();

/** @type {(piece: string, content: string) => void} */
export const receive = (piece, content) => awaited.get(piece)?.(content);

/**
 * The packed bytes of one part, as its pieces arrive.
 * @param {string[]} pieces The names of all.
 * @param {string} part
 * @returns {ReadableStream<Uint8Array<ArrayBuffer>>}
 */
function arriving(pieces, part) {
  const coming = pieces
    .filter((name) => name.split(".")[0] === `python-${part}`)
    .map((name) => new Promise((resolve) => awaited.set(name, resolve)));
  return new ReadableStream({
    async pull(controller) {
      if (coming.length) controller.enqueue(fromBase64(await coming.shift()));
      else controller.close();
    },
  });
}

/** @param {Uint8Array} bytes */
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/**
 * A data: URL, because WebKit cannot import a blob: URL here.
 * @param {Uint8Array} bytes
 * @param {string} name
 */
function importBytes(bytes, name) {
  const source = new TextDecoder().decode(bytes);
  const named = new TextEncoder().encode(`${source}\n//# sourceURL=${name}`);
  return import(`data:text/javascript;base64,${toBase64(named)}`);
}

/**
 * @param {string[]} pieces The names of those that `receive` will be given.
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function boot(pieces) {
  /** @param {string} part */
  const unpacked = (part) => new XzReadableStream(arriving(pieces, part));
  const headers = { "Content-Type": "application/wasm" };
  // One part is unpacked at a time, so they stand in the order in which they download.
  const [compiled, stdlib, bytecode, module, loader, lock, sources] = await Promise.all([
    WebAssembly.compileStreaming(new Response(unpacked("wasm"), { headers })),
    whole(unpacked("stdlib")),
    whole(unpacked("bytecode")).then(unbundle),
    whole(unpacked("module")).then((bytes) => importBytes(bytes, "pyodide.asm.mjs")),
    whole(unpacked("loader")).then((bytes) => importBytes(bytes, "pyodide.mjs")),
    whole(unpacked("lock")).then(parse),
    whole(arriving(pieces, "sources").pipeThrough(new DecompressionStream("gzip"))).then(unbundle),
  ]);
  globalThis.fetch = async (url) => {
    if (String(url) === `${HOME}python_stdlib.zip`) return new Response(stdlib);
    if (String(url) === `${HOME}pyodide.asm.wasm`) return new Response("");
    throw new TypeError("this worker does not use the network");
  };
  // When instantiation fails, Pyodide only warns and never settles. So watch for it here.
  const failure = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      const instance = WebAssembly.instantiate(compiled, imports);
      instance.catch(reject);
      return { module: compiled, instance: await instance };
    };
  });
  const pyodide = await Promise.race([
    failure,
    loader.loadPyodide({
      indexURL: HOME,
      packageBaseUrl: HOME,
      createPyodideModule: module.default,
      lockFileContents: lock,
    }),
  ]);
  const files = Object.entries({ ...sources, ...bytecode });
  for (const folder of new Set(files.map(([path]) => path.slice(0, path.lastIndexOf("/"))))) {
    pyodide.FS.mkdirTree(`/app/${folder}`);
  }
  for (const [path, content] of files) pyodide.FS.writeFile(`/app/${path}`, content);
  pyodide.runPython("import sys; sys.path.insert(0, '/app'); sys.dont_write_bytecode = True");
  return pyodide;
}

/** @param {Uint8Array} bundle A line of JSON with each file's size, and then the files. */
function unbundle(bundle) {
  let end = bundle.indexOf(10) + 1;
  /** @type {Record<string, Uint8Array>} */
  const files = {};
  for (const [path, size] of Object.entries(parse(bundle.subarray(0, end)))) {
    files[path] = bundle.subarray(end, end + size);
    end += size;
  }
  return files;
}
