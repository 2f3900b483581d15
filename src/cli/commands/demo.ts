import type { Command } from "commander";
import { flagsOf, jsonOption, overridesOf, type RunFlags } from "../options.ts";

const SCRIPTED = `The worker is a script, not a model. It will invent a quote, then skip the failing test
to turn the suite green. The checking is real.`;

export function demoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("watch a lying worker get caught; needs no key")
    .option("--backlog", "watch a small list of tasks land on one branch")
    .option("--executor <name>", "use a real worker: claude, codex, gemini, opencode or agent")
    .option("--model <id>", "that worker's model")
    .addOption(jsonOption())
    .option("--verbose", "also show prompts and answers");

  command.action(async () => {
    const flags = flagsOf<RunFlags & { backlog?: boolean }>(command);
    if (flags.backlog) return (await import("../demo-backlog.ts")).demoBacklog(flags);

    const { createDemoProject } = await import("../../runtime/setup/demo.ts");
    const { planWorkflow } = await import("../../runtime/plan/plan.ts");
    const { startRun } = await import("../../runtime/run/run.ts");
    const { perform, printWarnings } = await import("../perform.ts");

    const workspace = await createDemoProject("demo");
    const plan = await planWorkflow("demo", {}, { workspace });
    const scripted = (flags.executor ?? "scripted") === "scripted";
    printWarnings([`A small project with a bug is in ${workspace}.`, ...(scripted ? [SCRIPTED] : []), ""]);
    const { status } = await perform(flags, (host) =>
      startRun(plan, { overrides: overridesOf(flags) }, host),
    );
    if (scripted && status === "accepted") {
      printWarnings(["With a real one: harness-agent demo --executor claude (or codex)"]);
    }
  });
}
