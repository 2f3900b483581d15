import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangedFile, FileDetails } from "../../../runtime/review/files.ts";
import { count } from "../../../text/format.ts";
import { shownPath } from "../plain-text.ts";
import { moveFocus } from "./move-focus.ts";
import { needsReading } from "./pins.tsx";

export const SIDES = { code: "Code", tests: "Tests", other: "Documents and other files" };
const FEW_FILES = 10;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Code first, and the files of each folder together. */
export function inReadingOrder(files: readonly ChangedFile[]): ChangedFile[] {
  const byFolder = files.toSorted((a, b) => {
    const [left, right] = [folderOf(a.path), folderOf(b.path)];
    return left === right ? 0 : left < right ? -1 : 1;
  });
  return Object.keys(SIDES).flatMap((side) => byFolder.filter((file) => file.side === side));
}

export function totalOf(files: readonly FileDetails[]): FileDetails["lines"] {
  const sum = (part: "added" | "removed"): number =>
    files.reduce((total, { lines }) => total + (lines?.[part] ?? 0), 0);
  return { added: sum("added"), removed: sum("removed") };
}

export function Counts({ lines }: Pick<FileDetails, "lines">): VNode {
  return (
    <span class="counts">
      {lines === null && <span class="plain">binary</span>}
      {lines && lines.added > 0 && <span class="good">+{lines.added}</span>}{" "}
      {lines && lines.removed > 0 && <span class="bad">−{lines.removed}</span>}
    </span>
  );
}

interface Props {
  files: ChangedFile[];
  details: ReadonlyMap<string, FileDetails>;
  chosen: string | undefined;
  choose: (path: string) => void;
}

/** It is one stop for Tab, however long it is. The arrow keys move within it. */
export function FileList({ files, details, chosen, choose }: Props): VNode {
  const [filter, setFilter] = useState("");
  const matching = files.filter(({ path }) => path.toLowerCase().includes(filter.toLowerCase()));
  const stop = matching.find(({ path }) => path === chosen) ?? matching[0];

  function entry(file: ChangedFile): VNode {
    const { path } = file;
    const known = details.get(path);
    const toRead = known?.pins.filter(needsReading).length ?? 0;
    return (
      <button
        key={path}
        type="button"
        title={shownPath(path)}
        class={path.includes("/") ? "in-folder" : undefined}
        tabIndex={file === stop ? 0 : -1}
        aria-current={path === chosen || undefined}
        onClick={() => choose(path)}
      >
        <span class="name">{shownPath(path.slice(folderOf(path).length))}</span>
        {toRead > 0 && (
          <span class="status warning" title={`${count(toRead, "remark")} to read`}>
            ! {toRead}
          </span>
        )}
        {known && <Counts lines={known.lines} />}
      </button>
    );
  }

  return (
    <div class="file-list" role="group" aria-label="Files" onKeyDown={(event) => moveFocus(event, "button")}>
      {files.length > FEW_FILES && (
        <input
          type="search"
          aria-label="Filter the list of files"
          placeholder="Filter files"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {matching.flatMap((file, index) => {
        const [last, folder] = [matching[index - 1], folderOf(file.path)];
        const beginsSide = file.side !== last?.side;
        const beginsFolder = folder !== "" && (beginsSide || folder !== folderOf(last.path));
        return [
          beginsSide && <p key={`/${file.side}`}>{SIDES[file.side]}</p>,
          beginsFolder && (
            <p key={`/${file.side}/${folder}`} class="folder">
              {shownPath(folder)}
            </p>
          ),
          entry(file),
        ];
      })}
      {matching.length === 0 && <p>No file matches.</p>}
    </div>
  );
}
