import { randomUUID } from "node:crypto";
import type { AgentEvent, MemoryEvent } from "../journal/events/agent-events.ts";
import { applyEvent, callsOf, emptyTranscript, lastStep, type Transcript } from "./transcript.ts";

/** The part of a run's journal that the agent uses. */
export interface AgentJournal {
  readonly folder: string;
  readonly events: readonly { type: string }[];
  append(event: (AgentEvent | MemoryEvent) & { key: string }): void;
}

type Unaddressed<Event> = Event extends unknown ? Omit<Event, "conversation"> : never;

export interface AgentHistory {
  readonly id: string;
  readonly transcript: Transcript;
  /** Writes the event to the journal, then applies it to the transcript. */
  record(event: Unaddressed<AgentEvent>): void;
}

/** The journal masks secrets, so a transcript is folded from it only once. After that it keeps the true text. */
const live = new WeakMap<AgentJournal, Map<string, Transcript>>();

function replay(journal: AgentJournal, id: string): Transcript {
  const transcript = emptyTranscript();
  for (const event of journal.events) {
    if (event.type.startsWith("agent.") && (event as AgentEvent).conversation === id) {
      applyEvent(transcript, event as AgentEvent);
    }
  }
  return transcript;
}

/** Continues the conversation `id` on behalf of the phase `key`, or starts one. An unknown id has no entries. */
export function openHistory(journal: AgentJournal, key: string, id: string = randomUUID()): AgentHistory {
  const transcripts = live.get(journal) ?? new Map<string, Transcript>();
  const transcript = transcripts.get(id) ?? replay(journal, id);
  live.set(journal, transcripts.set(id, transcript));

  const conversation: AgentHistory = {
    id,
    transcript,
    record(event) {
      const addressed = { ...event, conversation: id };
      journal.append({ ...addressed, key });
      applyEvent(transcript, addressed);
    },
  };
  settleOpenCalls(conversation);
  return conversation;
}

const UNKNOWN =
  "The run was interrupted during this call, so it may or may not have taken effect. " +
  "It was not run again. Check before you repeat it.";
const SKIPPED = "The run was interrupted before this call began. It did nothing.";

function settleOpenCalls(conversation: AgentHistory): void {
  const step = lastStep(conversation.transcript);
  if (!step) return;
  for (const { id } of callsOf(step.parts).filter((call) => !step.results.has(call.id))) {
    conversation.record(
      step.begun.has(id)
        ? { type: "agent.returned", id, status: "unknown", text: UNKNOWN }
        : { type: "agent.returned", id, status: "skipped", text: SKIPPED },
    );
  }
}
