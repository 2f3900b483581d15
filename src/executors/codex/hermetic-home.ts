// codex reads the user's AGENTS.md and skills from its home folder, and no setting turns that off. So a hermetic
// codex gets a home of its own, which shares only the login and the threads with the user's.
import { createHash } from "node:crypto";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../paths/project.ts";
import { codexHome } from "./account.ts";

/** These are links and not copies, since codex rewrites `auth.json` when it refreshes a token. */
const SHARED = ["auth.json", ".env", "sessions"];

export const hermeticHome = (cwd: string): string =>
  join(stateFolder(), "codex", createHash("sha256").update(codexHome(cwd)).digest("hex").slice(0, 16));

export function makeHermeticHome(cwd: string): void {
  for (const folder of [hermeticHome(cwd), join(codexHome(cwd), "sessions")]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  for (const name of SHARED) {
    try {
      symlinkSync(join(codexHome(cwd), name), join(hermeticHome(cwd), name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
