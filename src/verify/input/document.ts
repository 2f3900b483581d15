import { lineCounter, shortened } from "../../text/text.ts";
import { blockOf, findBlocks, type FoundBlock, OPEN_TAG } from "../block/find-blocks.ts";
import { parseJsonAt } from "../block/json.ts";
import { badBlock, withoutColour } from "../block/last-block.ts";
import { LimitError, limits } from "../limits.ts";
import { type Citation, citationOf, mayCite } from "../markdown/citation.ts";
import { fencesOf, SKIP_COMMENT } from "../markdown/fences.ts";
import type { Problem } from "../report/report.ts";
import { isReceipt, receiptProblem } from "./receipt.ts";
import { answerInTranscript } from "./transcript.ts";

/** A claim as it stands in a document. */
export interface WrittenClaim {
  kind: "facts" | "absent";
  raw: unknown;
  line: number;
  offset: number;
  /** The commit that its block is pinned to. */
  rev?: string | undefined;
  citation?: Citation;
}

export interface Document {
  name: string;
  /** In the order of the text. */
  claims: WrittenClaim[];
  problems: Problem[];
  /** Whether `--fix` may write to it: not to a receipt, nor where offsets are those of an answer taken out of it. */
  editable: boolean;
}

/** Finds the claims in an input of any form. Throws `LimitError`, and nothing else. */
export function parseDocument(name: string, input: string, { last = false } = {}): Document {
  const plain = withoutColour(input);
  const answer = answerInTranscript(plain);
  const text = answer === undefined ? plain : withoutColour(answer);
  const document: Document = { name, claims: [], problems: [], editable: text === input };

  const bare = bareBlock(text);
  if (bare && isReceipt(bare.value)) {
    document.editable = false;
    const problem = receiptProblem(bare.value);
    if (problem) return { ...document, problems: [{ ...problem, source: { file: name, line: 1 } }] };
  }
  let blocks = bare ? [bare] : findBlocks(text);
  let citations: WrittenClaim[] = [];
  if (last) blocks = blocks.slice(-1);
  else if (!bare) ({ blocks, citations } = readMarkdown(text, blocks, name.endsWith(".mdx")));

  const lineAt = lineCounter(text);
  for (const found of blocks) addBlock(document, text, found, lineAt);
  document.claims = document.claims.concat(citations).sort((a, b) => a.offset - b.offset);
  return document;
}

/** An input that is nothing but a block's object, or its list of facts, or a receipt. */
function bareBlock(text: string): (FoundBlock & { value?: unknown }) | undefined {
  if (!/^\s*(?:\{\s*["}]|\[\s*[{\]])/.test(text)) return undefined;
  const start = text.search(/\S/);
  const parsed = parseJsonAt(text, start);
  if (!("flaw" in parsed) && text.slice(parsed.end).trim() === "") {
    return { ...blockOf(parsed, start), value: parsed.value };
  }
  if (text.includes(`\n${OPEN_TAG}`) || /\n(?:```|~~~)/.test(text) || text.startsWith("[](")) {
    return undefined;
  }
  const flaw = "flaw" in parsed ? parsed : { flaw: "more text follows the JSON", offset: parsed.end };
  return { start, end: text.length, ...flaw };
}

/** Takes the citations, and drops the blocks that are skipped or are only part of a cited file. */
function readMarkdown(
  text: string,
  found: FoundBlock[],
  mdx: boolean,
): { blocks: FoundBlock[]; citations: WrittenClaim[] } {
  const citations: WrittenClaim[] = [];
  if (!mayCite(text) && !text.includes("harness-verify:")) return { blocks: found, citations };

  const exempt = new Set(
    found.filter(({ start }) => SKIP_COMMENT.test(text.slice(Math.max(0, start - 100), start))),
  );
  let next = 0;
  for (const fence of fencesOf(text, { mdx })) {
    const citation = fence.skipped ? undefined : citationOf(fence);
    if (citation) {
      citations.push({ kind: "facts", raw: citation.fact, line: fence.line, offset: fence.start, citation });
      withinLimit(citations.length);
    }
    for (let block; (block = found[next]) && block.start < fence.bodyEnd; next += 1) {
      if (block.start > fence.start && (citation || fence.skipped)) exempt.add(block);
    }
  }
  return { blocks: found.filter((block) => !exempt.has(block)), citations };
}

function addBlock(
  document: Document,
  text: string,
  found: FoundBlock,
  lineAt: (offset: number) => number,
): void {
  const { name: file, claims, problems } = document;
  if ("flaw" in found) {
    const line = lineAt(found.offset);
    problems.push({ code: "BAD_BLOCK", error: badBlock(text, found, line).error, source: { file, line } });
    return;
  }
  const { block, items } = found;
  const source = { file, line: lineAt(found.start) };
  withinLimit(claims.length + block.facts.length + block.absent.length);
  if (block.blocked !== undefined) {
    problems.push({
      code: "BLOCKED",
      error: `The job was given up: ${shortened(block.blocked, 500)}`,
      source,
    });
  } else if (block.facts.length + block.absent.length === 0) {
    problems.push({
      code: "NO_FACTS",
      error: "The block makes no claim, so there is nothing to check.",
      source,
    });
  }
  for (const kind of ["facts", "absent"] as const) {
    const offsets = items.get(kind) ?? items.get("");
    block[kind].forEach((raw, index) => {
      const offset = offsets?.[index] ?? found.start;
      claims.push({ kind, raw, line: lineAt(offset), offset, rev: block.rev });
    });
  }
}

function withinLimit(claims: number): void {
  if (claims > limits.claims) throw new LimitError(`has more than ${limits.claims} claims`);
}
