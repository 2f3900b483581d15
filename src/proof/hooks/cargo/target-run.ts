// Turns libtest's events for one target into results, and into the text that libtest would have printed.
import type { TestResult, TestStatus } from "../../runners/runner.ts";
import { appended, type Report } from "../native/program.ts";
import { messageOf } from "./panic.ts";
import type { Place } from "./places.ts";

export interface LibtestEvent {
  type: string;
  event?: string;
  name?: string;
  stdout?: string;
  message?: string;
  test_count?: number;
  passed?: number;
  failed?: number;
  ignored?: number;
  filtered_out?: number;
}

export interface TargetSite {
  /** The folder of its package. */
  folder: string;
  placeOf: (name: string) => Place;
  /** It has `harness = false`, so it may not report its tests. It then counts as one. */
  whole?: Place | undefined;
}

const STATUSES: Record<string, TestStatus> = { ok: "passed", failed: "failed", ignored: "skipped" };

export class TargetRun {
  readonly #site: TargetSite;
  readonly #running = new Set<string>();
  readonly #results: TestResult[] = [];
  #failures = "";
  /** What was printed outside libtest's capture. */
  #loose = "";
  #hasStarted = false;
  #isMidway = false;
  #hasFailed = false;

  constructor(site: TargetSite) {
    this.#site = site;
  }

  get isMidway(): boolean {
    return this.#isMidway;
  }

  takeText(line: string): void {
    if (/^error: (doc)?test failed/.test(line)) this.#hasFailed = true;
    this.#loose = appended(this.#loose, `${line}\n`);
  }

  /** Gives the text to print for it. */
  take(event: LibtestEvent, isQuiet: boolean): string {
    const { type, event: kind = "", name = "", stdout = "", message = "" } = event;
    if (type === "suite") return this.#takeSuite(event);
    if (kind === "started") this.#running.add(name);
    const status = STATUSES[kind];
    if (type === "bench") this.#running.delete(name);
    if (!status || !this.#running.delete(name)) return "";

    const output = status === "failed" ? `${message}\n${stdout || this.#panicOf(name)}`.trim() : undefined;
    this.#results.push({
      ...this.#site.placeOf(name),
      status,
      message: output && messageOf(output, message),
    });
    if (status === "failed") this.#failures += `\n---- ${name} stdout ----\n${message}${stdout}\n`;
    if (status === "failed") return `test ${name} ... FAILED\n`;
    return isQuiet ? "" : `test ${name} ... ${kind}\n${stdout}`;
  }

  /** Gives the text that is still to print. */
  end(report: Report): string {
    const { folder, whole, placeOf } = this.#site;
    const message = this.#loose.trim();
    const early = `The test program exited before its last test had ended.\n${message}`;
    // With several under way, there is no telling which one ended the program.
    const [culprit, other] = this.#running;
    if (culprit && !other) this.#results.push({ ...placeOf(culprit), status: "failed", message: early });

    // Tests end in any order, and namesakes are told apart by theirs.
    const keyOf = ({ file, line = 0, path }: TestResult): string =>
      [file, String(line).padStart(9), ...path].join(" ");
    const keyed = this.#results.map((test) => ({ test, key: keyOf(test) }));
    for (const { test } of keyed.sort((a, b) => (a.key < b.key ? -1 : 1))) report({ test });

    if (whole && !this.#hasStarted) {
      report({
        test: { ...whole, status: this.#hasFailed ? "failed" : "passed", message: messageOf(message, "") },
      });
    } else if (this.#isMidway) report({ failure: { file: folder, message: early } });
    else if (this.#hasFailed && !this.#results.some(({ status }) => status === "failed")) {
      report({ failure: { file: folder, message } });
    }
    return this.#failures;
  }

  #takeSuite({
    event,
    test_count: count,
    passed,
    failed,
    ignored,
    filtered_out: left,
  }: LibtestEvent): string {
    this.#hasStarted = true;
    this.#isMidway = event === "started";
    if (this.#isMidway) return `\nrunning ${count} test${count === 1 ? "" : "s"}\n`;
    const failures = this.#failures && `\nfailures:\n${this.#failures}`;
    this.#failures = "";
    const counts = `${passed} passed; ${failed} failed; ${ignored} ignored; ${left} filtered out`;
    return `${failures}\ntest result: ${event === "ok" ? "ok" : "FAILED"}. ${counts}\n\n`;
  }

  /** With --nocapture, a panic is not in the test's event. */
  #panicOf(name: string): string {
    const at = this.#loose.lastIndexOf(`thread '${name}'`);
    return at === -1 ? "" : (this.#loose.slice(at).split(/\n(?=thread ')/)[0] ?? "");
  }
}
