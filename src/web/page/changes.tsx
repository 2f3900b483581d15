// The run's change: whole, or task by task. Each file says whose work it holds, and how far that was checked.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Trust } from "../../journal/events/trust.ts";
import { keysAround } from "../../journal/folds/key-map.ts";
import { trustDetail, trustLabel } from "../../journal/words/trust-words.ts";
import type { RunView } from "../run-view.ts";
import { UnsentNotes } from "./change/note-editor.tsx";
import { notesKey } from "./change/notes.ts";
import { ChangeViewer } from "./change/viewer.tsx";
import { DecisionCard } from "./decision-card.tsx";
import { TrustBadge } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { fullName, go, ownRequest, taskAround, WHOLE } from "./run-address.ts";
import { OpenPoints, TrustLine } from "./trust.tsx";

/** A task, or a phase outside every task, whose change can be read by itself. */
interface Part {
  key: string;
  name: string;
  trust: Trust;
  /** For a task that is no part of the whole change: why not. */
  apart: string | undefined;
  changed: string[];
}

/** In the order in which they began. */
function partsOf({ tasks, phases }: RunView, chosen: string | undefined): Part[] {
  const parts = new Map<string, Part>();
  const byKey = new Map(tasks.map((task) => [task.key, task]));
  for (const phase of phases) {
    const task = keysAround(phase.key).flatMap((outer) => byKey.get(outer) ?? [])[0];
    const changed = phase.kind === "group" || phase.kind === "use" ? [] : phase.changed;
    if (task) {
      const apart = task.status === "landed" ? undefined : `not landed: ${task.state ?? task.status}`;
      parts.set(task.key, { ...task, apart, changed: [...(parts.get(task.key)?.changed ?? []), ...changed] });
    } else if (changed.length > 0 || phase.key === chosen) {
      parts.set(phase.key, { ...phase, name: fullName(phase), apart: undefined, changed });
    }
  }
  const unbegun = byKey.get(chosen ?? "");
  if (unbegun && !parts.has(unbegun.key)) {
    const apart = unbegun.status === "landed" ? `landed earlier, as ${unbegun.commit}` : "not begun";
    parts.set(unbegun.key, { ...unbegun, apart, changed: [] });
  }
  return [...parts.values()];
}

function Authors({ parts }: { parts: Part[] }): VNode | null {
  if (parts.length === 0) return null;
  return (
    <p class="remark authors">
      {parts.map(({ key, name, trust }) => (
        <span key={key}>
          <TrustBadge trust={trust} />{" "}
          <button type="button" class="link" onClick={() => go({ task: key })}>
            {withoutCodes(name)}
          </button>{" "}
          <span class="dim">{trustDetail(trust)}</span>
        </span>
      ))}
    </p>
  );
}

interface Props {
  view: RunView;
  /** The key of a task or a phase. */
  chosen: string | undefined;
  version: string;
}

export function Changes({ view, chosen, version }: Props): VNode {
  const { run, phases } = view;
  const parts = partsOf(view, chosen);
  const part = parts.find(({ key }) => key === chosen);
  const task = taskAround(view, chosen);
  const notes = notesKey(run, task?.key);
  const about = useMemo(() => {
    const authors = new Map<string, Part[]>();
    for (const each of chosen === undefined && parts.length > 1 ? parts : []) {
      if (each.apart !== undefined) continue;
      for (const path of new Set(each.changed)) authors.set(path, [...(authors.get(path) ?? []), each]);
    }
    return (path: string) => <Authors parts={authors.get(path) ?? []} />;
  }, [chosen, version]);

  return (
    <>
      {(parts.length > 1 || part) && (
        <label class="chooser">
          <span class="dim">Change of</span>
          <select value={chosen ?? WHOLE} onChange={(event) => go({ task: event.currentTarget.value })}>
            <option value={WHOLE}>
              {view.kind === "backlog" ? "All that this run landed" : "The whole run"}
            </option>
            {parts.map(({ key, name, trust, apart }) => (
              <option key={key} value={key}>
                {[withoutCodes(name), apart ?? trustLabel(trust)].filter(Boolean).join(" · ")}
              </option>
            ))}
          </select>
        </label>
      )}
      {task?.request ? (
        <DecisionCard view={view} request={task.request} />
      ) : (
        part &&
        part.key !== ownRequest(view)?.change && (
          <>
            {part.apart && <p class="dim">This task is no part of the run's whole change ({part.apart}).</p>}
            <TrustLine trust={part.trust} />
            <OpenPoints trust={part.trust} phases={phases} />
          </>
        )
      )}
      {!(task ? task.request : ownRequest(view)) && <UnsentNotes notes={notes} />}
      <ChangeViewer run={run} phase={chosen} inAddress {...{ version, notes, about }} />
    </>
  );
}
