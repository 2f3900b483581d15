import type { Fault } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import type { Entry } from "../workspace/store/listing.ts";
import type { Gate } from "./gate-state.ts";

const LARGEST_SEARCHED = 1024 * 1024;

/** A file or a link that holds the copy's own path would, once it has landed, lead out of the user's project. */
export function copyPathFaults({ workspace, copy, progress }: Gate): Fault[] {
  if (!copy) return [];
  const { trees, objects } = workspace.store;
  const { top } = workspace.place;
  const holdsIt = (entry: Entry | undefined): boolean =>
    entry !== undefined &&
    objects.owns(entry.id) &&
    objects.sizeOf(entry.id) <= LARGEST_SEARCHED &&
    objects.readOwn(entry.id)?.includes(top) === true;
  const paths = trees
    .compare(progress.baseline, progress.tree)
    .flatMap(({ path, before, after }) => (holdsIt(after) && !holdsIt(before) ? path : []));
  if (paths.length === 0) return [];
  return [
    {
      reason: "scope",
      code: "COPY_PATH",
      message: `Wrote the path of its copy into ${formatList(paths, 20)}.`,
      detail: `You work in a copy, ${top}. Use a relative path, or else that of the project itself, ${copy.owner.home.place.top}.`,
    },
  ];
}
