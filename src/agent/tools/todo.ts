import * as z from "zod";
import type { AgentHistory } from "../history.ts";
import { defineTool, type Tool } from "../tool.ts";
import type { Todo } from "../transcript.ts";

export const checklist = (todos: readonly Todo[]): string =>
  todos.map(({ text, done }) => `- [${done ? "x" : " "}] ${text}`).join("\n");

export function todoTool(conversation: AgentHistory): Tool {
  return defineTool({
    name: "todo",
    description: "Replaces your to-do list, which outlasts compaction. Keep one for work of several steps.",
    input: z.object({ todos: z.array(z.object({ text: z.string().max(300), done: z.boolean() })).max(50) }),
    summary: ({ todos }) => `${todos.filter(({ done }) => done).length} of ${todos.length} done`,
    run({ todos }) {
      conversation.record({ type: "agent.planned", todos });
      return checklist(todos) || "The list is empty.";
    },
  });
}
