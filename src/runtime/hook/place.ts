// Which folder and which run an event belongs to, and whether the user has asked for the hook there.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { runFolder } from "../../journal/file/layout.ts";
import { stateFolder, workspaceRoot } from "../../paths/project.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { type Lock, tryLock } from "../../process/lock.ts";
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
export const consentFile = (root: string): string => join(stateFolder(), "hooked", shortHash(root));

/** Records that the user has asked for the hook in this project. */
export const turnOn = (root: string): void => writeAtomically(consentFile(root), `${root}\n`);

export const isTurnedOn = (root: string): boolean => existsSync(consentFile(root));

export const runIdOf = ({ cli, session }: HookEvent, root: string): string =>
  shortHash(JSON.stringify([cli, session, root])).slice(0, 12);

const markOf = (event: HookEvent): string => `(event ${shortHash(JSON.stringify(event))})`;

/** Whether the process that holds a conversation has this very event, as when the hook is installed twice. */
export const hasSameEvent = (heldBy: string, event: HookEvent): boolean => heldBy.endsWith(markOf(event));

/** One process at a time handles the events of a conversation. */
export const tryHold = (run: string, event: HookEvent): Lock =>
  tryLock(join(runFolder(stateFolder(), run), "hook.lock"), `process ${process.pid} ${markOf(event)}`);
