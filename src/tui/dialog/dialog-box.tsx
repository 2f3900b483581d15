import { oneLine } from "../../text/text.ts";
import { inputBox, menuRows } from "../input/input-box.tsx";
import { paint, Rows, rule } from "../screen/parts.tsx";
import type { Size } from "../screen/screen.tsx";
import type { Panel } from "../screen/stack.tsx";
import type { Dialog } from "./dialogs.ts";

export function dialogBox({ title, choices, selected, editor, dismissal }: Dialog, size: Size): Panel {
  const heading = `${paint("yellow", "?")} ${paint("bold", oneLine(title, 200))}`;
  if (choices) {
    const entries = choices.map(({ key, text, note }) => ({ text: key ? `(${key}) ${text}` : text, note }));
    const rows = [rule(size.columns), heading, ...menuRows(entries, selected, Math.min(10, size.rows - 3))];
    return { node: <Rows rows={rows} />, height: rows.length };
  }

  const { node, height, cursor } = inputBox(editor.draft, dismissal ? `Esc ${dismissal}` : "", size);
  return {
    node: (
      <>
        <Rows rows={[heading]} />
        {node}
      </>
    ),
    height: height + 1,
    cursor: cursor && { ...cursor, y: cursor.y + 1 },
  };
}
