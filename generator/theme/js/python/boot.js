/** Starts Pyodide inside a worker from packed strings alone, so that it needs no network. */

import { fromBase64, joined, toBase64 } from "../bytes.js";
import { Parts, parse } from "./pieces.js";

const HOME = "https://pyodide.invalid/";

/**
 * Chromium takes 0.15 s just to read so long a data: URL. But WebKit cannot import a blob: URL
 * here, and a Content-Security-Policy may forbid it.
 * @param {Uint8Array} bytes
 * @param {string} name
 */
function importBytes(bytes, name) {
  const named = joined([bytes, new TextEncoder().encode(`\n//# sourceURL=${name}`)]);
  const blob = URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
  return import(blob)
    .catch(() => import(`data:text/javascript;base64,${toBase64(named)}`))
    .finally(() => URL.revokeObjectURL(blob));
}

/**
 * @param {string[]} pieces The names of those that `receive` will be given.
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function boot(pieces) {
  globalThis.fetch = async (address) => {
    const url = String(address);
    // The decoder fetches its own code, which a Content-Security-Policy need not allow.
    if (url.startsWith("data:")) return new Response(fromBase64(url.split(",")[1]));
    if (url === `${HOME}python_stdlib.zip`) return new Response(await stdlib);
    if (url === `${HOME}pyodide.asm.wasm`) return new Response("");
    throw new TypeError("this worker does not use the network");
  };
  // The parts stand in the order in which they download. Pyodide sets out with the first three.
  const parts = new Parts(pieces);
  const first = Promise.all([
    parts.unpacked("module").then((bytes) => importBytes(bytes, "pyodide.asm.mjs")),
    parts.unpacked("loader").then((bytes) => importBytes(bytes, "pyodide.mjs")),
    parts.unpacked("lock").then(parse),
  ]);
  const compiled = parts.unpacked("wasm").then((bytes) => WebAssembly.compile(bytes));
  const stdlib = parts.unpacked("stdlib");
  // When instantiation fails, Pyodide only warns and never settles. So watch for it here.
  const instantiated = new Promise((resolve) => {
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      const instance = WebAssembly.instantiate(await compiled, imports);
      resolve(instance);
      return { module: await compiled, instance: await instance };
    };
  });
  const started = first.then(([module, loader, lock]) =>
    loader.loadPyodide({
      indexURL: HOME,
      packageBaseUrl: HOME,
      createPyodideModule: module.default,
      lockFileContents: lock,
    }),
  );
  const [pyodide, files] = await Promise.all([
    started,
    parts.files(),
    compiled,
    stdlib,
    instantiated,
  ]);
  for (const folder of new Set(files.map(({ path }) => path.slice(0, path.lastIndexOf("/"))))) {
    pyodide.FS.mkdirTree(`/app/${folder}`);
  }
  for (const { path, content } of files) pyodide.FS.writeFile(`/app/${path}`, content);
  return pyodide;
}
