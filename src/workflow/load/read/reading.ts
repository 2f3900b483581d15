import type { CommandSource, Phase, Template, Workflow } from "../../model.ts";
import type { Findings } from "../diagnostic.ts";
import type { SourceReader } from "../sources.ts";
import type { YamlPosition } from "../yaml-position.ts";

/** Where a phase's keys were written, for the checks that need the whole file to be read first. */
export interface Origin {
  at(key: string): YamlPosition;
  /** Its results are not known, because of an error that has been reported. */
  opaque?: boolean;
}

/** What reading the phases of one file needs. */
export interface Reading {
  file: string;
  reader: SourceReader;
  findings: Findings;
  executors: readonly string[];
  origins: Map<Phase, Origin>;
  /** Loads another workflow, or reports at `place` why it cannot. */
  use(reference: string, place: YamlPosition): Workflow | undefined;
}

type Scalar = string | number | boolean;

export function listOf<T>(value: T | T[] | undefined): T[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

export function readWords(values: Scalar[] | undefined, place: YamlPosition): Template[] {
  return (values ?? []).map((value, index) => place.at(index).spelling(value));
}

export function readEnv(
  env: Record<string, Scalar> | undefined,
  place: YamlPosition,
): Record<string, Template> {
  return Object.fromEntries(
    Object.entries(env ?? {}).map(([name, value]) => [name, place.at(name).spelling(value)]),
  );
}

/** The name of the input, when a string is one input and nothing else. */
export function wholeInput(text: string): string | undefined {
  const match = /^\{\{-?\s*inputs(?:\.([\w-]+)|\[\s*["']([\w-]+)["']\s*\])\s*\}\}$/.exec(text.trim());
  return match?.[1] ?? match?.[2];
}

export function readCommand(value: Scalar | Scalar[] | undefined, place: YamlPosition): CommandSource {
  if (Array.isArray(value)) return { argv: readWords(value, place) };
  const shell = place.spelling(value ?? "");
  const input = wholeInput(shell);
  return input === undefined ? { shell } : { input };
}
