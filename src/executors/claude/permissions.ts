import { parse } from "unbash";
import type { Permissions } from "../../job/executor.ts";
import { readScope, type ScopePattern } from "../globs.ts";

/** Edit rules are gitignore patterns. Those have no groups, and their `[id]` never matches itself. */
const BEYOND_GITIGNORE = /(?<!\\)[()[]/;

/** A bracket would end the rule in claude's list of them, so a wildcard stands in for it. */
const editRule = (glob: string): string => `Edit(/${glob.replace(/\\?[()]/g, "?")})`;

function allowEdits({ glob, base }: ScopePattern): string {
  if (!BEYOND_GITIGNORE.test(glob)) return editRule(glob);
  return editRule(base === "" ? "**" : `${base.replace(/[*?[\]\\]/g, "\\$&")}/**`);
}

/** Nothing where the rule would deny more than the pattern: to gitignore, `a/*` covers `a/b/c`. */
const denyEdits = ({ glob }: ScopePattern): string[] =>
  /[()]|(?:^|\/)\*$/.test(glob) ? [] : [editRule(glob)];

/** The simple commands in a parsed script, as they were written. */
function simpleCommands(node: unknown, source: string): string[] {
  if (typeof node !== "object" || node === null) return [];
  if ("type" in node && node.type === "Command" && "pos" in node && "end" in node) {
    return [source.slice(Number(node.pos), Number(node.end))];
  }
  return Object.values(node).flatMap((child) => simpleCommands(child, source));
}

/**
 * claude matches each part of a compound command by itself. The parts of ours are allowed as written, and
 * not as prefixes: `rm -rf dist && make` is no leave to remove something else.
 */
function allowCommand(prefix: string): string[] {
  if (prefix === "*") return ["Bash"];
  const command = prefix.trim();
  const parts = simpleCommands(parse(command), command).filter((part) => part !== command);
  const pattern = (text: string): string => text.replace(/[\\*]/g, "\\$&").replace(/[()]+/g, "*");
  const exact = (text: string): string =>
    `Bash(${/[()]/.test(text) ? pattern(text) : text.replaceAll("\\", "\\\\")})`;
  return [exact(command), `Bash(${pattern(command)} *)`, ...parts.map(exact)];
}

/** A tool that the job has no use for is left out altogether, so no rule in the user's settings can allow it. */
export function permissionArguments(
  permissions: Permissions,
  servers: readonly string[],
  denials: readonly string[],
): string[] {
  const { included, excluded } = readScope(permissions.write);
  const writes = included.length > 0;
  const web = permissions.network ? ["WebFetch", "WebSearch"] : [];
  const tools = [
    "Read,Grep,Glob,Skill,Agent,ToolSearch",
    ...(writes ? ["Edit", "Write", "NotebookEdit"] : []),
    ...(permissions.commands.length > 0 ? ["Bash"] : []),
    ...web,
  ];
  const allowed = new Set([
    ...included.map(allowEdits),
    ...permissions.commands.flatMap(allowCommand),
    ...web,
    ...servers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}`),
  ]);
  const denied = new Set([...(writes ? excluded.flatMap(denyEdits) : []), ...denials]);
  return [
    "--permission-mode=default",
    `--tools=${tools.join(",")}`,
    ...(allowed.size > 0 ? ["--allowedTools", ...allowed] : []),
    ...(denied.size > 0 ? ["--disallowedTools", ...denied] : []),
  ];
}
