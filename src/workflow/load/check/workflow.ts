// Walks a workflow in the order it would run, checking each reference against what exists by then.
import { quote } from "../../../text/nearest.ts";
import type { GroupPhase, Phase, Workflow } from "../../model.ts";
import type { Origin } from "../read/reading.ts";
import { BUILT_IN_EXECUTORS } from "../schema.ts";
import { checkExpression } from "./expression.ts";
import { checkValue, type Surroundings } from "./keys.ts";
import { lasting, PhaseShapes } from "./phase-shapes.ts";
import { checkPhase } from "./phase.ts";
import { Reach } from "./reach.ts";
import { ANY } from "./shape.ts";

const RESERVED = new Set(
  [
    "inputs folders round previous item phases",
    // Liquid
    "true false nil null empty blank and or not contains forloop",
    // CEL
    "as break const continue else for function if import in let loop package namespace return var void while prototype",
  ].flatMap((words) => words.split(" ")),
);

export interface Setting extends Pick<Surroundings, "executors" | "mcp" | "configured"> {
  origins: Map<Phase, Origin>;
  /** Where the files that the first phases name must be; undefined when that cannot be known. */
  workspace: string | undefined;
}

export function checkWorkflow(workflow: Workflow, { origins, workspace, ...setting }: Setting): void {
  const shapes = new PhaseShapes(origins);
  const reach = new Reach(workflow, shapes);
  const executors = [
    ...new Set([...BUILT_IN_EXECUTORS, ...setting.executors, ...Object.keys(workflow.executors)]),
  ];
  const around: Surroundings = {
    ...setting,
    executors,
    reach,
    inputs: workflow.inputs,
    untouched: workspace,
  };
  const show = (phases: Phase[]): void =>
    lasting(phases).forEach((phase) => reach.visible.set(phase.name, phase));
  const hide = (phases: Phase[]): void =>
    lasting(phases).forEach((phase) => reach.visible.delete(phase.name));

  function declare(phases: Phase[], groups: GroupPhase[]): void {
    for (const phase of phases) {
      const problem = nameProblem(phase.name, reach);
      if (problem) origins.get(phase)?.at("name").error(problem);
      else reach.declared.set(phase.name, { phase, groups });
      if (phase.kind === "group") declare(phase.phases, [...groups, phase]);
    }
  }

  function visit(phase: Phase): void {
    const origin = origins.get(phase);
    if (!origin) return;
    if (phase.when !== undefined) checkExpression(phase.when, "boolean", origin.at("when"), reach);
    checkPhase(phase, origin, around);
    if (phase.kind === "group") visitGroup(phase, origin);
    else if (phase.kind !== "ask" && (phase.kind !== "job" || phase.write.length + phase.checks.length > 0)) {
      around.untouched = undefined;
    }
    // A person who is asked may also make files.
    if (phase.kind === "ask" || phase.humanConfirm) around.untouched = undefined;
    reach.visible.set(phase.name, phase);
  }

  function visitGroup(group: GroupPhase, origin: Origin): void {
    const { forEach, repeat, phases } = group;
    if (forEach !== undefined) {
      const list = checkExpression(forEach, "list", origin.at("forEach"), reach);
      shapes.items.set(group, list.kind === "list" ? list.item : ANY);
    }
    if (group.when !== undefined) around.untouched = undefined;
    reach.visible.set(group.name, group);
    reach.groups.push(group);
    if (repeat?.while !== undefined) {
      checkExpression(repeat.while, "boolean", origin.at("repeat").at("while"), reach);
    }
    for (const key of ["id", "title", "after"] as const) {
      checkValue(group.land?.[key], origin.at("land").at(key), reach);
    }

    const together = group.parallel !== undefined && forEach === undefined;
    for (const phase of phases) {
      visit(phase);
      if (together) hide([phase]);
    }
    if (together) show(phases);

    if (repeat?.until !== undefined) {
      checkExpression(repeat.until, "boolean", origin.at("repeat").at("until"), reach);
    }
    reach.groups.pop();
    if (forEach !== undefined) hide(phases);
  }

  declare(workflow.phases, []);
  workflow.phases.forEach(visit);
}

function nameProblem(name: string, reach: Reach): string | undefined {
  // A missing name has been reported.
  if (name === "") return undefined;
  if (!/^[a-z][\w-]{0,99}$/i.test(name)) {
    return `${quote(name)} cannot name a phase: use a letter, then up to 99 letters, digits, _ and -`;
  }
  if (RESERVED.has(name)) {
    return `${quote(name)} is reserved in templates and conditions; give the phase another name`;
  }
  return reach.declared.has(name) ? `another phase is already named ${quote(name)}` : undefined;
}
