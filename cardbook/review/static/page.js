// What every page has: single keys, requests, and the buttons of the header.

export const $ = (id) => document.getElementById(id);

/** An element. Strings among its children become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function tell(place, text) {
  place.textContent = text;
  place.hidden = !text;
}

/** Get JSON, or post it if there is a body. A refusal is thrown, in the server's words. */
export async function ask(url, body) {
  const headers = { Accept: "application/json", "Content-Type": "application/json" };
  const post = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(url, { headers, ...post }).catch(() => {
    throw new Error("cardbook review does not answer. Is it still running?");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** A page may claim a key, and may have something to finish before it is left. */
export const hooks = { key: () => false, leave: (go) => go() };

/** Move the focus along some elements. */
export function step(elements, by) {
  const at = elements.indexOf(document.activeElement);
  elements[at < 0 ? 0 : Math.min(Math.max(at + by, 0), elements.length - 1)]?.focus();
}

function press(key) {
  const all = [...document.querySelectorAll("[data-key]")];
  const target = all.find((each) => each.dataset.key.split(" ").includes(key));
  const rows = [...document.querySelectorAll("[data-row]")];
  if (target?.matches("input, textarea, select")) target.focus();
  else if (target) target.click();
  else if (key === "j" || key === "k") step(rows, key === "j" ? 1 : -1);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && key === "Escape") return target.blur();
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey); // Ctrl with Alt is AltGr
  if (isTyping || isShortcut || (event.altKey && key.startsWith("Arrow"))) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  if (event.repeat && !["j", "k"].includes(key)) return;
  if (hooks.key(key) || press(key)) event.preventDefault();
});

for (const link of document.querySelectorAll("header a")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    hooks.leave(() => location.assign(link.href));
  };
}

$("names").onclick = () =>
  hooks.leave(() =>
    ask($("names").dataset.url, {}).then(
      () => location.reload(),
      (error) => tell($("problem"), error.message),
    ),
  );

$("publish").onclick = (event) => {
  event.preventDefault();
  hooks.leave(() => {
    Object.assign($("publish"), { disabled: true, textContent: "Updating…" });
    $("publish").form.submit();
  });
};

addEventListener("pageshow", (event) => event.persisted && location.reload());
