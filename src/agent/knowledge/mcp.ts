// Offers the tools of MCP servers to the model, for the length of one turn.
import { createHash } from "node:crypto";
import {
  type CallToolResult,
  Client,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { childEnvironment, newMark } from "../../process/environment.ts";
import { killOnExit, stopTree } from "../../process/tree.ts";
import { oneLine } from "../../text/text.ts";
import type { Assignment } from "../assignment.ts";
import { messageOf, TurnFailure } from "../failure.ts";
import { httpFetch } from "../http.ts";
import { IllustratedResult } from "../images.ts";
import type { Tool, ToolResult } from "../tool.ts";
import type { McpServer } from "./mcp-server.ts";

export interface McpConnection {
  tools: Tool[];
  /** Stops the server and everything that it started. */
  close(): Promise<void>;
}

/** Where a server runs, and the folder for the images that it returns. */
type Place = Pick<Assignment, "cwd" | "owner" | "withoutKeys" | "signal"> & { journal: { folder: string } };

const START_MS = 60_000;
const CALL_MS = 600_000;

interface Link {
  transport: Transport;
  /** The end of what the server wrote to standard error. */
  complaint: () => string;
  release: () => Promise<void>;
}

function link(server: McpServer, { cwd, owner, withoutKeys }: Place): Link {
  if ("url" in server) {
    const transport = new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: server.headers },
      fetch: httpFetch,
    });
    return { transport, complaint: () => "", release: () => Promise.resolve() };
  }
  const [command = "", ...args] = server.command;
  const tree = { mark: newMark(owner) };
  const env = childEnvironment({ ...withoutKeys, ...server.env }, tree.mark);
  const transport = new StdioClientTransport({ command, args, cwd, env, stderr: "pipe" });
  const unguard = killOnExit(tree);
  let stderr = "";
  transport.stderr?.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-1000)));
  return { transport, complaint: () => stderr, release: () => stopTree(tree).then(unguard) };
}

/** Providers take 64 letters, digits, `_` and `-`. A name that had to change gets a hash, to stay distinct. */
function toolName(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  if (/^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, 57)}_${createHash("sha256").update(name).digest("hex").slice(0, 6)}`;
}

function resultOf({ content, structuredContent, isError }: CallToolResult, folder: string): ToolResult {
  const result = new IllustratedResult();
  const texts = content.map((item) => {
    if (item.type === "text") return item.text;
    if (item.type === "image") return result.attach(folder, item);
    if (item.type === "resource_link") return item.uri;
    if (item.type !== "resource") return `[${item.type} left out]`;
    const { resource } = item;
    if ("text" in resource) return resource.text;
    return resource.mimeType?.startsWith("image/")
      ? result.attach(folder, { mimeType: resource.mimeType, data: resource.blob })
      : "[resource left out]";
  });
  result.ok = !isError;
  result.text = texts.join("\n") || (JSON.stringify(structuredContent) ?? "");
  return result;
}

export async function connectMcp(name: string, server: McpServer, assignment: Place): Promise<McpConnection> {
  const { transport, complaint, release } = link(server, assignment);
  const client = new Client({ name: "harness-kit", version: "1" });
  const close = (): Promise<void> => client.close().finally(release);

  try {
    const patience = { timeout: START_MS, signal: assignment.signal };
    await client.connect(transport, patience);
    const { tools } = await client.listTools(undefined, patience);
    return {
      close,
      tools: tools.map((tool) => ({
        name: toolName(name, tool.name),
        description: tool.description ?? tool.name,
        input: { jsonSchema: tool.inputSchema },
        concurrent: tool.annotations?.readOnlyHint,
        timeoutMs: CALL_MS,
        async run(input, { signal }) {
          const call = { name: tool.name, arguments: input as Record<string, unknown> };
          const result = await client.callTool(call, { signal, timeout: CALL_MS });
          return resultOf(result, assignment.journal.folder);
        },
      })),
    };
  } catch (error) {
    await close();
    throw new TurnFailure(
      "worker",
      `The MCP server "${name}" did not start: ${oneLine(`${messageOf(error)} ${complaint()}`, 600)}`,
    );
  }
}
