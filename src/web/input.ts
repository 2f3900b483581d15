// What a request gives, checked against a schema.
import type { Context } from "hono";
import * as z from "zod";
import { UsageError } from "../text/usage-error.ts";

function parsed<Value>(given: unknown, schema: z.ZodType<Value>): Value {
  const { success, data, error } = schema.safeParse(given);
  if (!success) throw new UsageError(z.prettifyError(error));
  return data;
}

export const queryOf = <Query>(context: Context, schema: z.ZodType<Query>): Query =>
  parsed(context.req.query(), schema);

export const bodyOf = async <Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> =>
  parsed(await context.req.json().catch(() => undefined), schema);
