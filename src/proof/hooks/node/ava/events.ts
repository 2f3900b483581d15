// Turns the events of ava into results.
import type { TestStatus } from "../../../runners/runner.ts";
import { errorMessage, withoutColors } from "../error-message.ts";
import type { Results } from "../results.ts";

interface Detail {
  label: string;
  formatted: string;
}

interface AvaError {
  message?: string;
  stack?: string;
  formattedError?: string;
  formattedDetails?: Detail[];
  /** The name of `formattedDetails` before ava 6. */
  values?: Detail[];
}

export interface AvaEvent {
  type: string;
  testFile?: string;
  title?: string;
  knownFailing?: boolean;
  err?: AvaError;
  pendingTests?: Map<string, Set<string>>;
}

const FILE_FAILURES: Record<string, string> = {
  "hook-failed": "A hook failed.",
  "uncaught-exception": "It threw outside any test.",
  "unhandled-rejection": "A promise was rejected outside any test.",
  "internal-error": "ava failed.",
  "missing-ava-import": "It does not import ava.",
  "process-exit": "It called process.exit().",
  "worker-failed": "Its worker failed.",
};

export function eventReporter(results: Results): { take: (event: AvaEvent) => void; finish: () => void } {
  /** The titles in each file that have no result yet. ava allows no title twice in a file. */
  const waiting = new Map<string, Set<string>>();

  function take({ type, testFile: file = "", title = "", knownFailing, err, pendingTests }: AvaEvent): void {
    const report = (status: TestStatus): void => {
      waiting.get(file)?.delete(title);
      results.test({ file, path: [title], status, message: err && messageOf(err) });
    };
    const failure = FILE_FAILURES[type];
    if (failure) results.failure({ file, message: err ? messageOf(err) : failure });
    else if (type === "declared-test") waiting.set(file, (waiting.get(file) ?? new Set<string>()).add(title));
    else if (type === "test-passed") report(knownFailing ? "expected to fail" : "passed");
    else if (type === "test-failed") report("failed");
    else if (type === "timeout") {
      for (const [late, titles] of pendingTests ?? []) {
        if (titles.size > 0) results.failure({ file: late, message: `Timed out: ${[...titles].join(", ")}` });
      }
    }
  }

  function finish(): void {
    for (const [file, titles] of waiting) {
      for (const title of titles) results.test({ file, path: [title], status: "skipped" });
    }
  }
  return { take, finish };
}

function messageOf(error: AvaError): string {
  const details = (error.formattedDetails ?? error.values ?? []).map(({ label, formatted }) => ({
    label,
    text: withoutColors(formatted),
  }));
  if (details.length === 0) return withoutColors(error.formattedError ?? errorMessage(error));

  // The message says only that something was thrown. The stack is that of what was thrown.
  const wasThrown = /^(Error thrown in|Rejected promise returned by) test/.test(details[0]?.label ?? "");
  if (wasThrown && error.stack) {
    return errorMessage({ message: error.stack.split(/\n +at /)[0], stack: error.stack });
  }
  const [, actual, expected] = /^- +(.+?),?\n\+ +(.+?),?$/m.exec(details[0]?.text ?? "") ?? [];
  // The first line of an object says nothing, so all but a diff is put on one.
  const lines = details.map(({ label, text }) =>
    label.startsWith("Difference") ? `${label}\n${text}` : `${label} ${text.replace(/\s*\n\s*/g, " ")}`,
  );
  return [expected && `expected ${expected}, got ${actual}`, error.message, ...lines]
    .filter(Boolean)
    .join("\n");
}
