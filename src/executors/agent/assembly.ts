// Puts the agent's parts together for one turn.
import * as z from "zod";
import type { Assignment } from "../../agent/assignment.ts";
import { tokensInText } from "../../agent/context/size.ts";
import { ContextWindow } from "../../agent/context/window.ts";
import { equip } from "../../agent/equip.ts";
import { TurnFailure } from "../../agent/failure.ts";
import type { AgentHistory } from "../../agent/history.ts";
import type { McpConnection } from "../../agent/knowledge/mcp.ts";
import type { Agent } from "../../agent/loop.ts";
import { assembleMiddleware } from "../../agent/middleware/assemble.ts";
import { type Model, openModel } from "../../agent/models/model.ts";
import { chooseModel, keyVariables } from "../../agent/models/providers.ts";
import { type AgentSettings, agentSettingsSchema } from "../../agent/settings.ts";
import { describeTool, Toolbox } from "../../agent/toolbox.ts";
import type { Turn } from "../../job/executor.ts";
import { oneLine } from "../../text/text.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { createScope } from "../../workspace/scope.ts";
import type { AgentOptions } from "./options.ts";

/** What outlives the assembly. Servers are added as they start, so that the caller can stop them whatever fails. */
interface Held {
  conversation: AgentHistory;
  servers: McpConnection[];
  approved: Set<string>;
}

const DEFAULT_MAX_STEPS = 200;
const OLLAMA_WARNING =
  "Ollama silently drops what does not fit in its context, which may be only 4,096 tokens. " +
  "Set OLLAMA_CONTEXT_LENGTH for its server, and providers.ollama.contextWindow to match.";

/** One result may take about a sixth of a small window. */
const outputLimitFor = (window: number): number => Math.min(30_000, Math.floor(window / 2));

export async function assembleAgent(options: AgentOptions, turn: Turn, held: Held): Promise<Agent> {
  const { conversation, servers, approved } = held;
  const { onText, approve } = options;
  const settings = settingsOf(turn);
  const model = await startModel(options, turn, conversation);
  const scope = createScope(turn.permissions.write);
  const assignment: Assignment = {
    ...turn,
    conversation,
    journal: options.journal,
    workspace: options.workspace,
    maxSteps: turn.maxTurns ?? DEFAULT_MAX_STEPS,
    mayWrite: (path) => scope.allows(path),
    withoutKeys: Object.fromEntries(keyVariables(options).map((name) => [name, undefined])),
    outputLimit: outputLimitFor(settings.context?.window ?? model.window),
  };

  for (const name of new Set(turn.mcp)) {
    const server = options.mcp?.[name];
    if (!server) throw new TurnFailure("worker", `No MCP server "${name}" is configured.`);
    const { connectMcp } = await import("../../agent/knowledge/mcp.ts");
    servers.push(await connectMcp(name, server, assignment));
  }

  async function askPerson(command: string): Promise<boolean> {
    const answer = approved.has(command) ? "always" : await approve?.(command, turn);
    if (answer === "always") approved.add(command);
    return answer === "once" || answer === "always";
  }

  const { system, tools } = await equip(assignment, {
    settings,
    tools: [...servers.flatMap((server) => server.tools), ...(options.tools?.(turn) ?? [])],
    system: turn.system,
    bare: options.bare,
    approve: approve && askPerson,
  });
  const request = { system: maskByLine(system), tools: tools.map(describeTool) };
  const role = turn.permissions.write.length > 0 ? "builder" : "evaluator";
  const overhead = tokensInText(JSON.stringify(request));
  const middleware = await assembleMiddleware(assignment, settings, options.middleware ?? []);

  return {
    ...assignment,
    model,
    middleware,
    request: {
      ...request,
      folder: options.journal.folder,
      onText: onText && ((delta) => onText(turn.key, delta)),
    },
    context: new ContextWindow(model, conversation, { role, ...settings.context }, overhead),
    toolbox: new Toolbox(tools, { ...assignment, middleware }),
  };
}

/** A workflow's key has been validated already, but a library user's has not. */
function settingsOf(turn: Turn): AgentSettings {
  const parsed = agentSettingsSchema.safeParse(turn.settings.agent ?? {});
  if (parsed.success) return parsed.data;
  const faults = oneLine(z.prettifyError(parsed.error), 400);
  throw new TurnFailure("worker", `The job's agent key is wrong: ${faults}`);
}

function startModel(options: AgentOptions, turn: Turn, { id, transcript }: AgentHistory): Promise<Model> {
  const choice = chooseModel(options, turn.model);
  if (choice instanceof TurnFailure) throw choice;
  turn.emit({
    type: "worker.started",
    conversation: { id },
    model: `${choice.provider}/${choice.id}`,
    billing: choice.apiKey && choice.keyVariable,
  });
  if (choice.provider === "ollama" && !choice.contextWindow && transcript.entries.length === 0) {
    turn.emit({ type: "worker.notice", text: OLLAMA_WARNING });
  }
  return openModel(choice, turn);
}
