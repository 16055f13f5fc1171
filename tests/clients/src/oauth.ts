// Usage: oauth.js SERVER ERA TOOL
// Knows only the server's address. It finds the issuer, registers, and signs in with a code and PKCE.
import {
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { clientFor, listAndCall } from "./connect.js";

const [server, era, name] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1/callback";
const kept: { client?: OAuthClientInformationMixed; tokens?: OAuthTokens; verifier?: string; page?: URL } = {};

const authProvider: OAuthClientProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier ?? "",
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization: (page) => void (kept.page = page),
};
const transport = () => new StreamableHTTPClientTransport(new URL(`${server}/mcp`), { authProvider });

const first = transport();
const refusal: unknown = await clientFor(era).connect(first).catch((error: unknown) => error);
if (!kept.page) throw refusal instanceof Error ? refusal : new UnauthorizedError("the server asked for no sign-in");

// The issuer of the tests approves at once, where a real one would show a page.
const approval = await fetch(kept.page, { redirect: "manual" });
await first.finishAuth(new URL(approval.headers.get("location") ?? "").searchParams);

const client = clientFor(era);
await client.connect(transport());
await listAndCall(client, name, "{}");
