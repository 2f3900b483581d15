// One turn of an ACP agent. Each starts the agent anew and reopens its conversation, so that nothing of the
// worker's is running while its work is checked.
import { RequestError } from "@agentclientprotocol/sdk";
import type { NoAnswer, Reply, Turn } from "../../job/executor.ts";
import type { Exit } from "../../process/run.ts";
import { ended, noAnswer } from "../failure.ts";
import { type ExecutorSettings, serversOf } from "../settings.ts";
import { Breach, Disconnected, Recognised, Silent } from "./cut-short.ts";
import { Exchange } from "./exchange.ts";
import { failureOf } from "./outcome.ts";
import type { AgentProfile } from "./profile.ts";
import { deadServer, inProtocol } from "./servers.ts";

interface Agent {
  name: string;
  command: readonly string[];
  profile: AgentProfile;
  settings: ExecutorSettings;
}

/** How long an agent has to save its conversation and end, once its input is closed. */
const LINGER_MS = 1000;
const STACK_FRAME = /^ +at .*\n?/gm;

export async function runTurn(agent: Agent, turn: Turn): Promise<Reply> {
  if (turn.maxTurns !== undefined && turn.attempt === 1) {
    const text = `${agent.name} takes no limit on turns, so maxTurns does not hold it.`;
    turn.emit({ type: "worker.notice", text });
  }
  const reply = (await deadServer(serversOf(turn, agent.settings), turn)) ?? (await launch(agent, turn));
  return { ...reply, conversation: reply.conversation ?? turn.followUp?.conversation };
}

async function launch(agent: Agent, turn: Turn): Promise<Reply> {
  const { name, profile, settings } = agent;
  const refusal = profile.refusal?.(turn.cwd, turn.model);
  if (refusal) return refusal;

  const preparation = (await profile.prepare?.(turn)) ?? {};
  const command = [...agent.command, ...(profile.args?.(turn) ?? [])];
  const servers = inProtocol(serversOf(turn, settings), profile.escape);
  const exchange = new Exchange({ name, command, profile, preparation, servers }, turn);
  const outcome = await exchange.run().catch((error: unknown) => ({ error }));
  const hasFailed = "error" in outcome && !(outcome.error instanceof RequestError);
  const exit = await exchange.close(hasFailed ? 0 : LINGER_MS);

  if (!("error" in outcome)) return { ...outcome, conversation: exchange.conversation };
  if (outcome.error instanceof Recognised) return launch({ ...agent, profile: outcome.error.profile }, turn);
  return { ...explain(agent, outcome.error, exit), conversation: exchange.conversation };
}

function explain({ name, profile }: Agent, error: unknown, exit: Exit): NoAnswer {
  if (error instanceof Silent) return error.failure;
  if (error instanceof Breach) return noAnswer("worker", `${name} ${error.message}`);
  if (error instanceof RequestError) return failureOf(name, profile.logIn, error);
  if (error instanceof Disconnected) return ended(name, exit, exit.stderr.replace(STACK_FRAME, ""));
  throw error;
}
