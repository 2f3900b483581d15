// One launch of an agent: from its greeting to the end of one prompt.
import { type McpServer, RequestError } from "@agentclientprotocol/sdk";
import type { Reply, Turn } from "../../job/executor.ts";
import type { ResumeToken } from "../../journal/events/worker-events.ts";
import type { Exit } from "../../process/run.ts";
import { startTimer } from "../../process/timer.ts";
import { formatDuration } from "../../text/format.ts";
import { noAnswer, stalled } from "../failure.ts";
import { connect, type Connection } from "./connection.ts";
import { Disconnected, Recognised, Silent } from "./cut-short.ts";
import { endOfTurnSchema, updateSchema } from "./messages.ts";
import { Meter } from "./meter.ts";
import { earlyStop } from "./outcome.ts";
import type { AgentProfile, Preparation } from "./profile.ts";
import { profileOfAgent } from "./profiles.ts";
import { chooseModel, greet, openSession, readReply } from "./session.ts";
import { Transcript } from "./transcript.ts";

interface Setup {
  name: string;
  command: string[];
  profile: AgentProfile;
  preparation: Preparation;
  servers: McpServer[];
}

/** An agent that has not greeted us by now is waiting for a person, or does not speak the protocol. */
const GREETING_MS = 120_000;
/** How long a cancelled agent has to stop its tools and say what it used. */
const CANCEL_MS = 2000;

export class Exchange {
  readonly #setup: Setup;
  readonly #turn: Turn;
  readonly #connection: Connection;
  readonly #transcript: Transcript;
  #meter = new Meter();
  #reportedUsage = "";
  #updates = 0;
  #isRouted = false;
  /** Set when the prompt is sent. Any update before that replays the conversation. */
  #sessionId: string | undefined;
  #cancelTimer = (): void => {};

  constructor(setup: Setup, turn: Turn) {
    this.#setup = setup;
    this.#turn = turn;
    this.#transcript = new Transcript(turn, setup.profile);
    const { cwd, owner, copy } = turn;
    const env = { ...copy?.worker.env, ...setup.preparation.env };
    this.#connection = connect(
      { command: setup.command, cwd, owner, env, sandbox: copy?.worker.sandbox },
      {
        heard: () => this.#heard(),
        update: (params) => this.#update(params),
        permission: (request) => {
          if (turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
          const response = this.#transcript.decide(request);
          this.#heard();
          return response;
        },
      },
    );
  }

  /** Known once the prompt has been sent. */
  get conversation(): ResumeToken | undefined {
    return this.#sessionId === undefined ? undefined : { id: this.#sessionId, spent: this.#meter.spent };
  }

  async run(): Promise<Reply> {
    const { name, profile, preparation, servers } = this.#setup;
    const { ask } = this.#connection;
    const turn = this.#turn;
    this.#awaitGreeting();
    turn.signal.addEventListener("abort", this.#cancel);
    if (turn.signal.aborted) this.#cancel();

    const greeting = await greet(ask);
    const known = profile.agentName ? undefined : profileOfAgent(greeting.agentInfo?.name);
    if (known) throw new Recognised(known);
    const session = await openSession(ask, greeting, turn, servers, preparation);
    const { sessionId } = session;
    if (session.isResumed && profile.replaysLate) await this.#outwaitReplay();
    preparation.opened?.(sessionId);
    const model = await chooseModel(ask, session, turn.model ?? preparation.model);
    this.#isRouted = profile.routes?.(model) === true;

    const followUp = session.isResumed ? turn.followUp : undefined;
    this.#meter = new Meter(followUp?.conversation.spent);
    this.#sessionId = sessionId;
    turn.emit({ type: "worker.started", conversation: this.conversation, model });
    const words = followUp?.prompt ?? [turn.system, turn.prompt].filter(Boolean).join("\n\n");
    // An agent would take a leading `/name` or `$name` for one of its own commands.
    const text = /^\s*[/$]/.test(words) ? `Task:\n${words}` : words;
    const reply = await ask("session/prompt", { sessionId, prompt: [{ type: "text", text }] });

    const end = readReply("session/prompt", endOfTurnSchema, reply);
    this.#meter.end(end, profile.reportsLastRequest === true);
    const answer = this.#transcript.end();
    const denied = [...this.#transcript.denied];
    return earlyStop(name, end.stopReason, answer) ?? { ok: true, text: answer, denied };
  }

  /** When this settles, the agent is gone, and all that it said and used has been reported. */
  async close(patienceMs: number): Promise<Exit> {
    this.#turn.signal.removeEventListener("abort", this.#cancel);
    this.#cancelTimer();
    try {
      const exit = await this.#connection.close(patienceMs);
      this.#transcript.end();
      if (this.#sessionId !== undefined) this.#reportUsage("always");
      return exit;
    } finally {
      this.#setup.preparation.cleanUp?.(this.#transcript.edited);
    }
  }

  /**
   * An old answer must not pass for a new one. A replay waits for nothing, so it is over once a request has
   * come back with no update before it. Any request will do, and one that the agent does not know does nothing.
   */
  async #outwaitReplay(): Promise<void> {
    for (let seen = -1; seen !== this.#updates;) {
      seen = this.#updates;
      await this.#connection.ask("_harness/ping", {}).catch((error: unknown) => {
        if (!(error instanceof RequestError)) throw error;
      });
    }
  }

  #update(params: unknown): void {
    this.#updates += 1;
    const { sessionId, update } = updateSchema.safeParse(params).data ?? {};
    if (!update || sessionId !== this.#sessionId) return;
    if (update.sessionUpdate === "agent_message_chunk") {
      return this.#transcript.say(update.content.text, update.messageId);
    }
    if (update.sessionUpdate === "usage_update") this.#meter.cost(update.cost.amount);
    else this.#transcript.follow(update, update.sessionUpdate === "tool_call");
    this.#reportUsage("if any");
  }

  #reportUsage(when: "always" | "if any"): void {
    const usage = this.#meter.used(this.#setup.preparation.tokens?.(), this.#isRouted);
    const isEmpty = usage.usd === null && usage.inputTokens + usage.outputTokens === 0;
    if ((isEmpty && when === "if any") || JSON.stringify(usage) === this.#reportedUsage) return;
    this.#reportedUsage = JSON.stringify(usage);
    this.#turn.emit({ type: "worker.usage", usage });
  }

  #awaitGreeting(): void {
    const ms = Math.min(GREETING_MS, this.#turn.stallMs);
    const message = `${this.#setup.name} did not answer the protocol's greeting within ${formatDuration(ms)}. Check that its command starts an ACP agent, and that it is logged in.`;
    this.#giveUpAfter(ms, () => new Silent(noAnswer("timeout", message)));
  }

  /** Time spent in a tool is not silence. */
  #heard(): void {
    const { stallMs, signal } = this.#turn;
    if (signal.aborted) return;
    const ms = this.#transcript.isRunningTool ? Infinity : stallMs;
    this.#giveUpAfter(ms, () => new Silent(stalled(this.#setup.name, stallMs)));
  }

  readonly #cancel = (): void => {
    const sessionId = this.#sessionId;
    if (sessionId === undefined) return this.#connection.abandon(new Disconnected());
    this.#connection.notify("session/cancel", { sessionId });
    this.#giveUpAfter(CANCEL_MS, () => new Disconnected());
  };

  #giveUpAfter(ms: number, reason: () => Error): void {
    this.#cancelTimer();
    this.#cancelTimer = startTimer(ms, () => this.#connection.abandon(reason()));
  }
}
