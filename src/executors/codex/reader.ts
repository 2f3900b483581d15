import type { NoAnswer, Turn } from "../../job/executor.ts";
import type { ResumeToken, Usage } from "../../journal/events/worker-events.ts";
import { finalAnswer } from "../../verify/input/final-answer.ts";
import type { EventReader } from "../converse.ts";
import { inBrief, noAnswer } from "../failure.ts";
import { relativeTo, summarise } from "../tool-summary.ts";
import { codexHome } from "./account.ts";
import { codexEvent, type Item } from "./events.ts";
import { failureOf, refusedPatches } from "./outcome.ts";
import { followRollout } from "./rollout.ts";

/** Nothing for an item that is no tool call, such as the to-do list that stays open all turn. */
function toolOf(item: Item, cwd: string): { name: string; summary: string } | undefined {
  const call = (name: string, input: Record<string, unknown>) => ({ name, summary: summarise(input, cwd) });
  switch (item.type) {
    case "command_execution":
      return call("shell", { command: item.command?.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, "$2") });
    case "file_change":
      return call("apply_patch", { path: item.changes.map(({ path }) => relativeTo(cwd, path)).join(", ") });
    case "mcp_tool_call":
      return call(`mcp__${item.server}__${item.tool}`, item.arguments);
    case "web_search":
      return call("web_search", { query: item.query });
    case "collab_tool_call":
      return call(item.tool ?? "agent", { query: "" });
    default:
      return undefined;
  }
}

export function codexReader(
  { cwd, billing }: { cwd: string; billing: string | undefined },
  resume: ResumeToken | undefined,
  emit: Turn["emit"],
): EventReader {
  const answer = finalAnswer();
  const started = new Set<string>();
  let rollout = resume && followRollout(codexHome(cwd), resume.id);
  // The record is ahead of the journal if the last turn was killed.
  const before = rollout?.().total ?? resume?.spent;
  let total = before;
  let id: string | undefined;
  let model: string | undefined;
  let ending: "completed" | NoAnswer | undefined;
  let hopeless: NoAnswer | undefined;

  const conversation = (): ResumeToken | undefined => (id === undefined ? undefined : { id, spent: total });

  function reportTotal(latest: Usage | undefined): void {
    if (
      !latest ||
      (latest.inputTokens === total?.inputTokens && latest.outputTokens === total.outputTokens)
    ) {
      return;
    }
    total = latest;
    // The figures add up over resumes. If they have fallen, codex has lost the earlier ones.
    const earlier = before && before.inputTokens <= latest.inputTokens ? before : undefined;
    const inputTokens = latest.inputTokens - (earlier?.inputTokens ?? 0);
    const outputTokens = latest.outputTokens - (earlier?.outputTokens ?? 0);
    emit({ type: "worker.usage", usage: { inputTokens, outputTokens, usd: null } });
  }

  function poll(): void {
    if (id === undefined || !rollout) return;
    const state = rollout();
    if (state.model !== model) emit({ type: "worker.started", model: (model = state.model) });
    if (ending !== "completed") reportTotal(state.total);
  }

  function readItem(item: Item, completed: boolean): void {
    if (completed && item.type === "agent_message") emit({ type: "worker.said", text: item.text ?? "" });
    if (completed && item.type === "error") {
      emit({ type: "worker.notice", text: inBrief(item.message ?? "") });
    }
    const tool = toolOf(item, cwd);
    if (!tool) return;
    if (!started.has(item.id)) emit({ type: "tool.started", id: item.id, ...tool });
    started.add(item.id);
    if (completed) {
      emit({ type: "tool.finished", id: item.id, ok: (item.status ?? "completed") === "completed" });
    }
  }

  function read(raw: unknown): void {
    answer.add(raw);
    const event = codexEvent.safeParse(raw).data;
    switch (event?.type) {
      case "thread.started":
        // Asked for a thread that it does not know, codex may start an empty one without a word.
        if (resume && resume.id !== event.thread_id) {
          hopeless = noAnswer("worker", `codex no longer has the thread ${resume.id}.`);
          return;
        }
        id = event.thread_id;
        rollout ??= followRollout(codexHome(cwd), id);
        return emit({ type: "worker.started", conversation: conversation(), billing });
      case "item.started":
      case "item.completed":
        poll();
        return readItem(event.item, event.type === "item.completed");
      case "error":
        // Any other error is repeated by the `turn.failed` that follows it.
        if (event.message.startsWith("Reconnecting")) {
          emit({ type: "worker.notice", text: inBrief(event.message) });
        }
        return;
      case "turn.completed":
        ending = "completed";
        return reportTotal(event.usage ?? rollout?.().total);
      case "turn.failed":
        ending = failureOf(event.error.message);
        return;
      default:
    }
  }

  return {
    read,
    poll,
    conversation,
    hopeless: () => hopeless,
    finished: () => ending !== undefined,
    reply: (stderr) =>
      typeof ending === "object" ? ending : { ok: true, text: answer.text(), denied: refusedPatches(stderr) },
  };
}
