// Follows one prompt: reports what the agent says and does, answers its requests, and keeps its answer.
import { resolve } from "node:path";
import type { RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { Turn } from "../../job/executor.ts";
import { count } from "../../text/format.ts";
import { Breach, MOST_IN_A_TURN } from "./cut-short.ts";
import type { PermissionRequest, ToolCallFields } from "./messages.ts";
import { judgeCalls } from "./permissions.ts";
import type { AgentProfile } from "./profile.ts";
import { describeCall, hasArguments, type ToolCall, UNKNOWN_CALL, updated } from "./tool-call.ts";

export class Transcript {
  /** The calls that were refused, each as a short phrase. */
  readonly denied = new Set<string>();
  /** The absolute paths that it was given leave to change. */
  readonly edited = new Set<string>();

  readonly #turn: Turn;
  readonly #serverOption: string | undefined;
  readonly #allows: (call: ToolCall) => boolean;
  /** Those that have not finished, by id. */
  readonly #calls = new Map<string, ToolCall>();
  readonly #running = new Set<string>();
  readonly #finished = new Set<string>();
  #callCount = 0;
  #characters = 0;
  #message = { id: undefined as string | undefined, text: "" };
  /** The messages since the last tool call. */
  #answer: string[] = [];

  constructor(turn: Turn, { serverOption }: AgentProfile) {
    this.#serverOption = serverOption;
    this.#turn = turn;
    this.#allows = judgeCalls(turn);
  }

  get isRunningTool(): boolean {
    return this.#running.size > 0;
  }

  say(text: string, messageId: string | undefined): void {
    this.#characters += text.length;
    if (this.#characters > MOST_IN_A_TURN.characters) {
      this.#message.text = "";
      throw new Breach(`said more than ${count(MOST_IN_A_TURN.characters, "character")} in one turn.`);
    }
    if (messageId !== this.#message.id) this.#endMessage();
    this.#message = { id: messageId, text: this.#message.text + text };
  }

  /** `isNew` is false for an update to a call that has been announced. */
  follow(fields: ToolCallFields, isNew: boolean): void {
    const { toolCallId: id, status } = fields;
    if (!isNew && this.#finished.has(id)) return;
    const call = this.#remember(fields);
    // A call is announced while the model is still writing it, which must not hide a stalled model.
    if ((status ?? "pending") !== "pending" || hasArguments(call)) this.#start(id, call);
    if (status === "completed" || status === "failed") this.#finish(id, status === "completed");
  }

  /** It never chooses "always", which would skip later questions and may be saved in the user's settings. */
  decide({ toolCall, options }: PermissionRequest): RequestPermissionResponse {
    const { cwd, mcp } = this.#turn;
    const call = this.#remember(toolCall);
    this.#start(toolCall.toolCallId, call);
    const optionOf = (kind: string) => options.find((option) => option.kind === kind);
    const isServersTool = mcp.length > 0 && options.some(({ optionId }) => optionId === this.#serverOption);
    const leave = isServersTool || this.#allows(call) ? optionOf("allow_once") : undefined;
    if (!leave) {
      const { name, summary } = describeCall(call, cwd);
      this.denied.add(`${name} ${summary}`.trim());
      this.#finish(toolCall.toolCallId, false);
    } else if (call.kind === "edit") {
      for (const path of call.paths) this.edited.add(resolve(cwd, path));
    }
    const option = leave ?? optionOf("reject_once");
    return {
      outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" },
    };
  }

  /** Reports what is left to report, and gives what was said since the last tool call. */
  end(): string {
    this.#endMessage();
    return this.#answer.join("\n\n");
  }

  #remember(fields: ToolCallFields): ToolCall {
    const known = this.#calls.get(fields.toolCallId);
    if (!known) {
      if (++this.#callCount > MOST_IN_A_TURN.toolCalls) {
        throw new Breach(`made more than ${count(MOST_IN_A_TURN.toolCalls, "tool call")} in one turn.`);
      }
      this.#finished.delete(fields.toolCallId);
      this.#endMessage();
      this.#answer = [];
    }
    const call = updated(known ?? UNKNOWN_CALL, fields);
    this.#calls.set(fields.toolCallId, call);
    return call;
  }

  #start(id: string, call: ToolCall): void {
    if (this.#running.has(id)) return;
    this.#running.add(id);
    this.#turn.emit({ type: "tool.started", id, ...describeCall(call, this.#turn.cwd) });
  }

  #finish(id: string, ok: boolean): void {
    this.#calls.delete(id);
    this.#running.delete(id);
    this.#finished.add(id);
    this.#turn.emit({ type: "tool.finished", id, ok });
  }

  #endMessage(): void {
    const { text } = this.#message;
    this.#message.text = "";
    if (text.trim() === "") return;
    this.#answer.push(text);
    this.#turn.emit({ type: "worker.said", text });
  }
}
