import { existsSync } from "node:fs";
import { join } from "node:path";
import { excerpt } from "../../text/format.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import type { Assignment } from "../assignment.ts";
import { messageOf } from "../failure.ts";
import { realPathInside } from "../paths.ts";
import { readText } from "../tools/files.ts";

/** The project's instructions to agents, as a section of the system prompt. */
export async function projectRules({ cwd, outputLimit, emit }: Assignment): Promise<string | undefined> {
  const name = ["AGENTS.md", "CLAUDE.md"].find((file) => existsSync(join(cwd, file)));
  if (name === undefined) return undefined;
  try {
    if (realPathInside(cwd, name) === undefined) throw new Error("It is a link that leaves the workspace.");
    const rules = (await readText(join(cwd, name))).replaceAll("\r\n", "\n").trim();
    return `# The project's rules, from ${name}\n\n${excerpt(maskByLine(rules), outputLimit, `; read ${name} for them`)}`;
  } catch (error) {
    emit({ type: "worker.notice", text: `${name} was left out. ${messageOf(error)}` });
    return undefined;
  }
}
