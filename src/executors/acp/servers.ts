// A job's MCP servers, for an agent to start.
import type { McpServer as AcpServer } from "@agentclientprotocol/sdk";
import { TurnFailure } from "../../agent/failure.ts";
import type { McpServer } from "../../agent/knowledge/mcp-server.ts";
import type { NoAnswer, Turn } from "../../job/executor.ts";
import { noAnswer } from "../failure.ts";

type Servers = readonly [name: string, server: McpServer][];

export function inProtocol(servers: Servers, escape = (value: string) => value): AcpServer[] {
  const pairs = (entries: Readonly<Record<string, string>> = {}) =>
    Object.entries(entries).map(([name, value]) => ({ name, value: escape(value) }));
  return servers.map(([name, server]) => {
    if ("url" in server) return { type: "http", name, url: server.url, headers: pairs(server.headers) };
    const [command = "", ...args] = server.command;
    return { name, command, args, env: pairs(server.env) };
  });
}

/** Agents go on in silence without a server that does not start, so each is tried once beforehand. */
export async function deadServer(servers: Servers, turn: Turn): Promise<NoAnswer | undefined> {
  if (servers.length === 0) return undefined;
  const { connectMcp } = await import("../../agent/knowledge/mcp.ts");
  const { cwd, owner, signal } = turn;
  const place = { cwd, owner, signal, withoutKeys: {}, journal: { folder: cwd } };
  const trials = await Promise.allSettled(
    servers.map(async ([name, server]) => (await connectMcp(name, server, place)).close()),
  );
  const error: unknown = trials.find((trial) => trial.status === "rejected")?.reason;
  if (error === undefined) return undefined;
  if (error instanceof TurnFailure) return noAnswer("worker", error.message);
  throw error;
}
