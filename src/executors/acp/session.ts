// The requests that come before a prompt: the greeting, the conversation and the model.
import { type McpServer, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import type * as z from "zod";
import type { Turn } from "../../job/executor.ts";
import { inBrief } from "../failure.ts";
import { Breach } from "./cut-short.ts";
import {
  type Greeting,
  greetingSchema,
  newSessionSchema,
  type SessionState,
  sessionStateSchema,
} from "./messages.ts";
import type { Ask, Preparation } from "./profile.ts";

export interface Session extends SessionState {
  sessionId: string;
  isResumed: boolean;
}

export function readReply<Reply>(method: string, schema: z.ZodType<Reply>, reply: unknown): Reply {
  const { data, error } = schema.safeParse(reply ?? {});
  if (!error) return data;
  const field = error.issues[0]?.path.join(".") || "result";
  throw new Breach(`answered ${method} without a valid ${field}: ${inBrief(JSON.stringify(reply))}`);
}

/** We offer no files and no terminal, so the agent uses its own, inside its sandbox. */
export async function greet(ask: Ask): Promise<Greeting> {
  const reply = await ask("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  const greeting = readReply("initialize", greetingSchema, reply);
  if (greeting.protocolVersion === PROTOCOL_VERSION) return greeting;
  throw new Breach(
    `speaks version ${greeting.protocolVersion} of the Agent Client Protocol, and we speak ${PROTOCOL_VERSION}.`,
  );
}

/** Opens the turn's own conversation, or a new one if there is none or the agent has lost it. */
export async function openSession(
  ask: Ask,
  { agentCapabilities: can }: Greeting,
  { cwd, followUp, emit }: Turn,
  mcpServers: McpServer[],
  preparation: Preparation,
): Promise<Session> {
  const remote = mcpServers.find((server) => "url" in server);
  if (remote && !can?.mcpCapabilities?.http) {
    throw new Breach(`cannot use the MCP server ${remote.name}, since it takes no server at a URL.`);
  }

  let lost: string | undefined;
  if (followUp && (can?.sessionCapabilities?.resume || can?.loadSession)) {
    const params = { sessionId: followUp.conversation.id, cwd, mcpServers };
    const method = can.sessionCapabilities?.resume ? "session/resume" : "session/load";
    try {
      await preparation.beforeLoad?.(ask);
      const reply = await ask(method, params);
      return {
        ...readReply(method, sessionStateSchema, reply),
        sessionId: params.sessionId,
        isResumed: true,
      };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      lost = `The last one could not be opened: ${inBrief(error.message)}`;
    }
  } else if (followUp) lost = "This agent cannot reopen one.";

  const session = readReply("session/new", newSessionSchema, await ask("session/new", { cwd, mcpServers }));
  if (lost) emit({ type: "worker.notice", text: `Starting a new conversation. ${lost}` });
  return { ...session, isResumed: false };
}

const modelOption = ({ configOptions }: SessionState) =>
  configOptions.find(({ id, category }) => (category ?? id) === "model");

/** The model in use, where the agent says. It throws unless that is `wanted`, so no prompt goes to another. */
export async function chooseModel(
  ask: Ask,
  session: Session,
  wanted: string | undefined,
): Promise<string | undefined> {
  const { sessionId, models } = session;
  const option = modelOption(session);
  const current = option?.currentValue ?? models?.currentModelId;
  if (wanted === undefined || wanted === current) return current;

  const refusal = (why: string): Breach =>
    new Breach(`cannot use the model ${wanted}, so it was sent nothing. ${why}`);
  try {
    if (option) {
      const method = "session/set_config_option";
      const reply = await ask(method, { sessionId, configId: option.id, value: wanted });
      const chosen = modelOption(readReply(method, sessionStateSchema, reply))?.currentValue;
      // A name may end in a variant, such as /high, which the agent keeps as an option of its own.
      if (!`${wanted}/`.startsWith(`${chosen}/`)) throw refusal(`It kept to ${chosen ?? current}.`);
    } else if (models) await ask("session/set_model", { sessionId, modelId: wanted });
    else {
      throw refusal("It offers no choice of model: name one in the executor's `args`, and none in the job.");
    }
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    throw refusal(`Check the name, and that you are logged in to its provider (${inBrief(error.message)}).`);
  }
  return wanted;
}
