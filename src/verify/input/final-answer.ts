import { isRecord } from "../claims.ts";

/** Follows the JSON events of `claude -p` or `codex exec`, to tell what the agent said at the end. */
export interface FinalAnswer {
  /** Takes the next event. Whatever is not an event of either program is passed over. */
  add(event: unknown): void;
  /** What was said since the last tool call: never a tool's output, nor a subagent's words. */
  text(): string;
}

/**
 * Items of codex that are work, and so make what was said before them an interim remark. Any other, such as one
 * that a later version adds, must not cost the answer.
 */
const WORK = new Set<unknown>([
  "command_execution",
  "file_change",
  "mcp_tool_call",
  "collab_tool_call",
  "web_search",
]);

export function finalAnswer(): FinalAnswer {
  /** Of turns that have ended. A background command makes claude add a turn after its real answer. */
  const settled: string[] = [];
  let said: string[] = [];
  let continues = false;

  function say(text: unknown): void {
    if (typeof text !== "string") return;
    said.push(continues ? (said.pop() ?? "") + text : text);
    continues = false;
  }

  function addClaude(event: Record<string, unknown>): void {
    const content =
      isRecord(event.message) && Array.isArray(event.message.content) ? event.message.content : [];
    // At a token limit claude prompts itself to go on, and its `result` then holds only the tail.
    if (event.type === "user") continues = event.isSynthetic === true;
    for (const part of event.type === "assistant" ? content.filter(isRecord) : []) {
      if (part.type === "tool_use") said = [];
      else if (part.type === "text") say(part.text);
    }
    if (event.type === "result") {
      if (said.length === 0) say(event.result);
      settled.push(...said.splice(0));
    }
  }

  return {
    add(event) {
      if (!isRecord(event) || event.parent_tool_use_id) return;
      if (!isRecord(event.item)) addClaude(event);
      else if (event.item.type !== "agent_message") said = WORK.has(event.item.type) ? [] : said;
      else if (event.type === "item.completed") say(event.item.text);
    },
    text: () => [...settled, ...said].filter(Boolean).join("\n\n"),
  };
}
