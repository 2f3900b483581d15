// A scripted agent on the Agent Client Protocol. It writes the messages itself, so that it can get them wrong.
// test/support/scripted-acp.ts describes its script.
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

const [scriptFile, logFile] = process.argv.slice(2);
const { turns, replies = {} } = JSON.parse(readFileSync(scriptFile, "utf8"));
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
const waiting = new Map();
const sessionId = replies["session/new"]?.result?.sessionId ?? "talk";

async function print(line) {
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, "drain");
}
const send = (message) => print(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (fields) => send({ method: "session/update", params: { sessionId, update: fields } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const receive = (key) => new Promise((resolve) => waiting.set(key, resolve));

async function ask(toolCall, index) {
  const id = `ask${index}`;
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
    kind,
    optionId: `${kind}!`,
  }));
  const params = { sessionId, toolCall: { toolCallId: id, ...toolCall }, options };
  const answered = receive(id);
  await send({ id, method: "session/request_permission", params });
  await answered;
  await update({ sessionUpdate: "tool_call_update", toolCallId: id, status: "completed" });
}

const FLOODS = {
  words: () => say("x".repeat(50_000)),
  calls: (index) => update({ sessionUpdate: "tool_call", toolCallId: `call${index}` }),
  requests: (index) => send({ id: index, method: "_vendor/unknown" }),
};

async function play(id, steps) {
  for (const [index, step] of steps.entries()) {
    if (typeof step === "string") await say(step);
    if (step.update) await update(step.update);
    if (step.send) await send(step.send);
    if (step.print) await print(step.print);
    if (step.ask) await ask(step.ask, index);
    for (const [path, text] of Object.entries(step.write ?? {})) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    if (step.flood) for (let count = 0; ; count++) await FLOODS[step.flood](count);
    if (step.untilCancelled) {
      log({ waits: true });
      await receive("session/cancel");
    }
    if (step.exit !== undefined) {
      console.error("Error: out of cheese");
      process.exit(step.exit);
    }
    if (step.reply) return send({ id, ...step.reply });
  }
  return send({ id, result: { stopReason: "end_turn" } });
}

const REPLIES = {
  initialize: { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } },
  "session/new": { result: { sessionId } },
  "session/load": { result: {} },
  ...replies,
};

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const { id, method } = message;
  log({ ...message, pid: process.pid });
  waiting.get(method ?? id)?.();
  if (method === "session/load") await say("An answer from before.");
  if (method === "session/prompt") {
    const prompts = readFileSync(logFile, "utf8").split('"method":"session/prompt"').length - 1;
    void play(id, turns[Math.min(prompts, turns.length) - 1]);
  } else if (REPLIES[method]) await send({ id, ...REPLIES[method] });
}
