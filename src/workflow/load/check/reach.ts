// Which names a template or an expression can read at one point in a workflow.
import { quote, suggest } from "../../../text/nearest.ts";
import type { GroupPhase, Phase, Workflow } from "../../model.ts";
import type { PhaseShapes } from "./phase-shapes.ts";
import { ANY, listShape, mapShape, type MapShape, type Shape, STRING } from "./shape.ts";

const LOOP_KEYS = new Map([
  ["round", "repeat"],
  ["previous", "repeat"],
  ["item", "forEach"],
]);

const FOLDERS = mapShape(["workflow", "run", "state"].map((name): [string, Shape] => [name, STRING]));

export class Reach implements MapShape {
  readonly kind = "map";
  /** Every phase of the file, with the groups around it, outermost first. */
  readonly declared = new Map<string, { phase: Phase; groups: GroupPhase[] }>();
  /** The phases that have run by now, and the groups that are running. */
  readonly visible = new Map<string, Phase>();
  /** The groups around this point, outermost first. */
  readonly groups: GroupPhase[] = [];
  readonly #inputs: Shape;
  readonly #shapes: PhaseShapes;

  constructor(workflow: Workflow, shapes: PhaseShapes) {
    this.#shapes = shapes;
    const inputs = Object.entries(workflow.inputs).map(([name, { type }]): [string, Shape] => {
      if (type === "string") {
        return [name, { kind: "string", hint: `declare the input ${name} with another type` }];
      }
      return [name, type === "list" ? listShape(ANY) : type === "command" ? STRING : { kind: type }];
    });
    const known = mapShape(inputs);
    const names = Object.keys(workflow.inputs);
    this.#inputs = {
      ...known,
      missing: (name) => `unknown input ${quote(name)}${suggest(name, names) || "; declare it under inputs"}`,
    };
  }

  field(name: string): Shape | undefined {
    if (name === "inputs") return this.#inputs;
    if (name === "folders") return FOLDERS;
    if (name === "phases") return this;
    if (LOOP_KEYS.has(name)) {
      const loop = this.groups.findLast((group) =>
        name === "item" ? group.forEach !== undefined : group.repeat,
      );
      return loop && this.#shapes.running(loop).field(name);
    }
    const phase = this.visible.get(name);
    if (phase?.kind === "group" && this.groups.includes(phase)) return this.#shapes.running(phase);
    return phase && this.#shapes.of(phase);
  }

  missing(name: string): string {
    if (LOOP_KEYS.has(name)) return `${name} exists only inside a group with ${LOOP_KEYS.get(name)}`;
    const declared = this.declared.get(name);
    if (!declared) {
      const inputs = this.#inputs.kind === "map" && this.#inputs.field(name);
      return `unknown name ${quote(name)}${inputs ? `; did you mean "inputs.${name}"?` : suggest(name, this.#names())}`;
    }
    const closed = declared.groups.find(
      (group) => group.forEach !== undefined && !this.groups.includes(group),
    );
    if (closed && this.visible.has(closed.name)) {
      return `${name} runs once for each item of ${closed.name}; outside that group, read it from ${closed.name}.results`;
    }
    const shared = declared.groups.findLast((group) => this.groups.includes(group));
    if (shared?.parallel !== undefined && shared.forEach === undefined) {
      return `${name} has not run yet here: the phases of ${shared.name} run in parallel`;
    }
    const loop = declared.groups.findLast((group) => group.repeat && this.groups.includes(group));
    const innermost = loop === this.groups.findLast((group) => group.repeat);
    const hint = loop ? `; its last round is ${innermost ? "" : `${loop.name}.`}previous.${name}` : "";
    return `${name} has not run yet here${hint}`;
  }

  *#names(): Iterable<string> {
    yield* ["inputs", ...LOOP_KEYS.keys()].filter((name) => this.field(name));
    yield* this.visible.keys();
  }
}
