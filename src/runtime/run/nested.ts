// Phases that a job starts during its own turn. They share its files, its run's journal and its budget.
import type { Turn } from "../../job/executor.ts";
import { recorder } from "../../workflow/live/run.ts";
import { liveStage } from "../../workflow/live/stage.ts";
import type { Json, Phase } from "../../workflow/model.ts";
import { type RunSettings, workflowFrame } from "../../workflow/run/frame.ts";
import { Suspension } from "../../workflow/run/stage.ts";
import { runPhases } from "../../workflow/run/walk.ts";
import { configuredSettings } from "../config/run-settings.ts";
import type { WiredRun } from "./wired-run.ts";

/** No phase of a workflow can have such a name. */
const NAME = "dispatch@";
const MOST_PER_JOB = 50;

export const depthOf = (key: string): number => key.split(NAME).length - 1;

/** A name for the next thing that this job hands out. */
export function nextKey({ ledger }: WiredRun, parent: string): string {
  for (let number = 1; number <= MOST_PER_JOB; number++) {
    if (!ledger.phases.has(`${parent}/${NAME}${number}`)) return `${NAME}${number}`;
  }
  throw new Error(`A job may hand work out ${MOST_PER_JOB} times, and this one has.`);
}

/** Returns what went wrong, if anything did. */
export async function runNested(
  run: WiredRun,
  turn: Turn,
  phases: Phase[],
  { inputs, protect = [] }: { inputs: Record<string, Json>; protect?: string[] },
): Promise<string | undefined> {
  const { ledger, config } = run;
  const { workspace, copy } = run.working.get(turn.key) ?? {};
  const parent = ledger.phases.get(turn.key)?.history.findLast((event) => event.type === "job.started");
  if (!workspace || !parent) throw new Error(`${turn.key} is not running.`);

  // A lane of their own keeps the parent's unfinished work from being taken for the user's.
  const name = `${turn.key}/${phases[0]?.name}!`;
  const tree = await workspace.rescan(parent.before);
  recorder(run, turn.key)({ type: "item.started", item: name, base: tree });
  const stage = liveStage(run, {
    name,
    isCopy: copy !== undefined,
    copy: copy && (() => Promise.resolve(copy)),
    workspace: () => Promise.resolve(workspace),
  });

  const { scope } = parent;
  const { verify, yes, inPlace } = ledger.overrides;
  const { confine } = await import("./confine.ts");
  const settings: RunSettings = {
    ...configuredSettings(config, run.workspace.root, run.journal.folder),
    overrides: { verify, yes, inPlace },
    protect: [...scope.protect, ...protect],
    confine: (job) => confine(job, turn),
  };
  const frame = {
    stage,
    settings,
    prefix: `${turn.key}/`,
    cursor: { tree },
    bounds: [...scope.bounds, scope.write],
    signal: turn.signal,
    replaying: false,
  };
  try {
    return (await runPhases(phases, workflowFrame(frame, inputs)))?.message;
  } catch (error) {
    if (!(error instanceof Suspension)) throw error;
    if (error.stop.status === "interrupted") return "it was interrupted.";
    const { reason, message } = error.stop;
    return reason === "approval" || reason === "question"
      ? `${message} Only a person can answer: ask the user to run this workflow.`
      : message;
  }
}
