// The morning's table. Choosing a task shows its job, and what it asks.
import type { VNode } from "preact";
import { firstFew } from "../../journal/words/proof-words.ts";
import type { TaskView } from "../run-view.ts";

const HEADINGS = ["Task", "Status", "Commit", "Tests fixed", "Findings or question", "Cost"];
const MOST_FIXED = 3;

function Row({ task, choose }: { task: TaskView; choose: (task: TaskView) => void }): VNode {
  const { name, status, state, tone, commit, fixed, notes, steps, cost } = task;
  return (
    <tr>
      <td class="words">
        <button type="button" onClick={() => choose(task)}>
          {name}
        </button>
      </td>
      <td>
        <span class={`status ${state ? "live" : tone}`}>{state ?? status}</span>
      </td>
      <td>
        <code>{commit}</code>
      </td>
      <td class="words">{firstFew(fixed, MOST_FIXED).join("\n")}</td>
      <td class="words">
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {steps.map(({ label, command }) => (
          <p key={label} class="dim">
            {label}: <code>{command}</code>
          </p>
        ))}
      </td>
      <td class="number">{cost}</td>
    </tr>
  );
}

export function Tasks({ tasks, choose }: { tasks: TaskView[]; choose: (task: TaskView) => void }): VNode {
  return (
    <section class="card flush tasks" aria-label="Tasks">
      <table>
        <thead>
          <tr>
            {HEADINGS.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tasks.map((task) => (
            <Row key={task.key} task={task} choose={choose} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
