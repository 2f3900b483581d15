// claude asks about each call that its rules do not settle. Those cannot match a command with `$(…)`, a
// variable or a redirect, even one that the job allows, so we judge such a command from its syntax.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { type Command, forEachChild, type SyntaxNode, type Word } from "unbash";
import * as z from "zod";
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Turn } from "../../job/executor.ts";
import { createScope } from "../../workspace/scope.ts";
import { pathInside } from "../../workspace/store/disk.ts";
import { realPath } from "../real-path.ts";

export const permissionRequestSchema = z.object({
  subtype: z.literal("can_use_tool"),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
  decision_reason_type: z.string().nullish(),
  matched_ask_rule: z.unknown().optional(),
});
export type PermissionRequest = z.infer<typeof permissionRequestSchema>;

/** Why claude asks when no rule matched. Any other cause, such as the user's own `ask` rule, needs a person. */
const NO_RULE_MATCHED = new Set(["other", "subcommandResults"]);

const PRINTERS = new Set(["echo", "pwd", "true"]);
const READERS = new Set(["cat", "grep", "head", "tail", "wc"]);
/** Options with which no reader opens a further file. */
const PLAIN_OPTION = /^-[\dABCEFcilnovw]+$/;

/** The temporary files that were new when a worker first named them. Any other is somebody else's. */
const workersTemporaryFiles = new Set<string>();

/** What the worker is told, or nothing if the call may go ahead. */
export function whyRefused(request: PermissionRequest, turn: Turn): string | undefined {
  const { command } = request.input;
  const needsPerson =
    request.matched_ask_rule || !NO_RULE_MATCHED.has(request.decision_reason_type ?? "other");
  if (request.tool_name !== "Bash" || typeof command !== "string" || needsPerson) {
    return "Denied: this job does not allow that, and nobody is here to approve it.";
  }
  const reason = whyNotAllowed(command, turn.permissions.commands, "bash", (node) => isHarmless(node, turn));
  return reason && `Denied: ${reason}.`;
}

/** What may go with an allowed command: keeping its output in a file, and showing that. */
function isHarmless(node: SyntaxNode, turn: Turn): boolean {
  if (node.type === "Command") return !usesVariable(node) && onlyShows(node, turn);
  return node.type === "Redirect" && isJobsFile(node.target, turn);
}

/** Any variable but the last exit code may hold a secret. */
function usesVariable(root: SyntaxNode): boolean {
  const nodes = [root];
  for (const node of nodes) {
    if (node.type === "ParameterExpansion" || (node.type === "SimpleExpansion" && node.text !== "$?")) {
      return true;
    }
    forEachChild(node, (child) => nodes.push(child));
  }
  return false;
}

function onlyShows({ prefix, name, args }: Command, turn: Turn): boolean {
  if (!name || prefix.some((item) => item.type === "Assignment")) return false;
  if (PRINTERS.has(name.text)) return true;
  const takesCount = name.text === "grep" ? /^-[ABC]$/ : /^-[cn]$/;
  const isCount = ({ text }: Pick<Word, "text">, index: number): boolean =>
    /^\d+$/.test(text) && takesCount.test(args[index - 1]?.text ?? "");
  const operands = args.filter((word, index) => !PLAIN_OPTION.test(word.text) && !isCount(word, index));
  const [pattern] = name.text === "grep" ? operands.splice(0, 1) : [];
  // An expansion could turn grep's pattern into several words, or into an option.
  if (pattern && !/^(\w[\w.-]*|'[^'-][^']*'|"[^"$`-][^"$`]*")$/.test(pattern.text)) return false;
  return READERS.has(name.text) && operands.every((word) => isJobsFile(word, turn));
}

/** Whether a word is the plain name of a worker's temporary file, or of one that the job may write. */
function isJobsFile(word: Pick<Word, "text"> | undefined, { cwd, copy, permissions }: Turn): boolean {
  const name = word?.text.replace(/^(["'])(.*)\1$/, "$2") ?? "";
  if (!/^[\w./][\w./-]*$/.test(name) || name.includes("..")) return false;
  const path = realPath(resolve(cwd, name));
  if (path === undefined) return false;
  const placeIn = (folder: string): string | undefined => pathInside(realPath(folder) ?? folder, path);
  const inWorkspace = placeIn(cwd);
  if (inWorkspace !== undefined) return createScope(permissions.write).allows(inWorkspace);

  const isIn = (folder: string | undefined): boolean => folder !== undefined && placeIn(folder) !== undefined;
  if (!isAbsolute(name) || ![tmpdir(), "/tmp"].some(isIn) || [copy?.top, copy?.original].some(isIn)) {
    return false;
  }
  if (!existsSync(path)) workersTemporaryFiles.add(path);
  return workersTemporaryFiles.has(path);
}
