// The view of `run`, `dispatch`, `resume` and `demo` in a terminal.
import type { Host } from "../../runtime/plan/host.ts";
import { dialogBox } from "../dialog/dialog-box.tsx";
import { Dialogs } from "../dialog/dialogs.ts";
import { askingPerson } from "../dialog/person.ts";
import { inputWidth } from "../input/input-box.tsx";
import { paint } from "../screen/parts.tsx";
import { type Frame, Screen, type Size } from "../screen/screen.tsx";
import { rowsPanel, stack } from "../screen/stack.tsx";
import { Activity } from "./activity.ts";
import { lastingProgress } from "./record.ts";
import { runPanel } from "./run-panel.tsx";

export interface RunView extends Pick<Host, "onText"> {
  onEvent: NonNullable<Host["onEvent"]>;
  person: NonNullable<Host["person"]>;
  close?: () => void;
}

/** The tree leaves the rest of the terminal to what has been checked. */
const TREE_ROWS = 12;
/** A backlog prints little else. */
const TASK_ROWS = 30;

export function openLiveView(signal: AbortSignal, verbose: boolean | undefined): RunView {
  const activity = new Activity();

  function draw(size: Size): Frame {
    const hint = signal.aborted ? "Stopping the workers…" : "Ctrl-C stops the run; it can be resumed.";
    const foot = dialogs.current ? dialogBox(dialogs.current, size) : rowsPanel([paint("dim", hint)]);
    const most = activity.ledger?.start.onto ? TASK_ROWS : TREE_ROWS;
    const tree = runPanel(activity, Math.min(most, size.rows - foot.height - 1), Date.now());
    return stack([rowsPanel([""]), tree, foot], true);
  }

  const screen: Screen = new Screen(draw, (key) => {
    // In raw mode Ctrl-C is a key like any other.
    if (key.name === "ctrl+c") process.emit("SIGINT");
    else dialogs.press(key, inputWidth(screen.size.columns));
  });
  const dialogs = new Dialogs(screen);
  const progress = lastingProgress(screen, verbose);
  screen.open();

  return {
    onEvent(event, ledger) {
      activity.add(event, ledger);
      progress(event, ledger);
    },
    onText: (key) => activity.hear(key),
    person: askingPerson(dialogs.ask, () => activity.ledger?.start.run ?? "", paint),
    close: screen.close,
  };
}
