import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../text/format.ts";
import type { PhaseView, RunView, TaskView } from "../run-view.ts";
import { ChangeViewer } from "./change/viewer.tsx";
import { Decision } from "./decision.tsx";
import { useRun, useWorkingTime } from "./hooks.ts";
import { Log } from "./log.tsx";
import { Facts, localTime, Problem, spent, Status, Tabs, toneOf } from "./parts.tsx";
import { Phase } from "./phase.tsx";
import { Tasks } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";

const TABS = ["Phase", "All changes", "Rejected work", "Log"] as const;

function Header({ view }: { view: RunView }): VNode {
  const elapsedMs = useWorkingTime(view);
  return (
    <header>
      <h1>{view.workflow}</h1>
      <Status status={view.status} reason={view.reason} />
      <Facts
        items={[
          <code>{view.run}</code>,
          view.tally,
          localTime(view.started),
          formatDuration(elapsedMs),
          spent(view.usage, view.knownUsd),
          view.branch && <code>{view.branch}</code>,
          view.kind === "conversation" && !view.cli && (
            <a href={`#/chat/${view.run}`}>Back to the messages</a>
          ),
        ]}
      />
      {view.task && <p class="text">{view.task}</p>}
    </header>
  );
}

/** Until the person chooses, the page follows the run: to what waits, runs or stopped it, or else its last job. */
function phaseToShow({ status, phases }: RunView, request: RunView["request"]): PhaseView | undefined {
  return (
    phases.find(({ key }) => key === request?.key) ??
    (status === "accepted" ? undefined : phases.findLast((phase) => phase.status === status)) ??
    phases.findLast(({ kind }) => kind === "job") ??
    phases.at(-1)
  );
}

export function RunPage({ id }: { id: string }): VNode {
  const { data, error } = useRun(id);
  const [tab, setTab] = useState<(typeof TABS)[number]>("Phase");
  const [chosen, setChosen] = useState<string>();
  if (!data) return <Problem text={error} />;

  const { view, log } = data;
  const { run, status, phases } = view;
  const asking = view.tasks.filter((each) => each.request);
  const task = asking.find(({ key }) => chosen?.startsWith(`${key}/`)) ?? asking[0];
  const request = task?.request ?? view.request;
  const phase = phases.find(({ key }) => key === chosen) ?? phaseToShow(view, request);
  const settled = phases.filter(({ after }) => after !== undefined).length + status;
  const choose = (key: string): void => {
    setChosen(key);
    setTab("Phase");
  };
  const chooseTask = (wanted: TaskView): void => {
    const job = phases.findLast(({ key, kind }) => kind === "job" && key.startsWith(`${wanted.key}/`));
    if (job) choose(job.key);
  };

  return (
    <>
      <Header view={view} />
      <Problem text={error} />
      {view.tasks.length > 0 && <Tasks tasks={view.tasks} choose={chooseTask} />}
      {request ? (
        <Decision
          key={request.seq}
          run={run}
          request={request}
          name={task?.name ?? request.key}
          isJob={task !== undefined || phases.some(({ key, kind }) => key === request.key && kind === "job")}
          elsewhere={status === "running"}
        />
      ) : (
        <Problem text={[view.message, ...view.nextSteps].filter(Boolean).join("\n")} tone={toneOf(status)} />
      )}
      {request && status === "failed" && <Problem text={view.nextSteps.join("\n")} tone="plain" />}
      <Timeline view={view} chosen={phase?.key} choose={choose} />
      <Tabs names={TABS} chosen={tab} choose={setTab} />
      {tab === "Phase" && phase && <Phase key={phase.key} run={run} phase={phase} log={log} />}
      {tab === "All changes" && <ChangeViewer run={run} version={settled} />}
      {tab === "Rejected work" && <ChangeViewer run={run} rejected version={settled} />}
      {tab === "Log" && <Log lines={log} />}
    </>
  );
}
