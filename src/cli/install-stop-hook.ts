// Adds `harness-verify --stop-hook` to a project's settings for claude or codex, and changes nothing else in them.
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import * as z from "zod";
import { packageRoot } from "../paths/package-root.ts";
import { formatCommand } from "../text/format.ts";
import { decodeText } from "../text/text.ts";
import { reasonOf, UsageError } from "../text/usage-error.ts";

/** Where each reads a project's hooks. The first is written: for claude the personal one, as the command has a path. */
const SETTINGS = {
  claude: [".claude/settings.local.json", ".claude/settings.json"],
  codex: [".codex/hooks.json"],
} as const;

type Agent = keyof typeof SETTINGS;

const settingsSchema = z.object({ hooks: z.object({ Stop: z.array(z.unknown()).optional() }).optional() });

const read = (path: string): string => (existsSync(path) ? decodeText(readFileSync(path)) : "");

export const hasStopHook = (root: string, agent: Agent): boolean =>
  SETTINGS[agent].some((file) => /harness-verify.* --stop-hook/.test(read(join(root, file))));

function withHook(text: string, command: string): string {
  const { error } = settingsSchema.safeParse(JSON.parse(text));
  if (error) throw new Error(z.prettifyError(error).replace(/\s+/g, " "));
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const entry = { hooks: [{ type: "command", command }] };
  return applyEdits(text, modify(text, ["hooks", "Stop", -1], entry, { formattingOptions }));
}

/** Says what was done. */
export function installStopHook(root: string, agent: Agent): string {
  const [file] = SETTINGS[agent];
  const path = join(root, file);
  const command = formatCommand([
    "node",
    join(realpathSync(packageRoot()), "bin/harness-verify.js"),
    "--stop-hook",
  ]);
  try {
    if (hasStopHook(root, agent)) return `${agent} already has the Stop hook.`;
    const before = read(path);
    const after = withHook(before.trim() === "" ? "{}\n" : before, command);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, after);
  } catch (error) {
    throw new UsageError(`${file} is left as it is: ${reasonOf(error)}`);
  }
  const trust =
    agent === "codex" ? " codex skips it until you trust the project, and the hook under /hooks." : "";
  return `Added the Stop hook to ${file}. It names a path on this machine, so do not commit it.${trust}`;
}
