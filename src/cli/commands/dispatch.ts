import type { Command } from "commander";
import { withFleet } from "../fleet.ts";
import {
  collect,
  dryRunOption,
  flagsOf,
  overridesOf,
  type RunFlags,
  wholeNumber,
  withFleetOptions,
  withRunOptions,
} from "../options.ts";

interface Flags extends RunFlags {
  write?: string[];
  check?: string[];
  test?: string;
  prove?: boolean;
  allow?: string[];
  retries?: number;
  isolate?: boolean;
  dryRun?: boolean;
}

export function dispatchCommand(program: Command): void {
  const command = program
    .command("dispatch")
    .description("run one verified job, with no YAML")
    .argument("<prompt>", "the task; - reads standard input")
    .option("--write <glob>", "what it may change (default: nothing)", collect)
    .option("--check <command>", "a command that must pass afterwards", collect)
    .option("--test <command>", "the test command that proves its change")
    .option("--prove", "some test must fail without its change to the code")
    .option("--yes", "accept work whose proof needs a look")
    .option("--allow <prefix>", "a command that it may run itself", collect)
    .option("--retries <n>", "repair turns after a rejection (default: 2)", wholeNumber(0, 20))
    .addOption(dryRunOption())
    .option("--isolate", "work in a copy, and leave the result on a new branch");

  withFleetOptions(withRunOptions(command)).action(async (prompt: string) => {
    const flags = flagsOf<Flags>(command);
    const { write, check: checks, test, prove, allow, retries } = flags;
    const { textArgument } = await import("../text-argument.ts");
    const { planDispatch } = await import("../../runtime/plan/plan.ts");
    const { perform } = await import("../perform.ts");
    const plan = planDispatch(
      { prompt: await textArgument(prompt), write, checks, test, prove, allow, retries },
      flags,
    );

    if (flags.dryRun) return (await import("../print-dry-run.ts")).printDryRun(plan, flags);

    const { startRun } = await import("../../runtime/run/run.ts");
    await perform(flags, (host) =>
      startRun(plan, { ...flags, overrides: overridesOf(flags) }, withFleet(host)),
    );
  });
}
