// The morning's table: how each task stands, and a decision on each that asks for one.
import type { VNode } from "preact";
import { firstFew } from "../../journal/words/proof-words.ts";
import { trustDetail } from "../../journal/words/trust-words.ts";
import type { TaskView } from "../run-view.ts";
import { Decision } from "./decision.tsx";
import { TrustBadge } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";

const HEADINGS = ["Task", "Status", "Commit", "Checked", "Cost"];
const MOST_FIXED = 3;

interface Props {
  run: string;
  /** A process still has the run. */
  live: boolean;
  /** The key of the task that is shown in full below the table, with its decision. */
  shown: string | undefined;
  /** Shows a task's change. */
  choose: (task: TaskView) => void;
}

function Task({ task, run, live, shown, choose }: Props & { task: TaskView }): VNode {
  const { name, status, state, tone, trust, commit, fixed, notes, steps, cost, request } = task;
  // That a task landed says nothing of what was checked, which the badge beside it does.
  const statusTone = state ? "live" : status === "landed" ? "plain" : tone;
  const isSaidByBadge = !state && status === "look" && trust.level === "look";
  const commands = request ? [] : steps;
  return (
    <tbody aria-label={withoutCodes(name)}>
      <tr>
        <th scope="row">
          <button type="button" onClick={() => choose(task)}>
            {withoutCodes(name)}
          </button>
        </th>
        <td class="badges">
          {!isSaidByBadge && <span class={`status ${statusTone}`}>{state ?? status}</span>}{" "}
          <TrustBadge trust={trust} />
        </td>
        <td>{commit && <code>{commit}</code>}</td>
        <td class="checked">
          {trust.level !== "none" && <p class="dim">{trustDetail(trust)}</p>}
          {firstFew(
            fixed.map((test) => `Fixed: ${withoutCodes(test)}`),
            MOST_FIXED,
          ).map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </td>
        <td class="number">{cost || undefined}</td>
      </tr>
      {(request || notes.length + commands.length > 0) && (
        <tr class="more">
          <td colSpan={HEADINGS.length}>
            {notes.map((note, index) => (
              <p key={index} class="text">
                {withoutCodes(note)}
              </p>
            ))}
            {request?.reason === "approval" && task.key !== shown && (
              <button type="button" class="link" onClick={() => choose(task)}>
                Read its change
              </button>
            )}
            {commands.map(({ label, command }) => (
              <p key={label} class="dim">
                {label}: <code>{command}</code>
              </p>
            ))}
            {request && task.key !== shown && (
              <Decision key={request.seq} run={run} request={request} live={live} />
            )}
            {request && task.key === shown && <p class="dim">Its decision is below, with its work.</p>}
          </td>
        </tr>
      )}
    </tbody>
  );
}

export function Tasks({ tasks, ...props }: Props & { tasks: TaskView[] }): VNode {
  return (
    <section class="card flush tasks" aria-label="Tasks">
      <table>
        <thead>
          <tr>
            {HEADINGS.map((name) => (
              <th key={name} class={name === "Cost" ? "number" : undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        {tasks.map((task) => (
          <Task key={task.key} task={task} {...props} />
        ))}
      </table>
    </section>
  );
}
