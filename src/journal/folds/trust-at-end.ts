// The account of trust of a run that has settled. A list of runs needs it, and must not read every journal whole.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { whyUnwritable } from "../../paths/unwritable.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { tryParse } from "../../text/try-parse.ts";
import { type Trust, trustSchema } from "../events/trust.ts";
import { journalPath } from "../file/layout.ts";
import { JournalError, readJournal } from "../file/read.ts";
import type { RunEntry } from "../file/runs.ts";
import { Ledger } from "./ledger.ts";
import { trustOf } from "./trust.ts";

/** `seq` is that of the last event which the account covers. */
const savedSchema = z.object({ seq: z.number(), trust: trustSchema });

/**
 * The last line has it, except in a journal of the first release and after a turn that the hook recorded without the
 * engine. For those it is worked out once, and saved beside the journal.
 */
export function trustAtEnd({ folder, last }: RunEntry): Trust | null {
  if (last.type !== "run.settled") return null;
  if (last.trust) return last.trust;

  const file = join(folder, "trust.json");
  const saved = existsSync(file)
    ? savedSchema.safeParse(tryParse(readFileSync(file, "utf8"))).data
    : undefined;
  if (saved?.seq === last.seq) return saved.trust;

  const ledger = ledgerIn(folder);
  if (!ledger) return null;
  const trust = trustOf(ledger);
  try {
    writeAtomically(file, JSON.stringify({ seq: ledger.seq, trust }));
  } catch (error) {
    // Runs can still be listed when the disk is full or read-only.
    if (!whyUnwritable(error)) throw error;
  }
  return trust;
}

/** Nothing for a damaged journal. */
function ledgerIn(folder: string): Ledger | undefined {
  try {
    return new Ledger(readJournal(journalPath(folder)).events);
  } catch (error) {
    if (error instanceof JournalError) return undefined;
    throw error;
  }
}
