import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { stringify } from "yaml";
import * as z from "zod";
import { oneLine } from "../../text/text.ts";
import { checkClaims } from "../../verify/check-claims.ts";
import type { Check } from "../../verify/check.ts";
import { diskFiles } from "../../verify/files/disk.ts";
import { citedPlace } from "../../verify/report/feedback.ts";
import type { Assignment } from "../assignment.ts";
import { messageOf } from "../failure.ts";
import { defineTool, failed, type Tool } from "../tool.ts";
import { readText } from "../tools/files.ts";
import { factSchema, tryClaims } from "../tools/verify-facts.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { memoryFolder, pendingNotes } from "./notes.ts";

const MOST_RECALLED = 5;
const headerSchema = z.object({ facts: z.array(z.unknown()).default([]) });

export async function savedNoteNames(workspace: string): Promise<string[]> {
  const entries = await readdir(memoryFolder(workspace), { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md"))
    .map(({ name }) => basename(name, ".md"));
}

/** Markdown by name. A pending note hides the saved one that it will replace. */
async function allNotes({ workspace, journal }: Assignment): Promise<Map<string, string>> {
  const notes = new Map<string, string>();
  for (const name of await savedNoteNames(workspace)) {
    notes.set(name, await readText(join(memoryFolder(workspace), `${name}.md`)).catch(messageOf));
  }
  for (const { name, markdown } of pendingNotes(journal)) notes.set(name, markdown);
  return notes;
}

/** Text that has only moved still supports its note. */
const holds = (check: Check): boolean => check.status === "PASS" || check.code === "WRONG_LINES";

function stateOf(check: Check): string {
  const place = citedPlace(check.fact);
  if (check.status === "PASS") return `- ${place} holds`;
  if (!holds(check)) return `- ${place} no longer holds: ${check.error}`;
  return `- ${place} moved${check.correction ? ` to ${citedPlace(check.correction)}` : ""}`;
}

async function present(cwd: string, name: string, markdown: string): Promise<string> {
  try {
    const { data, body } = splitFrontMatter(markdown);
    const checks = await checkClaims(headerSchema.parse(data), { after: diskFiles(cwd) });
    const verdict =
      checks.length === 0 ? "unverified: it has no facts" : checks.every(holds) ? "its facts hold" : "STALE";
    return [`## ${name} (${verdict})`, body, ...checks.map(stateOf)].join("\n");
  } catch (error) {
    return `## ${name} (unverified: its facts cannot be read: ${oneLine(messageOf(error), 120)})\n${markdown}`;
  }
}

export function recallTool(assignment: Assignment): Tool {
  return defineTool({
    name: "recall",
    description:
      "Searches the notes that earlier jobs kept on this project, and checks their facts again. Distrust a STALE note.",
    input: z.object({ query: z.string().describe("Words to look for. Leave it empty to list the notes.") }),
    concurrent: true,
    summary: ({ query }) => query,
    async run({ query }) {
      const notes = await allNotes(assignment);
      if (notes.size === 0) return "There are no notes yet.";
      const fold = (text: string): string => text.normalize().toLowerCase();
      const words = fold(query).match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
      const best = [...notes]
        .map(([name, markdown]) => {
          const text = fold(`${name} ${markdown}`);
          return { name, markdown, score: words.filter((word) => text.includes(word)).length };
        })
        .filter(({ score }) => score > 0)
        .toSorted((a, b) => b.score - a.score)
        .slice(0, MOST_RECALLED);
      if (best.length === 0) {
        return `${words.length > 0 ? "No note matches. " : ""}The notes are: ${[...notes.keys()].join(", ")}.`;
      }
      return (
        await Promise.all(best.map(({ name, markdown }) => present(assignment.cwd, name, markdown)))
      ).join("\n\n");
    },
  });
}

export function rememberTool({ cwd, key, journal }: Assignment): Tool {
  return defineTool({
    name: "remember",
    description:
      "Keeps a note for later jobs: something lasting about this project that was hard to find. It replaces a note of the same name.",
    input: z.object({
      name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, "Use lower-case letters, digits and hyphens."),
      text: z.string().min(1).max(8000),
      facts: z
        .array(factSchema)
        .max(20)
        .describe("Quotes that the note rests on. When they stop holding, it shows as stale."),
    }),
    summary: ({ name }) => name,
    async run({ name, text, facts }) {
      const checked = await tryClaims(cwd, { facts });
      if (!checked.ok) return failed(`The note was not kept.\n${checked.text}`);
      const markdown = `---\n${stringify({ facts }, { lineWidth: 0 })}---\n\n${text.trim()}\n`;
      journal.append({ type: "memory.noted", key, name, markdown });
      return "Noted. It is saved if this job is accepted.";
    },
  });
}
