import { CommanderError } from "commander";
import { GitError } from "../process/git.ts";
import { printable } from "../text/text.ts";
import { UsageError } from "../text/usage-error.ts";
import { check } from "./verify/check.ts";
import { parseOptions } from "./verify/options.ts";
import { writeReport } from "./verify/output.ts";

async function main(): Promise<number> {
  const options = parseOptions(process.argv);
  if (options.change !== undefined) return (await import("./verify/change.ts")).change(options);
  if (options.installHook) {
    const { installHook } = await import("./verify/install-hook.ts");
    console.log(printable(await installHook(options.workspace)));
    return 0;
  }
  if (options.stopHook) {
    await (await import("./verify/stop-hook.ts")).stopHook(options);
    return 0;
  }
  const report = await check(options);
  await writeReport(report, options);
  return report.overall === "PASS" ? 0 : 1;
}

// To claude and codex, a hook's 2 means "send the model back", which a mistake of ours must not do without end.
const MISUSED = process.argv.includes("--stop-hook") ? 1 : 2;

function explain(error: unknown): number {
  // Commander has printed its own message by now.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : MISUSED;
  const expected = error instanceof UsageError || error instanceof GitError;
  const message = error instanceof Error ? (expected ? error.message : error.stack) : undefined;
  console.error(printable(`harness-verify: ${message ?? String(error)}`));
  return MISUSED;
}

// Not process.exit(), which would cut off a report that a pipe has not taken yet.
void main()
  .catch(explain)
  .then((status) => (process.exitCode = status));
