// glob and search, both by ripgrep, so that they agree on what git ignores.
import { stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { posix, resolve } from "node:path";
import picomatch from "picomatch";
import * as z from "zod";
import { importFile } from "../../paths/import-file.ts";
import { runProcess } from "../../process/run.ts";
import type { Assignment } from "../assignment.ts";
import { withNote } from "../text.ts";
import { defineTool, failed, type Tool, type ToolResult } from "../tool.ts";
import { pathSchema } from "./files.ts";

const FLAGS = ["--no-config", "--hidden", "--no-require-git", "--glob=!.git", "--sort=path"];
const MOST_RESULTS = 300;

interface Query {
  args: string[];
  /** A folder or file to look in. */
  path: string;
  /** Applied here, because a glob given to ripgrep would bring ignored files back. */
  glob: string | undefined;
}

function matcher(glob: string | undefined, folder: string): (file: string) => boolean {
  if (glob === undefined) return () => true;
  const matches = picomatch(glob, { dot: true, basename: !glob.includes("/") });
  return (file) => matches(file) || matches(posix.relative(folder, file));
}

async function ripgrep(
  { cwd, owner }: Assignment,
  query: Query,
  signal: AbortSignal,
): Promise<string | ToolResult> {
  const stats = await stat(resolve(cwd, query.path)).catch(() => undefined);
  if (!stats?.isDirectory() && !stats?.isFile()) return failed(`There is no file or folder ${query.path}.`);
  const { rgPath } = (await importFile(createRequire(import.meta.url).resolve("@vscode/ripgrep"))) as {
    rgPath: string;
  };
  const wanted = matcher(query.glob, query.path);
  const enough = new AbortController();
  const rows: string[] = [];

  const exit = await runProcess({
    command: [rgPath, ...FLAGS, ...query.args, "--", query.path],
    cwd,
    owner,
    signal: AbortSignal.any([signal, enough.signal]),
    onLine(line) {
      const [file = "", match] = line.replace(/^\.\//, "").split("\0");
      if (!wanted(file)) return;
      if (rows.length === MOST_RESULTS) enough.abort();
      else rows.push(match === undefined ? file : `${file}:${match.replace(/\r$/, "")}`);
    },
  });
  signal.throwIfAborted();
  if (enough.signal.aborted) {
    return withNote(rows.join("\n"), `Only the first ${MOST_RESULTS} are shown. Narrow it down.`);
  }
  if (rows.length > 0) return rows.join("\n");
  return exit.code === 0 || exit.code === 1 ? "Nothing matches." : failed(exit.stderr);
}

export function globTool(assignment: Assignment): Tool {
  return defineTool({
    name: "glob",
    description:
      "Lists the files that match a glob such as src/**/*.ts, leaving out what git ignores. One with no slash matches names at any depth.",
    input: z.object({ pattern: z.string().min(1), path: pathSchema.optional() }),
    concurrent: true,
    summary: ({ pattern }) => pattern,
    access: ({ path }) => ({ reads: path }),
    run: ({ pattern, path = "." }, { signal }) =>
      ripgrep(assignment, { args: ["--files"], path, glob: pattern }, signal),
  });
}

export function searchTool(assignment: Assignment): Tool {
  return defineTool({
    name: "search",
    description:
      "Finds the lines that match a regular expression (ripgrep's syntax), as file:line:text. Leaves out what git ignores.",
    input: z.object({
      pattern: z.string().min(1),
      path: pathSchema.optional(),
      glob: z.string().min(1).optional().describe("Only files that match this."),
      literal: z.boolean().optional().describe("The pattern is plain text."),
      ignoreCase: z.boolean().optional(),
    }),
    concurrent: true,
    summary: ({ pattern }) => pattern,
    access: ({ path }) => ({ reads: path }),
    run({ pattern, path = ".", glob, literal, ignoreCase }, { signal }) {
      const args = [
        "--null",
        "--line-number",
        "--with-filename",
        "--crlf",
        "--max-columns=300",
        "--max-columns-preview",
      ];
      if (literal) args.push("--fixed-strings");
      if (ignoreCase) args.push("--ignore-case");
      return ripgrep(assignment, { args: [...args, "--regexp", pattern], path, glob }, signal);
    },
  });
}
