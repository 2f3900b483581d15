// Which folder a turn is about, and whether the hook works there.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { stateFolder, workspaceRoot } from "../../paths/project.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { repositoryOf } from "../../verify/files/discovery.ts";
import { shortHash } from "../../workspace/store/store.ts";
import type { HookEvent } from "./event.ts";

/** claude's `cwd` follows its shell into any folder. Only a worktree that it has entered is another project. */
export function rootOf({ cli, cwd }: HookEvent): string {
  const project = cli === "claude" ? process.env.CLAUDE_PROJECT_DIR : undefined;
  if (!project) return workspaceRoot(cwd);
  const root = workspaceRoot(project);
  const top = existsSync(cwd) ? repositoryOf(realpathSync(cwd)) : undefined;
  return top?.startsWith(join(root, ".claude/worktrees/")) ? top : root;
}

/** It lies in the state folder, so that no repository can bring one along. */
const consentFile = (root: string): string => join(stateFolder(), "hooked", shortHash(root));

/** Records that the user has asked for the hook in this project. */
export const turnOn = (root: string): void => writeAtomically(consentFile(root), `${root}\n`);

export const isTurnedOn = (root: string): boolean => existsSync(consentFile(root));

/** A plugin's hooks run wherever claude is started, and the first snapshot of a home folder would copy all of it. */
export async function isProject(root: string): Promise<boolean> {
  if (isTurnedOn(root)) return true;
  if (existsSync(homedir()) && root === realpathSync(homedir())) return false;
  if (repositoryOf(root) !== undefined || existsSync(join(root, ".harness-kit"))) return true;
  const { projectCommand } = await import("../../proof/project-commands.ts");
  return (await projectCommand("test", root)) !== undefined;
}
