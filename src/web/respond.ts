// Everything that goes to the browser goes through here, and has this process's secrets masked.
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { stream } from "hono/streaming";
import { JournalError } from "../journal/file/read.ts";
import { createMask } from "../journal/file/secrets.ts";
import { UsageError } from "../text/usage-error.ts";

const mask = createMask(process.env);
const serialize = (value: unknown): string => JSON.stringify(mask({ value }).value);

export function json(context: Context, value: unknown, status: 200 | 400 | 500 = 200): Response {
  return context.body(serialize(value), status, { "Content-Type": "application/json" });
}

export function refuse(error: Error, context: Context): Response {
  if (error instanceof HTTPException) return error.getResponse();
  const expected = error instanceof UsageError || error instanceof JournalError;
  return json(context, { error: error.message }, expected ? 400 : 500);
}

/** A stream of JSON Lines. `gone` aborts when the browser leaves, and a failure is sent as a last `{ error }`. */
export function jsonLines<Message>(
  context: Context,
  produce: (send: (message: Message) => Promise<unknown>, gone: AbortSignal) => Promise<void>,
): Response {
  context.header("Content-Type", "application/x-ndjson");
  return stream(context, async (out) => {
    const gone = new AbortController();
    out.onAbort(() => gone.abort());
    const send = (message: unknown): Promise<unknown> => out.writeln(serialize(message));
    await produce(send, gone.signal).catch((error: Error) => send({ error: error.message }));
  });
}
