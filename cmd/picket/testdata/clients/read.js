// Reads a page with the official TypeScript client.
// Usage: read.js PAGE http ENDPOINT TOKEN, or read.js PAGE stdio COMMAND...
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, kind, server, ...rest] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const transport =
  kind === "http"
    ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } })
    : new StdioClientTransport({ command: server, args: rest, env });

const client = new Client({ name: "test", version: "1" });
await client.connect(transport);
await client.listTools();
console.log(JSON.stringify(await client.callTool({ name: "picket_observe", arguments: { url } })));
await client.close();
