// Answers an agent's requests for permission. An agent need not ask, so the gate still judges the files.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Turn } from "../../job/executor.ts";
import { createScope } from "../../workspace/scope.ts";
import { pathInside } from "../../workspace/store/disk.ts";
import { commandOf, type ToolCall } from "./tool-call.ts";

/** An agent that stops to ask before it reads such a file does so because it holds secrets. */
const ENV_FILE = /^\.env($|\.)|\.env$/;

/** Where a write would really go, for a path that may not exist yet. */
const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

const asWords = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

/** Whether the job allows a call. One that cannot be understood is not allowed. */
export function judgeCalls({ cwd, permissions, mcp }: Turn): (call: ToolCall) => boolean {
  const scope = createScope(permissions.write);
  const mayWrite = (path: string): boolean => {
    const inside = pathInside(realPath(cwd), realPath(resolve(cwd, path)));
    return inside !== undefined && scope.allows(inside);
  };
  const mayRead = (path: string): boolean =>
    pathInside(cwd, resolve(cwd, path)) !== undefined && !ENV_FILE.test(basename(path));
  // The protocol has no kind for an MCP tool. Agents put the server's name into the tool's.
  const usesServer = ({ name, title, paths }: ToolCall): boolean =>
    paths.length === 0 && mcp.some((server) => asWords(name ?? title).includes(asWords(server)));

  return (call) => {
    switch (call.kind) {
      case "edit":
      case "delete":
      case "move":
        return call.paths.length > 0 && call.paths.every(mayWrite);
      case "execute":
        return commandOf(call).trim() !== "" && !whyNotAllowed(commandOf(call), permissions.commands);
      case "read":
      case "search":
        // Without a path it may be a search of the web.
        return call.paths.length > 0 ? call.paths.every(mayRead) : permissions.network || usesServer(call);
      case "fetch":
        return permissions.network;
      case "think":
        return true;
      default:
        return usesServer(call);
    }
  };
}
