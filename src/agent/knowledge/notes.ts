// Memory notes wait in the journal until their job has settled. Only then does the harness write them.
import { join } from "node:path";
import type { MemoryEvent } from "../../journal/events/agent-events.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { AgentJournal } from "../history.ts";

type Noted = Extract<MemoryEvent, { type: "memory.noted" }> & { key: string };

export const memoryFolder = (workspace: string): string => join(workspace, ".harness-kit", "memory");

/** The notes that are not yet saved or dropped, oldest first. */
export function pendingNotes(journal: AgentJournal): Noted[] {
  const pending = new Map<string, Noted>();
  for (const event of journal.events) {
    if (!event.type.startsWith("memory.")) continue;
    const note = event as MemoryEvent & { key: string };
    const identity = `${note.name} ${note.key}`;
    pending.delete(identity);
    if (note.type === "memory.noted") pending.set(identity, note);
  }
  return [...pending.values()];
}

/**
 * Writes the pending notes of jobs that were accepted, and drops those of jobs that failed. Call it while
 * no worker runs in the workspace, or the gate will take the files for that worker's doing.
 */
export function settleNotes(
  journal: AgentJournal,
  workspace: string,
  statusOf: (key: string) => string | undefined,
): void {
  for (const { key, name, markdown } of pendingNotes(journal)) {
    const status = statusOf(key);
    if (status !== "accepted" && status !== "failed") continue;
    if (status === "accepted") {
      writeAtomically(join(memoryFolder(workspace), `${name}.md`), markdown, { mode: 0o644 });
    }
    journal.append({ type: "memory.settled", key, name, saved: status === "accepted" });
  }
}
