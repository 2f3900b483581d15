// Where a workspace's state is kept. It follows from the path alone, so it is found when the workspace is gone.
import { readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { unlessAbsent } from "./disk.ts";
import { shortHash } from "./store.ts";

/** `home` and `root` are real paths. */
export const storeFolder = (home: string, root: string): string => join(home, "snapshots", shortHash(root));

/** Those of every workspace. A name with a dot is a store that is still being made. */
export const storeFolders = (home: string): string[] =>
  (unlessAbsent(() => readdirSync(join(home, "snapshots"))) ?? [])
    .filter((name) => !name.includes("."))
    .map((name) => join(home, "snapshots", name));

/** The two places where the copies of a store's workspace may be. */
export const copiesFolders = (store: string): { inHome: string; inTemp: string } => ({
  inHome: join(store, "../../copies", basename(store)),
  inTemp: join(realpathSync(tmpdir()), `harness-kit-copies-${shortHash(store)}`),
});
