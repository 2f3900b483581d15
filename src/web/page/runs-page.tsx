import type { VNode } from "preact";
import type { RunDescription } from "../../journal/folds/describe-run.ts";
import { formatUsd } from "../../text/format.ts";
import type { RunList } from "../routes.ts";
import { useData, useNow } from "./hooks.ts";
import { localTime, Problem, Status } from "./parts.tsx";

function Row({ run, kind, cli, workflow, task, status, reason, started, usage }: RunDescription): VNode {
  return (
    <tr>
      <td>
        <a href={`#/${kind === "conversation" && !cli ? "chat" : "runs"}/${run}`}>
          <code>{run}</code>
        </a>
      </td>
      <td>{workflow}</td>
      <td class="wide">{task}</td>
      <td>
        <Status status={status} reason={reason} />
      </td>
      <td class="dim">{localTime(started)}</td>
      <td class="number">
        {typeof usage?.usd === "number" ? formatUsd(usage.usd) : <span class="dim">unknown</span>}
      </td>
    </tr>
  );
}

export function RunsPage(): VNode {
  const { data, error } = useData<RunList>("/runs", useNow(2000));
  if (!data) return <Problem text={error} />;
  return (
    <>
      <header>
        <h1>Runs</h1>
        <code class="dim">{data.workspace}</code>
      </header>
      {data.problems.map((text) => (
        <Problem key={text} text={text} />
      ))}
      {data.runs.length === 0 ? (
        <p class="card dim">
          No runs here yet. Start one with <code>harness-agent run</code> or{" "}
          <code>harness-agent dispatch</code>.
        </p>
      ) : (
        <div class="card flush">
          <table>
            <thead>
              <tr>
                {["Run", "Workflow", "Task", "Status", "Started"].map((name) => (
                  <th key={name}>{name}</th>
                ))}
                <th class="number">Cost</th>
              </tr>
            </thead>
            <tbody>
              {data.runs.map((run) => (
                <Row key={run.run} {...run} />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </>
  );
}
