import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { FORMAT_VERSION, type JournalEvent, lineSchemas } from "../events/events.ts";
import { loadBlobs } from "./blobs.ts";
import { migrate } from "./migrate.ts";

/** A journal cannot be read, or is in use. The message names the file and the cause. */
export class JournalError extends Error {
  override name = "JournalError";
}

/** How far a reader has come. */
export interface Cursor {
  bytes: number;
  seq: number;
}

export interface ReadOptions {
  /** The types that are wanted. Any other line is only checked to be JSON, of this format and in its place. */
  only?: ReadonlySet<string> | undefined;
  /** The journal may be a copy: one that ends in blank lines, or lacks `blobs`. A missing text then says so. */
  copied?: boolean | undefined;
}

const NEWLINE = 0x0a;

let schemas: ReturnType<typeof lineSchemas> | undefined;
const compiled = new Map<string, z.ZodType | undefined>();

/** Compiled at first use, since most commands meet few types of event and `stats` meets a million lines. */
function schemaOf(type: string): z.ZodType | undefined {
  if (!compiled.has(type)) {
    const schema = (schemas ??= lineSchemas()).get(type);
    compiled.set(type, schema && z.compile(schema));
  }
  return compiled.get(type);
}

const damaged = (path: string, number: number | undefined, why: string): JournalError =>
  new JournalError(
    `The journal ${path} is damaged at ${number ? `line ${number}` : "its last line"}: ${why}`,
  );

function parseEnvelope(path: string, text: string, number?: number): Record<string, unknown> {
  let line: Record<string, unknown>;
  try {
    line = Object(JSON.parse(number === 1 ? text.trimStart() : text));
  } catch {
    throw damaged(path, number, "it is not JSON.");
  }
  if (typeof line.v === "number" && line.v > FORMAT_VERSION) {
    throw new JournalError(
      `The journal ${path} has format version ${line.v}, and this harness-kit reads up to ${FORMAT_VERSION}. Upgrade harness-kit to open it.`,
    );
  }
  if (number !== undefined && line.seq !== number) {
    throw damaged(path, number, `expected seq ${number}, found ${JSON.stringify(line.seq)}.`);
  }
  if (number === 1 && line.type !== "run.started") throw damaged(path, number, "expected run.started.");
  return line;
}

function conform(path: string, line: Record<string, unknown>, number?: number, copied = false): JournalEvent {
  let missing: string[];
  try {
    missing = loadBlobs(dirname(path), line);
  } catch (error) {
    throw damaged(path, number, `a payload beside it cannot be read (${(error as Error).message}).`);
  }

  const schema = schemaOf(String(line.type));
  if (!schema) throw damaged(path, number, `${JSON.stringify(line.type)} is not a type of event.`);
  const issue = z.validate(schema, line) ? undefined : schema.safeParse(line).error?.issues[0];
  // Only the built-in agent reads its own events back, and it never opens a copy.
  if (copied && missing.length > 0 && String(line.type).startsWith("agent.")) return line as JournalEvent;
  if (missing.length > 0 && (issue || !copied)) {
    throw damaged(path, number, `a payload beside it cannot be read (${missing[0]} is missing).`);
  }
  if (issue) throw damaged(path, number, `${issue.path.join(".")}: ${issue.message}.`);
  return migrate(line as JournalEvent);
}

/** Reads one whole line. `number` counts from 1; without it, the line's place is not checked. */
export function parseLine(path: string, text: string, number?: number): JournalEvent {
  return conform(path, parseEnvelope(path, text, number), number);
}

function readFrom(path: string, offset: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const content = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - offset));
    return content.subarray(0, readSync(file, content, 0, content.length, offset));
  } catch (error) {
    throw new JournalError(`Cannot read the journal ${path}: ${(error as Error).message}`);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The events after `cursor`, which moves with them. A last line with no newline is torn or still being written. */
export function* eventsAfter(
  path: string,
  cursor: Cursor,
  { only, copied }: ReadOptions = {},
): Generator<JournalEvent> {
  const offset = cursor.bytes;
  const content = readFrom(path, offset);
  for (let start = 0, end; (end = content.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
    const number = cursor.seq + 1;
    const text = content.toString("utf8", start, end);
    if (copied && text.trim() === "" && content.toString("utf8", end).trim() === "") {
      cursor.bytes = offset + content.length;
      return;
    }
    const line = parseEnvelope(path, text, number);
    const wanted = only?.has(line.type as string) ?? true;
    const event = wanted ? conform(path, line, number, copied) : undefined;
    cursor.seq = number;
    cursor.bytes = offset + end + 1;
    if (event) yield event;
  }
}

/** Every event, and how many bytes they fill. */
export function readJournal(path: string): { events: JournalEvent[]; bytes: number } {
  const cursor = { bytes: 0, seq: 0 };
  const events = [...eventsAfter(path, cursor)];
  return { events, bytes: cursor.bytes };
}
