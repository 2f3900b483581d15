// A folder in which each Markdown file is a task.
import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../../../verify/claims.ts";
import { type Entry, refuse, refuseIfTooMany } from "./entry.ts";
import { readYaml } from "./from-yaml.ts";
import { frontMatterOf } from "./front-matter.ts";
import { readSource } from "./read-source.ts";

/** In the order of their names, with 2 before 10. A README is about the folder, and is no task. */
export async function fromFolder(source: string, folder: string): Promise<Entry[]> {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((file) => !file.isDirectory() && /^(?!\.|readme\.).*\.(?:md|markdown)$/i.test(file.name))
    .map(({ name }) => name)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  refuseIfTooMany(source, names.length);

  const entries = [];
  for (const name of names) {
    const file = join(source, name);
    entries.push(entryOf(file, await readSource(file, createReadStream(join(folder, name)))));
  }
  return entries;
}

function entryOf(file: string, markdown: string): Entry {
  const place = `${file}:1`;
  const frontMatter = frontMatterOf(markdown);
  if (!frontMatter && /^\s*---[ \t]*\n[\w-]+:/.test(markdown)) {
    refuse(place, "its front matter has no closing ---");
  }
  const data = frontMatter && readYaml(file, frontMatter.yaml).value;
  const fields = isRecord(data) ? data : {};

  const text = markdown.slice(frontMatter?.end).trim();
  const [first = "", line = ""] = /^(?:#{1,6}[ \t]+)?(.*)(?:\n[=-]{2,}[ \t]*(?=\n|$))?/.exec(text) ?? [];
  const body = [fields.body ?? fields.description, fields.title ? text : text.slice(first.length)];
  return {
    place,
    value: {
      ...fields,
      title: fields.title || line.replace(/ #+ ?$/, ""),
      body: body.filter((part) => typeof part === "string").join("\n\n"),
    },
  };
}
