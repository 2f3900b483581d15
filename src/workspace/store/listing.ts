import { toBytes, toText } from "./path-bytes.ts";

export const MODES = { file: "100644", program: "100755", link: "120000", folder: "40000" } as const;

export interface Entry {
  mode: string;
  id: string;
}

/** In `order` and `bytes`, each character stands for one byte. */
interface Row {
  name: string;
  order: string;
  /** The mode, a space, the name, a NUL and the id. */
  bytes: string;
}

const ID_BYTES = 20;

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
const encode = (name: string): string => (isAscii(name) ? name : toBytes(name).toString("latin1"));
const decode = (bytes: string): string => (isAscii(bytes) ? bytes : toText(Buffer.from(bytes, "latin1")));

/** Git orders by bytes, and a folder as if its name ended in a slash. */
const orderOf = (encoded: string, mode: string): string => (mode === MODES.folder ? `${encoded}/` : encoded);

function rowOf(name: string, { mode, id }: Entry): Row {
  const encoded = encode(name);
  const bytes = `${mode} ${encoded}\0${Buffer.from(id, "hex").toString("latin1")}`;
  return { name, order: orderOf(encoded, mode), bytes };
}

const entryOf = ({ bytes }: Row): Entry => ({
  mode: bytes.slice(0, bytes.indexOf(" ")),
  id: Buffer.from(bytes.slice(-ID_BYTES), "latin1").toString("hex"),
});

/**
 * The entries of one git tree. They stay in git's order and encoding, so that changing or comparing a wide folder
 * decodes and encodes only the entries that differ.
 */
export class Listing {
  static readonly empty = new Listing([]);
  readonly #rows: readonly Row[];

  private constructor(rows: Row[]) {
    this.#rows = rows.sort((a, b) => (a.order < b.order ? -1 : a.order === b.order ? 0 : 1));
  }

  static parse(content: Buffer): Listing {
    const text = content.toString("latin1");
    const rows: Row[] = [];
    for (let at = 0; at < text.length;) {
      const space = text.indexOf(" ", at);
      const nul = text.indexOf("\0", space);
      const [encoded, end] = [text.slice(space + 1, nul), nul + 1 + ID_BYTES];
      const order = orderOf(encoded, text.slice(at, space));
      rows.push({ name: decode(encoded), order, bytes: text.slice(at, end) });
      at = end;
    }
    return new Listing(rows);
  }

  format(): Buffer {
    return Buffer.from(this.#rows.map(({ bytes }) => bytes).join(""), "latin1");
  }

  get size(): number {
    return this.#rows.length;
  }

  *[Symbol.iterator](): Generator<[string, Entry]> {
    for (const row of this.#rows) yield [row.name, entryOf(row)];
  }

  get(name: string): Entry | undefined {
    const encoded = encode(name);
    const row = [this.#lastUpTo(`${encoded}/`), this.#lastUpTo(encoded)].find((it) => it?.name === name);
    return row && entryOf(row);
  }

  /** A copy in which each of these names has that entry, or none. */
  with(changes: ReadonlyMap<string, Entry | undefined>): Listing {
    const rows = this.#rows.filter(({ name }) => !changes.has(name));
    for (const [name, entry] of changes) if (entry) rows.push(rowOf(name, entry));
    return new Listing(rows);
  }

  /** The names that only one of the two has, or whose entries differ. */
  namesThatDiffer(other: Listing): Set<string> {
    const names = new Set<string>();
    let at = 0;
    for (const row of this.#rows) {
      let theirs = other.#rows[at];
      for (; theirs && theirs.order < row.order; theirs = other.#rows[++at]) names.add(theirs.name);
      if (theirs?.bytes === row.bytes) at++;
      else names.add(row.name);
    }
    for (const { name } of other.#rows.slice(at)) names.add(name);
    return names;
  }

  #lastUpTo(order: string): Row | undefined {
    let [low, high] = [0, this.#rows.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#rows[middle]?.order ?? "") <= order) low = middle + 1;
      else high = middle;
    }
    return this.#rows[low - 1];
  }
}
