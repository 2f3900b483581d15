// A run's receipt, with its claims sorted by whether they describe the files as the run left them.
import { existsSync } from "node:fs";
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import { type RunEntry, statusOf } from "../../journal/file/runs.ts";
import { Bookkeeper } from "../../journal/folds/bookkeeper.ts";
import type { PhaseReceipt, Receipt } from "../../journal/folds/receipt.ts";
import { checkClaims } from "../../verify/check-claims.ts";
import { readAbsence } from "../../verify/claims.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withWorkspace } from "./with-workspace.ts";

type Standing = Pick<Receipt, "facts" | "absent" | "earlier">;

export async function receiptOf({ folder, start }: RunEntry): Promise<Receipt> {
  const { events } = readJournal(journalPath(folder));
  const books = new Bookkeeper(events);
  const { phases, ...account } = books.account(statusOf({ folder, start, last: events.at(-1) ?? start }));
  const jobs = phases.filter(({ kind, status }) => kind === "job" && status === "accepted");

  async function sortClaims(workspace?: Workspace): Promise<Standing[]> {
    const sorted: Standing[] = [];
    for (const job of jobs) {
      const claims = claimsOf(job, books.ledger.phases.get(job.key)?.outcome?.facts ?? []);
      const { after = account.after } = job;
      const unchanged = !workspace || after === account.after;
      sorted.push(unchanged ? claims : await carryForward(claims, workspace, after, account.after));
    }
    return sorted;
  }
  // Without its workspace, nothing can be known to be overtaken, and harness-verify will have the last word.
  const all = await (existsSync(start.workspace) ? withWorkspace(start.workspace, sortClaims) : sortClaims());
  return {
    ...account,
    facts: all.flatMap(({ facts }) => facts),
    absent: all.flatMap(({ absent }) => absent),
    earlier: all.flatMap(({ earlier }) => earlier),
    phases,
  };
}

function claimsOf({ key, attempts }: PhaseReceipt, own: Omit<Receipt["facts"][number], "phase">[]): Standing {
  const facts = own.map((fact) => ({ ...fact, phase: key }));
  const absent = (attempts.at(-1)?.claims ?? []).flatMap(({ fact, status }) => {
    const absence = readAbsence(fact);
    return status === "PASS" && typeof absence !== "string" ? [{ ...absence, phase: key }] : [];
  });
  return {
    facts: facts.filter(({ at }) => at !== "before"),
    absent,
    earlier: facts.filter(({ at }) => at === "before"),
  };
}

/** A fact that later work only moved gets its new lines. One that it made false is `earlier`. */
async function carryForward(
  claims: Standing,
  workspace: Workspace,
  from: string,
  to: string,
): Promise<Standing> {
  const checks = await checkClaims(claims, { after: workspace.files(to) });
  const standing: Standing = { facts: [], absent: [], earlier: [...claims.earlier] };

  claims.facts.forEach((fact, index) => {
    const check = checks[index];
    // No snapshot holds a file that git ignores, so its absence from one means nothing.
    if (
      check?.status !== "FAIL" ||
      (check.code === "FILE_MISSING" && !workspace.differs(from, to, fact.file))
    ) {
      standing.facts.push(fact);
    } else if (check.code === "WRONG_LINES" && check.correction) {
      standing.facts.push({ ...fact, ...check.correction });
    } else standing.earlier.push(fact);
  });
  claims.absent.forEach((absence, index) => {
    const holds = checks[claims.facts.length + index]?.status === "PASS";
    (holds ? standing.absent : standing.earlier).push(absence);
  });
  return standing;
}
