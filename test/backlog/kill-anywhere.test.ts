// After kill -9 at any moment, a resume lands each task exactly once and pays for no settled turn again.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { journalOf } from "../remote/fleet.ts";
import { packageRoot } from "../support/project.ts";
import { blocked, done, night, untilLanded } from "./night.ts";

const preload = join(packageRoot, "test/support/programs/journal-fault.js");
const turnOf = ({ key, attempt }) => `${key} ${attempt}`;

/** Each process dies at its moment, which is a fault or a number of events, until the run has reached its end. */
async function killedAgainAndAgain(gaps) {
  const { project, worker, args, landedOn } = night({
    first: [done({ "notes.txt": "first\n" })],
    clash: [
      done({ "notes.txt": "clash\n" }, { run: untilLanded("first") }),
      done({ "notes.txt": "first\nclash\n" }),
    ],
    ask: { after: ["first"], turns: [blocked("Which?"), done({ "ask.txt": "" })] },
  });
  const paidTwice = [];
  const killedAfter = new Set();
  let next = [...args, "--branch", "night"];
  let events = [];
  for (const gap of [...gaps, Infinity, Infinity]) {
    const answered = events.filter(({ type }) => type === "attempt.answered").map(turnOf);
    const calls = worker.calls().length;
    const { exitCode, signal } = await project.exec(
      "node",
      ["--import", preload, join(packageRoot, "bin/harness-agent.js"), ...next],
      {
        env: { JOURNAL_FAULT: typeof gap === "number" ? `kill:${events.length + gap}` : gap },
      },
    );
    paidTwice.push(
      ...worker
        .calls()
        .slice(calls)
        .map(turnOf)
        .filter((turn) => answered.includes(turn)),
    );
    events = journalOf(project);
    if (signal) killedAfter.add(events.at(-1).type);
    if (exitCode === 0) break;
    const isAsked =
      events.findLast(({ type }) => ["item.stopped", "pause.answered"].includes(type))?.type ===
      "item.stopped";
    next = isAsked ? ["resume", "--answer", "That one."] : ["resume"];
  }

  expect({ ending: events.at(-1).status, landed: landedOn("night").toSorted(), paidTwice }).toEqual({
    ending: "accepted",
    landed: ["ask", "clash", "first"],
    paidTwice: [],
  });
  expect(project.git("show", "night:notes.txt")).toBe("first\nclash");
  expect(project.git("status", "--short")).toBe("");
  return killedAfter;
}

test("a backlog survives a kill on either side of each move of its branch", async () => {
  const moments = [
    "kill:items.queued",
    "kill:item.committing",
    "killBefore:items.merged",
    "kill:item.returned",
    "kill:items.merged",
    "killBefore:items.merged",
  ];
  expect([...(await killedAgainAndAgain(moments))]).toContain("item.committing");
});

test.for([1, 2])("a backlog survives kills at random moments, with seed %i", async (seed) => {
  const gaps = fc.sample(fc.integer({ min: 4, max: 20 }), { seed, numRuns: 16, unbiased: true });
  expect((await killedAgainAndAgain(gaps)).size).toBeGreaterThan(3);
});
