// The fold from journal events to a conversation's transcript.
import type { AgentEvent, ReplyPart } from "../journal/events/agent-events.ts";
import { count } from "../text/format.ts";
import { withNote } from "./text.ts";

type EventOf<Type> = Extract<AgentEvent, { type: Type }>;

export type CallPart = Extract<ReplyPart, { type: "call" }>;
export type CallResult = Pick<EventOf<"agent.returned">, "status" | "text" | "images">;
export type Todo = EventOf<"agent.planned">["todos"][number];

interface Message {
  kind: "task" | "repair" | "note" | "summary";
  text: string;
}

/** A reply and the results of its calls are one entry, so that no cut can part them. */
export interface Step {
  kind: "step";
  parts: ReplyPart[];
  provider?: ReplyPart["provider"];
  begun: Set<string>;
  results: Map<string, CallResult>;
}

export type Entry = Message | Step;

export interface Transcript {
  entries: Entry[];
  todos: Todo[];
  /** The tokens counted up to the reply at `entries[index]`, leaving out its results. */
  counted?: { index: number; tokens: number } | undefined;
}

export const emptyTranscript = (): Transcript => ({ entries: [], todos: [] });

export const callsOf = (parts: readonly ReplyPart[]): CallPart[] =>
  parts.filter((part) => part.type === "call");

export const textOf = (parts: readonly ReplyPart[]): string =>
  parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("");

export const lastStep = (transcript: Transcript): Step | undefined =>
  transcript.entries.findLast((entry) => entry.kind === "step");

export const imagesIn = (entries: readonly Entry[]): number =>
  entries
    .flatMap((entry) => (entry.kind === "step" ? [...entry.results.values()] : []))
    .reduce((total, { images }) => total + (images?.length ?? 0), 0);

/** What no summary may replace: the first task, the current one, and the failures still to repair. */
export function pinned(entries: readonly Entry[]): Set<Entry> {
  const tasks = entries.filter(({ kind }) => kind === "task");
  const current = entries.findLast(({ kind }) => kind === "task" || kind === "repair");
  return new Set([tasks[0], tasks.at(-1), current].filter((entry) => entry !== undefined));
}

/** The entries once `text` has replaced the first `replaces` of them. */
export function compacted(entries: readonly Entry[], replaces: number, text: string): Entry[] {
  const pins = pinned(entries);
  return [
    ...entries.slice(0, replaces).filter((entry) => pins.has(entry)),
    { kind: "summary", text },
    ...entries.slice(replaces).map(withoutBoundThinking),
  ];
}

/** Anthropic binds a thinking block to all that came before it, and rejects it once that has changed. */
function withoutBoundThinking(entry: Entry): Entry {
  if (entry.kind !== "step") return entry;
  return {
    ...entry,
    parts: entry.parts.filter((part) => part.type !== "reasoning" || !part.provider?.anthropic),
  };
}

function unsigned(entry: Entry): Entry {
  if (entry.kind !== "step") return entry;
  const parts = entry.parts
    .filter((part) => part.type !== "reasoning" || !part.provider)
    .map((part) => ({ ...part, provider: undefined }));
  return { ...entry, parts, provider: undefined };
}

/** The entries with only their latest `keep` images. */
function trimmed(entries: readonly Entry[], keep: number): Entry[] {
  let surplus = imagesIn(entries) - keep;
  let changed = false;
  const trim = (result: CallResult): CallResult => {
    const dropped = Math.min(surplus, result.images?.length ?? 0);
    if (dropped <= 0) return result;
    surplus -= dropped;
    changed = true;
    const text = withNote(result.text, `You are not shown ${count(dropped, "image")} of this result.`);
    return { ...result, text, images: result.images?.slice(dropped) };
  };
  return entries.map((original) => {
    const entry = changed ? withoutBoundThinking(original) : original;
    if (entry.kind !== "step") return entry;
    return { ...entry, results: new Map([...entry.results].map(([id, result]) => [id, trim(result)])) };
  });
}

export function applyEvent(transcript: Transcript, event: AgentEvent): void {
  switch (event.type) {
    case "agent.told":
      transcript.entries.push({ kind: event.kind, text: event.text });
      break;
    case "agent.replied": {
      const { parts, provider } = event;
      transcript.counted = { index: transcript.entries.length, tokens: event.context.used };
      transcript.entries.push({ kind: "step", parts, provider, begun: new Set(), results: new Map() });
      break;
    }
    case "agent.calling":
      lastStep(transcript)?.begun.add(event.id);
      break;
    case "agent.returned": {
      const { id, status, text, images } = event;
      lastStep(transcript)?.results.set(id, { status, text, images });
      break;
    }
    case "agent.compacted":
      transcript.entries = compacted(transcript.entries, event.replaces, event.text);
      transcript.counted = undefined;
      break;
    case "agent.unsigned":
      transcript.entries = transcript.entries.map(unsigned);
      break;
    case "agent.trimmed":
      transcript.entries = trimmed(transcript.entries, event.keep);
      transcript.counted = undefined;
      break;
    case "agent.planned":
      transcript.todos = event.todos;
      break;
  }
}
