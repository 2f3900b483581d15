/** `a#1/b` lies in `a`, `a#1` and itself. */
export const keysAround = (key: string): string[] =>
  [...key.matchAll(/[#/]|$/g)].map(({ index }) => key.slice(0, index));

/** A map by the keys of phases or items, which finds those inside a key without looking at the others. */
export class KeyMap<Value> extends Map<string, Value> {
  readonly #inside = new Map<string, Map<string, Value>>();

  override set(key: string, value: Value): this {
    for (const outer of keysAround(key)) {
      this.#inside.set(outer, (this.#inside.get(outer) ?? new Map<string, Value>()).set(key, value));
    }
    return super.set(key, value);
  }

  override delete(key: string): boolean {
    for (const outer of keysAround(key)) this.#inside.get(outer)?.delete(key);
    return super.delete(key);
  }

  override clear(): void {
    this.#inside.clear();
    super.clear();
  }

  /** The entries of `key` and of what lies inside it, in the map's order. */
  within(key: string): [string, Value][] {
    return [...(this.#inside.get(key) ?? [])];
  }
}
