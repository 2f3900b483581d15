import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../../paths/package-root.ts";
import { runProcess } from "../../process/run.ts";
import { UsageError } from "../../text/usage-error.ts";

const SET_UP = [
  ["git", "init", "--quiet"],
  // A backlog commits, on a machine that may have no name for git.
  ["git", "config", "user.name", "demo"],
  ["git", "config", "user.email", "demo@example.invalid"],
  ["git", "config", "commit.gpgSign", "false"],
  ["git", "add", "--all"],
  ["git", "commit", "--quiet", "--message", "A small shop"],
];

/** Copies a demo's project to a new scratch repository, and returns its path. */
export async function createDemoProject(fixture: "demo" | "demo-backlog"): Promise<string> {
  const cwd = mkdtempSync(join(tmpdir(), "harness-demo-"));
  cpSync(join(packageRoot(), "fixtures", fixture), cwd, { recursive: true });
  // The user's own git settings could ask for a signature, or run their hooks.
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  for (const command of SET_UP) {
    const { code, output } = await runProcess({ command, cwd, env });
    if (code !== 0) throw new UsageError(`The demo needs git, which failed: ${output.trim()}`);
  }
  return cwd;
}
