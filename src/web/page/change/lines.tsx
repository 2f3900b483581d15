// A text file's lines, with its pins and notes between them.
import type { VNode } from "preact";
import { memo } from "preact/compat";
import { useCallback, useMemo, useState } from "preact/hooks";
import { type ChangeData, Decoration, Diff, getChangeKey, type GutterOptions, Hunk } from "react-diff-view";
import type { ChangedFile } from "../../../runtime/review/files.ts";
import type { Pin, Place } from "../../../runtime/review/pins.ts";
import { count } from "../../../text/format.ts";
import { tokensOf } from "./highlight.ts";
import { moveFocus } from "./move-focus.ts";
import { NoteEditor } from "./note-editor.tsx";
import { addNote, idOf, useNotes } from "./notes.ts";
import { Pins } from "./pins.tsx";
import { firstRows, hunkOf, lineOf, rowsOf, type Span, spansToShow, withContext } from "./rows.ts";

const ROWS_AT_ONCE = 2000;
const ROWS_TO_UNFOLD = 20;

interface Props {
  file: ChangedFile;
  lines: string[];
  pins: Pin[] | undefined;
  isSplit: boolean;
  notes: string | undefined;
}

function Fold({ span, last, unfold }: { span: Span; last: number; unfold: (span: Span) => void }): VNode {
  const { start, end } = span;
  const isLong = end - start > 2 * ROWS_TO_UNFOLD;
  const button = (label: string, wanted: Span): VNode => (
    <button type="button" onClick={() => unfold(wanted)}>
      {label}
    </button>
  );
  return (
    <Decoration>
      <div class="fold">
        {button(`Show ${count(end - start, "unchanged line")}`, span)}
        {isLong && start > 0 && button(`↓ Next ${ROWS_TO_UNFOLD}`, { start, end: start + ROWS_TO_UNFOLD })}
        {isLong && end < last && button(`↑ Previous ${ROWS_TO_UNFOLD}`, { start: end - ROWS_TO_UNFOLD, end })}
      </div>
    </Decoration>
  );
}

export const Lines = memo(function Lines({ file, lines, pins = [], isSplit, notes }: Props): VNode {
  const { path, before, after } = file;
  const { all, rowOf, unended } = useMemo(() => rowsOf(lines), [lines]);
  const [unfolded, setUnfolded] = useState<Span[]>([]);
  const [most, setMost] = useState(ROWS_AT_ONCE);
  const blobs = { old: before?.blob, new: after?.blob };
  const noted = useNotes(notes, (every) =>
    every
      .filter((note) => note.path === path && note.blob === blobs[note.side])
      .map((note) => ({ id: idOf(note), row: rowOf[note.side][note.line] ?? 0 })),
  );

  const spanOf = ({ side, startLine, endLine }: Place): Span => ({
    start: rowOf[side][startLine] ?? all.length - 1,
    end: (rowOf[side][endLine] ?? all.length - 1) + 1,
  });
  const pinned = pins.flatMap((pin) => (pin.place ? { pin, ...spanOf(pin.place) } : []));
  const spans = spansToShow(all, [
    ...[...pinned, ...noted.map(({ row }) => ({ start: row, end: row + 1 }))].map(withContext),
    ...unfolded,
  ]);
  const shown = firstRows(spans, most);
  const undrawn = spans.reduce((sum, { start, end }) => sum + end - start, 0) - most;
  const hunks = useMemo(() => shown.map((span) => hunkOf(all, span)), [all, JSON.stringify(shown)]);
  const ofWhole = useMemo(() => tokensOf(path, [hunkOf(all, { start: 0, end: all.length })]), [all]);
  const tokens = useMemo(() => ofWhole ?? tokensOf(path, hunks), [ofWhole, hunks]);

  const widgets: Record<string, VNode> = {};
  for (const row of [...pinned.map(({ end }) => end - 1), ...noted.map((note) => note.row), ...unended]) {
    const change = all[row];
    if (!change) continue;
    widgets[getChangeKey(change)] = (
      <>
        {unended.has(row) && <p class="remark dim">No line end at the end of the file.</p>}
        <Pins pins={pinned.filter(({ end }) => end - 1 === row).map(({ pin }) => pin)} />
        {notes &&
          noted.map((note) => note.row === row && <NoteEditor key={note.id} notes={notes} id={note.id} />)}
      </>
    );
  }
  const selected = pinned.flatMap(({ start, end }) => all.slice(start, end).map(getChangeKey));

  const first = hunks[0]?.changes[0];
  const renderGutter = useCallback(
    ({ change, side, renderDefault }: GutterOptions) =>
      notes && side === lineOf(change).side ? (
        <NoteButton {...{ file, change, notes }} isFirst={change === first} />
      ) : (
        renderDefault()
      ),
    [file, notes, first],
  );

  if (all.length === 0) return <p class="remark dim">An empty file.</p>;
  const fold = (start: number, end: number): VNode | false =>
    start < end && (
      <Fold
        key={`fold ${end}`}
        span={{ start, end }}
        last={all.length}
        unfold={(span) => setUnfolded([...unfolded, span])}
      />
    );
  const end = shown.at(-1)?.end ?? 0;
  return (
    <div class="lines" onKeyDown={(event) => moveFocus(event, ".diff-gutter button")}>
      <Diff
        diffType={before ? (after ? "modify" : "delete") : "add"}
        viewType={isSplit && before && after ? "split" : "unified"}
        selectedChanges={selected}
        optimizeSelection
        {...{ hunks, tokens, widgets, renderGutter }}
      >
        {() =>
          [
            ...hunks.flatMap((hunk, index) => [
              fold(shown[index - 1]?.end ?? 0, shown[index]?.start ?? 0),
              <Hunk key={shown[index]?.start} hunk={hunk} />,
            ]),
            undrawn <= 0 && fold(end, all.length),
          ].filter((part) => part !== false)
        }
      </Diff>
      {undrawn > 0 && (
        <>
          <div class="fold">
            <button type="button" onClick={() => setMost(most + ROWS_AT_ONCE)}>
              Show more of the change: {count(undrawn, "line")} to go
            </button>
          </div>
          <Pins pins={pinned.filter((each) => each.end > end).map(({ pin }) => pin)} />
        </>
      )}
    </div>
  );
});

/** A line's number. A file is one stop for Tab, and the arrow keys move among its lines. */
function NoteButton(props: {
  file: ChangedFile;
  change: ChangeData;
  notes: string;
  isFirst: boolean;
}): VNode {
  const { file, change, notes, isFirst } = props;
  const { side, line } = lineOf(change);
  const blob = (side === "old" ? file.before : file.after)?.blob ?? "";
  return (
    <button
      type="button"
      tabIndex={isFirst ? 0 : -1}
      aria-label={`Note on ${side === "old" ? "removed line" : "line"} ${line}`}
      onClick={() => addNote(notes, { path: file.path, blob, side, line, code: change.content })}
    >
      {line}
    </button>
  );
}
