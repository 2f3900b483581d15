// How each executor, model, workflow and phase has fared at the gate, over many runs.
import * as z from "zod";
import { journalPath } from "../file/journal.ts";
import { JournalError } from "../file/read.ts";
import { listRuns } from "../file/runs.ts";
import { totalUsage } from "./attempts.ts";
import { hasResult, type JobSample, jobsIn } from "./jobs.ts";
import { addUsd } from "./spend.ts";

const whole = z.int().min(0);

const rowSchema = z.object({
  name: z.string().nullable().describe("Null for a model that was not reported."),
  jobs: whole.describe("The sample size."),
  accepted: whole,
  unverified: whole.describe(
    "Accepted with nothing strictly checked, or with findings that nobody approved.",
  ),
  firstTime: whole.describe("Verified, and accepted at the first attempt. It is out of `jobs - unverified`."),
  claims: whole,
  falseClaims: z.record(z.string(), whole).describe("By code."),
  scopeBreaches: whole.describe("Attempts that changed something out of scope."),
  checks: whole,
  failedChecks: whole,
  inputTokens: whole,
  outputTokens: whole,
  pricedJobs: whole.describe("Jobs whose whole cost is known."),
  usd: z.number().nullable().describe("What those jobs cost. Null if there are none."),
  usdPerAccepted: z.number().nullable().describe("`usd`, over the number of those jobs that were accepted."),
  medianMs: z.number().describe("The time of a job, with its repairs and checks."),
});
export type StatsRow = z.infer<typeof rowSchema>;

const rows = z.array(rowSchema);

export const statsSchema = z
  .object({
    runs: whole,
    spent: z
      .object({
        usd: z.number().describe("All the costs that were reported."),
        unpricedAttempts: whole.describe("Attempts that did work, and reported no cost."),
      })
      .describe("By every job, those that came to no result too."),
    by: z.object({ executor: rows, model: rows, workflow: rows, phase: rows }),
    problems: z.array(z.string()).describe("Journals that could not be read, and are left out."),
  })
  .meta({ title: "What harness-agent stats --json prints" });
export type Stats = z.infer<typeof statsSchema>;
export type Dimension = keyof Stats["by"];

interface Tally extends Omit<StatsRow, "usdPerAccepted" | "medianMs" | "falseClaims"> {
  falseClaims: Map<string, number>;
  pricedAndAccepted: number;
  times: number[];
}

const newTally = (name: string | null): Tally => ({
  name,
  jobs: 0,
  accepted: 0,
  unverified: 0,
  firstTime: 0,
  claims: 0,
  falseClaims: new Map(),
  scopeBreaches: 0,
  checks: 0,
  failedChecks: 0,
  inputTokens: 0,
  outputTokens: 0,
  pricedJobs: 0,
  usd: null,
  pricedAndAccepted: 0,
  times: [],
});

function addJob(tally: Tally, { attempts, unverified }: JobSample): void {
  const results = attempts.map(({ result }) => result).filter((result) => result !== "unfinished");
  const accepted = results.at(-1) === "accepted";
  tally.jobs += 1;
  if (accepted) tally.accepted += 1;
  if (accepted && unverified) tally.unverified += 1;
  else if (accepted && results[0] === "accepted") tally.firstTime += 1;

  for (const { claims, faults, checks } of attempts) {
    tally.claims += claims.length;
    for (const { code } of claims) {
      if (code) tally.falseClaims.set(code, (tally.falseClaims.get(code) ?? 0) + 1);
    }
    if (faults.some(({ reason }) => reason === "scope")) tally.scopeBreaches += 1;
    tally.checks += checks.length;
    tally.failedChecks += checks.filter(({ ok }) => !ok).length;
  }
  tally.times.push(attempts.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0));

  const { inputTokens, outputTokens, usd } = totalUsage(attempts);
  tally.inputTokens += inputTokens;
  tally.outputTokens += outputTokens;
  if (usd === null) return;
  tally.pricedJobs += 1;
  tally.usd = addUsd(tally.usd ?? 0, usd);
  if (accepted) tally.pricedAndAccepted += 1;
}

function addSpend(spent: Stats["spent"], { attempts }: JobSample): void {
  for (const { usage, result } of attempts) {
    if (usage.usd !== null) spent.usd = addUsd(spent.usd, usage.usd);
    else if (result !== "unfinished" || usage.inputTokens > 0) spent.unpricedAttempts += 1;
  }
}

function rowOf({ times, pricedAndAccepted, ...tally }: Tally): StatsRow {
  const sorted = times.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    ...tally,
    falseClaims: Object.fromEntries([...tally.falseClaims].toSorted(([, a], [, b]) => b - a)),
    usdPerAccepted: tally.usd === null || pricedAndAccepted === 0 ? null : tally.usd / pricedAndAccepted,
    medianMs: ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2,
  };
}

/** Every round and item of a phase counts as that phase. */
const namesOf = (workflow: string, { executor, model, key }: JobSample): [Dimension, string | null][] => [
  ["executor", executor],
  ["model", model],
  ["workflow", workflow],
  ["phase", `${workflow}: ${key.replace(/[#@]\d+/g, "")}`],
];

/** Holds one journal in memory at a time. Rows come largest sample first. */
export function statsOf(home: string, workspace?: string): Stats {
  const listed = listRuns(home, workspace);
  const problems = listed.problems.map(({ message }) => message);
  const tallies: Record<Dimension, Map<string | null, Tally>> = {
    executor: new Map(),
    model: new Map(),
    workflow: new Map(),
    phase: new Map(),
  };

  let runs = 0;
  const spent = { usd: 0, unpricedAttempts: 0 };
  for (const { folder, start } of listed.runs) {
    try {
      for (const job of jobsIn(journalPath(folder))) {
        addSpend(spent, job);
        for (const [dimension, name] of hasResult(job) ? namesOf(start.workflow, job) : []) {
          const tally = tallies[dimension].get(name) ?? newTally(name);
          tallies[dimension].set(name, tally);
          addJob(tally, job);
        }
      }
      runs += 1;
    } catch (error) {
      if (!(error instanceof JournalError)) throw error;
      problems.push(error.message);
    }
  }

  const by = (dimension: Dimension): StatsRow[] =>
    [...tallies[dimension].values()]
      .map(rowOf)
      .toSorted((a, b) => b.jobs - a.jobs || (a.name ?? "").localeCompare(b.name ?? "", "en"));
  return {
    runs,
    spent,
    by: { executor: by("executor"), model: by("model"), workflow: by("workflow"), phase: by("phase") },
    problems,
  };
}
