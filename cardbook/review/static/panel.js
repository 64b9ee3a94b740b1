// Drawing the marking page from what the server said and what the marker has done since.

import { $, element } from "./page.js";

const STATES = {
  unmarked: "not marked",
  marked: "marked",
  stale: "needs another look",
  conflict: "marks conflict",
};

const figure = (number) => String(Math.round(number * 100) / 100).replace("-", "−");
const signed = (number) => (number > 0 ? "+" : "") + figure(number);
const key = (index) => (index < 10 ? element("kbd", {}, String((index + 1) % 10)) : "");
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const notice = (kind, ...parts) => element("div", { className: `notice ${kind}` }, ...parts);
const choice = (onclick, ...parts) => element("button", { className: "choice", onclick }, ...parts);
const ticked = (mark, rubric) => rubric.filter((item) => mark.ticks.includes(item.id));

function worth(mark, rubric) {
  const other = Number(mark.points.replace(",", ".").replace("−", "-")) || 0;
  return sum(ticked(mark, rubric).map((item) => item.points)) + other;
}

export function drawProgress(answers, answer, go) {
  const marked = answers.filter((each) => each.state === "marked").length;
  $("progress").textContent = `${marked} of ${answers.length} marked`;
  $("finished").hidden = !answers.length || marked < answers.length;
  $("strip").replaceChildren(
    ...answers.map(({ id, state }) => {
      const className = id === answer?.id ? `${state} here` : state;
      return element("i", { className, title: STATES[state], onclick: () => go(id) });
    }),
  );
  if (!answer) return $("whose").replaceChildren("There are no answers to mark here.");
  const place = answers.findIndex((each) => each.id === answer.id) + 1;
  const more = answer.students - answer.names.length;
  const names = answer.names.join("; ") + (more ? ` and ${more} more` : "");
  const by = answer.state === "marked" ? ` by ${answer.marks[0].who}` : "";
  $("whose").replaceChildren(
    element("b", {}, `Answer ${place} of ${answers.length}`),
    element("span", { className: `tag ${answer.state}` }, STATES[answer.state] + by),
    answer.students > 1 ? `The same from ${answer.students} students: ${names}` : names,
  );
}

export function drawNotices(pile, answer, { choose, settle }) {
  const notices = pile.faults.map((fault) => notice("bad", fault));
  if (answer?.state === "conflict") {
    const choices = answer.marks.map((mark, index) => {
      const points = mark.withdrawn ? "no mark" : `${figure(worth(mark, pile.rubric))} points`;
      const items = ticked(mark, pile.rubric).map((item) => `✓ ${item.text}`);
      const lines = [...items, mark.comment && `“${mark.comment}”`, new Date(mark.when).toLocaleString()];
      const details = lines.map((line) => element("small", {}, line));
      return choice(() => choose(mark), key(index), ` ${mark.who}: ${points}`, ...details);
    });
    const lead = "These marks differ. Choose one, which you can then change.";
    notices.push(notice("bad", lead, ...choices));
  } else if (answer?.state === "stale") {
    const lead = `This was handed in after ${answer.marks[0].who} marked an earlier answer.`;
    notices.push(notice("", `${lead} Change the mark below, or keep it with Enter.`));
  } else if (answer?.state === "unmarked" && answer.marks.length) {
    notices.push(notice("", "Only some of these students have this mark. Enter gives it to all."));
  }
  for (const item of pile.rubric.filter((each) => each.wishes.length)) {
    const choices = item.wishes.map((wish) => {
      const wanted = wish.remove ? "remove it" : `${wish.text} (${signed(wish.points)})`;
      return choice(() => settle(item, wish), `${wish.who}: ${wanted}`);
    });
    notices.push(notice("bad", "This rubric item was changed in two ways. Choose one.", ...choices));
  }
  $("notices").replaceChildren(...notices);
}

export function drawRubric(rubric, mark, { tick, edit }) {
  const focused = $("rubric").contains(document.activeElement) && document.activeElement.id;
  const rows = rubric.map((item, index) => {
    const checked = mark.ticks.includes(item.id);
    const box = { id: `tick-${item.id}`, type: "checkbox", checked, onchange: () => tick(item) };
    const text = element("span", { className: "text" }, item.text);
    const points = element("b", {}, signed(item.points));
    const label = element("label", {}, key(index), element("input", box), text, points);
    const button = { id: `edit-${item.id}`, className: "plain", onclick: () => edit(item) };
    const pencil = element("button", { ...button, ariaLabel: `Edit: ${item.text}` }, "edit");
    return element("li", {}, label, pencil);
  });
  const none = "There are no items yet. Add one, or just write comments.";
  $("rubric").replaceChildren(...(rows.length ? rows : [element("li", { className: "quiet" }, none)]));
  if (focused) $(focused)?.focus();
  const most = sum(rubric.map((item) => Math.max(item.points, 0)));
  $("total").textContent = figure(worth(mark, rubric)) + (most ? ` of ${figure(most)}` : "");
  $("full").hidden = !most;
}

/** Offer the earlier comments that contain what is being typed. */
export function drawComments(comments, use) {
  if ($("comments").contains(document.activeElement)) return;
  const lines = $("comment").value.split("\n");
  const typed = document.activeElement === $("comment") ? lines.at(-1).toLowerCase() : "";
  const offered = comments.filter((c) => !lines.includes(c) && c.toLowerCase().includes(typed));
  $("comments").replaceChildren(...offered.map((text) => choice(() => use(text), text)));
  $("reuse").hidden = !offered.length;
}
