"use strict";

// Everything that comes from a user's files goes in through textContent, and so stays text.
function add(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (text !== undefined && text !== null) element.textContent = text;
  return element;
}

// Thousands of items would slow the page, so each is built when it is first opened.
function folder(parent, title, fill) {
  const details = add(parent, "details");
  add(details, "summary", title);
  details.addEventListener("toggle", () => fill(details), { once: true });
}

function sentenceTable(parent, condition, words, data) {
  const scroller = add(parent, "div");
  scroller.className = "scroll";
  const table = add(scroller, "table");
  add(table, "caption", condition);
  const [head, body] = [add(table, "thead"), add(table, "tbody")];
  const line = (section, title, tag, show) => {
    const row = add(section, "tr");
    add(row, "th", title);
    for (const word of words) add(row, tag, show(word)).className = word[1] ? "critical" : "";
  };
  line(head, "", "th", (word) => word[0]);
  if (words.some((word) => word[2] !== null)) {
    line(body, data.timeLabel, "td", (word) => word[2]);
    line(body, "Responses", "td", (word) => word[3]);
  }
  data.models.forEach((model, index) => line(body, `${model} (bits)`, "td", (word) => word[4 + index]?.toFixed(1)));
}

function parseTable(parent, parses) {
  const scroller = add(parent, "div");
  scroller.className = "scroll";
  const body = add(add(scroller, "table"), "tbody");
  for (const [title, probability, parse] of parses) {
    const row = add(body, "tr");
    add(row, "th", title);
    add(row, "td", `${Math.round(100 * probability)}%`);
    const cell = add(row, "td");
    cell.style.textAlign = "left";
    add(cell, "code", parse);
  }
}

const data = JSON.parse(document.getElementById("browser-data").textContent);
for (const [suite, items] of data.suites ?? []) {
  folder(document.getElementById("browser"), `${suite} (${items.length})`, (list) => {
    for (const [item, sentences] of items) {
      const preview = data.sentences[sentences[0][1]].slice(0, 25).map((word) => word[0]).join(" ");
      folder(list, `${item}: ${preview}`, (details) => {
        for (const [condition, index] of sentences) {
          sentenceTable(details, condition, data.sentences[index], data);
          if (data.parses[index]) parseTable(details, data.parses[index]);
        }
      });
    }
  });
}
