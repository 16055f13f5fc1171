// What the server offers, and how to call it.

/**
 * @typedef {{type?: string, description?: string, enum?: string[], format?: string,
 *            properties?: Record<string, Schema>, required?: string[], anyOf?: Schema[]}} Schema
 * @typedef {{name: string, place: string, required: boolean, schema: Schema}} Field
 * @typedef {{verb: string, name: string, group: string, about: string, fields: Field[], bodyType?: string}} Item
 * @typedef {{method: string, url: string, headers: Record<string, string>, body?: string}} Call
 * @typedef {{failed: boolean, status: string, text: string, value?: unknown, images?: string[]}} Result
 * @typedef {{name: string, in: string, required: boolean, description?: string, schema?: Schema}} Parameter
 * @typedef {{tags: string[], summary?: string, description?: string, parameters: Parameter[],
 *            requestBody?: {content: Record<string, {schema?: Schema}>}}} Operation
 * @typedef {{type: string, text?: string, data?: string, mimeType?: string}} Block
 */

const revision = "2026-07-28";

/** A number with all of its digits. */
export class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** @param {string} text */
function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_, value, context) => (typeof value === "number" ? new Digits(context?.source ?? `${value}`) : value);
  return JSON.parse(text, keepDigits);
}

/** @type {(value: unknown) => string} */
export function stringify(value) {
  if (value instanceof Digits) return `${value}`;
  if (Array.isArray(value)) return `[${value.map(stringify).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${stringify(member)}`).join(",")}}`;
}

/** @type {(schema: Schema | undefined, place: string) => Field[]} */
export function fieldsOf(schema, place) {
  return Object.entries(schema?.properties ?? {}).map(([name, own]) => (
    { name, place, required: schema?.required?.includes(name) ?? false, schema: own.anyOf?.[0] ?? own }));
}

/** @type {(verb: string, path: string, operation: Operation) => Item} */
function endpointOf(verb, path, operation) {
  const [bodyType, body] = Object.entries(operation.requestBody?.content ?? {})[0] ?? [];
  /** @type {Field[]} */
  const fields = operation.parameters.map((each) => (
    { name: each.name, place: each.in, required: each.required, schema: { description: each.description, ...(each.schema?.anyOf?.[0] ?? each.schema) } }));
  fields.push(...fieldsOf(body?.schema, "body"));
  if (body && !body.schema) fields.push({ name: "body", place: "raw", required: true, schema: { description: bodyType } });
  const about = operation.description ?? operation.summary ?? "";
  return { verb: verb.toUpperCase(), name: path, group: operation.tags[0], about, fields, bodyType };
}

/** What is typed into a field is JSON if it can be, unless the field is for text. The server judges the rest.
 * @type {(field: Field, text: string) => unknown} */
export function valueOf(field, text) {
  try {
    const value = field.schema.type === "string" ? text : parse(text);
    // Where it wants JSON, the server reads a string as JSON text.
    return typeof value === "string" ? text : value;
  } catch {
    return text;
  }
}

/** @type {(method: string, params: {name?: string} & Record<string, unknown>) => Call} */
function rpc(method, params) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  const headers = { "Content-Type": "application/json", "MCP-Protocol-Version": revision, "Mcp-Method": method };
  return {
    method: "POST",
    url: `${location.origin}/mcp`,
    headers: params.name ? { ...headers, "Mcp-Name": params.name } : headers,
    body: stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  };
}

/** @type {(item: Item, given: [Field, string][], more?: object) => Call} */
export function callOf(item, given, more) {
  const values = Object.fromEntries(given.filter(([field]) => field.place === "body").map(([field, text]) => [field.name, valueOf(field, text)]));
  if (item.verb === "TOOL") return rpc("tools/call", { name: item.name, arguments: values, ...more });

  let path = item.name;
  let body = item.bodyType && stringify(values);
  const query = new URLSearchParams();
  for (const [field, text] of given) {
    if (field.place === "path") path = path.replace(`{${field.name}}`, encodeURIComponent(text));
    if (field.place === "raw") body = text;
    if (field.place !== "query") continue;
    const value = field.schema.type === "array" ? valueOf(field, text) : text;
    for (const each of [value].flat()) query.append(field.name, typeof each === "string" ? each : stringify(each));
  }
  const url = location.origin + path + (query.size > 0 ? `?${query}` : "");
  return { method: item.verb, url, headers: item.bodyType ? { "Content-Type": item.bodyType } : {}, body };
}

/** @type {(blob: Blob) => Promise<string>} */
const dataUrlOf = (blob) => new Promise((resolve) => {
  const reader = new FileReader();
  reader.onload = () => resolve(`${reader.result}`);
  reader.readAsDataURL(blob);
});

export class Client {
  /** With no user, the secret is a token. Both stay in this page's memory.
   * @param {string} user
   * @param {string} secret */
  constructor(user = "", secret = "") {
    this.user = user;
    const login = btoa(String.fromCharCode(...new TextEncoder().encode(`${user}:${secret}`)));
    this.authorization = secret && (user ? `Basic ${login}` : `Bearer ${secret}`);
  }

  /** @param {Call} call */
  send({ url, method, headers, body }) {
    const all = this.authorization ? { ...headers, Authorization: this.authorization } : headers;
    // With its own credentials allowed, the browser would answer a 401 with a dialog.
    return fetch(url, { method, headers: all, body, credentials: "omit" });
  }

  /** @returns {Promise<{title: string, items: Item[]}>} */
  async catalog() {
    const response = await this.send({ method: "GET", url: "/openapi.json", headers: {} });
    const document = await response.json();
    if (!response.ok) throw new Error(document.title);
    /** @type {Record<string, Record<string, Operation>>} */
    const paths = document.paths;
    const items = Object.entries(paths).flatMap(([path, verbs]) =>
      Object.entries(verbs).map(([verb, operation]) => endpointOf(verb, path, operation)));
    items.sort((a, b) => a.group.localeCompare(b.group));

    let cursor;
    do {
      const { result } = await (await this.send(rpc("tools/list", { cursor: cursor ?? null }))).json();
      for (const tool of result?.tools ?? []) {
        items.push({ verb: "TOOL", name: tool.name, group: "MCP tools", about: tool.description, fields: fieldsOf(tool.inputSchema, "body") });
      }
      cursor = /** @type {string | undefined} */ (result?.nextCursor);
    } while (cursor);
    return { title: document.info.title, items };
  }

  /**
   * @param {Item} item
   * @param {[Field, string][]} given
   * @param {(message: string, schema: Schema) => object} ask Puts a tool's question to the user.
   * @param {object} [more]
   * @returns {Promise<Result>}
   */
  async run(item, given, ask, more) {
    const response = await this.send(callOf(item, given, more));
    const status = `${response.status} ${response.statusText}`;
    if (response.headers.get("Content-Type")?.startsWith("image/")) {
      return { failed: false, status, text: "", images: [await dataUrlOf(await response.blob())] };
    }
    const text = await response.text();
    let value;
    try {
      if (response.headers.get("Content-Type")?.includes("json")) value = parse(text);
    } catch {
      // Raw output is labelled as JSON unless its author says otherwise.
    }
    if (item.verb !== "TOOL" || !value?.result) {
      return { failed: !response.ok || item.verb === "TOOL", status, text: value?.error?.message ?? text, value: item.verb === "TOOL" ? undefined : value };
    }

    const { content, structuredContent, isError, inputRequests, requestState } = value.result;
    if (inputRequests) {
      const answers = Object.entries(inputRequests).map(([key, { params }]) => [key, ask(params.message, params.requestedSchema)]);
      return this.run(item, given, ask, { requestState, inputResponses: Object.fromEntries(answers) });
    }
    /** @type {Block[]} */
    const blocks = content;
    return {
      failed: isError,
      status: isError ? "Tool error" : "Done",
      text: blocks.filter((block) => block.type !== "image").map((block) => block.text ?? stringify(block)).join("\n"),
      value: Object.keys(structuredContent ?? {}).join() === "items" ? structuredContent.items : structuredContent,
      images: blocks.filter((block) => block.type === "image").map((block) => `data:${block.mimeType};base64,${block.data}`),
    };
  }

  /** A shell command, which asks for the password or takes the token from a variable.
   * @param {Call} call */
  curl({ url, method, headers, body }) {
    const quote = (/** @type {string} */ text) => `'${text.replaceAll("'", `'\\''`)}'`;
    const words = ["curl", ...(method === "GET" ? [] : ["-X", method]), quote(url)];
    if (this.authorization) words.push(this.user ? `-u ${quote(this.user)}` : '-H "Authorization: Bearer $TOKEN"');
    for (const [name, value] of Object.entries(headers)) words.push("-H", quote(`${name}: ${value}`));
    if (body !== undefined) words.push("--data-raw", quote(body));
    return words.join(" ");
  }

  mcpConfiguration() {
    const credentials = this.user ? "Basic <base64 of user:password>" : "Bearer <token>";
    const headers = this.authorization ? { Authorization: credentials } : undefined;
    return JSON.stringify({ mcpServers: { howdah: { type: "http", url: `${location.origin}/mcp`, headers } } }, null, 2);
  }
}
