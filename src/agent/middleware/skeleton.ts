import { resolve } from "node:path";
import { oneLine } from "../../text/text.ts";
import type { Assignment } from "../assignment.ts";
import type { Middleware } from "../middleware.ts";
import { readLines } from "../tools/files.ts";

const PLACEHOLDERS = [
  /\b(TODO|FIXME)\b\W{0,3}(implement|fill in|finish|write|add)\b/i,
  /\b(throw|raise|panic)\b.{0,40}not.?(yet )?implemented/i,
  /\b(todo|unimplemented)!\(/,
  /(\/\/|#|\/\*)[\s.]{0,8}(rest of (the )?(code|file|function|implementation)|existing code[\s.]{0,4}\.\.\.|(your|implementation) (code )?goes here)/i,
];
const MOST_SHOWN = 10;

async function placeholdersIn(path: string): Promise<{ line: number; text: string }[]> {
  const lines = await readLines(path).catch(() => []);
  return lines.flatMap((text, index) =>
    PLACEHOLDERS.some((pattern) => pattern.test(text)) ? [{ line: index + 1, text: text.trim() }] : [],
  );
}

/** Sends the model back, once, if it answers while placeholders that it wrote are still in the files. */
export function skeletonWarning({ cwd }: Assignment): Middleware {
  const alreadyThere = new Map<string, Set<string>>();
  let sentBack = false;

  return {
    name: "skeleton",
    priority: 60,
    async beforeTool({ writes }) {
      if (writes === undefined || alreadyThere.has(writes)) return;
      const found = await placeholdersIn(resolve(cwd, writes));
      alreadyThere.set(writes, new Set(found.map(({ text }) => text)));
    },
    async afterModel({ calls }) {
      if (calls.length > 0 || sentBack) return undefined;
      const left = [];
      for (const [path, old] of alreadyThere) {
        const added = (await placeholdersIn(resolve(cwd, path))).filter(({ text }) => !old.has(text));
        left.push(
          ...added.slice(0, MOST_SHOWN).map(({ line, text }) => `${path}:${line}: ${oneLine(text, 120)}`),
        );
      }
      if (left.length === 0) return undefined;
      sentBack = true;
      return `You left placeholder code:\n${left.slice(0, MOST_SHOWN).join("\n")}\nFinish it or say why it stays, then give your whole answer again.`;
    },
  };
}
