// What `init` does only with the person's consent.
import { createInterface } from "node:readline";
import which from "which";
import { hasHooks, installHooks } from "../runtime/setup/install-hooks.ts";
import { printable } from "../text/text.ts";
import { UsageError } from "../text/usage-error.ts";
import { hookState, installHook } from "./verify/install-hook.ts";

export const say = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

/** Gives nothing when there is nobody to ask. Anything but a yes is a no. */
async function confirm(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return undefined;
  process.stdout.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = (await lines[Symbol.asyncIterator]().next()) as { value?: string };
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

async function attempt(install: () => string | Promise<string>): Promise<void> {
  try {
    say(await install());
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    process.stderr.write(`${printable(error.message)}\n`);
    process.exitCode = 1;
  }
}

/** `wanted` is what a flag said, if one did. */
export async function offerPreCommitHook(root: string, wanted: boolean | undefined): Promise<void> {
  if (wanted === undefined && (await hookState(root)).state !== "absent") return;
  const answer = wanted ?? (await confirm("Install a pre-commit hook that refuses false citations?"));
  if (answer === undefined) return say("To refuse commits with false citations: harness-agent init --hook");
  if (answer) await attempt(() => installHook(root));
}

/** For whichever of claude and codex is on PATH. With neither there, the flag means both. */
export async function offerStopHook(root: string, wanted: boolean | undefined): Promise<void> {
  const both = ["claude", "codex"] as const;
  const present = both.filter((agent) => which.sync(agent, { nothrow: true }));
  const agents = wanted
    ? present.length > 0
      ? present
      : both
    : present.filter((agent) => !hasHooks(root, agent));
  if (wanted === false || agents.length === 0) return;

  const names = agents.join(" and ");
  const answer =
    wanted ?? (await confirm(`Add a Stop hook to ${names}, which runs the tests on what each turn changes?`));
  if (answer === undefined) return say(`To prove each turn of ${names}: harness-agent init --stop-hook`);
  if (answer) for (const agent of agents) await attempt(() => installHooks(root, agent));
}
