// One file of a change: what happened to it, and its lines once it is near the screen.
import type { ComponentChildren, RefObject, VNode } from "preact";
import { memo } from "preact/compat";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ChangedFile, FileDetails } from "../../../runtime/review/files.ts";
import type { FileLines } from "../../../runtime/review/lines.ts";
import { count } from "../../../text/format.ts";
import { useData } from "../hooks.ts";
import { Facts, Problem } from "../parts.tsx";
import { shownPath } from "../plain-text.ts";
import { useDraft } from "../use-draft.ts";
import { Counts } from "./file-list.tsx";
import { Lines } from "./lines.tsx";
import { Pins } from "./pins.tsx";

const MODES: Partial<Record<string, string>> = {
  100644: "plain file",
  100755: "executable",
  120000: "symbolic link",
  160000: "submodule",
};
const PLAIN = "100644";

interface Props {
  run: string;
  file: ChangedFile;
  details: FileDetails | undefined;
  isFirst: boolean;
  /** Set while it is the chosen file, and counts the choices. Each one scrolls to it. */
  visit: number | undefined;
  isSplit: boolean;
  notes: string | undefined;
  about: ((path: string) => ComponentChildren) | undefined;
  onShown: () => void;
}

function whatHappened({ path, before, after }: ChangedFile): (string | false | undefined)[] {
  if (!before) return ["added", after?.mode !== PLAIN && MODES[after?.mode ?? ""]];
  if (!after) return ["deleted", before.mode !== PLAIN && MODES[before.mode]];
  return [
    before.path !== path && `renamed from ${shownPath(before.path)}`,
    before.mode !== after.mode && `${MODES[before.mode]} → ${MODES[after.mode]}`,
  ];
}

/** Whether the element has been on the screen, or just below it. */
function useWasNear(element: RefObject<HTMLElement | null>, already: boolean): boolean {
  const [wasNear, setWasNear] = useState(false);
  useEffect(() => {
    if (already) setWasNear(true);
    if (wasNear || already || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setWasNear(true),
      { rootMargin: "0px 0px 600px" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [wasNear, already]);
  return wasNear || already;
}

function Unshown({ run, kind, bytes }: { run: string } & Exclude<FileLines, { kind: "text" }>): VNode {
  const sizes = [bytes.before, bytes.after].flatMap((size) =>
    size === undefined ? [] : count(size, "byte"),
  );
  return (
    <p class="remark dim">
      {kind === "binary" ? "A binary file" : "Too large for the page, which shows up to 4 MiB"}:{" "}
      {sizes.join(" → ")}. <code>harness-agent diff {run}</code> has all of it.
    </p>
  );
}

export const FileCard = memo(function FileCard(props: Props): VNode {
  const { run, file, details, isFirst, visit, isSplit, notes, about, onShown } = props;
  const { path, before, after } = file;
  const card = useRef<HTMLDivElement>(null);
  const query = new URLSearchParams({
    ...(before && { before: before.blob }),
    ...(after && { after: after.blob }),
  });
  // A file that changes again is no longer read.
  const [read, setRead] = useDraft(`${run}/read/${query}/${path}`);
  const isWanted = useWasNear(card, isFirst || visit !== undefined) && !read;
  const { data, error } = useData<FileLines>(isWanted ? `/runs/${run}/change/lines?${query}` : undefined);
  const isSettled = Boolean(data ?? error ?? read);

  useEffect(() => {
    if (isSettled) onShown();
  }, [isSettled]);
  useEffect(() => {
    if (visit === undefined) return;
    card.current?.scrollIntoView();
    if (visit > 0) card.current?.focus({ preventScroll: true });
  }, [visit, isSettled]);

  const isText = data?.kind === "text";
  const pins = details?.pins;
  return (
    <div class="file" ref={card} role="group" aria-label={shownPath(path)} tabIndex={-1}>
      <div class="title">
        <h3>{shownPath(path)}</h3>
        {details && <Counts lines={details.lines} />}
        <Facts
          items={[...whatHappened(file), details?.changesTests && file.side !== "tests" && "changes tests"]}
        />
        <label>
          <input
            type="checkbox"
            checked={read !== ""}
            onChange={(event) => setRead(event.currentTarget.checked ? "yes" : "")}
          />
          Read
        </label>
      </div>
      {!read && (
        <>
          {isWanted && about?.(path)}
          <Pins pins={pins?.filter(({ place }) => !place || (data && !isText)) ?? []} />
          <Problem text={error} />
          {!isSettled && <p class="remark loading dim">Loading…</p>}
          {data && !isText && <Unshown run={run} {...data} />}
          {isText && <Lines file={file} lines={data.lines} pins={pins} isSplit={isSplit} notes={notes} />}
        </>
      )}
    </div>
  );
});
