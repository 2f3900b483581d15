import { shortened } from "../text/text.ts";
import { checkClaims, type States } from "./check-claims.ts";
import type { Files } from "./files/files.ts";
import type { Document, WrittenClaim } from "./input/document.ts";
import type { Entry, Problem } from "./report/report.ts";

export interface DocumentStates extends States {
  /** The files at the commit that a block is pinned to, if there is such a commit. */
  pinned: (rev: string) => Promise<Files | undefined>;
}

/** A claim, where it is written, and the verdict on it. */
export interface Finding {
  document: Document;
  claim: WrittenClaim;
  entry: Entry;
}

export interface Findings {
  /** In the order of the input. */
  findings: Finding[];
  problems: Problem[];
}

type Pending = Omit<Finding, "entry"> & { entry?: Entry };

/** Checks the claims of many documents together, so that a file they share is read once. */
export async function checkDocuments(documents: Document[], states: DocumentStates): Promise<Findings> {
  const problems = documents.flatMap((document) => document.problems);
  const all: Pending[] = [];
  const byRev = new Map<string | undefined, Record<WrittenClaim["kind"], Pending[]>>();
  for (const document of documents) {
    for (const claim of document.claims) {
      let group = byRev.get(claim.rev);
      if (!group) byRev.set(claim.rev, (group = { facts: [], absent: [] }));
      const pending = { document, claim, entry: undefined };
      group[claim.kind].push(pending);
      all.push(pending);
    }
  }

  for (const [rev, { facts, absent }] of byRev) {
    const group = facts.concat(absent);
    const after = rev === undefined ? states.after : await states.pinned(rev);
    if (!after) {
      for (const problem of unknownRev(rev ?? "", group)) problems.push(problem);
      continue;
    }
    const raw = ({ claim }: Pending): unknown => claim.raw;
    const citations = new Set(facts.filter(({ claim }) => claim.citation).map(raw));
    const claims = { facts: facts.map(raw), absent: absent.map(raw), citations };
    const checks = await checkClaims(claims, { after, before: states.before });
    checks.forEach((check, index) => {
      const pending = group[index];
      if (pending) {
        pending.entry = Object.assign(check, {
          source: { file: pending.document.name, line: pending.claim.line },
        });
      }
    });
  }
  return { findings: all.filter((pending): pending is Finding => pending.entry !== undefined), problems };
}

/** One problem for each document that is pinned to the commit. */
function unknownRev(rev: string, group: Pending[]): Problem[] {
  const named = shortened(JSON.stringify(rev), 80);
  const error = `The block is pinned to ${named}, which is no commit here; a shallow clone may lack it.`;
  const lines = new Map<string, number>();
  for (const { document, claim } of group) {
    if (!lines.has(document.name)) lines.set(document.name, claim.line);
  }
  return [...lines].map(([file, line]) => ({ code: "BAD_BLOCK", error, source: { file, line } }));
}
