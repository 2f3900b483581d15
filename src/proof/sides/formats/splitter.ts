export interface Splitter {
  matches(path: string): boolean;
  /** It holds tests although no glob of the test side names it. */
  isSource?: boolean;
  /**
   * `code`, with its test parts as they are in `tests`. If those are the same in both, that is exactly `code`, and
   * if all else is the same, exactly `tests`. Nothing if either cannot be read. `command` is the test command.
   */
  mix(code: string, tests: string, command: string): string | undefined;
}
