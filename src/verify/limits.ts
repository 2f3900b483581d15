const MIB = 1024 * 1024;

/** Every bound on the verifier's work. The manual sends users here. */
export const limits = {
  /** Of one input, and of one cited file. */
  fileBytes: 64 * MIB,
  /** In one input. */
  claims: 500_000,
  brokenBlocks: 1000,
  /** Of JSON values in a block, and of lists and quotes around a Markdown fence. */
  nesting: 100,
  /** Failed quotes looked for in one file, times that file's length. */
  searchCharacters: 4096 * MIB,
  /** Lines that its marked gaps may stand for when a quote is looked for. */
  gapLines: 1000,
  /** Characters by which a correction may be longer than the quote it replaces. */
  correctionGrowth: 20_000,
  /** Characters of true lines, diffs and corrections in one report. Later failures get only their sentence. */
  helpCharacters: 32 * MIB,
  shownFailures: 100,
  /** About as many as the annotations that GitHub keeps from one step can name. */
  annotatedFailures: 1000,
  shownLines: 20,
  shownColumns: 200,
  shownPlaces: 10,
};

/** An input is past a limit. The message is a clause, to follow the input's name. */
export class LimitError extends Error {}

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`;
