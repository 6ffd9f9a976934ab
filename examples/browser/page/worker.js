// Python runs here, off the page's thread, so the page stays alive while the bot thinks.

import { loadPyodide } from "./pyodide/pyodide.mjs";

async function start() {
  const [python, packages, source] = await Promise.all([
    loadPyodide(),
    fetch("packages.zip").then((response) => response.arrayBuffer()),
    fetch("table.py").then((response) => response.text()),
  ]);
  python.unpackArchive(packages, "zip", { extractDir: python.sitePackages });
  python.FS.mkdir("/saved");
  python.FS.mount(python.FS.filesystems.IDBFS, {}, "/saved");
  python.runPython(source);
  return python;
}

/** Copy /saved from the browser's IndexedDB, or to it. */
function copy(python, { isLoading }) {
  return new Promise((resolve, reject) => {
    python.FS.syncfs(isLoading, (error) => (error ? reject(error) : resolve()));
  });
}

const started = start();

onmessage = async ({ data: request }) => {
  try {
    const python = await started;
    // Tabs share the saved file, so they take turns to load, change and save it.
    await navigator.locks.request("saved", async () => {
      await copy(python, { isLoading: true });
      const screen = python.globals.get("answer")(JSON.stringify(request));
      await copy(python, { isLoading: false });
      postMessage(JSON.parse(screen));
    });
  } catch (error) {
    postMessage({ failure: `The page has failed. ${error.message}` });
  }
};
