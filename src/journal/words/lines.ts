// What each event says to a person. Every view of a run takes its words from here.
import { count, formatCommand, formatDuration, formatList } from "../../text/format.ts";
import { oneLine, shortened } from "../../text/text.ts";

import { citedPlace } from "../../verify/report/feedback.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";
import type { Fault } from "../events/job-events.ts";
import type { Finding } from "../events/proof.ts";
import type { Ledger } from "../folds/ledger.ts";
import { applyCommand } from "./apply-command.ts";
import { trueClaimLine } from "./claim-words.ts";
import { line, type Line } from "./line.ts";
import {
  describeFinding,
  describeMix,
  describeProof,
  describeRunEnd,
  firstFew,
  titleOf,
} from "./proof-words.ts";
import { taskLines } from "./task-lines.ts";
import { describeShared } from "./turn-words.ts";

export function lastLines(text: string, most: number): string {
  const lines = text
    .slice(-most * 400)
    .trimEnd()
    .split("\n");
  return [
    ...(lines.length > most ? ["…"] : []),
    ...lines.slice(-most).map((each) => shortened(each, 300)),
  ].join("\n");
}

const TAKEN_OUT = {
  scope: "Saved and undone, as out of scope",
  crash: "Changed out of scope since the run was killed, by you or by its worker; saved and undone",
  rejected: "Rejected work saved and undone",
  saved: "Unfinished work saved",
  restore: "Restored",
  undo: "Undone",
};

const bringBack = ({ start }: Ledger, seq: number): string =>
  `To bring it back: ${applyCommand(start, "--rejected", "--seq", String(seq))}`;

/** A finding of a proof has its test on one line, and the rest beneath. */
function faultLine({ reason, message, detail = "" }: Fault, findings: readonly Finding[]): Line {
  if (reason !== "tests") return line("bad", message, detail && lastLines(detail, 10));
  const evidence = firstFew(detail.split("\n"), 14).join("\n");
  const finding = findings.find((each) => message === describeFinding(each));
  return finding
    ? line("bad", titleOf(finding), `${finding.message}\n${evidence}`)
    : line("bad", message, evidence);
}

function judged({ key, seq, claims, faults, attempt }: EventOf<"attempt.judged">, ledger: Ledger): Line[] {
  const proved = ledger.phases
    .get(key)
    ?.history.findLast((event) => event.type === "proof.finished" && event.seq < seq);
  const findings = proved?.type === "proof.finished" ? proved.proof.findings : [];
  const reported = new Set(faults.map(({ claim }) => claim));
  const MOST = 12;
  const passed = claims.filter(({ status }) => status === "PASS");
  return [
    ...passed.slice(0, MOST).map((claim) => trueClaimLine(claim.fact)),
    ...(passed.length > MOST ? [line("good", count(passed.length - MOST, "more quote"))] : []),
    ...claims
      .filter(({ status }, index) => status === "FAIL" && !reported.has(index))
      .slice(0, MOST)
      .map((claim) => line("warning", `${citedPlace(claim.fact)} ${claim.code}: ${claim.error}`)),
    // A check has reported on itself already.
    ...faults
      .filter(({ reason }) => reason !== "checks")
      .slice(0, MOST)
      .map((fault) => faultLine(fault, findings)),
    ...(faults.length > 0
      ? [line("plain", `Attempt ${attempt} is not accepted: ${count(faults.length, "problem")}.`)]
      : []),
  ];
}

function settled(event: EventOf<"phase.settled">, ledger: Ledger): Line[] {
  const { key, status, reason, message, attempts, facts, changed, verified, output } = event;
  const phase = ledger.phases.get(key);
  if (phase?.stop) return [];
  if (status === "skipped") return [line("plain", `${key} skipped`)];
  const printed =
    phase?.kind === "command" || phase?.kind === "script"
      ? lastLines(output, phase.kind === "script" ? 400 : 20)
      : undefined;
  // A phase whose values could not be filled in has said nothing so far, and the run may go on past it.
  const unstarted =
    attempts === 0 &&
    (reason === "output" || reason === "scope") &&
    !ledger.within(key).some((inner) => inner.key !== key && inner.outcome?.message === message);
  if (status === "failed") return [line("bad", `${key} failed (${reason})`, unstarted ? message : printed)];

  const began = phase?.history.findLast(({ type, seq }) => type === "phase.started" && seq < event.seq);
  const needsLook = event.proof?.verdict === "look";
  const notes = [
    verified === false && !needsLook && "unverified",
    attempts > 1 && `attempt ${attempts}`,
    facts.length > 0 && count(facts.length, "true quote"),
    changed.length > 0 && `changed ${formatList(changed, 3)}`,
    began && formatDuration(Date.parse(event.ts) - Date.parse(began.ts)),
  ];
  return [
    line(
      verified === false ? "warning" : "good",
      `${key} ${needsLook ? "needs a look" : "accepted"} (${notes.filter(Boolean).join(", ")})`,
      // A script's one line is its word on the run's progress.
      phase?.kind === "script" && /^.{1,200}$/.test(output) ? output : message,
    ),
  ];
}

export function linesOf(event: JournalEvent, ledger: Ledger): Line[] {
  const { run, onto } = ledger.start;
  const ofTask = taskLines(event, ledger);
  if (ofTask) return ofTask;
  switch (event.type) {
    case "run.started":
      return event.kind === "conversation"
        ? []
        : [
            line(
              "heading",
              `${event.workflow}: run ${run}${onto ? `, on ${onto.branch}` : event.isolate ? ", isolated" : ""}`,
            ),
          ];
    case "run.recovering":
      return [line("warning", `Run ${run} was interrupted with no chance to stop.`)];
    case "run.resumed":
      return ledger.start.kind === "conversation"
        ? []
        : [line("heading", `${ledger.start.workflow}: resuming run ${run}`)];
    case "run.rewound":
      return [line("plain", `Running again from ${event.phase}, on the files as they are now.`)];
    case "phase.started":
      if (event.kind === "job" || event.kind === "group") return [];
      // One that has no summary is not going to run.
      if ((event.kind === "command" || event.kind === "script") && event.summary === undefined) return [];
      return [
        line("heading", `${event.key}: ${event.summary === undefined ? event.kind : oneLine(event.summary)}`),
      ];
    case "job.copied":
      return [line("quiet", `Working in ${event.folder}`)];
    case "copy.filling":
      return [
        line(
          "plain",
          `Making a copy: ${Math.floor((100 * event.done) / event.total)}% of ${count(event.total, "file")}`,
        ),
      ];
    case "check.comparing":
      return [line("plain", `Trying ${oneLine(event.command)} without the worker's change`)];
    case "job.taken":
      return [line("heading", `${event.key}: on the worker ${oneLine(event.worker)}`)];
    case "attempt.started":
      return [
        line(
          "heading",
          `${event.key}: ${event.executor}${event.attempt > 1 ? `, attempt ${event.attempt}` : ""}`,
        ),
        line("quiet", "Prompt:", event.prompt),
      ];
    case "worker.started": {
      const known = [event.model, event.billing && `billed to ${event.billing}`].filter(Boolean);
      return known.length > 0 ? [line("plain", known.join(", "))] : [];
    }
    case "worker.said":
      return [line("quiet", "Said:", event.text)];
    case "tool.started":
      return [line("plain", `${event.name} ${oneLine(event.summary)}`)];
    case "attempt.answered":
      return [
        ...event.denied.slice(0, 10).map((call) => line("warning", `Denied: ${oneLine(call)}`)),
        line("quiet", "Answer:", event.answer),
      ];
    case "turn.stopped": {
      const { key, status, reason, changed } = event;
      const kept = changed.length > 0 ? `, having changed ${formatList(changed, 3)}` : "";
      return [line("warning", `${key} ${status}${reason ? ` (${reason})` : ""}${kept}`)];
    }
    case "attempt.stopped":
      return [line("quiet", event.message)];
    case "check.started":
      return [line("quiet", `Checking: ${oneLine(event.command)}`)];
    case "check.finished": {
      const ending =
        event.exitCode === null
          ? "was stopped"
          : event.exitCode === 0
            ? "passes"
            : `fails (exit ${event.exitCode})`;
      const text = `${oneLine(formatCommand(event.command))} ${ending}${event.expect === "pass" ? "" : event.ok ? ", as it must" : ", and must run and fail"}`;
      return [event.ok ? line("good", text) : line("bad", text, lastLines(event.output, 12))];
    }
    case "tests.finished":
      return [line("quiet", `${describeMix(event)}: ${describeRunEnd(event)}`)];
    case "proof.baseline": {
      const text = `${oneLine(event.command)} fails already, without the worker's change`;
      return event.ok ? [] : [line("warning", text, firstFew(event.failing, 5).join("\n"))];
    }
    case "proof.finished": {
      const { command, verdict, fixed, findings } = event.proof;
      // Beside a graver finding, which is shown by itself, this note would seem to be that one.
      const notes = findings.filter(({ code }) => code === "UNPROVED" && verdict === "holds");
      const detail = [
        ...firstFew(
          fixed.map((test) => `Fixed: ${test}`),
          5,
        ),
        ...notes.map(({ message }) => message),
      ];
      const tone = ({ holds: "good", look: "warning", fails: "bad" } as const)[verdict];
      return [line(tone, `Proof by ${oneLine(command)} · ${describeProof(event.proof)}`, detail.join("\n"))];
    }
    case "attempt.judged":
      return judged(event, ledger);
    case "files.changing":
      if (event.cause === "wiped") {
        return [
          line("warning", `The worker wiped uncommitted work, which is put back: ${formatList(event.paths)}`),
        ];
      }
      if (event.cause === "resumed") {
        return event.paths.length > 0
          ? [line("plain", `Put the saved work back: ${formatList(event.paths)}`)]
          : [];
      }
      return [
        line(
          "warning",
          `${TAKEN_OUT[event.cause]}: ${formatList(event.paths)}`,
          bringBack(ledger, event.seq),
        ),
      ];
    case "files.edited":
      return [line("quiet", "The files have been edited outside the run. Those edits are kept.")];
    case "items.merged":
      return [
        ...(event.from === event.to
          ? []
          : [line("good", `Merged ${count(event.landed.length, "item")} of ${event.key}`)]),
        ...event.conflicts.map(({ item, paths }) =>
          line(
            "bad",
            `${item} conflicts in ${formatList(paths)}`,
            `To see its work: ${formatCommand(["harness-agent", "diff", run, "--rejected", "--seq", String(event.seq)])}`,
          ),
        ),
      ];
    case "merge.rejected":
      return [line("warning", `Nothing of ${event.key} was merged.`, bringBack(ledger, event.seq))];
    case "pause.answered":
      return event.decision === "answer"
        ? []
        : [
            line(
              "plain",
              `${event.key} ${event.decision === "approve" ? "approved" : "sent back"}${event.by === "--yes" ? " by --yes" : ""}`,
            ),
          ];
    case "hook.waiting":
      return [line("plain", `Waiting for ${count(event.tasks.length, "task")} in the background`)];
    case "hook.shared":
      return [line("warning", describeShared(event))];
    case "notice":
    case "worker.notice":
      return [line("warning", event.text)];
    case "phase.settled":
      // A backlog's one group ends as its run does.
      return onto && !event.key.includes("/") ? [] : settled(event, ledger);
    default:
      return [];
  }
}
