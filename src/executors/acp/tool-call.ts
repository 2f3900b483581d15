// A tool call, as it is pieced together from the agent's updates.
import { formatCommand } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { relativeTo, summarise } from "../tool-summary.ts";
import type { ToolCallFields } from "./messages.ts";

export interface ToolCall {
  /** The tool's own name, which few agents give. */
  name?: string | undefined;
  title: string;
  kind: string;
  paths: string[];
  input: Record<string, unknown>;
}

export const UNKNOWN_CALL: ToolCall = { title: "", kind: "other", paths: [], input: {} };

/** An update holds only the fields that have changed. */
export function updated(call: ToolCall, fields: ToolCallFields): ToolCall {
  const paths = [...new Set([...fields.locations, ...fields.content].map(({ path }) => path))];
  return {
    name: fields.name ?? call.name,
    title: fields.title ?? call.title,
    kind: fields.kind ?? call.kind,
    paths: paths.length > 0 ? paths : call.paths,
    input: Object.keys(fields.rawInput).length > 0 ? fields.rawInput : call.input,
  };
}

/** OpenCode announces a command with its folder alone. */
export const hasArguments = ({ kind, paths, input }: ToolCall): boolean =>
  kind === "execute" ? "command" in input : paths.length + Object.keys(input).length > 0;

/** The shell command of an `execute` call. Gemini CLI gives it only as the title. */
export function commandOf({ input: { command }, title }: ToolCall): string {
  if (typeof command === "string") return command;
  if (!Array.isArray(command)) return title;
  const words = command.map(String);
  const [shell = "", flag = "", script = ""] = words;
  const isScript = words.length === 3 && /^(\/(usr\/)?bin\/)?(ba|z)?sh$/.test(shell) && /^-l?c$/.test(flag);
  return isScript ? script : formatCommand(words);
}

/** For progress lines and the journal. */
export function describeCall(call: ToolCall, cwd: string): { name: string; summary: string } {
  const { name, title, kind, paths, input } = call;
  const describe = (summary: string) => ({
    name: oneLine(name ?? ((kind === "other" && title) || kind), 60),
    summary: oneLine(summary, 200),
  });
  if (kind === "execute") return describe(commandOf(call));
  if (paths.length > 0 && kind !== "search") {
    return describe(paths.map((path) => relativeTo(cwd, path)).join(", "));
  }
  if (Object.keys(input).length > 0) return describe(summarise(input, cwd));
  return describe(kind === "other" && name === undefined ? "" : title);
}
