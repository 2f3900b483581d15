// Answers an agent's requests for permission. An agent need not ask, so the gate still judges the files.
import { basename, resolve } from "node:path";
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Turn } from "../../job/executor.ts";
import { createScope } from "../../workspace/scope.ts";
import { pathInside } from "../../workspace/store/disk.ts";
import { realPath } from "../real-path.ts";
import { commandOf, type ToolCall } from "./tool-call.ts";

/** An agent that stops to ask before it reads such a file does so because it holds secrets. */
const ENV_FILE = /^\.env($|\.)|\.env$/;

/**
 * The protocol has no kind for an MCP tool. Agents name one as `mcp__SERVER__TOOL`, `SERVER/TOOL` and the like,
 * or as `TOOL (SERVER MCP Server)`. Anywhere else in a title, the server's name may be the model's own word.
 */
function isToolOf(server: string, label: string): boolean {
  const name = server.replace(/[^a-z\d]/gi, "[^a-z\\d]");
  const forms = `^(Tool: )?(mcp[_.:]+)?${name}[_./:]|^\\S+ \\(${name} MCP Server\\)`;
  return new RegExp(forms, "i").test(label);
}

/** Whether the job allows a call. One that cannot be understood is not allowed. */
export function judgeCalls({ cwd, permissions, mcp }: Turn): (call: ToolCall) => boolean {
  const scope = createScope(permissions.write);
  const inWorkspace = (path: string): string | undefined => {
    const real = realPath(resolve(cwd, path));
    return real && pathInside(realPath(cwd) ?? cwd, real);
  };
  const mayWrite = (path: string): boolean => {
    const inside = inWorkspace(path);
    return inside !== undefined && scope.allows(inside);
  };
  const mayRead = (path: string): boolean => {
    const inside = inWorkspace(path);
    return inside !== undefined && ![path, inside].some((name) => ENV_FILE.test(basename(name)));
  };
  const isServersTool = (label = ""): boolean => mcp.some((server) => isToolOf(server, label));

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
        if (call.paths.length > 0) return call.paths.every(mayRead);
        // It may be a search of the web, whose title is what the model searches for.
        return permissions.network || isServersTool(call.name);
      case "fetch":
        return permissions.network;
      case "think":
        return true;
      case "switch_mode":
        return false;
      default:
        return call.paths.length === 0 && isServersTool(call.name ?? call.title);
    }
  };
}
