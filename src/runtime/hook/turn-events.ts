// The events with which a conversation and a turn begin. They are those of a job at the gate.
import { randomUUID } from "node:crypto";
import type { EventOf, KeyedEvent } from "../../journal/events/events.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { HookEvent, PromptEvent, StopEvent } from "./event.ts";

export type Terms = Pick<EventOf<"job.started">, "tree" | "base" | "head" | "tests" | "confined">;

type Start = Pick<
  EventOf<"run.started">,
  "kind" | "cli" | "workflow" | "source" | "inputs" | "overrides" | "budget" | "isolate"
>;

export const conversationStart = (event: HookEvent): Start => ({
  kind: "conversation",
  cli: event.cli,
  workflow: event.cli,
  source: null,
  inputs: event.name === "UserPromptSubmit" ? { task: event.prompt } : {},
  overrides: {},
  budget: {},
  isolate: false,
});

export const jobStarted = (before: Snapshot, terms: Terms): KeyedEvent => ({
  type: "job.started",
  before,
  baseline: before,
  scope: { write: ["**"], bounds: [], protect: [] },
  checks: [],
  ...terms,
});

export const attemptStarted = ({ cli, model }: HookEvent, attempt: number, prompt: string): KeyedEvent => ({
  type: "attempt.started",
  attempt,
  executor: cli,
  model,
  canWrite: true,
  prompt,
});

/** `last` is the files as the conversation last saw them. `base` is where the proof starts, if that is not `before`. */
export const turnBegan = (
  event: PromptEvent,
  { last, before, ...terms }: { last: Snapshot; before: Snapshot } & Pick<Terms, "base" | "head">,
): KeyedEvent[] => [
  { type: "message.received", id: event.turn ?? randomUUID(), text: event.prompt },
  ...(last === before ? [] : [{ type: "files.edited", from: last, to: before } as const]),
  { type: "phase.started", kind: "job", before },
  jobStarted(before, { tree: before, ...terms }),
  attemptStarted(event, 1, event.prompt),
];

export const modelAnswered = (
  { model, answer }: StopEvent,
  attempt: number,
  tree: Snapshot,
): KeyedEvent[] => [
  ...(model ? [{ type: "worker.started", model } as const] : []),
  { type: "attempt.answered", attempt, answer, denied: [], strayed: [], tree },
];
