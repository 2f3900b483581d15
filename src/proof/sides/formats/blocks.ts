// Mixes two texts that were cut into named blocks, and keeps the layout of both.

export interface Block {
  /** What it is known by among its siblings. */
  name: string;
  /** `helper` is test side too, but the code may take it over. */
  side: "code" | "test" | "helper";
  /** With the space and the comments before it. If it has `inner`, only what comes before those. */
  text: string;
  inner?: Block[] | undefined;
}

/** Deeper blocks are left whole. */
export const DEEPEST = 64;

export function mixBlocks(code: Block[] | undefined, tests: Block[] | undefined): string | undefined {
  if (!code || !tests) return undefined;
  const mixed = mix(code, tests);
  if (mixed === textOf(code)) return mixed;
  return linesOf(mixed) === linesOf(textOf(tests)) || codeOf(code) === codeOf(tests) ? textOf(tests) : mixed;
}

/** For blocks of whole lines. The last line is given an end, so that another block can follow it. */
export function mixLines(code: string, tests: string, cut: (text: string) => Block[]): string | undefined {
  const ended = (text: string): string => (text.endsWith("\n") ? text : `${text}\n`);
  const mixed = mixBlocks(cut(ended(code)), cut(ended(tests)));
  const whole = [code, tests].find((text) => ended(text) === mixed);
  return whole ?? (code === ended(code) ? mixed : mixed?.slice(0, -1));
}

const textOf = (blocks: readonly Block[]): string =>
  blocks.map(({ text, inner = [] }) => text + textOf(inner)).join("");

const linesOf = (text: string): string => text.replace(/\n+/g, "\n").trim();

const codeOf = (blocks: readonly Block[]): string =>
  blocks.map(({ side, text, inner = [] }) => (side === "code" ? text.trim() + codeOf(inner) : "")).join("");

function byName(blocks: readonly Block[]): Map<string, Block> {
  const counts = new Map<string, number>();
  return new Map(
    blocks.map((block) => {
      counts.set(block.name, (counts.get(block.name) ?? 0) + 1);
      return [`${counts.get(block.name)} ${block.name}`, block];
    }),
  );
}

function mix(code: readonly Block[], tests: readonly Block[]): string {
  const [ours, theirs] = [byName(code), byName(tests)];
  // A block that only `tests` has goes before the next one that both have.
  const added = new Map<string, string>();
  let waiting = "";
  for (const [key, block] of theirs) {
    if (ours.has(key)) {
      added.set(key, waiting);
      waiting = "";
    } else if (block.side !== "code") waiting += textOf([block]);
  }
  const pieces = [...ours].map(([key, block]) => (added.get(key) ?? "") + mixOne(block, theirs.get(key)));
  return pieces.join("") + waiting;
}

function mixOne(ours: Block, theirs: Block | undefined): string {
  if (!theirs) return ours.side === "code" ? textOf([ours]) : "";
  const sides = [ours.side, theirs.side];
  if (sides.includes("test") || !sides.includes("code")) {
    const [own, other] = [textOf([ours]), textOf([theirs])];
    return own.trim() === other.trim() ? own : other;
  }
  return ours.inner && theirs.inner ? ours.text + mix(ours.inner, theirs.inner) : textOf([ours]);
}
