// What the user has set up for the project by its path, and which a copy at another path would miss.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { tryParse } from "../../text/try-parse.ts";
import type { TurnCopy } from "../../workspace/copies/confinement.ts";
import { pathInside, readIfPresent } from "../../workspace/store/disk.ts";

const rules = z.array(z.string()).catch([]);
const settingsSchema = z.object({
  autoMemoryDirectory: z.string().optional().catch(undefined),
  permissions: z.object({ deny: rules, ask: rules }).optional().catch(undefined),
});

/** claude cuts a longer name for a project's folder here, and adds a hash. */
const LONGEST_NAME = 200;

const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** A file that is missing or broken says nothing, as it does to claude. */
function readSettings(cwd: string): z.output<typeof settingsSchema>[] {
  const files = [
    join(cwd, ".claude/settings.local.json"),
    join(cwd, ".claude/settings.json"),
    join(claudeHome(), "settings.json"),
  ];
  return files.flatMap(
    (file) => settingsSchema.safeParse(tryParse(readIfPresent(file)?.toString() ?? "")).data ?? [],
  );
}

/** The folder of the project's auto memory. Nothing where a setting names one, since that holds in a copy too. */
export function memoryFolder({ mainCheckout }: TurnCopy, cwd: string): string | undefined {
  if (readSettings(cwd).some((settings) => settings.autoMemoryDirectory)) return undefined;
  const projects = join(claudeHome(), "projects");
  const name = mainCheckout.replace(/[^a-zA-Z0-9]/g, "-");
  const shortened =
    name.length > LONGEST_NAME && existsSync(projects)
      ? readdirSync(projects).filter((other) => other.startsWith(name.slice(0, LONGEST_NAME)))
      : [];
  return join(projects, (shortened.length === 1 && shortened[0]) || name.slice(0, LONGEST_NAME), "memory");
}

/** The user's rules that guard the project's files by an absolute path, for the same files of its copy. */
export function denialsInCopy({ original, top }: TurnCopy, cwd: string): string[] {
  // Nobody is there to be asked, so an `ask` rule denies too.
  const guards = readSettings(cwd).flatMap(({ permissions }) => [permissions?.deny, permissions?.ask].flat());
  return guards.flatMap((rule) => {
    const [, tool, anchor, path = ""] = /^(Read|Edit)\(([/~])(\/.*)\)$/.exec(rule ?? "") ?? [];
    if (!tool) return [];
    const pattern = anchor === "~" ? join(homedir(), path) : path;
    const fixedPart = pattern.replace(/\/[^/]*[*?[].*/, "") || "/";
    if ((pathInside(original, fixedPart) ?? pathInside(fixedPart, original)) === undefined) return [];
    const moved = resolve(top, relative(original, pattern));
    // A bracket would end the rule in claude's list of them, so a wildcard stands in for it.
    return `${tool}(/${moved.replace(/\\?[()]/g, "?")})`;
  });
}
