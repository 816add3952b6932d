// A recording's timeline as a file.

import { element } from "./dom.js";

const COLUMNS = ["person", "label", "start", "end", "confidence", "time"];

export function saveJson(name, summary) {
  save(name, "json", "application/json", `${JSON.stringify({ file: name, ...summary }, null, 2)}\n`);
}

export function saveCsv(name, summary) {
  const rows = [["file", ...COLUMNS], ...summary.actions.map((action) => [name, ...COLUMNS.map((key) => action[key])])];
  save(name, "csv", "text/csv", rows.map((cells) => `${cells.map(cell).join(",")}\r\n`).join(""));
}

/** A spreadsheet would run text that begins like a formula. */
function cell(value) {
  if (typeof value === "number") return value;
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save(name, extension, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${name.replace(/\.[^.]*$/, "")}-timeline.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
