// claude can end a turn while its commands and subagents still run. It then tells the model of each as a prompt.
import type { JournalEvent } from "../../journal/events/events.ts";
import type { StopEvent } from "./event.ts";

/** These may be a server or a watcher, which never ends. */
const COMMANDS = ["shell", "monitor"];

export const reportsBackgroundWork = (prompt: string): boolean => /^\s*<task-notification>/.test(prompt);

/** The ids of the tasks to wait for. A command is given up once the user has gone on to another turn without it. */
export function tasksToWaitFor(
  { background }: StopEvent,
  events: readonly JournalEvent[],
  key: string,
): string[] {
  const outlasted = new Set(
    events.flatMap((event) => (event.type === "hook.waiting" && event.key !== key ? event.tasks : [])),
  );
  return background
    .filter(({ id, type }) => !COMMANDS.includes(type) || !outlasted.has(id))
    .map(({ id }) => id);
}
