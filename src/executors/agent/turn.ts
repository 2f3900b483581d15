import { Outage, TurnFailure } from "../../agent/failure.ts";
import { type AgentHistory, openHistory } from "../../agent/history.ts";
import type { McpConnection } from "../../agent/knowledge/mcp.ts";
import { runLoop } from "../../agent/loop.ts";
import type { Reply, Turn } from "../../job/executor.ts";
import { assembleAgent } from "./assembly.ts";
import type { AgentOptions } from "./options.ts";

/** `approved` holds the commands that a person has allowed for the rest of the run. */
export async function runTurn(options: AgentOptions, turn: Turn, approved: Set<string>): Promise<Reply> {
  const conversation = openHistory(options.journal, turn.key, turn.followUp?.conversation.id);
  const handle = { id: conversation.id };
  const servers: McpConnection[] = [];
  try {
    const agent = await assembleAgent(options, turn, { conversation, servers, approved });
    conversation.record({ type: "agent.told", ...opening(turn, conversation) });
    const text = await runLoop(agent);
    return { ok: true, text, denied: agent.toolbox.denied, conversation: handle };
  } catch (error) {
    const failure = turn.signal.aborted
      ? new TurnFailure("worker", "The agent was stopped before it answered.")
      : error;
    if (!(failure instanceof TurnFailure)) throw failure;
    const { reason, message, resetsAt } = failure;
    const outage = failure instanceof Outage || undefined;
    return { ok: false, reason, message, outage, resetsAt, conversation: handle };
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

/** A conversation that the journal does not hold is told everything. One that has its brief is told only the rest. */
function opening(
  { prompt, followUp, attempt }: Turn,
  { transcript }: AgentHistory,
): { kind: "task" | "repair"; text: string } {
  const brief = transcript.entries[0];
  if (!followUp || brief?.kind !== "task") return { kind: "task", text: prompt };
  const addition = followUp.prompt.startsWith(brief.text) && followUp.prompt.slice(brief.text.length).trim();
  if (followUp.prompt === prompt && addition) return { kind: "repair", text: addition };
  return { kind: attempt > 1 ? "repair" : "task", text: followUp.prompt || prompt };
}
