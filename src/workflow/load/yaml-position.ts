import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, type YAMLMap } from "yaml";
import type { Findings } from "./diagnostic.ts";

/** A point inside a string value. */
export interface Within {
  text: string;
  offset: number;
}

/** One file's text, and where its faults go. */
export class SourceFile {
  readonly path: string;
  readonly text: string;
  readonly findings: Findings;
  /** What each alias stands for. */
  readonly targets = new Map<Node, Node>();
  /** The key and value nodes of each map's entries, merged ones included. */
  readonly entries = new Map<YAMLMap, Map<string, { key: Node; value: Node | undefined }>>();
  #lines: LineCounter | undefined;

  constructor(path: string, text: string, findings: Findings) {
    this.path = path;
    this.text = text;
    this.findings = findings;
  }

  error(offset: number, message: string): void {
    this.findings.error({ file: this.path, ...this.positionOf(offset), message });
  }

  positionOf(offset: number): { line: number; column: number } {
    if (!this.#lines) {
      this.#lines = new LineCounter();
      this.#lines.addNewLine(0);
      for (const { index } of this.text.matchAll(/\n/g)) this.#lines.addNewLine(index + 1);
    }
    const { line, col } = this.#lines.linePos(offset);
    return { line, column: col };
  }
}

/** Where a value was written. Without a node, it is the whole of a file that is not YAML. */
export class YamlPosition {
  readonly #file: SourceFile;
  readonly #node: Node | undefined;
  readonly #key: Node | undefined;

  constructor(file: SourceFile, node?: Node, key?: Node) {
    this.#file = file;
    this.#node = isAlias(node) ? file.targets.get(node) : node;
    this.#key = key;
  }

  /** The place of a member; this same place when the member was not written. */
  at(step: string | number): YamlPosition {
    const node = this.#node;
    const item: unknown = isSeq(node) ? node.items[Number(step)] : undefined;
    if (isNode(item)) return new YamlPosition(this.#file, item);
    const entry = isMap(node) ? this.#file.entries.get(node)?.get(String(step)) : undefined;
    return entry ? new YamlPosition(this.#file, entry.value ?? entry.key, entry.key) : this;
  }

  /** The place of the key that holds this value. */
  get key(): YamlPosition {
    return this.#key ? new YamlPosition(this.#file, this.#key) : this;
  }

  get line(): number {
    return this.#file.positionOf(this.#offset()).line;
  }

  /** A scalar as it was typed, so that `1.10` and `007` keep their digits. */
  spelling(value: string | number | boolean): string {
    const node = this.#node;
    const typed = typeof value !== "string" && isScalar(node) && node.value === value;
    return (typed ? node.source : undefined) ?? String(value);
  }

  error(message: string, within?: Within): void {
    // Finding a point inside a long value is slow, so it is not done for an error that will not be shown.
    this.#file.error(this.#file.findings.full ? 0 : this.#offset(within), message);
  }

  warn(message: string): void {
    const file = this.#file;
    file.findings.warn({ file: file.path, ...file.positionOf(this.#offset()), message });
  }

  #offset(within?: Within): number {
    if (!this.#node?.range) return within?.offset ?? 0;
    const [start, end] = this.#node.range;
    // Quotes, escapes and indentation shift a value against its source, but leave its words in order.
    const word = within && /^(?:[\w-]+|\S)/.exec(within.text.slice(within.offset))?.[0];
    if (!word) return start;
    const earlier = within.text.slice(0, within.offset).split(word).length - 1;
    const pieces = this.#file.text.slice(start, end).split(word, earlier + 2);
    return pieces.length < earlier + 2 ? start : start + pieces.slice(0, -1).join(word).length;
  }
}
