import { posix } from "node:path";
import { pathAndFolders } from "../../paths/paths.ts";
import {
  type FileRead,
  type Files,
  isOutside,
  type Refusal,
  workspacePath,
} from "../../verify/files/files.ts";
import { limits } from "../../verify/limits.ts";
import { createProbe, isStorable, locate, readStorable } from "./disk.ts";
import { lostContent } from "./objects.ts";
import { toText } from "./path-bytes.ts";
import type { Store } from "./store.ts";
import { EMPTY_TREE, MODES } from "./trees.ts";

const MOST_LINKS = 40;

/** A snapshot for the verifier. It reads only what is cited, and seldom starts a process. */
export function snapshotFiles({ trees, objects }: Store, root: string, snapshot: string): Files {
  async function readBlob(path: string, id: string): Promise<Buffer | "large"> {
    if (!objects.owns(id)) {
      // A borrowed blob is usually still on disk, and its hash shows whether it is.
      const stats = createProbe(root)(path);
      const isSmall = isStorable(stats) && stats.size <= limits.fileBytes;
      const content = isSmall ? readStorable(locate(root, path), stats)?.content : undefined;
      if (content && objects.idOf("blob", content) === id) return content;
      await objects.own([id]);
    }
    if (!objects.owns(id)) throw lostContent(path);
    return (objects.sizeOf(id) <= limits.fileBytes && objects.readOwn(id)) || "large";
  }

  /** Follows links as the system would, but inside the snapshot. */
  async function read(path: string): Promise<{ bytes: Buffer; target: string } | Refusal> {
    let target = path;
    for (let followed = 0; followed < MOST_LINKS; followed++) {
      target = target.replace(/\/$/, "");
      if (isOutside(target)) return "outside";
      const at = pathAndFolders(target).find((part) => trees.leaf(snapshot, part)) ?? target;
      const entry = trees.find(snapshot, at);
      if (target === "." || entry?.mode === MODES.folder) return "folder";
      if (!entry || (entry.mode !== MODES.link && at !== target)) return "missing";
      const bytes = await readBlob(at, entry.id);
      if (bytes === "large") return bytes;
      if (entry.mode !== MODES.link) return { bytes, target };
      const link = toText(bytes);
      const linked = posix.isAbsolute(link) ? link : posix.join(posix.dirname(at), link);
      target = workspacePath(root, linked + target.slice(at.length));
    }
    return "missing";
  }

  return {
    root,
    async *read(paths): AsyncIterable<FileRead> {
      for (const path of new Set(paths)) {
        const found = await read(path);
        yield typeof found === "string" ? { path, refusal: found } : { path, ...found };
      }
    },
    list: async () => trees.compare(EMPTY_TREE, snapshot).map(({ path }) => path),
    ignored: async () => new Set(),
  };
}
