// Sets each phase's work beside the rest of its run: whether it still stands, and what later phases checked of it.
import type { EventOf } from "../events/events.ts";
import { keysAround } from "./key-map.ts";
import { MAIN_LANE } from "./lanes.ts";
import type { Ledger } from "./ledger.ts";
import { isGroup, type PhaseWork, workOf } from "./work.ts";

type Proved = EventOf<"proof.finished">;

export interface CoveredWork extends PhaseWork {
  /** The parallel item that it lies in, if that item's work has not come out of it. */
  keptIn: string | undefined;
  /** A later `restore` took its change out again. */
  restored: boolean;
  /** By each command, the last proof that compared the files with and without its change. */
  provedBy: Map<string, Proved>;
  /** A test, a check or a command ran on files that have its change. */
  ranOn: boolean;
  /** One of the run's checks or test commands did, and not just any command. */
  checkedOn: boolean;
  /** It is a command or a script that failed, and the same one has passed since, on other files. */
  madeGood: boolean;
}

export function coverageOf(ledger: Ledger): Map<string, CoveredWork> {
  const all = new Map<string, CoveredWork>();
  const lanes = new Map<string, CoveredWork[]>();
  for (const phase of ledger.phases.values()) {
    const work: CoveredWork = {
      ...workOf(ledger, phase),
      keptIn: keysAround(phase.lane).findLast((item) => isKeptIn(ledger, item)),
      restored: false,
      provedBy: new Map(),
      ranOn: false,
      checkedOn: false,
      madeGood: false,
    };
    all.set(phase.key, work);
    const earlier = lanes.get(phase.lane) ?? [];
    lanes.set(phase.lane, earlier);
    earlier.push(work);
  }

  const inside = (key: string): CoveredWork[] => ledger.within(key).flatMap((it) => all.get(it.key) ?? []);
  /** The phases of a lane, and of the items in it, from the one that began at `tree` up to `last`. */
  function since(tree: string | undefined, last: CoveredWork): CoveredWork[] {
    if (tree === last.phase.before) return [last];
    const earlier = (lanes.get(last.phase.lane) ?? []).filter(({ began }) => began <= last.began);
    const first = earlier.findLastIndex(({ phase }) => phase.before === tree);
    const span = first === -1 ? [] : earlier.slice(first).flatMap(({ phase }) => inside(phase.key));
    return span.filter(({ began }) => began <= last.began);
  }

  // From the last to the first, since a restore that is itself taken back has taken nothing out.
  for (const work of [...all.values()].toReversed()) {
    if (work.phase.kind !== "restore" || work.changed.length === 0 || work.restored) continue;
    for (const each of since(work.phase.outcome?.after, work)) each.restored = true;
  }

  const proofs = [...all.values()].flatMap((work) => work.proofs.map((proved) => ({ work, proved })));
  for (const { work, proved } of proofs.toSorted((a, b) => a.proved.seq - b.proved.seq)) {
    const { phase } = work;
    const isMerge = phase.history.some(({ type }) => type === "items.merged");
    const covered =
      phase.kind === "land"
        ? inside(phase.lane)
        : isGroup(phase)
          ? inside(phase.key).filter(({ keptIn }) => isMerge && keptIn === work.keptIn)
          : since(proved.from, work);
    const name = `${proved.proof.command}${work.rechecks.includes(proved) ? "\0again" : ""}`;
    for (const each of [work, ...covered]) {
      // A proof that needed a change which is gone says nothing of the work that is left.
      if (each.restored || !work.restored) each.provedBy.set(name, proved);
    }
  }
  noteLaterRuns([...all.values()]);
  return all;
}

/** An item that conflicted or failed, or that is still at work. One that waits for approval is what is to be judged. */
function isKeptIn({ items, queue, phases }: Ledger, key: string): boolean {
  const task = queue.get(key);
  if (task) return !task.landed && !(task.stop?.status === "paused" && task.stop.reason === "approval");
  const item = items.get(key);
  if (!item) return false;
  const hasEnded = keysAround(key).some((outer) => phases.get(outer)?.outcome?.status === "failed");
  return item.conflicts !== undefined || (item.merged === undefined && hasEnded);
}

/** What a script does depends on its `with`, so it is the same only as the same phase, in another round. */
function commandOf({ phase: { key, kind, history } }: PhaseWork): string | undefined {
  const started = history.findLast((event) => event.type === "phase.started");
  return kind === "script" ? `${key.replace(/#\d+/g, "")}\0${started?.label}` : started?.summary;
}

/** Each command that ran in a phase, with the files that it ran on. */
function runsOf(work: PhaseWork): { command: string; tree: string; seq: number; passed: boolean }[] {
  const { phase, began, checks, proofs } = work;
  const command = commandOf(work);
  const passed = phase.outcome?.status === "accepted";
  return [
    ...(command !== undefined && phase.outcome ? [{ command, tree: phase.before, seq: began, passed }] : []),
    ...checks.map((check) => ({ ...check, passed: check.expect === "pass" })),
    ...proofs.map(({ proof, to, seq }) => ({
      command: proof.command,
      tree: to,
      seq,
      passed: proof.verdict !== "fails" && proof.tests.failed === 0,
    })),
  ];
}

function noteLaterRuns(all: readonly CoveredWork[]): void {
  const lastRun = new Map<string, number>();
  const lastCheck = new Map<string, number>();
  const checkCommands = new Set(
    all.flatMap(({ checks, proofs }) =>
      [...checks, ...proofs.map(({ proof }) => proof)].map((it) => it.command),
    ),
  );
  const lastPass = new Map<string, { tree: string; seq: number }>();
  const runs = all.flatMap((work) => (work.restored ? [] : runsOf(work).map((run) => ({ ...run, work }))));
  for (const { command, tree, seq, passed, work } of runs.toSorted((a, b) => a.seq - b.seq)) {
    if (work.phase.kind !== "script") lastRun.set(work.phase.lane, seq);
    if (checkCommands.has(command)) lastCheck.set(work.phase.lane, seq);
    if (passed) lastPass.set(`${work.phase.lane}\0${command}`, { tree, seq });
  }

  for (const work of all) {
    const { phase, began } = work;
    const lanes = [MAIN_LANE, ...keysAround(phase.lane)];
    work.ranOn = lanes.some((lane) => (lastRun.get(lane) ?? 0) > began);
    work.checkedOn = lanes.some((lane) => (lastCheck.get(lane) ?? 0) > began);
    if (phase.outcome?.status !== "failed") continue;
    work.madeGood = lanes.some((lane) => {
      const pass = lastPass.get(`${lane}\0${commandOf(work)}`);
      return pass !== undefined && pass.seq > began && pass.tree !== phase.before;
    });
  }
}
