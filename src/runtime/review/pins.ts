// Puts each remark at its line in the versions that are shown, which later work may have moved.
import type { LineRange } from "../../verify/claims.ts";
import { compareBlobs, type FileChange } from "../../workspace/store/file-changes.ts";
import type { OpenChange } from "./open-change.ts";
import { type PlacedRemark, type Remark, remarksOn } from "./remarks.ts";

export type Place = LineRange & { side: "old" | "new" };

/** One with no `place` is about the whole file, or about lines that neither version has. */
export type Pin = Remark & { place?: Place | undefined };

/** For each line of one blob, its number in another, if it is there. */
type Renumbering = Map<number, number>;

export async function pinsOf(
  change: OpenChange,
  files: readonly FileChange[],
): Promise<{ byPath: Map<string, Pin[]>; elsewhere: Pin[] }> {
  const { store } = change.workspace;
  const named = new Map(files.flatMap((file) => [file.before?.path, file.path].map((path) => [path, file])));
  const renumberings = new Map<string, Renumbering>();

  async function moved(range: LineRange, from: string, to: string): Promise<LineRange | undefined> {
    if (from === to) return { startLine: range.startLine, endLine: range.endLine };
    const numbers = renumberings.get(from + to) ?? renumber((await compareBlobs(store, from, to)) ?? []);
    renumberings.set(from + to, numbers);
    const startLine = numbers.get(range.startLine);
    if (startLine === undefined) return undefined;
    const shift = startLine - range.startLine;
    for (let line = range.startLine; line <= range.endLine; line++) {
      if (numbers.get(line) !== line + shift) return undefined;
    }
    return { startLine, endLine: range.endLine + shift };
  }

  async function placeOf({ tree, file = "", range }: PlacedRemark, shown: FileChange): Promise<Pin["place"]> {
    const blob = range && store.trees.leaf(tree, file)?.id;
    if (!blob) return undefined;
    const inNew = shown.after && (await moved(range, blob, shown.after.blob));
    if (inNew) return { ...inNew, side: "new" };
    const inOld = shown.before && (await moved(range, blob, shown.before.blob));
    return inOld && { ...inOld, side: "old" };
  }

  const byPath = new Map(files.map(({ path }): [string, Pin[]] => [path, []]));
  const elsewhere: Pin[] = [];
  const seen = new Set<string>();
  for (const placed of remarksOn(change)) {
    const file = placed.file === undefined ? undefined : named.get(placed.file);
    const pin = { ...placed.remark, place: file && (await placeOf(placed, file)) };
    // Each round of a loop may say the same again.
    const identity = JSON.stringify([placed.file, pin]);
    const isOutdated = !pin.place && (pin.kind === "quote" || pin.kind === "mark");
    if (seen.has(identity) || isOutdated) continue;
    seen.add(identity);
    if (file) byPath.get(file.path)?.push(pin);
    else if (pin.kind === "finding") elsewhere.push(pin);
  }
  return { byPath, elsewhere };
}

function renumber(lines: readonly string[]): Renumbering {
  const numbers: Renumbering = new Map();
  let [from, to] = [0, 0];
  for (const [sign] of lines) {
    if (sign === " " || sign === "-") from++;
    if (sign === " " || sign === "+") to++;
    if (sign === " ") numbers.set(from, to);
  }
  return numbers;
}
