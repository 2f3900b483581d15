// Reads workflow files of the original harness-kit, which this product replaces, by translating their keys to ours.
import * as z from "zod";
import { conform } from "../conform.ts";
import type { YamlPosition } from "../yaml-position.ts";

type Keys = Record<string, unknown>;

const subagentSchema = z
  .strictObject({
    subagentType: z.enum(["claude", "codex", "harness-agent"]),
    subagentConstraints: z.union([z.string(), z.array(z.string())]),
    subagentTimeoutMs: z.int().min(1).max(2_000_000_000),
    subagentSettings: z.union([z.string(), z.record(z.string(), z.unknown())]),
  })
  .partial();

export interface Translated {
  keys: Keys;
  /** Whether it was a job in the original format. Those could write anywhere. */
  originalJob: boolean;
  /** For claude's `--settings`. */
  claudeSettings?: unknown;
}

/** Translates a phase or `defaults`. A configured executor keeps its name even if that was a spelling. */
export function translate(
  written: Keys,
  place: YamlPosition,
  executors: readonly string[],
  defaults?: Keys,
): Translated {
  const entries = Object.entries(written);
  const isOriginal = ([key]: [string, unknown]): boolean => Object.hasOwn(subagentSchema.shape, key);
  const keys = Object.fromEntries(entries.filter((entry) => !isOriginal(entry)));
  const original = conform(subagentSchema, Object.fromEntries(entries.filter(isOriginal)), place);
  const spelled = (...words: string[]): boolean =>
    words.some((word) => word === written.executor && !executors.includes(word));

  if (spelled("code")) {
    delete keys.executor;
    if (defaults && ("prompt" in keys || "promptFile" in keys)) {
      place.at("executor").error("executor: code runs a command or a script, and cannot take a prompt");
    }
  } else if (spelled("llm", "self")) {
    keys.executor = "agent";
  } else if (spelled("subagent") || (original.subagentType && written.executor === undefined)) {
    const type = original.subagentType ?? defaults?.subagentType ?? "claude";
    keys.executor = type === "harness-agent" ? "agent" : type;
  } else if (original.subagentType) {
    place.at("subagentType").key.error("subagentType goes with executor: subagent");
  }

  if (original.subagentConstraints) {
    keys.constraints = [keys.constraints ?? [], original.subagentConstraints].flat();
  }
  if (original.subagentTimeoutMs) keys.timeout ??= `${original.subagentTimeoutMs}ms`;
  return {
    keys,
    originalJob: spelled("llm", "self", "subagent") || entries.some(isOriginal),
    claudeSettings: original.subagentSettings,
  };
}

/** The scope of a job in the original format that names none. */
export function originalScope(name: string, place: YamlPosition): string[] {
  place.warn(
    `${name} is written for the original harness-kit and has no write, so it may change any file; add write to narrow it`,
  );
  return ["**"];
}
