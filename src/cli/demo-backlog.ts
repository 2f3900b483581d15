// `demo --backlog`: a small night.
import { planBacklog } from "../runtime/backlog/plan-backlog.ts";
import { startRun } from "../runtime/run/run.ts";
import { createDemoProject } from "../runtime/setup/demo.ts";
import { formatCommand } from "../text/format.ts";
import { overridesOf, type RunFlags } from "./options.ts";
import { perform, printWarnings } from "./perform.ts";

const SCRIPTED = `The worker is a script, not a model. Two of its tasks change the same line,
one deletes a test, and one asks a question. The merging and proving are real.`;

export async function demoBacklog(flags: RunFlags): Promise<void> {
  const workspace = await createDemoProject("demo-backlog");
  const plan = await planBacklog("TODO.md", { workspace, cwd: workspace });
  const scripted = (flags.executor ?? "scripted") === "scripted";
  printWarnings([`A small project with a TODO.md is in ${workspace}.`, ...(scripted ? [SCRIPTED] : []), ""]);

  const { status } = await perform(flags, (host) => startRun(plan, { overrides: overridesOf(flags) }, host));
  printWarnings([`\nTo try those commands: ${formatCommand(["cd", workspace])}`]);
  // Tasks that wait for a person are what it sets out to show.
  if (scripted && status === "paused") process.exitCode = 0;
}
