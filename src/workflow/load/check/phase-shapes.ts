// The shapes of the values that phases leave behind.
import type { GroupPhase, Phase } from "../../model.ts";
import type { Origin } from "../read/reading.ts";
import {
  ANY,
  BOOLEAN,
  FACT,
  listShape,
  type MapShape,
  mapShape,
  NUMBER,
  PROOF,
  type Shape,
  shapeOfOutput,
  STRING,
} from "./shape.ts";

type Field = [string, Shape | (() => Shape)];

const CHANGES: Field[] = Object.entries({
  changed: listShape(STRING),
  diff: STRING,
  before: STRING,
  after: STRING,
});

const USUAL: [string, Shape][] = Object.entries({
  output: STRING,
  tail: STRING,
  facts: listShape(FACT),
  ok: BOOLEAN,
  status: { kind: "string", words: ["accepted", "failed", "skipped"] },
  reason: STRING,
  exitCode: NUMBER,
});

/** The phases whose names outlast a list of phases: all but those inside a `forEach`. */
export function lasting(phases: Phase[]): Phase[] {
  return phases.flatMap((phase) =>
    phase.kind === "group" && phase.forEach === undefined ? [phase, ...lasting(phase.phases)] : [phase],
  );
}

export class PhaseShapes {
  /** The shape of each `forEach` group's item, once its expression has been checked. */
  readonly items = new Map<GroupPhase, Shape>();
  readonly #origins: Map<Phase, Origin>;
  readonly #shapes = new Map<Phase, Shape>();
  readonly #running = new Map<GroupPhase, MapShape>();

  constructor(origins: Map<Phase, Origin>) {
    this.#origins = origins;
  }

  of(phase: Phase): Shape {
    const shape = this.#shapes.get(phase) ?? this.#build(phase);
    this.#shapes.set(phase, shape);
    return shape;
  }

  /** A group, as the phases inside it see it. */
  running(group: GroupPhase): MapShape {
    const known = this.#running.get(group);
    if (known) return known;
    const fields = [...CHANGES, ...this.#rounds(group), ...this.#item(group)];
    if (group.repeat) fields.push(["previous", mapShape(this.#named(group.phases), "phase")]);
    const soFar = mapShape(fields);
    const shape: MapShape = {
      ...soFar,
      missing: (name, holder) =>
        name === "data" || USUAL.some(([usual]) => usual === name)
          ? `${holder} is still running here, so it has no ${name} yet`
          : soFar.missing(name, holder),
    };
    this.#running.set(group, shape);
    return shape;
  }

  #build(phase: Phase): Shape {
    if (this.#origins.get(phase)?.opaque && phase.kind !== "job") return ANY;
    const fields: Field[] = [...USUAL, ...CHANGES, ["data", this.#data(phase)]];
    if (phase.kind === "job") fields.push(["executor", STRING], ["verified", BOOLEAN], ["proof", PROOF]);
    if (phase.kind === "use") fields.push(["phases", mapShape(this.#named(phase.workflow.phases), "phase")]);
    if (phase.kind === "group") fields.push(...this.#rounds(phase));
    return mapShape(fields);
  }

  #rounds(group: GroupPhase): Field[] {
    const results = listShape(mapShape([...this.#named(group.phases), ...this.#item(group)], "phase"));
    return group.repeat
      ? [
          ["results", results],
          ["round", NUMBER],
        ]
      : [["results", results]];
  }

  #item(group: GroupPhase): Field[] {
    return group.forEach === undefined ? [] : [["item", () => this.items.get(group) ?? ANY]];
  }

  #named(phases: Phase[]): [string, () => Shape][] {
    return lasting(phases).map((phase) => [phase.name, () => this.of(phase)]);
  }

  #data(phase: Phase): Shape {
    if (this.#origins.get(phase)?.opaque) return ANY;
    if (phase.kind === "use") {
      const last = phase.workflow.phases.at(-1);
      return last && last.when === undefined ? this.#data(last) : ANY;
    }
    if (phase.kind === "command" || phase.kind === "script" || phase.kind === "group") return ANY;
    if (phase.kind === "job" && phase.output) return shapeOfOutput(phase.output);
    const cure = phase.kind === "job" ? "declare it under that job's output" : "its result is in .output";
    return {
      kind: "map",
      field: () => undefined,
      missing: (name, holder) => `${holder} has no field "${name}"; ${cure}`,
    };
  }
}
