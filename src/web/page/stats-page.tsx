import type { VNode } from "preact";
import type { Stats, StatsRow } from "../../journal/folds/stats.ts";
import {
  DIMENSIONS,
  falseClaimsIn,
  formatCodes,
  formatCostPerAccepted,
  formatShare,
  formatSpent,
  statsHeadline,
} from "../../journal/words/stats-words.ts";
import { count, formatDuration } from "../../text/format.ts";
import { useChoice } from "./address.ts";
import { usePolled } from "./hooks.ts";
import { Facts, Problem, Tabs } from "./parts.tsx";

interface Measure {
  title: string;
  tone: string;
  /** Bars are drawn out of the largest value, and shares out of 1 at the least. */
  isShare?: boolean;
  /** An unknown value gets no bar. */
  of: (row: StatsRow) => { value: number | null; label: string; note?: string };
}

const share = (part: number, whole: number): ReturnType<Measure["of"]> => ({
  value: whole > 0 ? part / whole : null,
  label: formatShare(part, whole),
});

const MEASURES: Measure[] = [
  {
    title: "Accepted first time",
    tone: "good",
    isShare: true,
    of: (row) => share(row.firstTime, row.jobs - row.unverified),
  },
  {
    title: "Accepted unverified",
    tone: "warning",
    isShare: true,
    of: (row) => share(row.unverified, row.jobs),
  },
  {
    title: "False claims",
    tone: "bad",
    isShare: true,
    of: (row) => ({ ...share(falseClaimsIn(row), row.claims), note: formatCodes(row) }),
  },
  { title: "Failed checks", tone: "bad", isShare: true, of: (row) => share(row.failedChecks, row.checks) },
  {
    title: "Attempts out of scope",
    tone: "bad",
    isShare: true,
    of: ({ scopeBreaches, jobs }) => ({
      value: scopeBreaches / jobs,
      label: `${scopeBreaches}, over ${count(jobs, "job")}`,
    }),
  },
  {
    title: "Cost of an accepted job",
    tone: "live",
    of: (row) => ({ value: row.usdPerAccepted, label: formatCostPerAccepted(row) }),
  },
  {
    title: "Spent",
    tone: "live",
    of: (row) => ({ value: row.usd, label: formatSpent(row) }),
  },
  {
    title: "Median time of a job",
    tone: "live",
    of: ({ medianMs }) => ({ value: medianMs, label: formatDuration(medianMs) }),
  },
];

function Chart({
  measure: { title, tone, isShare, of },
  rows,
}: {
  measure: Measure;
  rows: StatsRow[];
}): VNode {
  const bars = rows.map((row) => ({ name: row.name ?? "(unknown)", ...of(row) }));
  const largest = Math.max(isShare ? 1 : 0, ...bars.map(({ value }) => value ?? 0)) || 1;
  return (
    <section class="card chart" aria-label={title}>
      <h2>{title}</h2>
      {bars.map(({ name, value, label, note }) => (
        <div key={name}>
          <code>{name}</code>
          <span class={value === null ? "number dim" : "number"}>{label}</span>
          <span class="track">
            {value !== null && (
              <span class={`bar ${tone}`} style={{ width: `${(100 * value) / largest}%` }} />
            )}
          </span>
          {note && <small class="dim">{note}</small>}
        </div>
      ))}
    </section>
  );
}

export function StatsPage(): VNode {
  const { data, error } = usePolled<Stats>("/stats");
  const [dimension, setDimension] = useChoice("by", DIMENSIONS);
  if (!data) return <Problem text={error} />;
  const rows = data.by[dimension];
  const jobs = rows.reduce((sum, row) => sum + row.jobs, 0);
  return (
    <>
      <header>
        <h1>Stats</h1>
        <Facts items={[statsHeadline(data)]} />
      </header>
      {[error, ...data.problems].map((text) => (
        <Problem key={text} text={text} />
      ))}
      <Tabs names={DIMENSIONS} chosen={dimension} choose={setDimension} />
      {jobs === 0 && <p class="card dim">No job has been judged here yet.</p>}
      <div class="charts">
        {jobs > 0 && MEASURES.map((measure) => <Chart key={measure.title} measure={measure} rows={rows} />)}
      </div>
    </>
  );
}
