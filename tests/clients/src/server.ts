// A small MCP server to import tools from. It prints its port, and stops when its input closes.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";

function tools(authorization: string): McpServer {
  const server = new McpServer({ name: "weather", version: "1" });
  const inputSchema = fromJsonSchema<{ n: number }>({ type: "object", properties: { n: { type: "number" } } });
  const text = (value: string) => ({ content: [{ type: "text" as const, text: value }] });
  server.registerTool("forecast", { description: "Repeats rain.", inputSchema }, ({ n }) => text("rain ".repeat(n)));
  server.registerTool("credentials", { description: "Shows what it was sent." }, () => text(authorization));
  server.registerTool("hang", { description: "Never answers." }, () => new Promise(() => undefined));
  return server;
}

const listener = createServer(async (request, response) => {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk);
  const handler = createMcpHandler(() => tools(request.headers.authorization ?? "none"));
  const answer = await handler.fetch(
    new Request(`http://127.0.0.1${request.url}`, {
      method: request.method,
      headers: request.headers as Record<string, string>,
      body: chunks.length > 0 ? Buffer.concat(chunks) : undefined,
    }),
  );
  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  for await (const chunk of answer.body ?? []) response.write(chunk);
  response.end();
});
listener.listen(0, "127.0.0.1", () => console.log((listener.address() as AddressInfo).port));
process.stdin.on("end", () => process.exit(0)).resume();
