import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createMask } from "../../journal/file/secrets.ts";
import { excerpt } from "../../text/format.ts";
import type { Assignment } from "../assignment.ts";
import type { AgentJournal } from "../history.ts";
import type { Middleware } from "../middleware.ts";

export const outputsFolder = (journal: AgentJournal): string => join(journal.folder, "outputs");

/** Shows the head and tail of a long result, and saves the whole where `read` and `search` can reach it. */
export function longOutput({ journal, outputLimit }: Assignment): Middleware {
  return {
    name: "output",
    priority: 900,
    async afterTool(_call, { text }) {
      if (text.length <= outputLimit) return undefined;
      const whole = createMask(process.env)({ text }).text;
      const path = join(
        outputsFolder(journal),
        `${createHash("sha256").update(whole).digest("hex").slice(0, 16)}.txt`,
      );
      await mkdir(outputsFolder(journal), { recursive: true, mode: 0o700 });
      await writeFile(path, whole, { mode: 0o600 });
      return excerpt(text, outputLimit, `; read or search ${path} for all of it`);
    },
  };
}
