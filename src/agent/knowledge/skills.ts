// Agent Skills, disclosed in three steps: a line in the prompt, then SKILL.md, then the skill's other files.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import glob from "fast-glob";
import * as z from "zod";
import { userConfigFolder } from "../../paths/config-home.ts";
import { oneLine } from "../../text/text.ts";
import type { Assignment } from "../assignment.ts";
import { messageOf } from "../failure.ts";
import { realPathInside } from "../paths.ts";
import { withNote } from "../text.ts";
import { defineTool, failed, type Tool } from "../tool.ts";
import { readText } from "../tools/files.ts";
import { splitFrontMatter } from "./front-matter.ts";

export interface Skill {
  name: string;
  description: string;
  folder: string;
  body: string;
}

const headerSchema = z.object({
  name: z.string().optional(),
  description: z.string().min(1),
  "disable-model-invocation": z.boolean().optional(),
});

const SHARED_FOLDERS = [".agents/skills", ".claude/skills", ".codex/skills"];
const MOST_FILES_LISTED = 100;

/** The first to have a name keeps it, so the project's win over the user's. */
const skillFolders = (workspace: string): string[] => [
  ...[".harness-kit/skills", ...SHARED_FOLDERS].map((folder) => join(workspace, folder)),
  join(userConfigFolder(), "skills"),
  ...SHARED_FOLDERS.map((folder) => join(homedir(), folder)),
];

async function readSkill(parent: string, entry: string): Promise<Skill | undefined> {
  const folder = join(parent, entry);
  if (!existsSync(join(folder, "SKILL.md"))) return undefined;
  const { data, body } = splitFrontMatter(await readText(join(folder, "SKILL.md")));
  const header = headerSchema.safeParse(data);
  if (!header.success) throw new Error(z.prettifyError(header.error));
  if (header.data["disable-model-invocation"]) return undefined;
  const { name = entry, description } = header.data;
  return { name: oneLine(name, 64), description: oneLine(description, 1024), folder, body };
}

export async function findSkills({ workspace, emit }: Assignment): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const parent of skillFolders(workspace)) {
    for (const entry of (await readdir(parent).catch((): string[] => [])).toSorted()) {
      const skill = await readSkill(parent, entry).catch((error: unknown) => {
        const text = `The skill in ${join(parent, entry)} was left out: ${oneLine(messageOf(error), 200)}`;
        emit({ type: "worker.notice", text });
      });
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);
    }
  }
  return [...skills.values()];
}

export function skillCatalogue(skills: readonly Skill[]): string {
  const lines = skills.map(({ name, description }) => `- ${name}: ${description}`);
  return `# Skills\n\nWhen one fits the task, load it with the skill tool before you begin.\n${lines.join("\n")}`;
}

export function skillTool(skills: readonly Skill[]): Tool {
  return defineTool({
    name: "skill",
    description: "Loads a skill's instructions, or one of its files.",
    input: z.object({
      name: z.string(),
      file: z.string().optional().describe("Relative to the skill's folder."),
    }),
    concurrent: true,
    summary: ({ name, file }) => (file ? `${name}/${file}` : name),
    async run({ name, file }) {
      const skill = skills.find((known) => known.name === name);
      if (!skill) {
        return failed(`There is no such skill. You have: ${skills.map((known) => known.name).join(", ")}.`);
      }
      const { folder, body } = skill;
      if (file) {
        return realPathInside(folder, file) === undefined
          ? failed("That is outside the skill's folder.")
          : readText(resolve(folder, file));
      }
      const files = await glob("**", {
        cwd: folder,
        ignore: ["SKILL.md", "**/node_modules"],
        followSymbolicLinks: false,
      });
      if (files.length === 0) return body;
      return withNote(
        body,
        `Its files, in ${folder}: ${files.toSorted().slice(0, MOST_FILES_LISTED).join(", ")}`,
      );
    },
  });
}
