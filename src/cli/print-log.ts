// `harness-agent logs`: a journal of this machine or another, as text or as JSON Lines.
import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type JournalEvent, levelOf } from "../journal/events/events.ts";
import { followJournal } from "../journal/file/follow.ts";
import { journalPath } from "../journal/file/journal.ts";
import { eventsAfter } from "../journal/file/read.ts";
import { hasWriter, runFolder } from "../journal/file/runs.ts";
import { stateFolder } from "../paths/project.ts";
import { findRun, matchingRuns } from "../runtime/records/find-run.ts";
import { UsageError } from "../text/usage-error.ts";
import { logWriter } from "../tui/log-text.ts";
import { paintFor } from "../tui/paint.ts";
import type { PlaceFlags } from "./options.ts";
import { printWarnings } from "./perform.ts";

export interface LogFlags extends PlaceFlags {
  follow?: boolean;
  errors?: boolean;
  verbose?: boolean;
}

/** A run wins over a file of the same name, which `./` still reaches. */
function journalOf(reference: string | undefined, workspace: string | undefined): string {
  if (!reference) return journalPath(findRun(reference, workspace).folder);
  // Its id is enough, so that what comes before the damage in a journal can still be read.
  const [id, ...others] = matchingRuns(reference);
  if (id !== undefined && others.length === 0) return journalPath(runFolder(stateFolder(), id));
  const isPath = existsSync(reference) || /\/|\.jsonl$/.test(reference);
  if (id !== undefined || !isPath) return journalPath(findRun(reference, workspace).folder);

  const path = statSync(reference, { throwIfNoEntry: false })?.isDirectory()
    ? journalPath(reference)
    : reference;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`There is no journal file at ${path}.`);
  }
  return path;
}

export async function printLog(reference: string | undefined, flags: LogFlags): Promise<void> {
  const path = journalOf(reference, flags.workspace);
  const asJson = (event: JournalEvent): string =>
    flags.errors && levelOf(event) !== "error" ? "" : `${JSON.stringify(event)}\n`;
  const textOf = flags.json ? asJson : logWriter(flags, paintFor(process.stdout));

  const cursor = { bytes: 0, seq: 0 };
  let last: JournalEvent | undefined;
  let printed = false;
  for await (const event of (flags.follow ? followJournal : eventsAfter)(path, cursor, { copied: true })) {
    last = event;
    const text = textOf(event);
    if (text === "") continue;
    printed = true;
    // A reader such as `head` has gone.
    if (await new Promise((done) => process.stdout.write(text, done))) return;
  }

  if (!last) throw new UsageError(`${path} holds no whole event.`);
  if (flags.errors && !printed) printWarnings(["Nothing was rejected, and nothing failed."]);
  if (last.type === "run.settled" || last.type === "run.undone") return;
  if (hasWriter(dirname(path))) return printWarnings(["The run is still going. --follow stays with it."]);
  const torn = statSync(path).size > cursor.bytes ? " Its last line is incomplete, and was left out." : "";
  printWarnings([`The journal stops before the run's end: it was killed, or copied while it ran.${torn}`]);
}
