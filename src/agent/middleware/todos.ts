import type { Assignment } from "../assignment.ts";
import type { Middleware } from "../middleware.ts";
import { checklist } from "../tools/todo.ts";

const STEPS_BETWEEN_REMINDERS = 10;

/** Shows the open items of a neglected to-do list, and once more if the model answers with some still open. */
export function todoReminder({ conversation: { transcript } }: Assignment): Middleware {
  // A list from an earlier turn may belong to another task.
  const inherited = transcript.todos;
  const open = (): string =>
    transcript.todos === inherited ? "" : checklist(transcript.todos.filter(({ done }) => !done));
  let seenAt = 0;
  let sentBack = false;

  return {
    name: "todos",
    priority: 40,
    beforeModel({ step }) {
      if (step - seenAt <= STEPS_BETWEEN_REMINDERS || !open()) return undefined;
      seenAt = step;
      return `Still open on your to-do list:\n${open()}`;
    },
    afterModel({ calls }, { step }) {
      if (calls.includes("todo")) seenAt = step;
      if (calls.length > 0 || sentBack || !open()) return undefined;
      sentBack = true;
      return `These are still open on your to-do list:\n${open()}\nDo them or say why not, then give your whole answer again.`;
    },
  };
}
