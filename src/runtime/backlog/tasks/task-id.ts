import { createHash } from "node:crypto";
import { composed } from "../../../text/text.ts";

const LONGEST_SLUG = 40;

/** An id is typed after `--task`, and is part of a phase's key and of a commit's trailer. */
export const isTaskId = (id: string): boolean => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u.test(id);

/** It depends on the title alone. A hash keeps apart the titles whose slugs would leave out what differs. */
export function idFromTitle(title: string): string {
  const plain = composed(title).toLowerCase().replace(/['’`]/g, "").replace(/\s+/g, " ");
  const slug = (plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []).join("-");
  const hasSigns = /[^\p{L}\p{M}\p{N} .,:;!?"“”()_/-]/u.test(plain);
  if (slug !== "" && slug.length <= LONGEST_SLUG && !hasSigns) return slug;

  const start =
    slug.length <= LONGEST_SLUG ? slug : slug.slice(0, LONGEST_SLUG - 6).replace(/-[^-]*$|\p{Cs}$/u, "");
  return [start, createHash("sha256").update(plain).digest("hex").slice(0, 6)].filter(Boolean).join("-");
}
