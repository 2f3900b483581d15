import { isFilled, isRecord, mistyped } from "../claims.ts";

/** A result block. Its claims are kept as written, so that an invalid one fails rather than vanishes. */
export interface Block {
  currentWork: string;
  facts: unknown[];
  absent: unknown[];
  /** The job's typed output. */
  data?: unknown;
  /** Why the job cannot be done. */
  blocked?: string;
  /** The worker's reasons for skipping, deleting or rewriting tests. */
  testChanges?: TestChange[];
  /** The commit that a stored block is pinned to. `checkClaims` never looks at it. */
  rev?: string;
}

export interface TestChange {
  /** A test's name, a part of one, or its file. */
  test: string;
  why: string;
}

const isTestChange = (value: unknown): value is TestChange =>
  isRecord(value) && isFilled(value.test) && isFilled(value.why);

/** The block that a JSON value spells, or one sentence on why it spells none. A bare list is its facts. */
export function readBlock(value: unknown): Block | string {
  if (Array.isArray(value)) return { currentWork: "", facts: value, absent: [] };
  if (!isRecord(value)) return "It must hold a JSON object.";
  // Models write null, false or "" for an optional key that they have no use for.
  const [facts, absent, currentWork] = [value.facts ?? [], value.absent ?? [], value.currentWork ?? ""];
  const [blocked, rev] = [value.blocked || undefined, value.rev ?? undefined];
  if (!Array.isArray(facts)) return mistyped("facts", "a list", facts);
  if (!Array.isArray(absent)) return mistyped("absent", "a list", absent);
  if (typeof currentWork !== "string") return mistyped("currentWork", "text", currentWork);
  if (blocked !== undefined && !isFilled(blocked)) return mistyped("blocked", "the reason, as text", blocked);
  if (rev !== undefined && !isFilled(rev)) return mistyped("rev", "the name of a commit", rev);

  const testChanges = value.testChanges || [];
  if (!Array.isArray(testChanges) || !testChanges.every(isTestChange)) {
    return mistyped("testChanges", 'a list of { "test", "why" }, both text', testChanges);
  }

  const block: Block = { currentWork, facts, absent };
  if (testChanges.length > 0) block.testChanges = testChanges;
  if (value.data !== undefined) block.data = value.data;
  if (blocked !== undefined) block.blocked = blocked;
  if (rev !== undefined) block.rev = rev;
  return block;
}
