// The results that a dry run is told to assume.
import * as z from "zod";
import type { OutputType } from "../../job/output-type.ts";
import { quote, suggest } from "../../text/nearest.ts";
import { conform } from "../load/conform.ts";
import { type Diagnostic, Findings } from "../load/diagnostic.ts";
import { readText } from "../load/read-text.ts";
import type { YamlPosition } from "../load/yaml-position.ts";
import { parseYaml } from "../load/yaml.ts";
import type { Phase, Workflow } from "../model.ts";
import { isMap, kindOf } from "../values/value.ts";

const stubSchema = z
  .strictObject({
    output: z.union([z.string(), z.number(), z.boolean()]),
    data: z.unknown(),
    ok: z.boolean(),
  })
  .partial();

export interface Stub {
  output?: string | undefined;
  data?: unknown;
  ok: boolean;
}

/** For each phase, by name or as `USE/NAME`, the results of its successive runs. */
export type Stubs = ReadonlyMap<string, readonly Stub[]>;

export function loadStubs(file: string, workflow: Workflow): { stubs: Stubs } | { errors: Diagnostic[] } {
  const read = readText(file);
  if ("problem" in read) return { errors: [{ file, message: `this file ${read.problem}` }] };
  const findings = new Findings();
  const yaml = parseYaml(file, read.text, findings);
  if (yaml && yaml.value !== null && !isMap(yaml.value)) {
    yaml.place.error("stubs are a map from phase names to { output, data, ok }, or to lists of those");
  }

  const phases = new Map(phasesByPath(workflow.phases, ""));
  const stubs = new Map<string, Stub[]>();
  if (yaml && isMap(yaml.value)) {
    for (const [name, value] of Object.entries(yaml.value)) {
      const place = yaml.place.at(name);
      const phase = phases.get(name);
      const list = Array.isArray(value) ? value : [value];
      if (!phase) place.key.error(`unknown phase ${quote(name)}${suggestPath(name, [...phases.keys()])}`);
      else if (phase.kind === "group") place.key.error(`${name} is a group; stub the phases in it`);
      else if (list.length === 0) place.error("a list of stubs must not be empty");
      else {
        stubs.set(
          name,
          list.map((each, index) => readStub(each, place.at(index), phase)),
        );
      }
    }
  }
  const { errors } = findings;
  return errors.length > 0 ? { errors } : { stubs };
}

function phasesByPath(phases: Phase[], prefix: string): [string, Phase][] {
  return phases.flatMap((phase): [string, Phase][] => [
    [prefix + phase.name, phase],
    ...(phase.kind === "group" ? phasesByPath(phase.phases, prefix) : []),
    ...(phase.kind === "use" ? phasesByPath(phase.workflow.phases, `${prefix}${phase.name}/`) : []),
  ]);
}

function suggestPath(name: string, paths: string[]): string {
  const inner = paths.find((path) => path.endsWith(`/${name}`));
  return inner ? `; did you mean ${quote(inner)}?` : suggest(name, paths);
}

function readStub(value: unknown, place: YamlPosition, phase: Phase): Stub {
  const { output, data, ok = true } = conform(stubSchema, value, place);
  if (phase.kind === "job" && data !== undefined) {
    if (phase.output) checkData(data, phase.output, place.at("data"), `${phase.name}.data`);
    else place.at("data").key.error(`${phase.name} declares no output, so it has no data`);
  }
  return { output: output === undefined ? undefined : place.at("output").spelling(output), data, ok };
}

/** A stub may leave fields out, but what it gives must be something that the job could. */
function checkData(value: unknown, type: OutputType, place: YamlPosition, path: string): void {
  const wanted = type.kind === "words" ? "a string" : type.kind === "fact" ? "a map" : `a ${type.kind}`;
  if (value === null) return;
  if (kindOf(value) !== wanted) return place.error(`${path} must be ${wanted}, not ${kindOf(value)}`);

  if (type.kind === "words" && typeof value === "string" && !type.words.includes(value)) {
    place.error(`${path} is never ${quote(value)}${suggest(value, type.words)}`);
  } else if (type.kind === "list" && Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      checkData(item, type.item, place.at(index), `${path}[${index}]`);
    }
  } else if (type.kind === "map" && isMap(value)) {
    const fields = new Map(type.fields.map((field) => [field.name, field.type]));
    for (const [name, part] of Object.entries(value)) {
      const field = fields.get(name);
      if (field) checkData(part, field, place.at(name), `${path}.${name}`);
      else place.at(name).key.error(`${path} has no field ${quote(name)}${suggest(name, fields.keys())}`);
    }
  }
}
