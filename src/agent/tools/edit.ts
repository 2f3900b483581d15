import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import * as z from "zod";
import { count } from "../../text/format.ts";
import type { Assignment } from "../assignment.ts";
import { defineTool, failed, type Tool } from "../tool.ts";
import { pathSchema, readBytes } from "./files.ts";
import { replaceText } from "./replace.ts";

const listed = (lines: number[]): string => lines.slice(0, 10).join(", ") + (lines.length > 10 ? ", …" : "");

export function editTool({ cwd }: Assignment): Tool {
  return defineTool({
    name: "edit",
    description:
      "Replaces exact text in a file. oldText must occur once, unless all is set. Leave out line numbers.",
    input: z.object({
      path: pathSchema,
      oldText: z.string().min(1),
      newText: z.string(),
      all: z.boolean().optional().describe("Replace every occurrence."),
    }),
    summary: ({ path }) => path,
    access: ({ path }) => ({ writes: path }),
    async run({ path, oldText, newText, all }) {
      if (oldText === newText) return failed("oldText and newText are the same.");
      const target = resolve(cwd, path);
      const { bytes, lines } = replaceText(await readBytes(target), oldText, newText);
      if (lines.length === 0) {
        return failed(
          "oldText is not in the file. Read it again and copy the text exactly, with its indentation.",
        );
      }
      if (lines.length > 1 && !all) {
        return failed(
          `oldText occurs ${lines.length} times, at lines ${listed(lines)}. Include more of the text around it, or set all.`,
        );
      }
      await writeFile(target, bytes);
      return `Replaced ${count(lines.length, "occurrence")} in ${path}, at line ${listed(lines)}.`;
    },
  });
}
