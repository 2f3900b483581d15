// The library's options, checked. Callers in JavaScript have no compiler, and a misspelt `checks` must not
// quietly mean that nothing is checked.
import * as z from "zod";
import type { MiddlewareSource } from "../../agent/middleware.ts";
import type { Tool } from "../../agent/tool.ts";
import { UsageError } from "../../text/usage-error.ts";
import { isRecord } from "../../verify/claims.ts";
import { parseDuration } from "../../workflow/load/duration.ts";
import type { Executor } from "./executor.ts";
import type { RunOptions } from "./options.ts";

const isFunction = (value: unknown): boolean => typeof value === "function";
const callback = <Type>(): z.ZodType<Type> => z.custom<Type>(isFunction, "Expected a function");
const name = z.string().min(1);
const words = z.array(z.string());
const inputs = z.record(z.string(), z.json().optional());

const tool = z.custom<Tool>(
  (value) =>
    isRecord(value) &&
    /^[\w-]{1,64}$/.test(typeof value.name === "string" ? value.name : "") &&
    isRecord(value.input) &&
    isFunction(value.run),
  "Expected a tool with an input, a run function and a name of up to 64 letters, digits, _ and -",
);
const middleware = z.custom<MiddlewareSource>(
  (value) => isFunction(value) || (isRecord(value) && typeof value.name === "string"),
  "Expected a middleware with a name, or a function that makes one",
);
const duration = z.string().transform(parseDuration).pipe(z.number('Expected a duration such as "45m"'));

export const decisionSchema = z.union(
  [
    z
      .strictObject({ approve: z.literal(true) })
      .transform(() => ({ decision: "approve" as const, text: "" })),
    z
      .strictObject({ reject: z.string() })
      .transform(({ reject }) => ({ decision: "reject" as const, text: reject })),
    z
      .strictObject({ answer: z.string() })
      .transform(({ answer }) => ({ decision: "answer" as const, text: answer })),
  ],
  "Expected { approve: true }, { reject: TEXT } or { answer: TEXT }",
);

const load = z.strictObject({ workspace: name, executors: z.record(name, callback<Executor>()) });
const overridden = load.extend({
  executor: name,
  model: name,
  inPlace: z.boolean(),
  verify: z.enum(["strict", "relocate", "warn", "off"]),
  budget: z
    .strictObject({ usd: z.number().positive(), tokens: z.number().positive(), time: duration })
    .partial()
    .transform(({ time, ...rest }) => ({ ...rest, timeMs: time })),
});
const work = overridden.extend({
  tools: z.array(tool),
  middleware: z.array(middleware),
  onEvent: callback<NonNullable<RunOptions["onEvent"]>>(),
});
const signal = z.instanceof(AbortSignal);
const run = work.extend({ signal, onPause: callback<NonNullable<RunOptions["onPause"]>>() });
const taskBudget = z.strictObject({ usd: z.number().positive(), tokens: z.number().positive() }).partial();
const retries = z.int().min(0).max(20);

export const optionsOf = {
  load: load.partial(),
  plan: overridden.extend({ inputs, stubs: name }).partial(),
  job: run
    .extend({
      write: words,
      checks: words,
      test: name,
      prove: z.boolean(),
      allow: words,
      retries,
      isolate: z.boolean(),
    })
    .partial(),
  change: z
    .strictObject({
      workspace: name,
      base: name,
      rev: name,
      test: name,
      report: words,
      prove: z.boolean(),
      timeout: duration,
      signal,
    })
    .partial(),
  workflow: run.extend({ inputs, isolate: z.boolean(), taskBudget }).partial(),
  backlog: run
    .omit({ inPlace: true, onPause: true })
    .extend({
      parallel: z.int().min(1).max(64),
      test: name,
      workflow: name,
      inputs,
      branch: name,
      taskBudget,
    })
    .partial(),
  resume: run
    .omit({ workspace: true })
    .extend({ decision: decisionSchema, from: name, task: name, taskBudget })
    .partial(),
  conversation: work.extend({ id: name, system: z.string(), allow: words }).partial(),
  message: z.strictObject({ messageId: name, signal }).partial(),
};

export type CheckedOptions = Partial<z.output<typeof run> & { taskBudget: z.output<typeof taskBudget> }>;

export function checked<Value>(what: string, schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (error) throw new UsageError(`${what}:\n${z.prettifyError(error)}`);
  return data;
}

export function text(what: string, given: unknown): string {
  if (typeof given === "string" && given.trim() !== "") return given;
  throw new UsageError(`${what} must be text that is not blank.`);
}
