import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { extname, resolve } from "node:path";
import { checkedTasks } from "./checked-tasks.ts";
import { type Entry, refuse } from "./entry.ts";
import { fromFolder } from "./from-folder.ts";
import { fromJson } from "./from-json.ts";
import { fromMarkdown } from "./from-markdown.ts";
import { fromYaml } from "./from-yaml.ts";
import { readSource } from "./read-source.ts";
import type { Task } from "./task.ts";

const STANDARD_INPUT = "standard input";

type Reader = (source: string, text: string) => Entry[];

const READERS: Record<string, Reader> = {
  ".md": fromMarkdown,
  ".markdown": fromMarkdown,
  ".json": fromJson,
  ".yaml": fromYaml,
  ".yml": fromYaml,
};

/**
 * The tasks of a file, of a folder, or for `-` of standard input. A program may give the list itself.
 * Throws a `UsageError` that names the line of the first fault.
 */
export async function readTasks(
  source: string | readonly unknown[],
  { cwd = process.cwd() }: { cwd?: string | undefined } = {},
): Promise<Task[]> {
  if (typeof source !== "string") {
    return checkedTasks(
      "tasks",
      source.map((value, index) => ({ value, place: `tasks[${index}]` })),
    );
  }
  if (source === "-") {
    if (process.stdin.isTTY) {
      refuse(STANDARD_INPUT, "it is a terminal; pipe a list of tasks in, or name a file");
    }
    return tasksIn(STANDARD_INPUT, await readSource(STANDARD_INPUT, process.stdin));
  }
  const path = resolve(cwd, source);
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isDirectory()) return checkedTasks(source, await fromFolder(source, path));
  return tasksIn(source, await readSource(source, createReadStream(path)));
}

function tasksIn(source: string, text: string): Task[] {
  const read = READERS[extname(source).toLowerCase()] ?? readerByContent(text);
  return checkedTasks(source, read(source, text));
}

/** A plain list of dashes is both YAML and Markdown. It is YAML only if it has a task's keys, or quotes. */
function readerByContent(text: string): Reader {
  if (/^\s*(?:\{|\[(?![ xX]?\] \S))/.test(text)) return fromJson;
  const isMarkdown =
    /^ {0,3}(?:[-*+]|\d+[.)])[ \t]/m.test(text) && !/^[ -]*(?:title|tasks):|^- ["'{|>]/m.test(text);
  return isMarkdown ? fromMarkdown : fromYaml;
}
