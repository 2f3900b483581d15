// The configuration's `fork`: what a copy needs beyond the user's files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { runProcess } from "../../process/run.ts";
import type { CheckoutPaths } from "../scan/stat-index.ts";
import { pathInside } from "../store/disk.ts";

export interface CopySettings {
  /** Files, folders or globs that every copy gets, whatever their size. */
  copy: readonly string[];
  /** A command that runs in each copy, once in a run. */
  setup?: string | readonly string[] | undefined;
}

/** A copy could not be made ready. The message says why. */
export class CopyError extends Error {}

const SETUP_TIMEOUT_MS = 60 * 60_000;
const SHOWN_OUTPUT = 4000;

export async function runSetup(command: string | readonly string[], launch: LaunchOptions): Promise<void> {
  const { code, timedOut, output } = await runProcess({ ...launch, command, timeoutMs: SETUP_TIMEOUT_MS });
  if (code === 0) return;
  const ending = timedOut ? "took over an hour" : code === null ? "was stopped" : `exited with ${code}`;
  throw new CopyError(
    `fork.setup \`${[command].flat().join(" ")}\` ${ending}.\n${output.slice(-SHOWN_OUTPUT)}`.trim(),
  );
}

/** The paths that `fork.copy` names, from the top of the repository. */
export async function namedForCopying(
  { root, top }: CheckoutPaths,
  patterns: readonly string[],
): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { default: glob } = await import("fast-glob");
  const globs = patterns.map((it) =>
    (existsSync(join(root, it)) ? glob.escapePath(it) : it).replace(/\/+$/, ""),
  );
  const matches = await glob(globs, {
    cwd: root,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    ignore: ["**/.git", "**/node_modules/**/*"],
  });
  return matches.flatMap((match) => pathInside(top, join(root, match)) || []).sort();
}
