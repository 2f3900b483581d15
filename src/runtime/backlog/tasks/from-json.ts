// A JSON list of tasks, such as `gh issue list --json` and `glab issue list --output json` print.
import {
  findNodeAtLocation,
  getNodeValue,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { lineCounter } from "../../../text/text.ts";
import { type Entry, refuse, refuseIfTooMany } from "./entry.ts";

export function fromJson(source: string, text: string): Entry[] {
  if (text.trimStart().startsWith("```")) {
    refuse(`${source}:1`, "this is a Markdown code fence, not JSON; remove it");
  }
  const lineAt = lineCounter(text);
  const errors: ParseError[] = [];
  let root;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    refuse(source, "its values are nested too deeply to read");
  }
  const [error] = errors;
  if (error) {
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    refuse(`${source}:${lineAt(error.offset)}`, `this is not one JSON list: ${problem}`);
  }
  if (!root) return [];

  // `gh issue view --json` prints one task, with no list around it.
  const list = findNodeAtLocation(root, ["tasks"]) ?? root;
  const nodes = list.type === "array" ? (list.children ?? []) : [list];
  refuseIfTooMany(source, nodes.length);
  return nodes.map((node) => ({ value: getNodeValue(node), place: `${source}:${lineAt(node.offset)}` }));
}
