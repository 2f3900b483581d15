// Reads the faults that the gate found in a workspace's runs.
import { createReadStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** A line that is torn or damaged is passed over: one run less changes no pattern. */
async function* eventsIn(folder) {
  const input = createReadStream(join(folder, "journal.jsonl"));
  try {
    for await (const line of createInterface({ input })) {
      try {
        yield JSON.parse(line);
      } catch {
        continue;
      }
    }
  } finally {
    input.destroy();
  }
}

async function startOf(folder) {
  if (existsSync(join(folder, "journal.jsonl"))) for await (const event of eventsIn(folder)) return event;
}

/** The latest `most` runs in which a job was judged, each as `{ id, started, faults }`. */
export async function readRuns({ state, run }, most) {
  // Under --isolate the current folder is a copy, which no journal names.
  const { workspace } = await startOf(run);
  const starts = [];
  for (const id of readdirSync(join(state, "runs"))) {
    const folder = join(state, "runs", id);
    const start = await startOf(folder);
    if (start?.workspace === workspace && start.workflow !== "evolve") {
      starts.push({ id, folder, started: start.ts });
    }
  }

  const runs = [];
  for (const { id, folder, started } of starts.sort((a, b) => b.started.localeCompare(a.started))) {
    if (runs.length >= most) break;
    const verdicts = [];
    for await (const { type, key, faults } of eventsIn(folder)) {
      if (type !== "attempt.judged") continue;
      const list = faults.$blob
        ? JSON.parse(readFileSync(join(folder, "blobs", faults.$blob), "utf8"))
        : faults;
      verdicts.push(list.map((fault) => ({ ...fault, key })));
    }
    if (verdicts.length > 0) runs.push({ id, started, faults: verdicts.flat() });
  }
  return runs;
}
