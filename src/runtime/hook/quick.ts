// Most turns only talk. Where nothing has changed since the hook last looked, they are recorded without the engine.
import manifest from "../../../package.json" with { type: "json" };
import type { JournalEvent, KeyedEvent, NewEvent } from "../../journal/events/events.ts";
import { runFolder } from "../../journal/file/layout.ts";
import { appendToTail } from "../../journal/file/tail.ts";
import { stateFolder } from "../../paths/project.ts";
import { nestingDepth } from "../../process/environment.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import type { HookEvent, PromptEvent, StopEvent } from "./event.ts";
import { rootOf, runIdOf, tryHold } from "./place.ts";
import { conversationStart, modelAnswered, turnBegan } from "./turn-events.ts";
import { saveTurnStart } from "./turn-start.ts";
import { type LastSeen, stillAsSeen } from "./last-seen.ts";

const keyed = (key: string, events: KeyedEvent[]): NewEvent[] => events.map((event) => ({ ...event, key }));

/** Gives false, with nothing recorded, for an event that needs more. One that it takes has no reply. */
export async function recordQuickly(event: HookEvent): Promise<boolean> {
  if (nestingDepth() > 0) return true;
  if (event.name === "Stop" && (event.background.length > 0 || /HK_RESULT/i.test(event.answer))) return false;
  const root = rootOf(event);
  const seen = await stillAsSeen(root);
  if (!seen) return false;
  await learnSecrets(root);

  const id = runIdOf(event, root);
  const folder = runFolder(stateFolder(), id);
  const lock = tryHold(id, event);
  if ("heldBy" in lock) return false;
  try {
    if (event.name === "Stop") return appendToTail(folder, (last) => endOfTurn(event, seen, last));
    return appendToTail(folder, (last) => {
      const events = last.length === 0 ? firstTurn(event, seen, id, root) : nextTurn(event, seen, last);
      const { settings, stashes } = seen;
      if (events) saveTurnStart(folder, { transcript: event.transcript, settings, stashes });
      return events;
    });
  } finally {
    lock.release();
  }
}

const firstTurn = (
  event: PromptEvent,
  { tree, origin }: LastSeen,
  run: string,
  workspace: string,
): NewEvent[] => [
  {
    type: "run.started",
    run,
    workspace,
    version: manifest.version,
    ...conversationStart(event),
    ...origin,
    tree,
  },
  ...keyed("turn#1", turnBegan(event, { last: tree, before: tree, head: origin.head ?? null })),
];

/** Only after a turn that ended with the files as they are now. */
function nextTurn(
  event: PromptEvent,
  { tree, origin }: LastSeen,
  [turn, run]: JournalEvent[],
): NewEvent[] | undefined {
  if (turn?.type !== "phase.settled" || run?.type !== "run.settled" || turn.after !== tree) return undefined;
  const key = turn.key.replace(/\d+$/, (number) => `${Number(number) + 1}`);
  return [
    { type: "run.resumed", overrides: {}, budget: {} },
    ...keyed(key, turnBegan(event, { last: tree, before: tree, head: origin.head ?? null })),
  ];
}

/** Only for a turn to which nothing has happened, and which has nothing of an earlier one to prove. */
function endOfTurn(
  event: StopEvent,
  { tree }: LastSeen,
  [job, attempt]: JournalEvent[],
): NewEvent[] | undefined {
  if (job?.type !== "job.started" || attempt?.type !== "attempt.started") return undefined;
  if (job.before !== tree || job.base !== undefined) return undefined;
  const said = { output: event.answer.trim(), data: null, facts: [], verified: false };
  const files = { changed: [], before: tree, after: tree };
  return [
    ...keyed(job.key, [
      ...modelAnswered(event, 1, tree),
      { type: "attempt.judged", attempt: 1, claims: [], faults: [], baseline: tree, tree },
      { type: "phase.settled", status: "accepted", attempts: 1, executor: event.cli, ...said, ...files },
    ]),
    { type: "run.settled", status: "accepted", usage: { inputTokens: 0, outputTokens: 0, usd: null } },
  ];
}
