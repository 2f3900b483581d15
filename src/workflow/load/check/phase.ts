// The checks of one phase's own keys, given what is in reach of it.
import type { Json, Phase, Template, UsePhase } from "../../model.ts";
import { isComputed } from "../../values/template.ts";
import { convertInput, unknownInput } from "../inputs.ts";
import { type Origin, wholeInput } from "../read/reading.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { checkCommand } from "./command.ts";
import { checkJob, checkTests } from "./job.ts";
import { checkSnapshot, checkValue, checkWrite, type Surroundings } from "./keys.ts";
import type { Reach } from "./reach.ts";
import { checkTemplate } from "./template.ts";

export function checkPhase(phase: Phase, origin: Origin, around: Surroundings): void {
  const templates = (key: string, value: Json | undefined): void =>
    checkValue(value, origin.at(key), around.reach);
  switch (phase.kind) {
    case "job":
      return checkJob(phase, origin, around);
    case "command":
      checkCommand(phase.command, origin.at("command"), { ...around, ways: ["env", "stdin"] });
      templates("env", phase.env);
      return templates("stdin", phase.stdin);
    case "script":
      templates("args", phase.args);
      templates("with", phase.with);
      return templates("env", phase.env);
    case "ask":
      return templates("ask", phase.question);
    case "restore":
      return checkSnapshot(phase.snapshot, origin.at("restore"), around.reach);
    case "commit":
      checkCommit(phase, origin.at("commit").key, around.reach);
      return templates("commit", phase.message);
    case "group":
      checkCount(phase.repeat?.max, origin.at("repeat").at("max"), around.reach);
      checkCount(phase.parallel, origin.at("parallel"), around.reach);
      checkTests(phase.land?.tests, origin.at("land").at("tests"), around);
      return checkWrite(phase.write ?? [], origin.at("write"), around.reach);
    case "use":
      checkWrite(phase.write ?? [], origin.at("write"), around.reach);
      checkCommit(phase, origin.at("use"), around.reach);
      return checkWith(phase, origin, around);
  }
}

function checkCommit(phase: Phase, place: YamlPosition, reach: Reach): void {
  const parallel = reach.groups.find((group) => group.parallel !== undefined);
  if (parallel && commits(phase)) {
    place.error(
      `a commit cannot happen inside ${parallel.name}, which runs in parallel; commit after that group`,
    );
  }
}

export function commits(phase: Phase, seen = new Set<Phase[]>()): boolean {
  const inner =
    phase.kind === "group" ? phase.phases : phase.kind === "use" ? phase.workflow.phases : undefined;
  if (!inner || seen.has(inner)) return phase.kind === "commit";
  seen.add(inner);
  return inner.some((part) => commits(part, seen));
}

function checkCount(count: number | true | Template | undefined, place: YamlPosition, reach: Reach): void {
  const shape = typeof count === "string" ? checkTemplate(count, place, reach) : undefined;
  if (shape?.kind === "list" || shape?.kind === "map") {
    place.error(`this is a ${shape.kind}, where a number is needed`);
  }
}

function checkWith(
  { workflow, with: given }: UsePhase,
  origin: Origin,
  { reach, inputs, configured }: Surroundings,
): void {
  for (const [name, value] of Object.entries(given)) {
    const place = origin.at("with").at(name);
    const input = Object.hasOwn(workflow.inputs, name) ? workflow.inputs[name] : undefined;
    checkValue(value, place, reach);
    if (!input) {
      place.key.error(unknownInput(workflow, name));
    } else if (typeof value !== "string" || !isComputed(value)) {
      const converted = convertInput(input.type, value);
      if ("problem" in converted) place.error(`the input ${name} ${converted.problem}`);
    } else if (input.type === "command") {
      if (inputs[wholeInput(value) ?? ""]?.type === "command") continue;
      place.error(
        `a shell runs the input ${name}, so it takes only a literal or one whole input of type command`,
      );
    } else {
      const { kind } = checkTemplate(value, place, reach);
      const fits = kind === "any" || kind === "string" || input.type === "string" || kind === input.type;
      if (!fits) place.error(`the input ${name} must be a ${input.type}, not a ${kind}`);
    }
  }
  for (const [name, input] of Object.entries(workflow.inputs)) {
    if (input.default !== undefined || Object.hasOwn(given, name) || configured.includes(name)) continue;
    origin.at("use").error(`${workflow.name} needs the input ${name}; give it under with`);
  }
}
