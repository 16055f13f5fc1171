import { Client, type ClientCapabilities } from "@modelcontextprotocol/client";

export function clientFor(era: string, capabilities: ClientCapabilities = {}): Client {
  const versionNegotiation = era === "2026-07-28" ? { mode: { pin: era } } : undefined;
  return new Client({ name: "howdah-tests", version: "1" }, { capabilities, versionNegotiation });
}

/** Lists the tools first, so that the client checks the result against the tool's output schema. */
export async function listAndCall(client: Client, name: string, json: string): Promise<void> {
  const { tools } = await client.listTools();
  const result = await client.callTool({ name, arguments: JSON.parse(json) });
  const version = client.getNegotiatedProtocolVersion();
  console.log(JSON.stringify({ version, tools: tools.map((tool) => tool.name), result }));
  await client.close();
}
