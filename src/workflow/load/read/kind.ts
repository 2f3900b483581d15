import { nearest, quote, suggest } from "../../../text/nearest.ts";
import type { Phase } from "../../model.ts";
import { phaseSchemas } from "../schema.ts";
import type { YamlPosition } from "../yaml-position.ts";

type Kind = Phase["kind"];

/** The key that gives a phase its kind. */
const KINDS = new Map<string, Kind>([
  ["prompt", "job"],
  ["promptFile", "job"],
  ["command", "command"],
  ["script", "script"],
  ["ask", "ask"],
  ["restore", "restore"],
  ["commit", "commit"],
  ["phases", "group"],
  ["use", "use"],
]);

const article = (kind: string): string =>
  kind === "job" || kind === "group" ? `a ${kind}` : `${kind === "ask" ? "an" : "a"} ${kind} phase`;

/** The kind that a phase's first such key gives it. Without one, the fault is reported. */
export function kindOf(keys: Record<string, unknown>, place: YamlPosition): Kind | undefined {
  const key = Object.keys(keys).find((name) => KINDS.has(name));
  if (key !== undefined) {
    if (keys[key] === null && KINDS.get(key) === "job") place.at(key).error(`${key} must not be empty`);
    return KINDS.get(key);
  }
  const allKeys = new Set(Object.values(phaseSchemas).flatMap((schema) => Object.keys(schema.shape)));
  const unknown = Object.keys(keys).filter((name) => !allKeys.has(name));
  for (const name of unknown) place.at(name).key.error(`unknown key ${quote(name)}${suggest(name, allKeys)}`);
  if (!unknown.some((name) => KINDS.has(nearest(name, allKeys) ?? ""))) {
    place.error(`a phase needs one of these keys: ${[...KINDS.keys()].join(", ")}`);
  }
  return undefined;
}

/** Why a key that other kinds have is wrong on this one. */
export function misplaced(key: string, kind: Kind): string | undefined {
  if (KINDS.has(key)) {
    return `this is already ${article(kind)}, so it cannot have ${key}; make that a phase of its own`;
  }
  const owners = Object.entries(phaseSchemas).filter(([, schema]) => Object.hasOwn(schema.shape, key));
  if (owners.length === 0) return undefined;
  const hint = /^(repeat|forEach|parallel)$/.test(key) ? "; put this phase under a group's phases" : "";
  return `${key} is a key of ${owners.map(([owner]) => article(owner)).join(" or ")}, not of ${article(kind)}${hint}`;
}
