// `go test` is read by hooks/go.ts, which the stand-in hooks/bin/go starts.
import type { Runner } from "./runner.ts";

export const goTest: Runner = {
  variables: () => ({ HK_HOOK_NODE: process.execPath }),
};
