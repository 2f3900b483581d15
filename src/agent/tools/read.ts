import { resolve } from "node:path";
import * as z from "zod";
import { count } from "../../text/format.ts";
import type { Assignment } from "../assignment.ts";
import { withNote } from "../text.ts";
import { defineTool, failed, type Tool } from "../tool.ts";
import { pathSchema, readLines } from "./files.ts";

/** Leaves room for notes, so that a page is never cut again as long output. */
const PAGE_SHARE = 0.8;

export function readTool({ cwd, outputLimit }: Assignment): Tool {
  const pageSize = Math.floor(outputLimit * PAGE_SHARE);
  return defineTool({
    name: "read",
    description:
      "Reads a text file a page at a time. Each line follows its number and a tab, which are not part of it.",
    input: z.object({
      path: pathSchema,
      startLine: z.int().min(1).optional(),
      endLine: z.int().min(1).optional(),
      column: z.int().min(1).optional().describe("Where to begin in the first line, if it is very long."),
    }),
    concurrent: true,
    summary: ({ path, startLine }) => (startLine ? `${path}:${startLine}` : path),
    access: ({ path }) => ({ reads: path }),
    async run({ path, startLine = 1, endLine = Infinity, column = 1 }) {
      const lines = await readLines(resolve(cwd, path));
      if (lines.length === 0) return "The file is empty.";
      if (startLine > lines.length) return failed(`The file has only ${count(lines.length, "line")}.`);
      if (endLine < startLine) return failed("endLine is before startLine.");

      const first = lines[startLine - 1]?.slice(column - 1) ?? "";
      if (first.length > pageSize) {
        const next = `This line goes on. Continue with startLine ${startLine} and column ${column + pageSize}.`;
        return withNote(`${startLine}\t${first.slice(0, pageSize)}`, next);
      }

      let page = `${startLine}\t${first}`;
      for (let number = startLine + 1; number <= Math.min(endLine, lines.length); number++) {
        const row = `\n${number}\t${lines[number - 1]}`;
        if (page.length + row.length > pageSize) {
          return withNote(page, `The file has ${lines.length} lines. Continue with startLine ${number}.`);
        }
        page += row;
      }
      return page;
    },
  });
}
