import { LiquidError, Output, type Template as Part, toPromise, toValue, Value } from "liquidjs";
import type { Json, Template } from "../model.ts";
import { liquid, type Mask, MAX_TEXT_LENGTH, ValueContext } from "./liquid.ts";
import { holds, type Names, settle, Unknown, ValueError } from "./value.ts";

/** Whether a string has any Liquid in it. */
export function isComputed(template: Template): boolean {
  return template.includes("{{") || template.includes("{%");
}

/** Renders once: Liquid inside a value stays text. */
export async function renderText(template: Template, names: Names, mask?: Mask): Promise<string> {
  if (!isComputed(template)) return template;
  return explaining(async () => {
    const text = (await liquid.render(liquid.parse(template), new ValueContext(names, mask))) as string;
    if (text.length > MAX_TEXT_LENGTH) throw new Error("memory alloc limit exceeded");
    return text;
  });
}

/** Renders every string at any depth. One that is wholly a `{{ }}` keeps its value's type. */
export async function renderValue(source: Json, names: Names): Promise<Json> {
  const value = await renderOrUnknown(source, names);
  return (holds(value, Unknown) ? JSON.parse(JSON.stringify(value)) : value) as Json;
}

/** Like `renderValue`, but an `Unknown` stays one instead of becoming its mark. */
export async function renderOrUnknown(source: Json, names: Names): Promise<unknown> {
  if (typeof source === "string") return isComputed(source) ? renderString(source, names) : source;
  if (source === null || typeof source !== "object") return source;
  const entries: [string, unknown][] = [];
  for (const [key, part] of Object.entries(source)) entries.push([key, await renderOrUnknown(part, names)]);
  return Array.isArray(source) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

function renderString(template: Template, names: Names): Promise<unknown> {
  return explaining(async () => {
    const whole = wholeValue(liquid.parse(template));
    if (!whole) return renderText(template, names);
    const value: unknown = await toPromise(whole.value(new ValueContext(names), false));
    return (await settle(toValue(value))) ?? null;
  });
}

/** The value inside a template that is one `{{ }}` and nothing else, before it is turned into text. */
function wholeValue(parts: Part[]): Value | undefined {
  const [only] = parts;
  return parts.length === 1 && only instanceof Output ? new Value(only.token.content, liquid) : undefined;
}

async function explaining<T>(render: () => Promise<T>): Promise<T> {
  try {
    return await render();
  } catch (error) {
    if (error instanceof ValueError || !(error instanceof Error)) throw error;
    const cause = LiquidError.is(error) ? (error.originalError ?? error) : error;
    // A system error came from fetching a deferred value, and is no fault of the template.
    if (cause instanceof ValueError || "code" in cause) throw cause;
    throw new ValueError(liquidMessage(error), { cause });
  }
}

/** Liquid's message, in the workflow's terms and without its position. */
export function liquidMessage(error: Error): string {
  return error.message
    .replace(/, line:\d+, col:\d+$/, "")
    .replace(/^undefined variable: (.*)/s, "$1 does not exist; if it may be missing, add `| default: …`")
    .replace(/^memory alloc limit exceeded/, `a template may produce at most ${MAX_TEXT_LENGTH} characters`)
    .replace(/^template render limit exceeded/, "a template took too long to render; use a script");
}
