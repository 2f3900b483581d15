// Chooses a turn's tools, and writes the system prompt that goes with them.
import { openSandbox } from "../process/sandbox-runtime.ts";
import type { Assignment } from "./assignment.ts";
import { TurnFailure } from "./failure.ts";
import { recallTool, rememberTool, savedNoteNames } from "./knowledge/memory.ts";
import { projectRules } from "./knowledge/rules.ts";
import { findSkills, skillCatalogue, skillTool } from "./knowledge/skills.ts";
import { systemPrompt } from "./prompt.ts";
import { type AgentSettings, wantsTool } from "./settings.ts";
import type { Tool } from "./tool.ts";
import { editTool } from "./tools/edit.ts";
import { globTool, searchTool } from "./tools/find.ts";
import { readTool } from "./tools/read.ts";
import { shellTool } from "./tools/shell.ts";
import { todoTool } from "./tools/todo.ts";
import { verifyFactsTool } from "./tools/verify-facts.ts";
import { webFetchTool } from "./tools/web-fetch.ts";
import { writeTool } from "./tools/write.ts";

interface Extras {
  settings: AgentSettings;
  /** One with a built-in tool's name takes its place. */
  tools: readonly Tool[];
  system: string | undefined;
  bare: boolean | undefined;
  approve: ((command: string) => Promise<boolean>) | undefined;
}

export async function equip(
  assignment: Assignment,
  extras: Extras,
): Promise<{ system: string; tools: Tool[] }> {
  const { permissions } = assignment;
  const { settings, approve } = extras;
  const wanted = (name: string): boolean => wantsTool(settings, name);
  const skills = wanted("skill") ? await findSkills(assignment) : [];

  const tools = [readTool(assignment), globTool(assignment), searchTool(assignment)];
  if (permissions.write.length > 0) tools.push(editTool(assignment), writeTool(assignment));
  if (permissions.commands.length > 0 || approve) {
    const sandbox = settings.sandbox ? await openSandbox() : undefined;
    // A job that asked for a sandbox never runs without one.
    if (sandbox && "error" in sandbox) throw new TurnFailure("worker", sandbox.error);
    tools.push(shellTool(assignment, { approve, sandbox }));
  }
  if (permissions.network) tools.push(webFetchTool);
  if (!extras.bare) tools.push(verifyFactsTool(assignment));
  if (skills.length > 0) tools.push(skillTool(skills));
  tools.push(
    todoTool(assignment.conversation),
    recallTool(assignment),
    rememberTool(assignment),
    ...extras.tools,
  );

  const misnamed = tools.find(({ name }) => !/^[\w-]{1,64}$/.test(name));
  if (misnamed) {
    throw new TurnFailure(
      "worker",
      `The tool name "${misnamed.name}" must be 1 to 64 letters, digits, _ or -.`,
    );
  }
  const offered = new Map(tools.filter(({ name }) => wanted(name)).map((tool) => [tool.name, tool]));

  const hasNotes = offered.has("recall") && (await savedNoteNames(assignment.workspace)).length > 0;
  const system = systemPrompt(assignment, [
    offered.has("verify_facts") && "Try your facts with verify_facts before you put them in an answer.",
    hasNotes && "Earlier jobs kept notes on this project. Search them with recall before you explore.",
    await projectRules(assignment),
    skills.length > 0 && skillCatalogue(skills),
    extras.system,
  ]);
  return { system, tools: [...offered.values()] };
}
