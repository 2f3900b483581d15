import { isAbsolute, posix } from "node:path";
import { count, excerpt } from "../../text/format.ts";
import { printable } from "../../text/text.ts";
import { createTextMask } from "../../verify/secrets/mask.ts";
import {
  type Collector,
  MOST_RESULTS,
  type SetUpFailure,
  type TestResult,
  UnreadableReport,
} from "../runners/runner.ts";
import { type Obstacle, SEPARATOR, type Test } from "./test-run.ts";

const LONGEST_MESSAGE = 2000;
/** A suite in which everything fails must not fill the memory with stack traces. */
const MOST_LONG_MESSAGES = 1000;

/** Gathers what the runners report, in words that are the same in whichever copy they ran. */
export class Results implements Collector {
  readonly runners = new Set<string>();
  readonly dependsOn = new Set<string>();
  readonly tests = new Map<string, Test>();
  readonly obstacles = new Map<string, Obstacle>();
  readonly #root: string;
  readonly #mask = createTextMask(process.env);
  readonly #files = new Map<string, string>();
  readonly #namesakes = new Map<string, number>();
  #messages = 0;

  constructor(root: string) {
    this.#root = root;
  }

  started(runner: string, dependsOn: readonly string[] = []): void {
    this.runners.add(runner);
    for (const path of dependsOn) this.dependsOn.add(path);
  }

  test({ file: given, path, status, line, message, inCode }: TestResult): void {
    if (this.tests.size === MOST_RESULTS) {
      throw new UnreadableReport(`The run has more than the limit of ${count(MOST_RESULTS, "result")}.`);
    }
    const file = this.#file(given);
    const name = this.#name(file, path);
    let id = name;
    while (this.tests.has(id)) {
      const place = (this.#namesakes.get(name) ?? 1) + 1;
      this.#namesakes.set(name, place);
      id = `${name} #${place}`;
    }
    const why = status === "failed" ? this.#message(message ?? "") : undefined;
    this.tests.set(id, { id, file, status, line, message: why, inCode });
  }

  failure({ file: given, path = [], message }: SetUpFailure): void {
    const file = this.#file(given);
    const id = this.#name(file, path);
    if (!this.obstacles.has(id)) this.obstacles.set(id, { id, file, message: this.#message(message) });
  }

  /** Anything that the run printed, made fit to show and to keep. */
  words(text: string): string {
    return this.#mask(
      printable(text).replaceAll(`file://${this.#root}/`, "").replaceAll(`${this.#root}/`, ""),
    );
  }

  #name(file: string, path: readonly string[]): string {
    return this.words([...(file ? [file] : []), ...path].join(SEPARATOR).replaceAll("\n", " "));
  }

  #message(text: string): string {
    return excerpt(this.words(text).trim(), this.#messages++ < MOST_LONG_MESSAGES ? LONGEST_MESSAGE : 200);
  }

  #file(given: string): string {
    let file = this.#files.get(given);
    if (file === undefined) {
      file = isAbsolute(given)
        ? posix.relative(this.#root, given)
        : posix.normalize(given).replace(/^\.$/, "");
      this.#files.set(given, file);
    }
    return file;
  }
}
