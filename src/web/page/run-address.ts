// Which part of a run is shown. It is all in the address, so that Back, a reload and a copied link bring it back.
import { keysAround } from "../../journal/folds/key-map.ts";
import type { RequestView } from "../request-view.ts";
import type { PhaseView, RunView, TaskView } from "../run-view.ts";
import { addressOf, readAddress, replaceAddress, useAddress } from "./address.ts";

export const TABS = { changes: "Changes", phases: "Phases", rejected: "Rejected work", log: "Log" } as const;
export type Tab = keyof typeof TABS;

export interface Choices {
  tab?: Tab | undefined;
  /** The key of the phase that the tab of phases shows, and the `seq` of one of its attempts. */
  phase?: string | undefined;
  attempt?: string | undefined;
  /** The key of the task or phase whose change the tab of changes shows, or `WHOLE`. */
  task?: string | undefined;
  file?: string | undefined;
}

export const WHOLE = "*";

/** Replaces every choice. */
export const go = (choices: Choices): void =>
  replaceAddress(addressOf("runs", readAddress().id, { ...choices }));

export const fullName = ({ names }: PhaseView): string => names.join(" › ");

export function nameOfKey(phases: readonly PhaseView[], key: string): string {
  const phase = phases.find((each) => each.key === key);
  return phase ? fullName(phase) : key;
}

export const taskAround = ({ tasks }: RunView, key: string | undefined): TaskView | undefined =>
  keysAround(key ?? "")
    .flatMap((outer) => tasks.find((task) => task.key === outer) ?? [])
    .at(-1);

/** The request of the run itself. A task's is shown with that task. */
export const ownRequest = ({ request }: RunView): RequestView | undefined =>
  request?.task === undefined ? request : undefined;

/** What waits, runs or stopped the run, or else its last job. */
function phaseToFollow({ status, phases, request }: RunView): PhaseView | undefined {
  return (
    phases.find(({ key }) => key === request?.key) ??
    (status === "accepted" ? undefined : phases.findLast((phase) => phase.status === status)) ??
    phases.findLast(({ kind }) => kind === "job") ??
    phases.at(-1)
  );
}

/** A change is the first thing to read, unless how the run is going matters more. */
function tabToFollow(view: RunView): Tab {
  if (view.tasks.length > 0) return "changes";
  const isToBeJudged = view.status === "accepted" || view.request?.reason === "approval";
  const hasChange = view.phases.some(({ changed }) => changed.length > 0);
  return isToBeJudged && hasChange && view.kind !== "conversation" ? "changes" : "phases";
}

export interface Shown {
  tab: Tab;
  phase: PhaseView | undefined;
  /** The key of a task or a phase. Absent for the whole change. */
  change: string | undefined;
  /** What the person has chosen, and another tab should keep. */
  kept: Choices;
}

/** Until the person chooses, the page follows the run. */
export function useShown(view: RunView): Shown {
  const [[tab], [phase], [task]] = [useAddress("tab"), useAddress("phase"), useAddress("task")];
  const chosen = view.phases.find(({ key }) => key === phase);
  const isKnown = [...view.tasks, ...view.phases].some(({ key }) => key === task);
  const ofTask =
    task && view.phases.findLast(({ key, kind }) => kind === "job" && key.startsWith(`${task}/`));
  const implied = chosen ? "phases" : task ? "changes" : tabToFollow(view);
  return {
    tab: tab !== undefined && Object.hasOwn(TABS, tab) ? (tab as Tab) : implied,
    phase: chosen ?? (ofTask || phaseToFollow(view)),
    change: isKnown ? task : task === WHOLE ? undefined : ownRequest(view)?.change,
    kept: { phase, task },
  };
}
