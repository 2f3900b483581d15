// Runs a command with every runner's hooks in place, and reads what they reported.
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestTerms } from "../../journal/events/proof.ts";
import { describeExit } from "../../process/describe-exit.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { type Exit, runProcess } from "../../process/run.ts";
import { withTemporaryFolder } from "../../process/temporary-folder.ts";
import { excerpt, formatCommand } from "../../text/format.ts";
import { FILE_CLOCK_LAG_MS } from "../../workspace/copies/touched.ts";
import { RUNNERS } from "../runners/all.ts";
import { hookPath } from "../runners/hooks-folder.ts";
import { type RunSite, UnreadableReport } from "../runners/runner.ts";
import { standInsFolder } from "../runners/stand-ins.ts";
import { Results } from "./collector.ts";
import { type TestRun, testsThat } from "./test-run.ts";

const KEPT_OUTPUT = 6000;

export type TestCommand = Pick<TestTerms, "run" | "env" | "report" | "timeoutMs">;

/** With `only`, a runner that can choose files runs just those. */
export function runTests(
  command: TestCommand,
  launch: LaunchOptions & { inCopy?: boolean },
  only?: readonly string[],
): Promise<{ exit: Exit; run: TestRun }> {
  const root = launch.cwd;
  return withTemporaryFolder(async (folder) => {
    // A report that a narrowed runner wrote would lack tests, and may not say which files they are in.
    if (only && !command.report?.length) {
      writeFileSync(join(folder, "only.json"), JSON.stringify(only.map((file) => join(root, file))));
    }
    const env = { ...launch.env, ...command.env };
    const site: RunSite = {
      root,
      inCopy: launch.inCopy ?? false,
      folder,
      env: { ...process.env, ...env },
      startedAt: Date.now() - FILE_CLOCK_LAG_MS,
      report: command.report ?? [],
    };
    // The programs there stand in for node, python and others, and work whatever variables the command sets.
    Object.assign(env, {
      HK_PROOF: folder,
      PATH: [standInsFolder(site), hookPath("bin"), site.env.PATH].join(delimiter),
    });
    for (const runner of RUNNERS) Object.assign(env, runner.variables?.(site));

    const exit = await runProcess({ ...launch, command: command.run, env, timeoutMs: command.timeoutMs });
    for (const runner of RUNNERS) runner.cleanUp?.(site);
    return { exit, run: await readRun(command, site, exit) };
  });
}

async function readRun(command: TestCommand, site: RunSite, exit: Exit): Promise<TestRun> {
  const elapsedMs = Date.now() - site.startedAt;
  const results = new Results(site.root);
  let unreadable: string | undefined;
  for (const runner of RUNNERS) {
    await runner.read?.(site, results, exit.output).catch((error: unknown) => {
      if (!(error instanceof UnreadableReport)) throw error;
      unreadable ??= results.words(error.message);
    });
  }
  // That a runner was cut short is no news, when it is we who stopped it.
  if (exit.timedOut) results.obstacles.delete("");

  const { tests, obstacles, runners, dependsOn } = results;
  const run: TestRun = {
    tests,
    obstacles,
    perTest: runners.size > 0,
    runners: [...runners],
    exitCode: exit.code,
    ending: describeExit(exit, command.timeoutMs),
    timedOut: exit.timedOut,
    failsOutside: exit.code !== 0,
    output: excerpt(results.words(exit.output).trim(), KEPT_OUTPUT),
    unreadable,
    dependsOn: [...dependsOn],
    elapsedMs,
  };
  if (!run.perTest && exit.code === 0 && !unreadable) {
    results.test({ file: "", path: [formatCommand(command.run)], status: "passed" });
  }
  if (!exit.timedOut && (obstacles.size > 0 || testsThat("failed", run).length > 0)) run.failsOutside = false;
  return run;
}
