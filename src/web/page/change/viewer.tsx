// A change, file by file. Only the files that come into view are loaded.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ChangeDetails, ChangedFile } from "../../../runtime/review/files.ts";
import { count } from "../../../text/format.ts";
import { useAddress } from "../address.ts";
import { useData } from "../hooks.ts";
import { Problem } from "../parts.tsx";
import { useDraft } from "../use-draft.ts";
import { FileCard } from "./file-card.tsx";
import { Counts, FileList, inReadingOrder, SIDES, totalOf } from "./file-list.tsx";
import { Pins } from "./pins.tsx";

/** These are drawn first. Nothing is done for the others until a file is on the screen. */
const FIRST_FILES = 10;

interface Props {
  run: string;
  /** The key of a phase or a task. Without one, it is the whole run's change. */
  phase?: string | undefined;
  /** The `seq` of an attempt, to compare it with the one before. */
  attempt?: number | undefined;
  rejected?: boolean;
  /** It loads again when this changes. */
  version?: unknown;
  /** Where notes on its lines are kept, from `notesKey`. Without it, lines take no notes. */
  notes?: string;
  /** Whether the open file is kept in the address, which can hold only one. */
  inAddress?: boolean;
  /** What stands under a file's name. */
  about?: (path: string) => ComponentChildren;
}

export function ChangeViewer(props: Props): VNode {
  const { run, phase, attempt, rejected, version } = props;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ phase, attempt, rejected })) {
    if (value) query.set(name, String(value));
  }
  const { data, error } = useData<{ files: ChangedFile[] }>(`/runs/${run}/change?${query}`, version);
  if (!data) return error ? <Problem text={error} /> : <p class="dim">Loading the change…</p>;
  if (data.files.length === 0) {
    return <p class="card dim">{rejected ? "Nothing was taken out of the files." : "No changes."}</p>;
  }
  return (
    <>
      <Problem text={error} />
      <Files
        key={`${query}`}
        {...props}
        files={data.files}
        detailsPath={`/runs/${run}/change/details?${query}`}
      />
    </>
  );
}

function Files(props: Props & { files: ChangedFile[]; detailsPath: string }): VNode {
  const { run, notes, about, inAddress } = props;
  const files = useMemo(() => inReadingOrder(props.files), [props.files]);
  const [own, inTheAddress] = [useState<string>(), useAddress("file")];
  const [chosen, setChosen] = inAddress ? inTheAddress : own;
  const [visits, setVisits] = useState(0);
  const [layout, setLayout] = useDraft("layout");
  const [hasShownOne, setHasShownOne] = useState(false);
  const isWhole = hasShownOne || chosen !== undefined;
  const { data: details, error } = useData<ChangeDetails>(
    isWhole ? props.detailsPath : undefined,
    props.files,
  );
  const detailsOf = useMemo(() => new Map(details?.files.map((file) => [file.path, file])), [details]);
  const drawn = isWhole ? files : files.slice(0, FIRST_FILES);
  const onShown = useMemo(() => () => setHasShownOne(true), []);

  return (
    <section class="change" aria-label={props.phase && !inAddress ? `Changes of ${props.phase}` : "Changes"}>
      <p class="summary">
        <strong>{count(files.length, "file")}</strong> {details && <Counts lines={totalOf(details.files)} />}
        <label class="layout">
          <input
            type="checkbox"
            checked={layout === "split"}
            onChange={(event) => setLayout(event.currentTarget.checked ? "split" : "")}
          />
          Side by side
        </label>
      </p>
      <FileList
        files={drawn}
        details={detailsOf}
        chosen={chosen}
        choose={(path) => {
          setChosen(path);
          setVisits(visits + 1);
        }}
      />
      <div class="files">
        <Problem text={error} />
        {details && details.elsewhere.length > 0 && (
          <div class="card">
            <h2>Findings outside these files</h2>
            <Pins pins={details.elsewhere} />
          </div>
        )}
        {drawn.flatMap((file, index) => [
          file.side !== drawn[index - 1]?.side && <h2 key={`/${file.side}`}>{SIDES[file.side]}</h2>,
          <FileCard
            key={file.path}
            run={run}
            file={file}
            details={detailsOf.get(file.path)}
            isFirst={index === 0}
            visit={file.path === chosen ? visits : undefined}
            isSplit={layout === "split"}
            notes={notes}
            about={about}
            onShown={onShown}
          />,
        ])}
      </div>
    </section>
  );
}
