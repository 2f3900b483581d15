export const EXIT_CODES = { accepted: 0, skipped: 0, failed: 1, paused: 3, interrupted: 130 } as const;
