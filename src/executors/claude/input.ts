// Our side of `--input-format stream-json`: the prompt, and the answers to claude's requests.
import { PassThrough, type Readable } from "node:stream";
import * as z from "zod";
import { type PermissionRequest, permissionRequestSchema } from "./permission-request.ts";

const cueSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("control_request"), request_id: z.string(), request: z.unknown() }),
  z.object({ type: z.literal("result") }),
]);

export interface Input {
  stream: Readable;
  /** Takes each of claude's events, and writes whatever it calls for. */
  respondTo: (event: unknown) => void;
}

export function claudeInput(
  prompt: string,
  whyRefused: (request: PermissionRequest) => string | undefined,
): Input {
  const stream = new PassThrough();
  const send = (message: object): void => void stream.write(`${JSON.stringify(message)}\n`);

  /** claude waits for an answer, so a request that we do not know gets one too. */
  function answerTo(raw: unknown): object {
    const request = permissionRequestSchema.safeParse(raw).data;
    if (!request) return { subtype: "error", error: "Nobody is here to answer this request." };
    const message = whyRefused(request);
    const response =
      message === undefined
        ? { behavior: "allow", updatedInput: request.input }
        : { behavior: "deny", message };
    return { subtype: "success", response };
  }

  // The reply says which account pays.
  send({ type: "control_request", request_id: "initialize", request: { subtype: "initialize" } });
  // Without `client_composed`, claude would run a leading `/name`, and attach the file of any `@path`.
  send({ type: "user", message: { role: "user", content: prompt }, client_composed: true });

  return {
    stream,
    respondTo(event) {
      const cue = cueSchema.safeParse(event).data;
      if (!cue || stream.writableEnded) return;
      if (cue.type === "result") stream.end();
      else {
        send({
          type: "control_response",
          response: { request_id: cue.request_id, ...answerTo(cue.request) },
        });
      }
    },
  };
}
