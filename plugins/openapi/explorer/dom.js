// The page's parts. Text only ever goes in as text nodes.
import { Digits, stringify } from "./api.js";

/** @import { Field, Item, Result } from "./api.js" */

const mostRows = 500;
const mostText = 200000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | null>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {Item} item */
export function label(item) {
  return [element("span", { className: `verb ${item.verb.toLowerCase()}` }, item.verb), item.name];
}

/** @param {string} text */
export function snippet(text) {
  const pre = element("pre", {}, text);
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(pre);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  };
  return element("div", { className: "snippet" }, pre, copy);
}

/** @param {Field} field */
export function inputFor({ name, place, required, schema }) {
  const choices = schema.enum ?? (schema.type === "boolean" ? ["true", "false"] : undefined);
  const long = !schema.type || schema.type === "object" || name === "sql";
  const input = choices
    ? element("select", {}, ...["", ...choices].map((value) => element("option", { value }, value)))
    : long ? element("textarea") : element("input", { placeholder: schema.type === "array" ? "[1, 2]" : "" });
  input.spellcheck = false;
  input.required = place === "path";
  const kind = `${schema.format ?? schema.type ?? "JSON"}, ${required ? "required" : "optional"}`;
  const row = element("label", { className: "field" },
    element("span", {}, name, element("small", {}, kind)), input, element("small", {}, schema.description ?? ""));
  return { row, input };
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isRow = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Digits);

/** @type {(rows: Record<string, unknown>[], text: string) => Node} */
function table(rows, text) {
  // JavaScript puts keys such as "2024" first, so the order comes from the text.
  const place = (/** @type {string} */ column) => text.indexOf(`${JSON.stringify(column)}:`);
  const columns = [...new Set(rows.flatMap(Object.keys))];
  if (columns.some((column) => /^\d+$/.test(column))) columns.sort((a, b) => place(a) - place(b));
  const alignment = (/** @type {string} */ column) => (rows.some((row) => row[column] instanceof Digits) ? "number" : "");
  const classes = columns.map(alignment);
  /** @type {(value: unknown, className: string) => Node} */
  const cell = (value, className) => element("td", { className: value === null ? `${className} null` : className },
    typeof value === "string" ? value : (stringify(value) ?? ""));
  return element("div", { className: "rows" }, element("table", {},
    element("thead", {}, element("tr", {}, ...columns.map((name, i) => element("th", { className: classes[i] }, name)))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...columns.map((name, i) => cell(row[name], classes[i])))))));
}

/** @type {(result: Result, milliseconds: number) => Node[]} */
export function resultOf({ failed, status, text, value, images = [] }, milliseconds) {
  const rows = failed || value === undefined ? [] : [value].flat();
  const facts = [`${Math.round(milliseconds)} ms`];
  if (Array.isArray(value)) facts.push(`${value.length} ${value.length === 1 ? "row" : "rows"}`);
  if (rows.length > mostRows) facts.push(`showing the first ${mostRows}`);
  const raw = element("pre", {}, text.length > mostText ? `${text.slice(0, mostText)}…` : text);
  const body = rows.length > 0 && rows.every(isRow)
    ? [table(rows.slice(0, mostRows), text), element("details", {}, element("summary", {}, "As JSON"), raw)]
    : [raw].filter(() => text);
  return [
    element("h3", {}, "Result"),
    element("p", { className: failed ? "status failed" : "status" }, element("b", {}, status), ` · ${facts.join(" · ")}`),
    ...body,
    ...images.map((src) => element("img", { src, alt: "The tool's image" })),
  ];
}
