// Stands for a later claude or codex: newer-cli.js PROGRAM ARGS... runs the real one, gives each of its events a new
// field, and surrounds it with events that no version has yet.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const UNKNOWN = [
  { type: "novelty", error: { message: "You hit your usage limit." }, is_error: true },
  { type: "system", subtype: "novelty", status: "failed" },
  { type: "stream_event", event: { type: "novelty" } },
  { type: "assistant", message: { id: "novelty", content: [{ type: "novelty" }] } },
  { type: "rate_limit_event", rate_limit_info: "novelty" },
  { type: "control_request", request_id: "novelty", request: { subtype: "novelty" } },
  { type: "item.started", item: { id: "novelty", type: "novelty" } },
  { type: "item.completed", item: { id: "novelty", type: "novelty", status: "failed" } },
  { type: "turn.novelty", item: { novelty: true } },
  null,
  ["novelty"],
];

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["inherit", "pipe", "inherit"] });
child.on("exit", (code) => (process.exitCode = code));
for await (const line of createInterface({ input: child.stdout })) {
  const isEvent = /^\{".*\}$/.test(line);
  const events = isEvent ? [...UNKNOWN, { ...JSON.parse(line), novelty: {} }, ...UNKNOWN] : [];
  console.log(isEvent ? events.map((event) => JSON.stringify(event)).join("\n") : line);
}
