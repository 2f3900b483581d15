import { rmSync, unlinkSync } from "node:fs";
import { createProbe, isStorable, locate } from "./disk.ts";
import { removeEmptiedFolders, withWritableFolders } from "./folders.ts";
import { joinRecords } from "./path-bytes.ts";
import type { Store } from "./store.ts";

/** The quick checkout, for a folder that can be made again. Whatever is in the way is lost. */
export async function overwrite(store: Store, root: string, from: string, to: string): Promise<void> {
  const differences = store.trees.compare(from, to);
  await withWritableFolders(root, differences, async () => {
    const probe = createProbe(root);
    for (const { path, after } of differences) {
      if (!after && isStorable(probe(path))) unlinkSync(locate(root, path));
    }
    removeEmptiedFolders(store.trees, root, to, differences);

    const rows = differences.flatMap(({ path, after }) =>
      after ? `${after.mode} ${after.id}\t${path}` : [],
    );
    if (rows.length === 0) return;
    const env = { GIT_WORK_TREE: root, GIT_INDEX_FILE: store.scratch() };
    await store.reader(["update-index", "-z", "--index-info"], { cwd: root, env, input: joinRecords(rows) });
    await store.reader(["checkout-index", "--all", "--force"], { cwd: root, env });
    rmSync(env.GIT_INDEX_FILE);
  });
}
