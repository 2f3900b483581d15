// Checks of the keys that several kinds of phase share.
import { leadsOutside } from "../../../paths/glob.ts";
import { quote } from "../../../text/nearest.ts";
import type { Input, Json, Template } from "../../model.ts";
import { isComputed } from "../../values/template.ts";
import type { YamlPosition } from "../yaml-position.ts";
import type { Reach } from "./reach.ts";
import { checkTemplate } from "./template.ts";

export interface Surroundings {
  reach: Reach;
  inputs: Record<string, Input>;
  executors: readonly string[];
  mcp: readonly string[];
  /** The names of the inputs that the configuration gives. */
  configured: readonly string[];
  /** The workspace, for as long as no phase can have changed it. */
  untouched: string | undefined;
}

export function checkValue(value: Json | undefined, place: YamlPosition, reach: Reach): void {
  if (typeof value === "string") checkTemplate(value, place, reach);
  else if (typeof value === "object" && value !== null) {
    for (const [key, part] of Object.entries(value)) checkValue(part, place.at(key), reach);
  }
}

export function checkWrite(globs: Template[], list: YamlPosition, reach: Reach): void {
  const bounded = reach.groups.some((group) => group.write?.every((glob) => !isComputed(glob)));
  for (const [index, glob] of globs.entries()) {
    const place = list.at(index);
    if (isComputed(glob)) {
      checkTemplate(glob, place, reach);
      if (!bounded) {
        place.error("a computed write needs a group around it with a literal write, such as write: [src/**]");
      }
    } else if (leadsOutside(glob)) {
      place.error(`${quote(glob)} is outside the workspace; write takes globs relative to it`);
    }
  }
  if (globs.length > 0 && globs.every((glob) => glob.startsWith("!"))) {
    list.error('write has only exclusions, so it allows nothing; start it with "**"');
  }
}

export function checkSnapshot(template: Template, place: YamlPosition, reach: Reach): void {
  if (template === "") return;
  const shape = checkTemplate(template, place, reach);
  if (!isComputed(template) || (shape.kind !== "any" && shape.kind !== "string")) {
    place.error('this must be a snapshot of the run, such as "{{ PHASE.before }}" or "{{ PHASE.after }}"');
  }
}
