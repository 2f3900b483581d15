// Files that hold both sides, such as a Rust module with its tests, or a package.json.

export interface Splitter {
  matches(path: string): boolean;
  /** It holds tests although no glob of the test side names it. */
  isSource?: boolean;
  /**
   * `code`, with its test parts as they are in `tests`. If those are the same in both, that is exactly `code`, and
   * if all else is the same, exactly `tests`. Nothing if either cannot be read.
   */
  mix(code: string, tests: string): string | undefined;
}

export const SPLITTERS: readonly Splitter[] = [];
