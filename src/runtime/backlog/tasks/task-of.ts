// One entry of any form of list, as a task.
import { distance } from "fastest-levenshtein";
import * as z from "zod";
import { leadsOutside } from "../../../paths/glob.ts";
import { quote } from "../../../text/nearest.ts";
import { composed, oneLine } from "../../../text/text.ts";
import { isRecord } from "../../../verify/claims.ts";
import { type Entry, refuse } from "./entry.ts";
import { idFromTitle, isTaskId } from "./task-id.ts";
import type { Task } from "./task.ts";

const MOST_BYTES = 2 ** 20;
const LONGEST_TITLE = 200;
const OWN_KEYS = ["title", "body", "after", "write", "workflow"];

const text = z.string({ error: "must be text" });
const id = z
  .union([z.string(), z.number()], { error: "must be an id" })
  .transform((value) => composed(String(value)).trim().replace(/^#/, ""));
const oneOrMore = <T>(item: z.ZodType<T>) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));

/** GitHub's issues have `number` and `body`, and GitLab's `iid` and `description`. Their `id` is an internal one. */
const fieldsSchema = z.object({
  id: id.nullish(),
  number: id.nullish(),
  iid: id.nullish(),
  title: text.nullish(),
  body: text.nullish(),
  description: text.nullish(),
  after: oneOrMore(id).nullish(),
  write: oneOrMore(text.min(1, "must be a glob")).nullish(),
  workflow: text.min(1, "must be a workflow's name").nullish(),
});

export function taskOf(entry: Entry): Task {
  const { place } = entry;
  const fields = fieldsOf(entry);
  const [heading, details] = [fields.title ?? "", fields.body ?? fields.description ?? ""];
  if (Buffer.byteLength(heading + details) > MOST_BYTES) {
    refuse(place, "this task is over the limit of 1 MiB; put the long part in a file, and name that");
  }

  const [firstLine = "", ...rest] = heading.trim().split(/\r\n?|\n/);
  const title = oneLine(firstLine, LONGEST_TITLE);
  if (title === "") {
    const hint =
      isRecord(entry.value) && Object.keys(entry.value).every((key) => !(key in fieldsSchema.shape))
        ? '; text with ": " in it needs quotes'
        : "";
    refuse(place, `this task has no title${hint}`);
  }
  const parts = [firstLine.length > LONGEST_TITLE ? firstLine : "", rest.join("\n"), details];
  const body = parts.map(withoutBlankEnds).filter(Boolean).join("\n\n");

  const given = fields.number ?? fields.iid ?? fields.id;
  if (given && !isTaskId(given)) {
    refuse(place, `${quote(given)} cannot be an id; use up to 80 letters, digits, ".", "_" and "-"`);
  }
  if (fields.write) checkWrite(place, fields.write);
  const after = (fields.after ?? []).flatMap((ids) => ids.split(/\s*,\s*#?/)).filter(Boolean);
  return {
    id: given || idFromTitle(firstLine.trim()),
    title,
    body,
    after: [...new Set(after)],
    ...(fields.write && { write: fields.write }),
    ...(fields.workflow && { workflow: fields.workflow }),
  };
}

function checkWrite(place: string, globs: readonly string[]): void {
  const outside = globs.find(leadsOutside);
  if (outside) refuse(place, `${quote(outside)} is outside the workspace; write takes globs relative to it`);
  if (globs.every((glob) => glob.startsWith("!"))) {
    refuse(place, 'write allows no file, so this task could never land; start it with "**"');
  }
}

function fieldsOf({ value, place }: Entry): z.infer<typeof fieldsSchema> {
  if (typeof value === "string") return { title: value };
  if (!isRecord(value)) {
    refuse(place, "a task is text, or has the keys id, title, body, after, write and workflow");
  }

  // Other keys are a tracker's, but a misspelt `after` or `write` must not be dropped with them.
  for (const key of Object.keys(value)) {
    const meant = OWN_KEYS.find((own) => !(own in value) && isSlipFor(key.toLowerCase(), own));
    if (meant) refuse(place, `unknown key ${quote(key)}; did you mean ${quote(meant)}?`);
  }
  const { data, error } = fieldsSchema.safeParse(value);
  return data ?? refuse(place, `${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}`);
}

function isSlipFor(typed: string, key: string): boolean {
  if (Math.abs(typed.length - key.length) > 1) return false;
  const letters = (word: string): string => word.split("").sort().join("");
  return distance(typed, key) <= 1 || letters(typed) === letters(key);
}

/** The first line keeps its indentation, which means something in Markdown. */
const withoutBlankEnds = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .trimEnd()
    .replace(/^\s*\n/, "");
