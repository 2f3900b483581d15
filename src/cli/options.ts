// The flags that several commands share. Only light modules belong here, since `--help` loads this one.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Overrides } from "../journal/events/run-events.ts";
import { parseDuration } from "../workflow/load/duration.ts";
import type { Budget } from "../workflow/model.ts";

export interface PlaceFlags {
  workspace?: string;
  json?: boolean;
}

export interface RunFlags extends PlaceFlags, Overrides {
  budget?: Budget;
  taskBudget?: Budget["share"];
  verbose?: boolean;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };

function addBudget(text: string, earlier: Budget = {}): Budget {
  const [, unit = "usd", amount = ""] = /^(?:(usd|tokens|time)=)?\$?(.*)$/s.exec(text) ?? [];
  const limit = unit === "time" ? parseDuration(amount) : Number(amount);
  if (!limit || !(limit > 0 && limit < Infinity)) {
    throw new InvalidArgumentError("Expected dollars such as 2.50, or tokens=500000, or time=45m.");
  }
  return { ...earlier, [unit === "time" ? "timeMs" : unit]: limit };
}

function addShare(text: string, earlier: Budget = {}): Budget {
  if (text.startsWith("time=")) {
    throw new InvalidArgumentError("Expected dollars such as 2.50, or tokens=500000.");
  }
  return addBudget(text, earlier);
}

export const taskBudgetOption = (): Option =>
  new Option("--task-budget <usd>", "the most that one task may spend; also tokens=N").argParser(addShare);

export const budgetOf = ({ budget, taskBudget: share }: RunFlags): Budget => ({
  ...budget,
  share,
});

export const workspaceOption = (): Option =>
  new Option("--workspace <dir>", "the folder to work in (default: the current one)");
export const jsonOption = (): Option => new Option("--json", "print one JSON document");
export const dryRunOption = (): Option =>
  new Option("--dry-run", "show what would happen, and start nothing");

/** Where the work is done, by whom, and within what. */
export function withWorkOptions(command: Command, { inPlace = true } = {}): Command {
  command
    .addOption(workspaceOption())
    .option(
      "--executor <name>",
      "who does every job: claude, codex, gemini, opencode, agent or a configured name",
    )
    .option("--model <id>", "the model for every job");
  if (inPlace) command.option("--in-place", "work in your own files, and not in a copy");
  return command
    .addOption(
      new Option("--verify <mode>", "how facts are checked").choices(["strict", "relocate", "warn", "off"]),
    )
    .option("--budget <usd>", "pause at this spend; also tokens=N and time=45m", addBudget);
}

export const withRunOptions = (command: Command, which?: { inPlace: boolean }): Command =>
  withWorkOptions(command, which)
    .addOption(jsonOption())
    .option("--verbose", "also show prompts and answers");

export function withRemoteOptions(command: Command): Command {
  return command
    .option("--temporal <address>", "the Temporal server that queues jobs for remote workers")
    .option("--git-remote <url>", "the git remote through which their files travel");
}

/** For a command whose jobs can run on either side. */
export const withFleetOptions = (command: Command): Command =>
  withRemoteOptions(command).option("--no-temporal", "run the jobs here, whatever is configured");

export const overridesOf = ({
  executor,
  model,
  verify,
  yes,
  inPlace,
  temporal,
  gitRemote,
}: RunFlags): Overrides => ({ inPlace, executor, model, verify, yes, temporal, gitRemote });

/** A command's flags, whether they came before its name or after. */
export const flagsOf = <Flags extends object>(command: Command): Flags => command.optsWithGlobals() as Flags;
