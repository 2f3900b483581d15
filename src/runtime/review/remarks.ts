// What proofs and workers have said about a change's lines, each with the snapshot whose lines it counted.
import type { JournalEvent } from "../../journal/events/events.ts";
import type { Finding, Proof } from "../../journal/events/proof.ts";
import type { Attempt } from "../../journal/folds/attempts.ts";
import { isWithin } from "../../journal/folds/ledger.ts";
import { SEPARATOR } from "../../proof/runs/test-run.ts";
import { type LineRange, readFact } from "../../verify/claims.ts";
import { type Quote, quoteOf } from "../records/quote.ts";
import type { OpenChange } from "./open-change.ts";

export type Remark =
  | { kind: "finding"; finding: Finding }
  | { kind: "edited" | "fixed"; test: string }
  | { kind: "mark" }
  | { kind: "quote"; quote: Quote };

export interface PlacedRemark {
  remark: Remark;
  tree: string;
  file: string | undefined;
  range: LineRange | undefined;
}

/** Of the attempt that is being read, or else of the work that stands. */
export function remarksOn(change: OpenChange): PlacedRemark[] {
  const { books, key, rejected, attempt: seq } = change;
  const { ledger } = books;
  if (rejected) return [];
  if (seq !== undefined) {
    const attempts = books.attempts.all.filter((each) => each.seq === seq);
    return attempts.flatMap((attempt) => [...quotesOf(change, attempt), ...proofOf(change, attempt)]);
  }

  const isInChange = (other: string): boolean =>
    (key === undefined || isWithin(other, key)) &&
    ledger.queue.around(other).every((task) => task.landed || (key !== undefined && isWithin(key, task.key)));
  const tasks = [...ledger.queue.values()].filter((task) => task.proof && isInChange(task.key));
  const proved = new Set(tasks.map((task) => task.key));
  const stands = (job: string): boolean =>
    ledger.phases.get(job)?.outcome?.status === "accepted" || (key !== undefined && ledger.queue.has(key));
  const attempts = [...books.attemptsByPhase()].flatMap(([job, own]) =>
    isInChange(job) && stands(job) ? own.slice(-1) : [],
  );

  return [
    // A task is proved again as it lands, and that proof replaces those of its jobs.
    ...tasks.flatMap((task) => {
      const history = ledger.within(task.key).flatMap((phase) => phase.history);
      return remarksOf(task.proof, provedTree(history.toSorted((a, b) => a.seq - b.seq)));
    }),
    ...attempts
      .filter((attempt) => !ledger.queue.around(attempt.key).some((task) => proved.has(task.key)))
      .flatMap((attempt) => proofOf(change, attempt)),
    ...attempts.flatMap((attempt) => quotesOf(change, attempt)),
  ];
}

const provedTree = (history: readonly JournalEvent[]): string | undefined =>
  history.findLast((event) => event.type === "proof.finished")?.to;

function proofOf({ books }: OpenChange, { key, proof }: Attempt): PlacedRemark[] {
  const history = books.ledger.phases.get(key)?.history ?? [];
  return remarksOf(proof, provedTree(history.filter((event) => "proof" in event && event.proof === proof)));
}

function remarksOf(proof: Proof | undefined, tree: string | undefined): PlacedRemark[] {
  if (!proof || tree === undefined) return [];
  const at = (remark: Remark, { file, line }: Pick<Finding, "file" | "line">): PlacedRemark => ({
    remark,
    tree,
    file,
    range: line === undefined ? undefined : { startLine: line, endLine: line },
  });
  return [
    ...proof.findings.map((finding) => at({ kind: "finding", finding }, finding)),
    ...proof.edited.map((edited) => at({ kind: "edited", test: edited.test }, edited)),
    ...proof.marks.map((mark) => at({ kind: "mark" }, mark)),
    // A test's name begins with its file.
    ...proof.fixed.map((test) => at({ kind: "fixed", test }, { file: test.split(SEPARATOR)[0] })),
  ];
}

function quotesOf({ books }: OpenChange, { key, claims, trees }: Attempt): PlacedRemark[] {
  return claims.flatMap((claim) => {
    const quote = quoteOf(claim, books.ledger.phases.get(key)?.outcome);
    const fact = readFact(quote.correctedTo ? claim.correction : claim.fact);
    if (typeof fact === "string") return [];
    const tree = trees[fact.at ?? "after"];
    return tree === undefined ? [] : { remark: { kind: "quote", quote }, tree, file: fact.file, range: fact };
  });
}
