// Saving that loses nothing. JupyterLite lets two saves overlap, and two tabs overwrite each other.

const SOON = 300; // milliseconds from an edit to its save
const otherTabs = new BroadcastChannel(`cardbook saved ${new URL(".", import.meta.url)}`);

// What the student wrote. Outputs and metadata change by themselves, and are not worth a conflict.
function writing(content) {
  if (typeof content === "string") return content.replace(/\r\n?/g, "\n");
  return JSON.stringify(content.cells.map((cell) => [cell.cell_type, [cell.source].flat().join("")]));
}

// Runs one task at a time, in all tabs together where the browser has locks (it needs HTTPS).
let queue = Promise.resolve();
function inTurn(task) {
  const turn = queue.then(() => navigator.locks?.request(otherTabs.name, task) ?? task());
  queue = turn.catch(() => {});
  return turn;
}

export async function keepSaved(app, context, tell) {
  await context.ready;
  const { contents } = app.serviceManager;
  const { model } = context;
  const isNotebook = Boolean(model.cells);
  const kind = isNotebook ? { type: "notebook", format: "json" } : { type: "file", format: "text" };
  const cells = () => Array.from(model.cells, (cell) => cell.sharedModel); // toJSON copies outputs
  const here = () => writing(isNotebook ? { cells: cells() } : model.toString());
  const read = () => contents.get(context.path, { content: true, ...kind });
  const save = context.save.bind(context);
  let agreed = here(); // what this tab and the stored file last had in common

  // Takes in what another tab has stored. If both have new work, theirs is kept as a copy.
  async function catchUp() {
    const stored = await read().catch(() => null);
    const theirs = stored && writing(stored.content);
    if (!stored || theirs === agreed || context.isDisposed) return;
    if (here() === agreed) {
      if (isNotebook) model.fromJSON(stored.content);
      else model.fromString(theirs);
      model.sharedModel.clearUndoHistory();
      model.dirty = false;
    } else if (here() !== theirs) {
      const copy = await contents.copy(context.path, context.path.replace(/\/?[^/]*$/, ""));
      tell(`This was changed in another tab too. That tab's version is kept as ${copy.name}.`);
    }
    agreed = theirs;
  }

  context.save = () =>
    inTurn(async () => {
      await catchUp();
      if (context.isDisposed) return;
      context.lastModifiedCheckMargin = Infinity; // catchUp has made "File Changed" needless
      await save();
      const before = agreed;
      agreed = writing((await read()).content);
      if (agreed !== before) otherTabs.postMessage(context.path);
    });

  let timer = null;
  function saveNow() {
    clearTimeout(timer);
    timer = null;
    if (!context.isDisposed && here() !== agreed) context.save().catch(() => {}); // Jupyter says why
  }
  model.contentChanged.connect(() => (timer ??= setTimeout(saveNow, SOON)));

  const refresh = () => inTurn(catchUp);
  const closed = new AbortController();
  const options = { signal: closed.signal };
  context.disposed.connect(() => {
    closed.abort();
    // Jupyter drops a save that is under way, and would call that a "File Save Error". It has
    // already asked the student about any unsaved work.
    context._handleError = () => {};
  });
  otherTabs.addEventListener("message", ({ data }) => data === context.path && refresh(), options);
  addEventListener("focus", refresh, options); // a tab that was asleep has missed the message
  addEventListener("blur", saveNow, options);
  refresh();
}
