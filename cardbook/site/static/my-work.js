// "Download my work" on a chapter's page. It reads what the browser edition has stored.

function storedNotebook(lite, name) {
  return new Promise((resolve) => {
    const opening = indexedDB.open(`JupyterLite Storage - ${lite}`);
    opening.onupgradeneeded = () => opening.transaction.abort(); // there is none: do not make one
    opening.onerror = () => resolve(null);
    opening.onsuccess = () => {
      const store = opening.result;
      if (store.objectStoreNames.contains("files")) {
        const reading = store.transaction("files").objectStore("files").get(name);
        reading.onsuccess = reading.onerror = () => resolve(reading.result?.content);
      } else {
        resolve(null);
      }
      store.close();
    };
  });
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("button.my-work")) return;
  const name = target.dataset.notebook;
  const notebook = await storedNotebook(new URL(target.dataset.lite, location).pathname, name);
  const status = target.parentElement.querySelector("[role=status]");
  status.textContent = notebook ? "" : "This browser holds no work of yours on this chapter.";
  if (!notebook) return;
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: name }).click();
});
