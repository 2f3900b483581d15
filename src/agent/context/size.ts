// Token counts. The provider's own figure is used where there is one, and the rest is estimated.
import type { Entry, Step, Transcript } from "../transcript.ts";

/** Fewer than prose averages, since code and other scripts cost more and a low guess overflows. */
export const BYTES_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 8;
/** About what a screenshot costs once the provider has scaled it. */
const TOKENS_PER_IMAGE = 1600;

export const tokensInText = (text: string): number =>
  Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN) + TOKENS_PER_MESSAGE;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

const tokensInResults = (step: Step): number =>
  sum(
    [...step.results.values()].map(
      ({ text, images }) => tokensInText(text) + (images?.length ?? 0) * TOKENS_PER_IMAGE,
    ),
  );

export const tokensInReply = (parts: Step["parts"]): number =>
  sum(parts.map((part) => tokensInText(part.type === "call" ? part.input : part.text)));

export const tokensIn = (entries: readonly Entry[]): number =>
  sum(
    entries.map((entry) =>
      entry.kind === "step" ? tokensInReply(entry.parts) + tokensInResults(entry) : tokensInText(entry.text),
    ),
  );

/** The size of the next request. `overhead` is the system prompt and the tools. */
export function tokensUsed({ entries, counted }: Transcript, overhead: number): number {
  const step = counted && entries[counted.index];
  if (!counted || step?.kind !== "step") return overhead + tokensIn(entries);
  return counted.tokens + tokensInResults(step) + tokensIn(entries.slice(counted.index + 1));
}
