import type { Host } from "../../runtime/plan/host.ts";
import type { Ask } from "../dialog/dialogs.ts";
import type { Paint } from "../paint.ts";

/** Where a REPL shows: a terminal, or plain lines. */
export interface Surface {
  paint: Paint;
  width: () => number;
  print: (text: string) => void;
  /** For errors. */
  complain: (text: string) => void;
  /** Something that is not printed has changed. */
  refresh(): void;
  /** Prints the progress of one run. */
  progress(): NonNullable<Host["onEvent"]>;
  /** Absent when nobody can be asked. */
  ask?: Ask;
  verbose: boolean;
}
