// What a backlog's tasks say to a person. The terminal, the receipt and the page take their words from here.
import { count, formatCommand, formatUsd } from "../../text/format.ts";
import type { Trust } from "../events/trust.ts";
import type { TaskSummary } from "../folds/tasks.ts";
import { workerSays } from "./worker-says.ts";
import { firstFew, titleOf } from "./proof-words.ts";
import { openLines, trustTone } from "./trust-words.ts";
import { formatTokens, hasUsage } from "./usage.ts";

type Status = TaskSummary["status"];

/** In the order that a person should read them. */
const STATUSES = {
  question: { tone: "warning", counted: (n) => count(n, "question") },
  look: { tone: "warning", counted: (n) => `${n} to look at` },
  failed: { tone: "bad", counted: (n) => `${n} failed` },
  unchanged: { tone: "warning", counted: (n) => `${n} unchanged` },
  waiting: { tone: "plain", counted: (n) => `${n} waiting` },
  landed: { tone: "good", counted: (n) => `${n} landed` },
} as const satisfies Record<Status, { tone: string; counted: (n: number) => string }>;
const ORDER = Object.keys(STATUSES) as Status[];

const MOST_NOTES = 8;

/** One row of the morning's table. All but `status`, `commit` and `cost` may hold a user's or a worker's text. */
export interface TaskRow {
  key: string;
  name: string;
  status: Status;
  tone: (typeof STATUSES)[Status]["tone"];
  commit: string;
  /** Of a task that has landed, or waits for a look. */
  trust: Trust | undefined;
  fixed: string[];
  cost: string;
  /** Its findings, its question or its failure. */
  notes: string[];
  steps: { label: string; command: string }[];
}

/** What needs a person comes first. */
export const byUrgency = (tasks: readonly TaskSummary[]): TaskSummary[] =>
  ORDER.flatMap((wanted) => tasks.filter(({ status }) => status === wanted));

export function taskRows(run: string, tasks: readonly TaskSummary[]): TaskRow[] {
  return byUrgency(tasks).map((task) => ({
    key: task.key,
    name: nameOf(task),
    status: task.status,
    tone: task.status === "landed" ? trustTone(task.trust) : STATUSES[task.status].tone,
    commit: task.commit?.slice(0, 8) ?? "",
    trust: task.status === "landed" || task.status === "look" ? task.trust : undefined,
    fixed: task.status === "landed" || task.status === "look" ? (task.proof?.fixed ?? []) : [],
    cost: costOf(task),
    notes: notesOf(task),
    steps: stepsOf(run, task),
  }));
}

/** Such as "3 of 5 landed, 1 question, 1 to look at". In a live run, `atWork` of those that wait have begun. */
export function tallyOf(tasks: readonly TaskSummary[], atWork = 0): string {
  const having = (wanted: Status): number =>
    tasks.filter(({ status }) => status === wanted).length - (wanted === "waiting" ? atWork : 0);
  const rest = ORDER.filter((status) => status !== "landed" && having(status) > 0);
  return [
    `${having("landed")} of ${tasks.length} landed`,
    ...(atWork > 0 ? [`${atWork} at work`] : []),
    ...rest.map((status) => STATUSES[status].counted(having(status))),
  ].join(", ");
}

/** An id that was made from the title would only repeat it. */
export function nameOf({ id, title }: Pick<TaskSummary, "id" | "title">): string {
  const firstWord = /[\p{L}\p{N}]+/u.exec(title.toLowerCase().replace(/['’]/g, ""))?.[0];
  return id.split("-")[0] === firstWord ? title : `${id}: ${title}`;
}

function costOf({ usage }: TaskSummary): string {
  if (usage.usd !== null) return formatUsd(usage.usd);
  return hasUsage(usage) ? formatTokens(usage) : "";
}

function notesOf({ status, reason, message, proof, trust }: TaskSummary): string[] {
  const findings = (proof?.findings ?? [])
    .filter(({ level }) => level === "look")
    .flatMap((it) => [`${titleOf(it)}: ${it.message}`, ...(it.why ? [workerSays(it.why)] : [])]);
  // Findings stay beside a task that landed, for whoever reviews the branch.
  if (status === "landed" || (status === "look" && findings.length > 0)) {
    const others = trust.open.filter(({ kind }) => kind !== "finding");
    return firstFew([...findings, ...openLines({ open: others, openCount: 0 })], MOST_NOTES);
  }
  if (!message) return [];
  return [status === "failed" && reason ? `(${reason}) ${message}` : message];
}

function stepsOf(run: string, { id, status }: TaskSummary): TaskRow["steps"] {
  const resume = formatCommand(["harness-agent", "resume", run, "--task", id]);
  const diff = formatCommand(["harness-agent", "diff", run, id]);
  switch (status) {
    case "question":
      return [{ label: "Answer", command: `${resume} --answer "…"` }];
    case "look":
      return [
        { label: "See it", command: diff },
        { label: "Approve", command: `${resume} --approve` },
        { label: "Send it back", command: `${resume} --reject "…"` },
      ];
    case "failed":
      return [
        { label: "See its work", command: diff },
        { label: "Try again", command: resume },
      ];
    case "unchanged":
      return [{ label: "Try again", command: resume }];
    default:
      return [];
  }
}
