import { basename, dirname } from "node:path";
import { quote, suggest } from "../../text/nearest.ts";
import type { Phase, Workflow } from "../model.ts";
import { checkWorkflow } from "./check/workflow.ts";
import { type Diagnostic, Findings } from "./diagnostic.ts";
import type { Origin } from "./read/reading.ts";
import { readWorkflow } from "./read/workflow.ts";
import { SourceReader, type Sources } from "./sources.ts";
import type { YamlPosition } from "./yaml-position.ts";
import { parseYaml } from "./yaml.ts";

const MAX_USE_DEPTH = 16;
const MAX_PHASES = 100_000;

export interface LoadOptions {
  /** What a path to the workflow is relative to. */
  cwd: string;
  workspace: string;
  /** Where names are looked up, in order. */
  folders: readonly string[];
  /** The names of the configured executors and MCP servers. */
  executors: readonly string[];
  mcp: readonly string[];
  /** The names of the inputs that the configuration gives, which a `use` need not. */
  inputs?: readonly string[] | undefined;
  /** The `sources` of an earlier load, to read in place of the disk. */
  recorded?: Sources | undefined;
}

export type Loaded =
  | { workflow: Workflow; sources: Sources; warnings: Diagnostic[] }
  | { errors: Diagnostic[] };

/** Reads and validates a workflow, by path or name, with all that it uses. */
export async function loadWorkflow(reference: string, options: LoadOptions): Promise<Loaded> {
  const findings = new Findings();
  const reader = new SourceReader(options.folders, options.recorded);
  const origins = new Map<Phase, Origin>();
  const loaded = new Map<string, Workflow | undefined>();

  function load(wanted: string, users: string[], report: (message: string) => void): Workflow | undefined {
    const from = users.at(-1);
    const found = reader.locate(wanted, from ?? "", from ? dirname(from) : options.cwd);
    const refuse = (message: string): undefined => {
      report(message);
      return undefined;
    };
    if ("candidates" in found) {
      return refuse(`there is no workflow ${quote(wanted)}${suggest(wanted, found.candidates)}`);
    }
    const { file } = found;
    if (users.includes(file)) {
      const cycle = [...users.slice(users.indexOf(file)), file].map((path) => basename(path));
      return refuse(`workflows use each other in a cycle: ${cycle.join(" → ")}`);
    }
    if (users.length > MAX_USE_DEPTH) {
      return refuse(`workflows use each other more than ${MAX_USE_DEPTH} deep`);
    }
    if (loaded.has(file)) return loaded.get(file);

    const result = reader.read(file);
    if ("problem" in result) return refuse(`${from ? quote(wanted) : "this file"} ${result.problem}`);
    const yaml = parseYaml(file, result.text, findings);
    const use = (inner: string, place: YamlPosition): Workflow | undefined =>
      load(inner, [...users, file], (message) => place.error(message));
    const { executors, mcp } = options;
    const workflow =
      yaml && readWorkflow(yaml.value, yaml.place, { file, reader, findings, executors, origins, use });
    // A used workflow, like a resumed one, starts from files that earlier phases may have made.
    const workspace = from || reader.replaying ? undefined : options.workspace;
    if (workflow) {
      checkWorkflow(workflow, { origins, executors, mcp, configured: options.inputs ?? [], workspace });
    }
    loaded.set(file, workflow);
    return workflow;
  }

  const workflow = load(reference, [], (message) => findings.error({ file: reference, message }));
  if (workflow && countPhases(workflow.phases, new Map()) > MAX_PHASES) {
    findings.error({
      file: workflow.file,
      message: `with all that it uses, it has more than ${MAX_PHASES} phases`,
    });
  }
  const { errors, warnings } = findings;
  return workflow && errors.length === 0 ? { workflow, sources: reader.sources, warnings } : { errors };
}

function countPhases(phases: Phase[], counted: Map<Phase[], number>): number {
  let count = counted.get(phases);
  if (count !== undefined) return count;
  count = phases.length;
  for (const phase of phases) {
    if (phase.kind === "group") count += countPhases(phase.phases, counted);
    if (phase.kind === "use") count += countPhases(phase.workflow.phases, counted);
  }
  counted.set(phases, count);
  return count;
}
