import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { formatDuration } from "../../text/format.ts";
import type { RunView } from "../run-view.ts";
import type { LogLine } from "../watch-run.ts";
import { readAddress } from "./address.ts";
import { ChangeViewer } from "./change/viewer.tsx";
import { Changes } from "./changes.tsx";
import { DecisionCard } from "./decision-card.tsx";
import { useRun, useWorkingTime } from "./hooks.ts";
import { Log } from "./log.tsx";
import { Facts, localTime, Problem, spent, Status, Tabs, toneOf } from "./parts.tsx";
import { Phase } from "./phase.tsx";
import { withoutCodes } from "./plain-text.ts";
import { go, ownRequest, type Tab, TABS, taskAround, useShown } from "./run-address.ts";
import { Tasks } from "./tasks.tsx";
import { Timeline } from "./timeline.tsx";
import { OpenPoints, TrustLine } from "./trust.tsx";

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
          view.kind === "conversation" && <a href={`#/chat/${view.run}`}>Back to the messages</a>,
        ]}
      />
      {view.task && <p class="text">{withoutCodes(view.task)}</p>}
    </header>
  );
}

/** How a run that asks nothing itself stands. */
function Ending({ view }: { view: RunView }): VNode {
  const { status, message = "", trust, phases, tasks } = view;
  // The table of tasks has each one's findings, question or failure.
  const isOfTask = tasks.some((task) => task.request ?? task.notes.some((note) => note.endsWith(message)));
  return (
    <>
      <TrustLine trust={trust} of={status === "accepted" ? undefined : "The work so far:"} />
      <OpenPoints
        trust={trust}
        phases={phases}
        without={({ kind }) => kind === "finding" && tasks.length > 0}
      />
      <Problem text={isOfTask ? "" : withoutCodes(message)} tone={toneOf(status)} />
    </>
  );
}

function Run({ view, log, error }: { view: RunView; log: LogLine[]; error: string | undefined }): VNode {
  const { run, status, phases } = view;
  const { tab, phase, change, kept } = useShown(view);
  const request = ownRequest(view);
  const shownTask = taskAround(view, tab === "changes" ? change : tab === "phases" ? phase?.key : undefined);
  const ofTask = shownTask?.request;
  const settled = phases.map(({ outputSeq }) => outputSeq).join() + view.after + status;
  const tabs = useRef<HTMLDivElement>(null);

  // A new request shows its own work, whatever was chosen before it came.
  const seen = useRef(request?.seq);
  useEffect(() => {
    if (request && request.seq !== seen.current) go({});
    seen.current = request?.seq;
  }, [request?.seq]);

  // A link to a task or a phase leads past the table of tasks. One to a file scrolls by itself.
  useEffect(() => {
    const isLinked = (kept.task ?? kept.phase) !== undefined && !readAddress().query.has("file");
    if (isLinked && view.tasks.length > 0) tabs.current?.scrollIntoView();
  }, []);

  function showChange(task: string): void {
    go({ task });
    setTimeout(() => tabs.current?.scrollIntoView());
  }
  const tabNamed = (name: string): Tab => (Object.keys(TABS) as Tab[]).find((it) => TABS[it] === name) ?? tab;

  return (
    <>
      <Header view={view} />
      <Problem text={error} />
      {request ? (
        <DecisionCard view={view} request={request} showChange={showChange} />
      ) : (
        <Ending view={view} />
      )}
      {(!request || status === "failed") && <p class="next-steps text dim">{view.nextSteps.join("\n")}</p>}
      {view.tasks.length > 0 && (
        <Tasks
          run={run}
          shown={shownTask?.key}
          live={status === "running"}
          tasks={view.tasks}
          choose={({ key }) => showChange(key)}
        />
      )}
      <div ref={tabs} class={view.tasks.length > 0 ? "run-tabs below-tasks" : "run-tabs"}>
        <Tabs
          names={Object.values(TABS)}
          chosen={TABS[tab]}
          choose={(name) => go({ ...kept, tab: tabNamed(name) })}
        />
        {tab === "changes" && <Changes view={view} chosen={change} version={settled} />}
        {tab === "phases" && (
          <Timeline view={view} chosen={phase?.key} choose={(key) => go({ phase: key })} />
        )}
        {tab === "phases" && ofTask && <DecisionCard view={view} request={ofTask} showChange={showChange} />}
        {tab === "phases" && phase && <Phase key={phase.key} view={view} phase={phase} log={log} />}
        {tab === "rejected" && <ChangeViewer run={run} rejected inAddress version={settled} />}
        {tab === "log" && <Log lines={log} phases={phases} follows={status === "running"} />}
      </div>
    </>
  );
}

export function RunPage({ id }: { id: string }): VNode {
  const { data, error } = useRun(id);
  return data ? <Run {...data} error={error} /> : <Problem text={error} />;
}
