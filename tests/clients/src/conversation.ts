// Usage: conversation.js ERA SERVER, or conversation.js ERA COMMAND ARGUMENT...
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { clientFor } from "./connect.js";

const [era, target, ...args] = process.argv.slice(2);
const client = clientFor(era, { elicitation: { form: {} } });
client.setRequestHandler("elicitation/create", async ({ params }) => {
  const content: Record<string, string> = params.message === "Why?" ? { reason: "late" } : {};
  return { action: "accept", content };
});
await client.connect(
  args.length > 0
    ? new StdioClientTransport({ command: target, args })
    : new StreamableHTTPClientTransport(new URL(`${target}/mcp`)),
);

await client.listTools();
const progress: number[] = [];
await client.callTool({ name: "work" }, { onprogress: (report) => progress.push(report.progress) });
const refund = await client.callTool({ name: "refund", arguments: { id: 3 } });
const [resource] = (await client.readResource({ uri: "a://note" })).contents;
const [{ content }] = (await client.getPrompt({ name: "note" })).messages;
console.log(
  JSON.stringify({
    progress,
    refund: refund.structuredContent,
    resource: "text" in resource && resource.text,
    prompt: "text" in content && content.text,
  }),
);
await client.close();
