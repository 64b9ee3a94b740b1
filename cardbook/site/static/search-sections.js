// Sphinx's search finds pages. This points each result at its best section, and quotes from there.

(() => {
  const NOT_TEXT = "script, style, summary, .headerlink, .no-search, .toctree-wrapper";
  const BEFORE = 80;
  const LENGTH = 240;

  // A section, or a glossary's entry, without the sections and entries inside it.
  function passages(article) {
    const entries = [...article.querySelectorAll("dt[id]")].map((term) => {
      const body = term.nextElementSibling;
      return { id: term.id, heading: term.textContent, body };
    });
    entries.forEach(({ body }) => (body?.previousElementSibling.remove(), body?.remove()));
    const sections = [...article.querySelectorAll("section[id]")];
    sections.forEach((section) => section.remove());
    for (const body of sections) {
      const heading = body.querySelector("h1, h2, h3, h4");
      heading?.remove();
      entries.push({ id: body.id, heading: heading?.textContent ?? "", body });
    }
    return entries.filter(({ body }) => body);
  }

  // Most of the words; then a heading or bold type that has them; then the most mentions.
  function score({ heading, body }, words) {
    const mentions = (text) => words.map((word) => text.toLowerCase().split(word).length - 1);
    const found = (text) => mentions(text).filter(Boolean).length;
    const text = `${heading} ${body.textContent}`;
    const bold = [...body.querySelectorAll("strong")].map((each) => each.textContent).join(" ");
    const count = mentions(text).reduce((a, b) => a + b, 0);
    return 1e6 * found(text) + 1e3 * found(`${heading} ${bold}`) + count;
  }

  function summary(html, stems, anchor) {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    article.querySelectorAll(NOT_TEXT).forEach((each) => each.remove());
    const words = [...stems].map((stem) => stem.replace(/(?<=...)i$/, "")); // "properti"
    const all = passages(article);
    const best =
      all.find(({ id }) => `#${id}` === anchor) ??
      all.sort((a, b) => score(b, words) - score(a, words))[0];
    if (!best) return null;

    const text = best.body.textContent.replace(/\s+/g, " ").trim();
    const places = words.map((word) => text.toLowerCase().indexOf(word)).filter((at) => at >= 0);
    const first = places.length ? Math.min(...places) : 0;
    const start = first > BEFORE ? text.indexOf(" ", first - BEFORE) + 1 : 0;
    const more = text.indexOf(" ", start + LENGTH);
    const quote = document.createElement("p");
    quote.className = "context";
    quote.textContent = (start ? "… " : "") + (more < 0 ? text.slice(start) : `${text.slice(start, more)} …`);
    queueMicrotask(() => {
      const link = quote.parentElement?.querySelector("a"); // Sphinx has put the quote in by now
      if (!link || anchor) return;
      link.hash = best.id;
      if (best.heading !== link.textContent) link.append(` > ${best.heading}`);
    });
    return quote;
  }

  // Sphinx starts a search when the page is ready, and fetches each result's page after that.
  document.addEventListener("DOMContentLoaded", () => {
    if (typeof Search !== "undefined") Search.makeSearchSummary = summary;
  });
})();
