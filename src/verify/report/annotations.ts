// Workflow commands, which GitHub Actions shows on the lines that they name.
import { revealed, shortened } from "../../text/text.ts";

export interface Annotation {
  level: "error" | "warning" | "notice";
  /** From the top of the repository. */
  file?: string | undefined;
  line?: number | undefined;
  title: string;
  lines: readonly string[];
}

/** GitHub keeps this many annotations of each level from one step. The rest are only in the log. */
const MOST_KEPT = 10;
/** GitHub cuts a message at 4,096 characters. */
const LONGEST_LIST = 4000;

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function command({ level, file, line, title, lines }: Annotation): string {
  const properties = [
    file !== undefined && `file=${escapeProperty(revealed(file))}`,
    line !== undefined && `line=${line}`,
    `title=${escapeProperty(title)}`,
  ];
  return `::${level} ${properties.filter(Boolean).join()}::${escapeData(lines.join("\n"))}`;
}

function nameOf({ file, line, title }: Annotation): string {
  const place = file === undefined ? "" : `${revealed(file)}${line === undefined ? "" : `:${line}`}: `;
  return shortened(place + title, 400);
}

/** As few annotations as can name all of these. */
function listsOf(annotations: readonly Annotation[]): Annotation[] {
  const lists: (Annotation & { lines: string[] })[] = [];
  let room = 0;
  for (const annotation of annotations) {
    const name = nameOf(annotation);
    if (name.length > room) {
      lists.push({
        level: annotation.level,
        title: `${annotations.length} more, in full in the log`,
        lines: [],
      });
      room = LONGEST_LIST;
    }
    lists.at(-1)?.lines.push(name);
    room -= name.length + 1;
  }
  return lists;
}

/** Where there are too many, the last that GitHub keeps are lists of those that it drops. */
function withLists(ofOneLevel: readonly Annotation[]): readonly Annotation[] {
  if (ofOneLevel.length <= MOST_KEPT) return ofOneLevel;
  let kept = MOST_KEPT - 1;
  while (kept > 0 && kept + listsOf(ofOneLevel.slice(kept)).length > MOST_KEPT) kept--;
  return ofOneLevel.toSpliced(kept, 0, ...listsOf(ofOneLevel.slice(kept)));
}

export const annotationCommands = (annotations: readonly Annotation[]): string[] =>
  ["error", "warning", "notice"]
    .flatMap((wanted) => withLists(annotations.filter(({ level }) => level === wanted)))
    .map(command);
