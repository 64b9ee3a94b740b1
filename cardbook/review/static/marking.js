// Marking one question. Whatever the marker does takes its turn, so that fast keys reach the answer
// that they were meant for, and the page is left only when all is saved.

import { $, ask, hooks, step, tell } from "./page.js";
import { drawComments, drawNotices, drawProgress, drawRubric } from "./panel.js";

const PAUSE = 1000; // how long typing may rest, in milliseconds, before it is saved
const NO_MARK = { ticks: [], comment: "", points: "", withdrawn: false };
const form = $("item").querySelector("form");

let pile = JSON.parse(document.querySelector("main").dataset.pile);
let answer = null;
let mark = NO_MARK;
let seen = []; // the entries that this marker has been shown, and so may replace
let unsaved = false;
let turns = Promise.resolve();
let waiting = 0;
let moving = 0; // how many of the waiting turns may bring another answer
let timer, editing, editNext;

function inTurn(action) {
  document.body.ariaBusy = ++waiting > 0;
  turns = turns
    .then(action)
    .catch((error) => {
      tell($("problem"), (unsaved ? "Not saved. " : "") + error.message);
      $("saved").textContent = unsaved ? "Not saved" : "";
    })
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

function inTurnMoving(action) {
  moving++;
  inTurn(action);
  inTurn(() => moving--);
}

/** Letters that are typed ahead of the next answer wait for it. */
function typeAhead(event) {
  if (!moving) return;
  event.preventDefault();
  const { target: field, data } = event;
  inTurnMoving(() => {
    if (!data || $("mark").disabled) return;
    field.value += data;
    typed();
  });
}

/** This marker's share of the pile. An id is random, and the same on every computer. */
function share() {
  const [part, parts] = $("share").value.split("/").map(Number);
  return pile.answers.filter(({ id }) => parseInt(id.slice(-6), 16) % parts === part - 1);
}

function draw() {
  drawProgress(share(), answer, (id) => inTurnMoving(() => show(id)));
  drawNotices(pile, answer, { choose: (chosen) => inTurn(() => choose(chosen)), settle });
  drawRubric(pile.rubric, mark, { tick: (item) => inTurn(() => tick(item)), edit });
  drawComments(pile.comments, reuse);
  $("mark").disabled = !answer || answer.state === "conflict";
  $("publish").classList.toggle("main", pile.behind);
}

function adopt({ ticks, comment, points, withdrawn }) {
  mark = { ticks, comment, points, withdrawn };
  $("comment").value = comment;
  $("points").value = points;
}

async function show(id) {
  await save();
  const reply = id ? await ask(`answers/${id}`) : { pile, answer: null, html: "" };
  ({ pile, answer } = reply);
  seen = answer?.seen ?? [];
  adopt(answer?.marks.length === 1 ? answer.marks[0] : NO_MARK);
  $("answer").innerHTML = reply.html; // the server has escaped it
  $("saved").textContent = "";
  tell($("problem"), "");
  history.replaceState(null, "", `#${id ?? ""}`);
  draw();
  scrollTo(0, 0);
}

async function save() {
  clearTimeout(timer);
  if (!unsaved) return;
  const sent = mark;
  $("saved").textContent = "Saving…";
  const reply = await ask(`answers/${answer.id}`, { ...sent, seen });
  ({ pile, answer } = reply);
  seen = reply.written;
  unsaved = mark !== sent;
  $("saved").textContent = unsaved ? "Saving…" : "Saved";
  tell($("problem"), "");
  draw();
}

async function change(parts) {
  if (!answer || answer.state === "conflict") return;
  mark = { ...mark, withdrawn: false, ...parts };
  unsaved = true;
  draw();
  await save();
}

function tick({ id }) {
  const others = mark.ticks.filter((each) => each !== id);
  return change({ ticks: mark.ticks.includes(id) ? others : [...others, id] });
}

function choose(chosen) {
  adopt(chosen);
  [seen, unsaved] = [answer.seen, true];
  return save();
}

function typed() {
  mark = { ...mark, withdrawn: false, comment: $("comment").value, points: $("points").value };
  unsaved = true;
  $("saved").textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(save), PAUSE);
  drawComments(pile.comments, reuse);
}

/** Add an earlier comment, in the place of the words that were typed to find it. */
function reuse(text) {
  const lines = $("comment").value.split("\n");
  if (text.toLowerCase().includes(lines.at(-1).toLowerCase())) lines.pop();
  $("comment").value = [...lines, text].join("\n");
  rest();
  typed();
  inTurn(save);
}

/** Take the focus out of the fields, so that single keys work. */
const rest = () => $("answer").focus({ preventScroll: true });

function move(by) {
  const answers = share();
  const to = answers[answers.findIndex(({ id }) => id === answer?.id) + by];
  return to && show(to.id);
}

/** Show the next answer that needs a mark, if there is one. */
async function onward() {
  const due = () => share().filter(({ id, state }) => state !== "marked" && id !== answer?.id);
  while (due().length) {
    await show((due().find(({ id }) => id > answer?.id) ?? due()[0]).id);
    if (answer.state !== "marked") return; // or else another marker has just done it
  }
}

async function done() {
  await (answer?.state === "marked" ? save() : change({}));
  if (answer?.state !== "conflict") await onward();
}

async function start(id) {
  await save();
  const answers = share();
  const due = answers.find(({ state }) => state !== "marked");
  await show((answers.find((each) => each.id === id) ?? due ?? answers[0])?.id);
}

function edit(item) {
  editing = item;
  form.elements.text.value = item?.text ?? "";
  form.elements.points.value = item?.points ?? 1;
  form.elements.remove.hidden = !item;
  $("item-title").textContent = item ? "Change this item for everyone" : "A new rubric item";
  tell($("item-users"), item ? `Students who have it: ${item.students}.` : "");
  tell($("item-problem"), "");
  $("item").showModal();
}

async function changeItem(item, { text = "", points = "", remove = false }) {
  const wanted = { id: item?.id, seen: item?.seen, text, points: String(points), remove };
  ({ pile } = await ask("rubric", wanted));
  draw();
}

const settle = (item, wish) => inTurn(() => changeItem(item, wish));

form.onsubmit = (event) => {
  event.preventDefault();
  const wish = { ...Object.fromEntries(new FormData(form)), remove: event.submitter.name === "remove" };
  const item = editing;
  $("item").close();
  rest();
  inTurn(() =>
    changeItem(item, wish).catch((error) => {
      tell($("item-problem"), error.message);
      $("item").showModal();
    }),
  );
};
form.elements.cancel.onclick = () => $("item").close();

const actions = {
  done,
  next: () => move(1),
  previous: () => move(-1),
  full: () => change({ ticks: pile.rubric.filter((item) => item.points > 0).map(({ id }) => id) }),
  async unmark() {
    if (answer?.state === "conflict" || !(answer?.marks.length || unsaved)) return;
    adopt(NO_MARK);
    await change({ withdrawn: true });
  },
};
for (const [id, action] of Object.entries(actions)) {
  $(id).onclick = () => {
    rest();
    inTurnMoving(action);
  };
}
$("add").onclick = () => edit(null);
$("help").onclick = () => $("keys").showModal();
$("browse").onclick = () => step([...$("comments").children], 1);
$("share").value = sessionStorage.share ?? "1/1";
$("share").onchange = () => {
  sessionStorage.share = $("share").value;
  inTurnMoving(start);
};

for (const field of [$("comment"), $("points")]) {
  field.onbeforeinput = typeAhead;
  field.oninput = typed;
  field.onblur = () => inTurn(save);
}
$("points").onfocus = () => $("points").select();
$("points").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  rest();
};
$("comment").onkeydown = (event) => {
  const isAtEnd = $("comment").selectionStart === $("comment").value.length;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("done").click();
  else if (event.key === "ArrowDown" && isAtEnd) $("browse").click();
  else return;
  event.preventDefault();
};
$("comments").onkeydown = (event) => {
  const by = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (by) step([...$("comments").children], by);
  else if (event.key === "Escape") rest();
  else return;
  event.preventDefault();
};

hooks.key = (key) => {
  const [index, isEdit] = ["1234567890".indexOf(key), editNext];
  editNext = key === "e";
  if (key === "n") inTurnMoving(onward);
  if (index < 0) return ["e", "n"].includes(key);
  const isChoice = answer?.state === "conflict" && !waiting; // only a conflict that has been seen
  inTurn(() => {
    if (isChoice) return answer.marks[index] && choose(answer.marks[index]);
    return pile.rubric[index] && (isEdit ? edit : tick)(pile.rubric[index]);
  });
  return true;
};
hooks.leave = (go) => inTurn(() => save().then(go));
addEventListener("beforeunload", (event) => {
  if (!unsaved) return;
  inTurn(save);
  event.preventDefault();
});

inTurn(() => start(location.hash.slice(1)));
