// Usage: tools.js SERVER ERA TOOL ARGUMENTS [AUTHORIZATION]
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { clientFor, listAndCall } from "./connect.js";

const [server, era, name, json, authorization] = process.argv.slice(2);
const headers: Record<string, string> = authorization ? { Authorization: authorization } : {};
const client = clientFor(era);
await client.connect(new StreamableHTTPClientTransport(new URL(`${server}/mcp`), { requestInit: { headers } }));
await listAndCall(client, name, json);
