import { count } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { paint, Row, Rows } from "../screen/parts.tsx";
import type { Panel } from "../screen/stack.tsx";
import type { Activity } from "./activity.ts";
import { PhaseRow, wholeSeconds } from "./phase-row.tsx";
import { spendText, timeLimit } from "./spend.ts";
import { taskRows } from "./task-rows.tsx";
import { branchesOf } from "./tree.ts";

/** The tree of phases in at most `rows` rows. A run's is headed by its name and its spend. */
export function runPanel({ ledger, phases, heardAt }: Activity, rows: number, now: number): Panel {
  const run = rows > 1 && ledger?.start.kind !== "conversation" ? ledger : undefined;
  const room = rows - (run ? 1 : 0);
  const tasks = ledger?.start.onto ? taskRows(ledger, phases, room, now) : undefined;
  const { branches, hidden } = branchesOf(tasks ? new Map() : phases, room);
  const waiting = branches.some(({ phase }) => phase.state === "waiting");
  const clock = run && wholeSeconds(run.spend.elapsedMs + (waiting ? 0 : now - heardAt)) + timeLimit(run);
  const node = (
    <>
      {run && (
        <Row
          start=""
          text={`${paint("bold", oneLine(run.start.workflow))} ${paint("dim", `run ${run.start.run}`)}`}
          end={paint("dim", [spendText(run), clock].filter(Boolean).join(" · "))}
        />
      )}
      {tasks?.node}
      {hidden > 0 && <Rows rows={[paint("dim", `… ${count(hidden, "more phase")}`)]} />}
      {branches.map((branch) => (
        <PhaseRow key={branch.phase.key} branch={branch} now={now} />
      ))}
    </>
  );
  return { node, height: (tasks?.height ?? 0) + branches.length + (run ? 1 : 0) + (hidden > 0 ? 1 : 0) };
}
