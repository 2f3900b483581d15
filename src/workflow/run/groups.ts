// The kinds of group: in order, repeated, for each item, at once, and another workflow.
import { count } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { resolveInputs } from "../load/inputs.ts";
import type { Expression, GroupPhase, Json, Phase, UsePhase } from "../model.ts";
import { renderOrUnknown } from "../values/template.ts";
import { isMap, Unknown, ValueError } from "../values/value.ts";
import { countOf, holdsTrue, itemsOf } from "./conditions.ts";
import { type Frame, innerFrame, workflowFrame } from "./frame.ts";
import { labelOf } from "./item-label.ts";
import { renderWrite } from "./render.ts";
import type { Failure, Site, Visit } from "./stage.ts";
import { type NamedItem, queueingOf } from "./tickets.ts";
import { unrunnable } from "./unrunnable.ts";

/** One run of a group, filled in as it goes. */
export interface Group {
  runPhases(phases: readonly Phase[], frame: Frame): Promise<Failure | undefined>;
  /** For each round or item, its phases by name. */
  results: Record<string, unknown>[];
  /** What the group's value has besides a phase's usual fields. */
  fields: Record<string, unknown>;
  failure?: Failure | undefined;
}

interface Pass {
  visit: Visit<GroupPhase>;
  frame: Frame;
  group: Group;
  before: Snapshot;
}

/** The phases whose names can be read after these have run. Those of a `forEach` are only in its `results`. */
export function visiblePhases(phases: readonly Phase[]): Phase[] {
  return phases.flatMap((phase) =>
    phase.kind === "group" && phase.forEach === undefined ? [phase, ...visiblePhases(phase.phases)] : [phase],
  );
}

export async function runGroup(
  visit: Visit<GroupPhase | UsePhase>,
  outer: Frame,
  group: Group,
  site: Site & { before: Snapshot },
): Promise<Failure | undefined> {
  const { phase, signal, replaying } = visit;
  const bounds =
    phase.write && !replaying ? [...outer.bounds, await renderWrite(phase.write, outer, site)] : outer.bounds;
  const frame = { ...outer, bounds, signal, replaying, mayFail: outer.mayFail || phase.continueOnFailure };
  if (phase.kind === "use") return use({ ...visit, phase }, frame, group);

  const pass = { visit: { ...visit, phase }, frame, group, before: site.before };
  if (phase.forEach !== undefined) return forEach(pass, phase.forEach);

  const failure = phase.repeat
    ? await repeat(pass, phase.repeat)
    : await once(pass, passFrame(pass, `${visit.key}/`, {}));
  Object.assign(outer.values, group.results.at(-1));
  return failure;
}

/** The frame of one round or item. In it, the group's own name means the group so far. */
function passFrame(
  { visit, frame, group, before }: Pass,
  prefix: string,
  locals: Record<string, unknown>,
): Frame {
  const inner: Frame = innerFrame(frame, prefix, (name) => {
    if (name !== visit.phase.name) return Object.hasOwn(locals, name) ? locals[name] : undefined;
    return {
      ...inner.stage.changeValues(before, inner.cursor.tree, visit),
      results: group.results,
      ...locals,
    };
  });
  return inner;
}

/** Runs the group's phases once: in order, or at once. */
async function once(pass: Pass, frame: Frame): Promise<Failure | undefined> {
  const { visit, group } = pass;
  const { phases, parallel } = visit.phase;
  group.results.push(frame.values);
  if (parallel === undefined) return group.runPhases(phases, frame);

  const items = phases.map((phase): NamedItem => ({
    key: frame.prefix + phase.name,
    name: phase.name,
    names: frame.names,
    run: (stage, tree, how) => group.runPhases([phase], { ...frame, stage, cursor: { tree }, ...how }),
  }));
  return atOnce(pass, items, (index) =>
    visiblePhases(phases.slice(index, index + 1)).map(({ name }) => frame.values[name]),
  );
}

/** A round or item that was cut short before its first phase left no record, so a resume could not count it. */
function dropIfUnbegun({ visit, group }: Pass): void {
  const latest = group.results.at(-1) ?? {};
  if (!visit.phase.phases.some(({ name }) => name in latest)) group.results.pop();
}

/** Whether an earlier process began this round. A resume walks the rounds that are on record. */
function hasBegun(visit: Visit<GroupPhase>, { stage, prefix }: Frame): boolean {
  return visit.phase.phases.some((phase) => stage.recall({ ...visit, key: prefix + phase.name, phase }));
}

async function repeat(pass: Pass, loop: NonNullable<GroupPhase["repeat"]>): Promise<Failure | undefined> {
  const { visit, group } = pass;
  Object.assign(group.fields, { round: 0, previous: null });
  const max = await countOf("repeat.max", loop.max, pass.frame.names);
  const { rehearsal } = pass.frame.stage;
  let undecided = max === undefined;
  if (undecided) rehearsal?.assume(visit, "max", String(loop.max));

  /** A command that a condition read, and that could not be run. */
  let broken: Failure | undefined;

  async function test(key: "while" | "until", { names }: Frame): Promise<boolean | undefined> {
    const condition = loop[key];
    if (condition === undefined) return undefined;
    const holds = await holdsTrue(condition, names, (read) => (broken ??= unrunnable(read)));
    if (holds === undefined) rehearsal?.assume(visit, key, condition);
    undecided ||= holds === undefined;
    return holds;
  }

  for (let round = 1; ; round++) {
    const frame = passFrame(pass, `${visit.key}#${round}/`, {
      round,
      previous: group.results.at(-1) ?? null,
    });
    frame.position = { round };
    if (loop.while === undefined && round < (max ?? 1)) frame.until = loop.until;
    if ((await test("while", frame)) === false) return undefined;
    if (broken && !hasBegun(visit, frame)) {
      const message = `${broken.message} The condition of ${visit.key} reads it, so the loop stopped.`;
      return { ...broken, message };
    }
    broken = undefined;
    if (round > (max ?? 1)) break;
    const failure = await once(pass, frame);
    if (failure) dropIfUnbegun(pass);
    Object.assign(group.fields, { round: group.results.length, previous: group.results.at(-2) ?? null });
    if (failure) return failure;
    if (await test("until", frame)) return undefined;
  }

  if (undecided || loop.exhausted === "continue" || (loop.until ?? loop.while) === undefined) {
    return undefined;
  }
  const state =
    loop.until === undefined ? `\`${loop.while}\` is still true` : `\`${loop.until}\` is still false`;
  return {
    key: visit.key,
    reason: "exhausted",
    message: `After ${count(group.results.length, "round")}, ${state}.`,
  };
}

async function forEach(pass: Pass, list: Expression): Promise<Failure | undefined> {
  const { visit, group } = pass;
  const { phases, parallel } = visit.phase;
  const known = await itemsOf(list, pass.frame.names);
  if (!known) pass.frame.stage.rehearsal?.assume(visit, "forEach", list);
  const values: unknown[] = known ?? [new Unknown("item")];
  const frames = values.map((item, index) => passFrame(pass, `${visit.key}#${index + 1}/`, { item }));
  for (const [index, frame] of frames.entries()) {
    frame.values.item = values[index];
    frame.position = { label: labelOf(values[index]) };
  }
  group.fields.item = values.at(-1) ?? null;

  if (parallel === undefined) {
    for (const frame of frames) {
      group.results.push(frame.values);
      const failure = await group.runPhases(phases, frame);
      if (!failure) continue;
      dropIfUnbegun(pass);
      return failure;
    }
    return undefined;
  }

  group.results.push(...frames.map((frame) => frame.values));
  const items = frames.map((frame, index): NamedItem => ({
    key: frame.prefix.slice(0, -1),
    name: String(index + 1),
    names: frame.names,
    run: (stage, tree, how) =>
      group.runPhases(phases, Object.assign(frame, { stage, cursor: { tree } }, how)),
  }));
  return atOnce(pass, items, (index) => visiblePhases(phases).map(({ name }) => frames[index]?.values[name]));
}

/** `valuesOf` gives an item's phases, which read as failed when its work could not be merged. */
async function atOnce(
  { visit, frame }: Pass,
  items: NamedItem[],
  valuesOf: (index: number) => unknown[],
): Promise<Failure | undefined> {
  const { parallel = 1, land } = visit.phase;
  const width = parallel === true ? items.length : await countOf("parallel", parallel, frame.names);
  const { failures, failure, tree } = land
    ? await frame.stage.queue(visit, await queueingOf(land, items, width ?? 1, frame))
    : await frame.stage.fanOut(visit, items, width ?? 1);
  frame.cursor.tree = tree ?? frame.cursor.tree;
  for (const [index, each] of failures.entries()) {
    if (each?.reason !== "conflict") continue;
    for (const value of valuesOf(index).filter(isMap)) {
      Object.assign(value, { ok: false, status: "failed", reason: "conflict", data: null });
    }
  }
  return failure;
}

async function use(
  { key, phase }: Visit<UsePhase>,
  outer: Frame,
  group: Group,
): Promise<Failure | undefined> {
  const given = (await renderOrUnknown(phase.with, outer.names)) as Record<string, Json>;
  const resolved = resolveInputs(phase.workflow, { given, configured: outer.settings.inputs });
  if ("errors" in resolved) throw new ValueError(resolved.errors.join(" "));

  const frame = workflowFrame({ ...outer, prefix: `${key}/` }, resolved.inputs, phase.workflow.file);
  group.fields.phases = frame.values;
  const failure = await group.runPhases(phase.workflow.phases, frame);

  const last = visiblePhases(phase.workflow.phases)
    .filter(({ kind }) => kind !== "group")
    .map(({ name }) => frame.values[name])
    .filter(isMap)
    .findLast(({ status }) => status !== "skipped");
  if (last) {
    Object.assign(group.fields, { output: last.output, facts: last.facts, data: failure ? null : last.data });
  }
  return failure;
}
