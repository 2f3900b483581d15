// Loaded with `node --import` before harness-agent, so that a test means the same on a file system that can clone.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { copyFileSync, constants } = fs;
fs.copyFileSync = (source, target, mode) => {
  if (mode === constants.COPYFILE_FICLONE_FORCE) {
    throw Object.assign(new Error("ENOTSUP"), { code: "ENOTSUP" });
  }
  copyFileSync(source, target, mode);
};
syncBuiltinESMExports();
