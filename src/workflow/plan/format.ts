// A plan as text for a person.
import { count, formatCommand, formatDuration } from "../../text/format.ts";
import { type DryRun, type PlannedJob, type PlannedPhase, withoutRounds } from "./plan.ts";

type Row = [label: string, text: string | undefined];

const LABEL_WIDTH = 11;

/** A phase is shown in full when it first appears and whenever it differs. */
export function formatDryRun(plan: DryRun): string {
  const shown = new Map<string, { key: string; details: string }>();
  const undecidedLoops = new Set<string>();
  const blocks = [
    `Dry run of ${plan.workflow}. Nothing is started or changed. ‹Marks› stand for values that only a run can give.`,
  ];

  for (const phase of plan.phases) {
    const { key, undecided } = phase;
    if (undecided.while ?? undecided.until) undecidedLoops.add(key);
    const details = rowsOf(phase).flatMap(formatRow).join("\n");
    const earlier = shown.get(withoutRounds(key));
    // The second round is the first with a `previous`; while the loop is undecided, later ones add nothing.
    const rounds = Array.from(key.matchAll(/#(\d+)/g));
    const late = rounds.some(
      (round) => Number(round[1]) > 2 && undecidedLoops.has(key.slice(0, round.index)),
    );
    const firstRun = phase.step !== undefined && !earlier?.details;
    if (late && !firstRun && phase.status !== "failed") continue;

    const same = earlier?.details === details && details.includes("\n");
    blocks.push([heading(phase), same ? `  as ${earlier.key}` : details].filter(Boolean).join("\n"));
    if (!same) shown.set(withoutRounds(key), { key, details });
  }
  return [...blocks, ending(plan)].join("\n\n");
}

function heading({ key, kind, status, stubbed }: PlannedPhase): string {
  return `${key} (${[kind, stubbed && "stubbed", status !== "planned" && status].filter(Boolean).join(", ")})`;
}

function formatRow([label, text]: Row): string[] {
  if (!text) return [];
  const lines = text.replace(/\n$/, "").split("\n");
  const name = `  ${label.padEnd(LABEL_WIDTH)}`;
  if (lines.length === 1 && label !== "brief") return [name + lines[0]];
  return [name.trimEnd(), ...lines.map((line) => `    │ ${line}`.trimEnd())];
}

const envRows = (env: Record<string, string>): Row[] =>
  Object.entries(env).map(([name, value]) => ["env", `${name}=${value}`]);

function rowsOf({ undecided, step, message, humanConfirm }: PlannedPhase): Row[] {
  const { when, forEach, max } = undecided;
  const loop = undecided.until ?? undecided.while;
  return [
    ["only if", when && `‹${when}›`],
    ["for each", forEach && `‹${forEach}›; one item is shown`],
    ["rounds", max && `up to ‹${max}›; one is shown`],
    [
      undecided.until ? "until" : "while",
      loop && `‹${loop}›; every round is counted, and two at most are shown`,
    ],
    ...(step ? stepRows(step) : []),
    ["then", humanConfirm ? "waits for a person's approval" : undefined],
    ["fails", message],
  ];
}

function stepRows(step: NonNullable<PlannedPhase["step"]>): Row[] {
  switch (step.kind) {
    case "job":
      return jobRows(step);
    case "command":
      return [["command", formatCommand(step.command)], ...envRows(step.env), ["stdin", step.stdin]];
    case "script": {
      const input = JSON.stringify(step.input);
      return [
        ["script", formatCommand([step.script, ...step.args])],
        ...envRows(step.env),
        ["with", input === "{}" ? "" : input],
      ];
    }
    case "ask":
      return [["question", step.question]];
    case "restore":
      return [["snapshot", step.snapshot]];
    case "commit":
      return [["message", step.message]];
  }
}

function jobRows(job: PlannedJob): Row[] {
  const { write, bounds } = job.scope;
  const within = bounds.map((bound) => `, within ${bound.join(" ")}`).join("");
  return [
    ...job.executors.flatMap(({ name, arguments: words }, index): Row[] => [
      [index === 0 ? "executor" : "or else", name],
      ["arguments", words ? formatCommand(words) : undefined],
    ]),
    ["model", job.model],
    ["system", job.system],
    ["write", write.length === 0 ? "nothing (read-only)" : write.join(" ") + within],
    ["serve", job.serve && `${formatCommand(job.serve.command)} at ${job.serve.url}`],
    [
      "tests",
      job.tests &&
        `${formatCommand(job.tests.run)}${job.tests.prove ? ", and some test must need the change" : ""}`,
    ],
    ...job.checks.flatMap(({ run, expect, env }): Row[] => [
      [`must ${expect}`, formatCommand(run)],
      ...envRows(env),
    ]),
    [
      "limits",
      `${count(1 + job.retries, "attempt")}, ${formatDuration(job.timeoutMs)}, verify ${job.verify}`,
    ],
    ["brief", job.brief],
  ];
}

function ending({ status, message, workerCalls: { most, each, fallbacks } }: DryRun): string {
  if (status === "incomplete") return `${message} Up to there: at most ${count(most, "worker call")}.`;
  const more = [
    ...each.map(({ group, per, most: calls }) => `${calls} for each ${per} of ${group}`),
    ...(fallbacks > 0 ? [`${fallbacks} if executors fall back`] : []),
  ];
  const calls = `At most ${count(most, "worker call")}${more.map((part) => `, plus ${part}`).join("")}.`;
  return status === "failed" ? `The run would fail at ${message}\n${calls}` : calls;
}
