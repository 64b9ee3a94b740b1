// What the browser edition adds to JupyterLite's page.

import { keepSaved } from "./saving.js";

const PATIENCE = 1500; // milliseconds that a cell gets to end by itself, after Stop

while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
const app = window.jupyterapp;
await app.started;

// Python reads files through a service worker. JupyterLite notes that worker's version only on a
// second visit, so a second tab takes it for an old one, and unregisters it under the first tab.
navigator.serviceWorker?.ready.then(({ active }) => {
  const key = `${active.scriptURL}-version`;
  if (!localStorage.getItem(key)) localStorage.setItem(key, app.version);
});

function tell(message) {
  app.commands.execute("apputils:notify", { message, type: "warning", options: { autoClose: 30000 } });
}

// The first cell brings back saved work, for which the kernel has to know its file (kernel.py).
function nameTheNotebook(context) {
  function name() {
    const kernel = context.sessionContext.session?.kernel;
    if (!kernel) return;
    const { requestExecute } = Object.getPrototypeOf(kernel);
    kernel.requestExecute = (content, dispose, metadata) =>
      requestExecute.call(kernel, content, dispose, { ...metadata, notebook: context.path });
  }
  context.sessionContext.kernelChanged.connect(name);
  name();
}

// Python cannot be interrupted in a browser, so Stop has to restart it.
async function stop(notebook) {
  const { sessionContext } = notebook;
  let hasEnded = sessionContext.session?.kernel?.status !== "busy";
  const watch = (_, status) => (hasEnded ||= status !== "busy");
  sessionContext.statusChanged.connect(watch);
  await new Promise((resolve) => setTimeout(resolve, PATIENCE));
  sessionContext.statusChanged.disconnect(watch);
  if (hasEnded) return;
  tell("Python was restarted, to stop the cell. Your work is safe: run the first code cell again.");
  await sessionContext.restartKernel();
}

app.commands.commandExecuted.connect((_, { id }) => {
  const notebook = app.shell.currentWidget;
  if (id === "notebook:interrupt-kernel" && notebook?.sessionContext) stop(notebook);
});

const known = new WeakSet();
function adopt(context) {
  if (!context || known.has(context)) return;
  known.add(context);
  keepSaved(app, context, tell);
  nameTheNotebook(context);
}
for (const factory of ["Notebook", "Editor"]) {
  app.docRegistry.addWidgetExtension(factory, { createNew: (_, context) => adopt(context) });
}
for (const { context } of app.shell.widgets("main")) {
  if (["notebook", "text"].includes(context?.factoryName)) adopt(context);
}
