import { dirname } from "node:path";
import type { Job } from "../../job/job.ts";
import type { TestTerms } from "../../journal/events/proof.ts";
import type { Overrides } from "../../journal/events/run-events.ts";
import type { Json } from "../model.ts";
import type { Names } from "../values/value.ts";
import type { Cursor, Stage, Visit } from "./stage.ts";

/** What holds for every phase of a run. */
export interface RunSettings {
  overrides: Overrides;
  /** For jobs that name none. Several, to fall back through, have commas between them. */
  executor: string;
  /** The vendors' CLIs that `unlike` chooses among, in order. */
  vendors(): string[];
  /** The workflow's own files, relative to the workspace. */
  protect: string[];
  /** The configuration's defaults for inputs. */
  inputs: Record<string, Json>;
  /** The configuration's `tests`, and the command that the project's files imply. */
  tests: { defaults: Partial<TestTerms>; findCommand: () => Promise<string | undefined> };
  folders: { run: string; state: string };
  /** Set for phases that a job has started: holds each of their jobs to what that one may do. */
  confine?: (job: Job) => Job;
}

/** Where a list of phases runs. */
export interface Frame {
  stage: Stage;
  settings: RunSettings;
  /** What its phases' keys begin with. */
  prefix: string;
  names: Names;
  /** Its phases by name, as they settle. */
  values: Record<string, unknown>;
  cursor: Cursor;
  /** The `write` of each group around it. */
  bounds: string[][];
  signal: AbortSignal;
  replaying: boolean;
  position?: Visit["position"];
  /** In a loop that has rounds left: the condition that alone can end it. */
  until?: string | undefined;
  /** A group around it has `continueOnFailure`. */
  mayFail?: boolean | undefined;
}

/** A frame whose phases are kept apart, and that knows `locals` before the names around it. */
export function innerFrame(outer: Frame, prefix: string, locals: Names): Frame {
  const values: Record<string, unknown> = Object.create(null);
  const names: Names = (name) => {
    if (name in values) return values[name];
    const local = locals(name);
    return local === undefined ? outer.names(name) : local;
  };
  return { ...outer, prefix, values, names, position: undefined, until: undefined };
}

/** The frame of a workflow's own phases, which see its inputs and nothing from outside. */
export function workflowFrame(
  outer: Omit<Frame, "names" | "values">,
  inputs: Record<string, Json>,
  file = "",
): Frame {
  const folders = { ...outer.settings.folders, workflow: dirname(file) };
  return innerFrame({ ...outer, values: {}, names: () => undefined }, outer.prefix, (name) =>
    name === "inputs" ? inputs : name === "folders" ? folders : undefined,
  );
}
