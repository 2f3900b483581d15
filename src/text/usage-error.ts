/** Wrong usage, configuration or input, found before anything ran. The message is all a user needs. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** Why the system refused, in its own words: "no such file or directory". */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
