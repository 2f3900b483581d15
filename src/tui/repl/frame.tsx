// What the REPL draws beneath its transcript.
import { oneLine } from "../../text/text.ts";
import { dialogBox } from "../dialog/dialog-box.tsx";
import type { Dialog } from "../dialog/dialogs.ts";
import type { Composer } from "../input/composer.ts";
import { inputBox, menuRows } from "../input/input-box.tsx";
import { runPanel } from "../live/run-panel.tsx";
import { lastRows, paint, Row, spinner } from "../screen/parts.tsx";
import type { Frame, Size } from "../screen/screen.tsx";
import { type Panel, rowsPanel, stack } from "../screen/stack.tsx";
import type { Queue } from "./queue.ts";
import type { Repl } from "./repl.ts";

export interface Scene {
  /** Absent while it loads. */
  repl: Repl | undefined;
  queue: Queue;
  composer: Composer;
  dialog: Dialog | undefined;
  /** Shown in place of the status line. */
  notice: string | undefined;
}

const MENU_ROWS = 6;
const QUEUE_ROWS = 3;

const heightOf = (panels: readonly Panel[]): number => panels.reduce((sum, { height }) => sum + height, 0);

function statusLine({ repl, notice }: Scene, { columns }: Size): Panel {
  if (notice) return rowsPanel([`  ${paint("yellow", notice)}`]);
  if (!repl) return rowsPanel([""]);
  const { status } = repl;
  return {
    node: <Row start="  " text={paint("dim", status.who)} end={paint("dim", status.figures(columns))} />,
    height: 1,
  };
}

function foot(scene: Scene, size: Size): Panel[] {
  const { dialog, composer, queue } = scene;
  if (dialog) return [dialogBox(dialog, size)];
  const placeholder = queue.current
    ? "Esc stops; what you send now waits its turn"
    : "Ask anything, or type / for commands";
  const input = inputBox(composer.editor.draft, placeholder, size);
  const { menu } = composer;
  const room = Math.max(1, Math.min(MENU_ROWS, size.rows - input.height - 1));
  return [input, menu ? rowsPanel(menuRows(menu.suggestions, menu.selected, room)) : statusLine(scene, size)];
}

function work({ repl, queue: { current } }: Scene, rows: number): Panel {
  const now = Date.now();
  if (!current || rows < 1) return rowsPanel([]);
  if (current.signal.aborted) return rowsPanel([`${spinner(now)} ${paint("dim", "stopping")}`]);
  return repl?.activity.phases.size ? runPanel(repl.activity, rows, now) : rowsPanel([spinner(now)]);
}

/** The foot gets its rows first, then the work, the queue and the draft of the answer. */
export function replFrame(scene: Scene, size: Size): Frame {
  const { repl, queue } = scene;
  const panels = foot(scene, size);
  const room = (): number => size.rows - heightOf(panels) - 1;
  const tree = work(scene, room());
  const waiting = queue.waiting.map((line, index) => paint("dim", `  queued ${index + 1}: ${oneLine(line)}`));
  panels.unshift(tree, rowsPanel(lastRows(waiting, Math.min(QUEUE_ROWS, room() - tree.height))));
  const draft = rowsPanel(lastRows(repl?.transcript.preview() ?? [], room()));
  return stack([draft, rowsPanel([""]), ...panels], queue.current !== undefined);
}
