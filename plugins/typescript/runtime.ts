// Made by `howdah generate typescript`. It needs only fetch.

/** For every call. */
export const config: { baseUrl: string; headers: Record<string, string>; credentials?: "omit" | "same-origin" | "include" } = {
  baseUrl: "",
  headers: {},
};

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** A number, or its digits as text where a JavaScript number could not keep them. NaN and the infinities are text too. */
export type Exact = number | string;

export interface Problem {
  title: string;
  status: number;
  /** The SQLSTATE. */
  detail?: string;
  hint?: string;
  sqlDetail?: string;
  warnings?: string[];
  reference?: string;
}

export class ApiError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.title);
    this.problem = problem;
  }
}

export type WithStatus<T> = { status: number; response: T; error?: undefined } | { status: number; response?: undefined; error: Problem };

export interface Options {
  headers?: Record<string, string>;
  signal?: AbortSignal;
}
export interface UrlHook {
  parseUrl?: (url: string) => string;
}
export interface RequestHook {
  parseRequest?: (request: RequestInit) => RequestInit;
}
export interface EventHook {
  /** Gets the events that this call raises. */
  onMessage?: (message: string) => void;
}

export interface Route {
  verb: string;
  /** Text, or the name of a parameter. */
  path: (string | [string])[];
  inBody?: boolean;
  /** The parameter that is the whole body. */
  raw?: string;
  /** The parameters that are JSON wherever they go. */
  json?: string[];
  /** Those that are arrays of JSON. */
  jsonItems?: string[];
  /** What stands for NULL in the query. */
  nullWord?: string;
  result: "nothing" | "json" | "text" | "textOrNull" | "boolean" | "number" | "bytes";
  events?: (string | [string])[];
}

function parseJson(text: string): unknown {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  const digits = (number: string) => number.replace(/[eE].*|[-.]/g, "").replace(/^0+|0+$/g, "");
  const keeps = (token: string) => token[0] === '"' || digits(String(Number(token))) === digits(token);
  return JSON.parse(text.replace(tokens, (token) => (keeps(token) ? token : `"${token}"`)));
}

export function urlOf(route: Route, request: object, path = route.path): string {
  const values = new Map(Object.entries(request).filter(([, value]) => value !== undefined));
  const text = (name: string, value: unknown) =>
    typeof value === "object" || route.json?.includes(name) || route.jsonItems?.includes(name) ? JSON.stringify(value) : String(value);
  let url = config.baseUrl;
  let missing: string | undefined;
  for (const segment of path) {
    if (typeof segment !== "string" && !values.has(segment[0])) {
      missing ??= segment[0];
      continue;
    }
    if (missing) throw new RangeError(`The path has no place for ${segment} without ${missing}.`);
    const piece = typeof segment === "string" ? segment : encodeURIComponent(text(segment[0], values.get(segment[0])));
    // fetch would resolve these, and call another route.
    if (/^\.{0,2}$/.test(piece)) throw new RangeError(`"${piece}" cannot be part of a path.`);
    url += `/${piece}`;
  }
  const query = new URLSearchParams();
  for (const [name, value] of route.inBody || path !== route.path ? [] : values) {
    if (name === route.raw || path.some((segment) => typeof segment !== "string" && segment[0] === name)) continue;
    const items = Array.isArray(value) && !route.json?.includes(name) ? value : [value];
    if (items.length === 0) throw new RangeError(`An empty array cannot be sent in the query, as ${name} would have to be.`);
    if (items === value && items.includes(null) && !route.nullWord) throw new RangeError(`The query has no word for the null in ${name}.`);
    for (const item of items) query.append(name, item === null ? (route.nullWord ?? "") : text(name, item));
  }
  return `${url || "/"}${query.toString() && `?${query}`}`;
}

function bodyOf(route: Route, request: object): RequestInit["body"] {
  const members = Object.entries(request);
  const raw = members.find(([name]) => name === route.raw)?.[1];
  if (route.raw) return route.json?.includes(route.raw) ? JSON.stringify(raw) : raw;
  if (!route.inBody) return undefined;
  const named = members.filter(([name]) => !route.path.some((segment) => typeof segment !== "string" && segment[0] === name));
  // The server reads a string that is given for a JSON parameter as JSON text.
  const wrapped = named.map(([name, value]) => [name, typeof value === "string" && route.json?.includes(name) ? JSON.stringify(value) : value]);
  return JSON.stringify(Object.fromEntries(wrapped));
}

async function resultOf(route: Route, response: Response): Promise<unknown> {
  if (route.result === "nothing") return undefined;
  if (response.status === 204) return null;
  if (route.result === "bytes") return new Uint8Array(await response.arrayBuffer());
  const text = await response.text();
  if (route.result === "text") return text;
  if (route.result === "textOrNull") return text === "null" ? null : text;
  if (text === "" || text === "null") return null;
  if (route.result === "boolean") return text.startsWith("t");
  return route.result === "number" && !/^-?\d/.test(text) ? text : parseJson(text);
}

async function problemOf(response: Response): Promise<Problem> {
  const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
  return isProblem ? ((await response.json()) as Problem) : { title: response.statusText, status: response.status };
}

/** Returns once the stream is open. */
async function listen(url: string, init: RequestInit, onMessage: (message: string) => void): Promise<void> {
  const response = await fetch(url, init);
  if (!response.ok || !response.body) throw new ApiError(await problemOf(response));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = async () => {
    let rest = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const events = (rest + part.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events.filter((each) => each.startsWith("data: "))) onMessage(event.slice(6).split("\ndata: ").join("\n"));
    }
  };
  read().catch((error) => {
    if (!init.signal?.aborted) console.error(error);
  });
}

export async function callWithStatus<T>(route: Route, request: object, options: Options & UrlHook & RequestHook & EventHook): Promise<WithStatus<T>> {
  const headers = { ...config.headers, ...options.headers };
  const listening = new AbortController();
  try {
    if (route.events && options.onMessage) {
      const id = (headers["X-NpgsqlRest-ID"] = crypto.getRandomValues(new Uint32Array(4)).join("-"));
      await listen(`${urlOf(route, request, route.events)}?${id}`, { headers, credentials: config.credentials, signal: listening.signal }, options.onMessage);
    }
    const url = urlOf(route, request);
    const init: RequestInit = {
      method: route.verb,
      headers: route.inBody ? { "Content-Type": "application/json", ...headers } : headers,
      body: bodyOf(route, request),
      credentials: config.credentials,
      signal: options.signal,
    };
    const response = await fetch(options.parseUrl?.(url) ?? url, options.parseRequest?.(init) ?? init);
    const { status } = response;
    return response.ok ? { status, response: (await resultOf(route, response)) as T } : { status, error: await problemOf(response) };
  } finally {
    // The last events may still be on their way.
    if (options.onMessage) setTimeout(() => listening.abort(), 500);
  }
}

export async function call<T>(route: Route, request: object, options: Options & UrlHook & RequestHook & EventHook): Promise<T> {
  const result = await callWithStatus<T>(route, request, options);
  if (result.error) throw new ApiError(result.error);
  return result.response as T;
}
