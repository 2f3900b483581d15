// A YAML list of tasks, and the front matter of one.
import { isRecord } from "../../../verify/claims.ts";
import { Findings } from "../../../workflow/load/diagnostic.ts";
import type { YamlPosition } from "../../../workflow/load/yaml-position.ts";
import { parseYaml } from "../../../workflow/load/yaml.ts";
import { type Entry, refuse, refuseIfTooMany } from "./entry.ts";

export function fromYaml(source: string, text: string): Entry[] {
  // Parsing is the slow part, so a list that is plainly too long is refused before it.
  refuseIfTooMany(source, text.match(/^- /gm)?.length ?? 0);
  const { value, place } = readYaml(source, text);
  const [list, at] = isRecord(value) && "tasks" in value ? [value.tasks, place.at("tasks")] : [value, place];
  if (list === null) return [];
  if (!Array.isArray(list)) {
    refuse(
      source,
      "this is not a list of tasks; from a tracker, ask for JSON, as in `gh issue list --json number,title,body`",
    );
  }
  return list.flatMap((item: unknown, index) =>
    item === null ? [] : { value: item, place: `${source}:${at.at(index).line}` },
  );
}

/** Every scalar is the text that was typed, so that the id `007` and the title `1.10` keep their digits. */
export function readYaml(source: string, text: string): { value: unknown; place: YamlPosition } {
  const findings = new Findings();
  const parsed = parseYaml(source, text, findings);
  const [error] = findings.errors;
  if (error) refuse(`${source}:${error.line ?? 1}`, error.message);
  return parsed
    ? { ...parsed, value: asTyped(parsed.value, parsed.place) }
    : refuse(source, "this is not YAML");
}

function asTyped(value: unknown, place: YamlPosition): unknown {
  if (typeof value === "number" || typeof value === "boolean") return place.spelling(value);
  if (Array.isArray(value)) return value.map((item, index) => asTyped(item, place.at(index)));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asTyped(item, place.at(key))]));
}
