// What the hook tells the user at the end of a turn.
import { count, formatList } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import type { Claim, Fault } from "../events/job-events.ts";
import type { Finding, Proof } from "../events/proof.ts";
import { describeFinding, describeProof, firstFew, subjectOf } from "./proof-words.ts";

const MOST_FINDINGS = 8;

export interface TurnEnd {
  run: string;
  changed: readonly string[];
  /** `changed` also has what an earlier turn left unproved. */
  withEarlierTurn: boolean;
  /** The files that a pull or a checkout brought. They are no part of the proof. */
  checkedOut: readonly string[];
  /** Those by which the next turn will be proved. The file may be one that no snapshot holds. */
  settingsChanged: boolean;
  proof: Proof | undefined;
  notProved: string | undefined;
  confined: boolean | undefined;
  claims: readonly Claim[];
  faults: readonly Fault[];
  sentBack: number;
  shared: { paths: readonly string[]; runs: readonly string[] } | undefined;
}

const lineOf = (...parts: (string | false | undefined)[]): string =>
  `harness-kit: ${parts.filter(Boolean).join(" · ")}`;

const names = (items: readonly string[]): string =>
  formatList(
    items.map((item) => oneLine(item, 120)),
    3,
  );

const whyNot = (reason: string): string => `NOT PROVED. ${oneLine(reason, 400)}`;

export const notProvedLine = (reason: string): string => lineOf(whyNot(reason));

export const waitingLine = (changed: readonly string[]): string =>
  lineOf(`changed ${names(changed)}`, "not proved yet, since work is running in the background");

export const describeShared = ({ paths, runs }: NonNullable<TurnEnd["shared"]>): string =>
  `${names(paths)} may be the work of another conversation (${formatList(runs)})`;

/** One line, and below it one more for each finding that a person must still read. */
export function turnReport(end: TurnEnd): string {
  const { run, changed, withEarlierTurn, proof, notProved, confined, claims, faults, sentBack, shared } = end;
  const findings = proof?.findings.filter(({ level }) => level !== "note") ?? [];
  const old = findings.filter(({ code }) => code === "STILL_FAILING");
  const holding = claims.filter(({ status }) => status === "PASS").length;
  const line = lineOf(
    changed.length > 0
      ? `changed ${names(changed)}${withEarlierTurn ? ", with the turn before" : ""}`
      : "changed nothing",
    end.checkedOut.length > 0 && `${names(end.checkedOut)} came from older commits or a stash, not proved`,
    end.settingsChanged && "the settings for the next proof were changed: check config.yaml",
    shared && describeShared(shared),
    ...(proof ? proofParts(proof, confined) : []),
    old.length > 0 && `failed before too: ${names(old.map(subjectOf))}`,
    claims.length > 0 && `${holding} of ${count(claims.length, "claim")} true`,
    sentBack > 0 && `sent back ${count(sentBack, "time")}`,
    notProved ? whyNot(notProved) : `run ${run}`,
  );
  const toRead = [
    ...findings.filter((finding) => !old.includes(finding)).map(findingLine),
    ...faults.filter(({ reason }) => reason === "facts").map(({ message }) => oneLine(message, 300)),
  ];
  return [line, ...firstFew(toRead, MOST_FINDINGS).map((each) => `  ${each}`)].join("\n");
}

function proofParts(proof: Proof, confined: boolean | undefined): (string | false)[] {
  const { command, fixed, findings } = proof;
  const reported = new Set(
    findings.filter(({ level }) => level !== "note").flatMap(({ test, tests }) => tests ?? test),
  );
  const edited = proof.edited.map(({ test }) => test).filter((test) => !reported.has(test));
  const marked = proof.marks.map(({ file, line }) => `${file}:${line}`);
  const needs = proof.verdict === "look" ? "needs a " : "";
  const where = confined === false ? ", with no sandbox," : "";
  return [
    `${oneLine(command, 60)}${where} ${needs}${describeProof({ ...proof, fixed: [] })}`,
    fixed.length > 0 && `fixed ${names(fixed)}`,
    // A loosened assertion passes in both forms, so no run can show it.
    edited.length > 0 && `edited ${names(edited)}`,
    marked.length > 0 && `placeholder or check switched off at ${names(marked)}`,
    findings.some(({ code, level }) => code === "UNPROVED" && level === "note") &&
      "no test needs this change",
  ];
}

const findingLine = (finding: Finding): string => oneLine(describeFinding(finding), 300);
