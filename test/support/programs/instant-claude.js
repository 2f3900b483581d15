// Stands in for claude, with no model behind it: instant-claude.js FILE ANSWER ARGS...
// It adds a line to the file, and prints the least that claude would print around the answer.
import { appendFileSync, readSync } from "node:fs";

const [file, answer, ...args] = process.argv.slice(2);
if (!args.includes("status")) {
  // Its input stays open until it has answered, so it waits only for the first of it.
  readSync(0, Buffer.alloc(65_536));
  appendFileSync(file, `${process.pid}\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    { type: "system", subtype: "init", session_id: `session-${process.pid}` },
    { type: "assistant", message: { id: "message", content: [{ type: "text", text: answer }], usage } },
    { type: "result", subtype: "success", is_error: false, result: answer, usage, total_cost_usd: 0 },
  ];
  process.stdout.write(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
}
