// `cargo test` is read by hooks/cargo.ts, which the stand-in hooks/bin/cargo starts.
import { isAbsolute, join } from "node:path";
import { pathInside } from "../../workspace/store/disk.ts";
import type { Runner } from "./runner.ts";

export const cargoTest: Runner = {
  variables({ root, env: { CARGO_TARGET_DIR: target = "" } }) {
    // The stand-in keeps builds out of a shared folder too, but a command may name cargo by its full path.
    const isShared = isAbsolute(target) && pathInside(root, target) === undefined;
    return {
      HK_HOOK_NODE: process.execPath,
      HK_PROOF_ROOT: root,
      ...(isShared && { CARGO_TARGET_DIR: join(root, "target") }),
    };
  },
};
