import type { NoAnswer, Turn } from "../../job/executor.ts";
import type { ResumeToken } from "../../journal/events/worker-events.ts";
import { finalAnswer } from "../../verify/input/final-answer.ts";
import type { EventReader } from "../converse.ts";
import { inBrief, noAnswer } from "../failure.ts";
import { summarise } from "../tool-summary.ts";
import { billingOf } from "./billing.ts";
import { type Account, claudeEvent, type ResultEvent, type SystemEvent } from "./events.ts";
import { Meter } from "./meter.ts";
import { type ApiTrouble, failureOf, LOG_IN } from "./outcome.ts";

/** `servers` are the job's MCP servers. The user's own may be down, as they may be for claude alone. */
export function claudeReader(
  { cwd, servers }: { cwd: string; servers: readonly string[] },
  resume: ResumeToken | undefined,
  emit: Turn["emit"],
): EventReader {
  const answer = finalAnswer();
  const meter = new Meter(resume?.spent);
  const trouble: ApiTrouble = {};
  const denied = new Set<string>();
  let id: string | undefined;
  let account: Account | undefined;
  let result: ResultEvent | undefined;
  let hopeless: NoAnswer | undefined;
  let reported = JSON.stringify(meter.used);

  const conversation = (): ResumeToken | undefined =>
    id === undefined ? undefined : { id, spent: meter.spent };

  function reportUsage(): void {
    if (JSON.stringify(meter.used) === reported) return;
    reported = JSON.stringify(meter.used);
    emit({ type: "worker.usage", usage: meter.used });
  }

  function readSystem(event: SystemEvent): void {
    if (event.subtype === "init") {
      id = event.session_id;
      result = undefined;
      const billing = billingOf(account, event.apiKeySource);
      emit({ type: "worker.started", conversation: conversation(), model: event.model, billing });
      const dead = event.mcp_servers.find(
        ({ name, status }) => servers.includes(name) && (status === "failed" || status === "needs-auth"),
      );
      if (dead) {
        hopeless = noAnswer("worker", `claude could not use the MCP server ${dead.name} (${dead.status}).`);
      }
    } else if (event.subtype === "model_fallback") {
      emit({ type: "worker.started", model: event.fallback_model });
      if (event.content) emit({ type: "worker.notice", text: inBrief(event.content) });
    } else {
      const cause = [event.error_status, event.error].filter(Boolean).join(" ");
      emit({ type: "worker.notice", text: `Retrying after ${inBrief(cause)}` });
      // One retry lets it refresh an expired token.
      if (event.error === "authentication_failed" && event.attempt > 1) {
        hopeless = noAnswer("auth", `claude could not log in (${cause}). ${LOG_IN}`);
      }
    }
  }

  function read(raw: unknown): void {
    answer.add(raw);
    const event = claudeEvent.safeParse(raw).data;
    switch (event?.type) {
      case "system":
        return readSystem(event);
      case "control_response":
        account = event.response.response.account;
        return;
      case "stream_event":
        if (event.event.type === "message_start") {
          return meter.startStream(event.event.message.id, event.event.message.usage);
        }
        meter.message(event.event.usage);
        return reportUsage();
      case "assistant":
        if (!event.parent_tool_use_id) trouble.error = event.error ?? undefined;
        if (event.error) return;
        meter.message(event.message.usage ?? {}, event.message.id);
        for (const part of event.message.content) {
          if (part?.type === "text" && !event.parent_tool_use_id) {
            emit({ type: "worker.said", text: part.text });
          }
          if (part?.type !== "tool_use") continue;
          emit({ type: "tool.started", id: part.id, name: part.name, summary: summarise(part.input, cwd) });
        }
        return;
      case "user":
        for (const part of event.message.content) {
          if (part?.type === "tool_result") {
            emit({ type: "tool.finished", id: part.tool_use_id, ok: !part.is_error });
          }
        }
        return;
      case "rate_limit_event": {
        const { status, resetsAt } = event.rate_limit_info;
        trouble.resetsAt =
          status === "rejected" && resetsAt ? new Date(resetsAt * 1000).toISOString() : undefined;
        return;
      }
      case "result":
        result = event;
        for (const call of event.permission_denials) {
          denied.add(`${call.tool_name} ${summarise(call.tool_input, cwd)}`);
        }
        // A conversation that could not be resumed has a result too, with a cost of 0 that is not its total.
        if (id !== undefined) meter.result(event);
        return reportUsage();
      default:
    }
  }

  return {
    read,
    poll: reportUsage,
    conversation,
    hopeless: () => hopeless,
    finished: () => result !== undefined,
    reply: () =>
      result?.is_error ? failureOf(result, trouble) : { ok: true, text: answer.text(), denied: [...denied] },
  };
}
