import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./project.ts";

/**
 * A scripted ACP agent. Put its `settings` into `executors`.
 *
 * `turns` has the steps for each prompt, and the last is used for any more. A step is a string to say, or one of
 * `{ update }`, `{ send: message }`, `{ print: line }`, `{ ask: toolCall }`, `{ write: { path: text } }`,
 * `{ flood: "words" | "calls" | "requests" }`, `{ untilCancelled }`, `{ exit }` and `{ reply }`, which ends the
 * prompt with that `result` or `error`. `replies` has the same for other methods; null is no reply at all.
 */
export function scriptedAgent(project, turns, replies = {}) {
  const [scriptFile, logFile] = [join(project.scratch, "agent.json"), join(project.scratch, "agent.jsonl")];
  const program = join(packageRoot, "test/support/programs/scripted-acp-agent.js");
  writeFileSync(scriptFile, JSON.stringify({ turns, replies }));
  writeFileSync(logFile, "");
  const log = () =>
    readFileSync(logFile, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  return {
    settings: { acp: ["node", program, scriptFile, logFile] },
    /** Every message that it got, with its `pid`. */
    log,
    /** The parameters of each request of this method. */
    got: (method) => log().flatMap((message) => (message.method === method ? [message.params] : [])),
    isWaiting: () => log().some(({ waits }) => waits),
  };
}
