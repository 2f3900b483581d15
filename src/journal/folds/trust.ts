// How far the work of a run, a task or a phase has been checked.
import type { EventOf } from "../events/events.ts";
import type { Finding } from "../events/proof.ts";
import type { OpenPoint, Trust } from "../events/trust.ts";
import { approvedIn } from "./approvals.ts";
import { type CoveredWork, coverageOf } from "./coverage.ts";
import { isWithin, type Ledger } from "./ledger.ts";
import { isGroup } from "./work.ts";

const MOST_OPEN = 20;
const LONGEST_MESSAGE = 500;

const latest = new WeakMap<Ledger, { seq: number; coverage: Map<string, CoveredWork> }>();

/** A summary asks about every phase, so the run is gone through once for each state that it is in. */
function coverage(ledger: Ledger): Map<string, CoveredWork> {
  const known = latest.get(ledger);
  if (known?.seq === ledger.seq) return known.coverage;
  const fresh = coverageOf(ledger);
  latest.set(ledger, { seq: ledger.seq, coverage: fresh });
  return fresh;
}

/** Of the whole run, or of the phase or task with this key and all that lies in it. */
export function trustOf(ledger: Ledger, key?: string, ending = ledger.ending): Trust {
  const phases = key !== undefined ? ledger.within(key) : ledger.undone ? [] : [...ledger.phases.values()];
  const all = phases.flatMap((phase) => coverage(ledger).get(phase.key) ?? []);
  const hasComeOut = ({ keptIn }: CoveredWork): boolean =>
    keptIn === undefined || isWithin(key ?? "", keptIn);
  const standing = all.filter((work) => hasComeOut(work) && (!work.restored || work.phase.key === key));

  const proofs = [...new Set(standing.flatMap(({ provedBy }) => [...provedBy.values()]))].toSorted(
    (a, b) => a.seq - b.seq,
  );
  const findings = findingsOf(ledger, proofs);
  const hasWork = standing.some(({ isAcceptedJob, changed }) => isAcceptedJob || changed.length > 0);
  // A backlog's table has each task that failed, and none of those is on its branch.
  const failures = failuresOf(ledger, ledger.start.onto ? standing : all.filter((it) => !it.restored));
  const wentOn = (key === undefined ? ending : ledger.phases.get(key)?.outcome)?.status === "accepted";
  const open = [
    ...findings.open,
    ...standing.flatMap(({ falseClaims }) => falseClaims),
    ...(hasWork || wentOn ? failures : []),
  ];

  const last = proofs.at(-1)?.proof.tests;
  const counts = {
    files: filesOf(standing),
    tests: last
      ? {
          passed: last.passed,
          failed: last.failed,
          perTest: last.perTest,
          fixed: new Set(proofs.flatMap(({ proof }) => proof.fixed)).size,
        }
      : null,
    checks: new Set(standing.flatMap(({ checks }) => checks.map(({ command }) => command))).size,
    quotes: standing.reduce((sum, { quotes }) => sum + quotes, 0),
    approved: findings.approved,
    uncheckedJobs: standing.filter(isUnchecked).length,
    open: open.slice(0, MOST_OPEN).map((it) => ({ ...it, message: it.message.slice(0, LONGEST_MESSAGE) })),
    openCount: open.length,
  };
  return { level: levelOf(counts, standing, hasWork), ...counts };
}

function levelOf(
  { files, tests, checks, quotes, openCount }: Omit<Trust, "level">,
  standing: readonly CoveredWork[],
  hasWork: boolean,
): Trust["level"] {
  if (openCount > 0) return "look";
  if (!hasWork) return "none";
  const isWhole = !standing.some(({ isHalfDone }) => isHalfDone);
  if (files.unproved < files.changed) return files.unproved === 0 && isWhole ? "proved" : "partly";
  const isChecked = isWhole && standing.every(({ changed, checkedOn }) => changed.length === 0 || checkedOn);
  if ((tests || checks > 0) && isChecked) return "checks";
  return quotes > 0 ? "quotes" : "unchecked";
}

const isUnchecked = ({ isAcceptedJob, quotes, falseClaims, checks, provedBy }: CoveredWork): boolean =>
  isAcceptedJob && quotes + falseClaims.length + checks.length + provedBy.size === 0;

function filesOf(standing: readonly CoveredWork[]): Trust["files"] {
  const pathsOf = (works: readonly CoveredWork[]): number => new Set(works.flatMap((it) => it.changed)).size;
  const unproved = standing.filter(
    ({ provedBy }) =>
      provedBy.size === 0 || [...provedBy.values()].some((it) => it.proof.verdict === "fails"),
  );
  return {
    changed: pathsOf(standing),
    unproved: pathsOf(unproved),
    untested: pathsOf(unproved.filter(({ ranOn }) => !ranOn)),
  };
}

/** Only a person clears a finding: `--yes` does not. One who approved a task's finding need not do so again as it lands. */
function findingsOf(
  ledger: Ledger,
  proofs: readonly EventOf<"proof.finished">[],
): { open: OpenPoint[]; approved: number } {
  const open: OpenPoint[] = [];
  let approved = 0;
  for (const { key, proof } of proofs) {
    const findings = proof.findings.filter(({ level }) => level !== "note");
    if (findings.length === 0) continue;
    const phase = ledger.phases.get(key);
    const related = ledger.within(phase?.kind === "land" ? phase.lane : key);
    const isApproved = approvedIn(related, "person");
    const earlier = related.flatMap(({ outcome }) => outcome?.proof?.findings ?? []);
    for (const finding of findings) {
      if (isApproved(finding)) approved += 1;
      else open.push(pointOf(finding, key, earlier));
    }
  }
  return { open, approved };
}

function pointOf(finding: Finding, phase: string, earlier: readonly Finding[]): OpenPoint {
  const { code, test, tests, file, line, message } = finding;
  const why = finding.why ?? earlier.find((it) => it.code === code && it.test === test)?.why;
  return { kind: "finding", phase, code, test, tests, file, line, message, why };
}

function failuresOf(ledger: Ledger, works: readonly CoveredWork[]): OpenPoint[] {
  const hasFailed = (key: string): boolean => ledger.phases.get(key)?.outcome?.status === "failed";
  return works.flatMap((work): OpenPoint[] => {
    const { phase, changed, madeGood, falseClaims, proofs } = work;
    const { key, outcome } = phase;
    if (outcome?.status !== "failed" || madeGood || phase.stop) return [];
    // A turn that failed and changed nothing has left nothing to read. Its false claims and findings speak for themselves.
    if (ledger.start.kind === "conversation" && changed.length === 0) return [];
    if (falseClaims.length > 0 || proofs.some(({ proof }) => proof.verdict !== "holds")) return [];
    const isOnlyAround =
      isGroup(phase) &&
      (ledger.queue.of(key).length > 0
        ? ledger.start.onto !== undefined ||
          ledger.within(key).some((it) => it !== phase && hasFailed(it.key))
        : ledger.within(key).some((it) => it !== phase && it.outcome?.message === outcome.message));
    return isOnlyAround
      ? []
      : [{ kind: "failure", phase: key, reason: outcome.reason, message: outcome.message ?? "" }];
  });
}
