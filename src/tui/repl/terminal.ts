// The REPL in a terminal.
import { once } from "node:events";
import { workspaceRoot } from "../../paths/project.ts";
import type { ConversationOptions } from "../../runtime/chat/conversation.ts";
import { addToHistory, readHistory } from "../../runtime/chat/prompt-history.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import { Dialogs } from "../dialog/dialogs.ts";
import { Composer } from "../input/composer.ts";
import { inputWidth } from "../input/input-box.tsx";
import { draftOf } from "../input/text.ts";
import type { Key } from "../screen/keys.ts";
import { paint } from "../screen/parts.tsx";
import { type Frame, Screen, type Size } from "../screen/screen.tsx";
import { banner } from "./banner.ts";
import type { Engine } from "./engine.ts";
import { replFrame } from "./frame.tsx";
import { Queue } from "./queue.ts";

const AGAIN = "Press Ctrl-C again to leave.";
const HELD = "A question is waiting. Send your message, or clear it with Ctrl-U.";

/** Resolves when the person has left, or `signal` has aborted, and the work has stopped. */
export async function terminalRepl(
  options: ConversationOptions,
  verbose: boolean,
  signal: AbortSignal,
): Promise<void> {
  const screen: Screen = new Screen(draw, press);
  const isDrafting = (): boolean => editor.draft.text !== "";
  const dialogs = new Dialogs(screen, isDrafting);
  const root = workspaceRoot(options.workspace);
  let engine: Engine | undefined;
  const composer = new Composer(readHistory(root), (draft) => engine?.complete(draft));
  const { editor } = composer;
  const left = new AbortController();
  let notice: string | undefined;

  const queue: Queue = new Queue(async (line, stopped) => {
    // A failure to load is reported below.
    await loading.then(({ answer }) => answer(line, stopped), leave);
    if (engine?.repl.leaving) leave();
    screen.refresh();
  });

  function draw(size: Size): Frame {
    const told = dialogs.waiting && isDrafting() ? HELD : notice;
    return replFrame({ repl: engine?.repl, queue, composer, dialog: dialogs.current, notice: told }, size);
  }

  function leave(): void {
    queue.stop();
    left.abort();
  }

  function stop(): void {
    const unsent = queue.stop();
    if (unsent.length > 0) editor.draft = draftOf([...unsent, editor.draft.text].filter(Boolean).join("\n"));
  }

  function interrupt(again: boolean): void {
    if (queue.current && !queue.current.signal.aborted) stop();
    else if (isDrafting()) editor.take();
    else if (!again) notice = AGAIN;
    // Work that will not stop is left as a killed run, which can be resumed.
    else if (queue.current) process.exit(130);
    else leave();
  }

  function press(key: Key): void {
    const again = notice === AGAIN;
    notice = undefined;
    const width = inputWidth(screen.size.columns);
    if (key.name === "ctrl+c") return interrupt(again);
    if (left.signal.aborted || dialogs.press(key, width)) return;
    if (key.name === "ctrl+l") return screen.scrollAway();
    if (key.name === "ctrl+d" && !isDrafting()) return leave();
    if (key.name === "escape" && !composer.menu) return stop();

    const line = composer.press(key, width);
    if (!line?.trim()) return;
    void secretsKnown.then(() => addToHistory(root, line));
    queue.add(line);
  }

  screen.print(banner(root, paint));
  const secretsKnown = learnSecrets(root);
  screen.open();
  signal.addEventListener("abort", leave);
  if (signal.aborted) leave();
  // The rest takes as long to load again, and the person can type meanwhile.
  const loading = import("./engine.ts").then(({ startEngine }) =>
    startEngine(options, { screen, ask: dialogs.ask, verbose, isIdle: () => !queue.current }),
  );
  try {
    engine = await loading;
    screen.refresh();
    if (!left.signal.aborted) await once(left.signal, "abort");
    await queue.drained();
  } finally {
    screen.close();
    await engine?.repl.close();
  }
}
