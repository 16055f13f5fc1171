import { callOf, Client, fieldsOf, valueOf } from "./api.js";
import { element, inputFor, label, resultOf, snippet } from "./dom.js";

/** @import { Field, Item, Schema } from "./api.js" */

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const hashOf = (/** @type {Item} */ item) => `#${item.verb}:${encodeURIComponent(item.name)}`;
const messageOf = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : `${error}`);

let client = new Client();
/** @type {Item[]} */
let items = [];

const chosen = () => items.find((item) => hashOf(item) === location.hash) ?? items.at(0);

function showList() {
  const words = byId("filter").value.toLowerCase();
  const current = chosen();
  const list = document.createDocumentFragment();
  let group;
  for (const item of items.filter((each) => `${each.verb} ${each.name} ${each.about}`.toLowerCase().includes(words))) {
    if (item.group !== group) list.append(element("h3", {}, (group = item.group)));
    list.append(element("a", { href: hashOf(item), ariaCurrent: item === current ? "page" : null }, ...label(item)));
  }
  byId("list").replaceChildren(list);
}

/** @type {(message: string, schema: Schema) => object} */
function ask(message, schema) {
  const fields = fieldsOf(schema, "body");
  if (fields.length === 0) return { action: confirm(message) ? "accept" : "decline", content: {} };
  /** @type {Record<string, unknown>} */
  const content = {};
  for (const field of fields) {
    const text = prompt(`${message}\n${field.name}:`);
    if (text === null) return { action: "cancel" };
    content[field.name] = valueOf(field, text);
  }
  return { action: "accept", content };
}

/** @param {Item} item */
function pageOf(item) {
  const inputs = item.fields.map((field) => ({ field, ...inputFor(field) }));
  /** An optional field that is left empty is not sent. @returns {[Field, string][]} */
  const given = () => inputs
    .filter(({ field, input }) => input.value !== "" || (field.required && field.schema.type === "string" && field.place !== "path"))
    .map(({ field, input }) => [field, input.value]);
  const send = element("button", { className: "primary" }, "Send");
  const form = element("form", {}, element("h3", {}, inputs.length > 0 ? "Parameters" : "No parameters"), ...inputs.map(({ row }) => row), send);
  const result = element("section", { id: "result", ariaLive: "polite" });
  const curl = element("section", { id: "curl" });
  const showCurl = () => curl.replaceChildren(element("h3", {}, "With curl"), snippet(client.curl(callOf(item, given()))));
  showCurl();

  form.oninput = showCurl;
  form.onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    const started = performance.now();
    const outcome = await client.run(item, given(), ask).catch((error) => ({ failed: true, status: "No answer", text: messageOf(error) }));
    result.replaceChildren(...resultOf(outcome, performance.now() - started));
    send.disabled = false;
  };
  return [element("h2", {}, ...label(item)), element("p", { className: "about" }, item.about), form, result, curl];
}

function show() {
  const item = chosen();
  const nothing = "There is nothing that you may call. Sign in, or put an HTTP or @mcp line in a function's comment.";
  byId("page").replaceChildren(...(item ? pageOf(item) : [element("p", { className: "about" }, nothing)]));
  if (items.some((each) => each.verb === "TOOL")) {
    byId("page").append(element("section", { id: "mcp" }, element("h3", {}, "For an MCP client"), snippet(client.mcpConfiguration())));
  }
  showList();
}

/** @param {Client} candidate */
async function enterAs(candidate) {
  try {
    const catalog = await candidate.catalog();
    [client, items] = [candidate, catalog.items];
    document.title = byId("title").textContent = catalog.title;
    byId("sign-in").hidden = client.authorization !== "";
    byId("sign-out").hidden = client.authorization === "";
    Object.assign(byId("who"), { className: "", textContent: client.authorization && `Signed in ${client.user ? `as ${client.user}` : "with a token"}` });
  } catch (error) {
    // Signing out must hold even if the server then lists nothing.
    if (!candidate.authorization) [client, items, byId("sign-in").hidden, byId("sign-out").hidden] = [candidate, [], false, true];
    Object.assign(byId("who"), { className: "failed", textContent: messageOf(error) });
  }
  byId("secret").value = "";
  show();
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  enterAs(new Client(byId("user").value, byId("secret").value));
};
byId("sign-out").onclick = () => enterAs(new Client());
byId("filter").oninput = showList;
addEventListener("hashchange", show);
enterAs(client);
