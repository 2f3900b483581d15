// As much of Rust's lexer as it takes to match brackets: comments, strings, characters and lifetimes.

export interface Token {
  text: string;
  end: number;
  line: number;
  /** For an opening bracket, the index of the token that closes it. */
  closer?: number;
}

const NEXT = /\/\/[^\n]*|\/\*|[bc]?r#*"|"|'(?:\\.[^'\n]{0,9}|[^'\\])'|(?:r#)?[\p{L}\p{N}_]+|\S/gu;

/** Without the comments. Nothing if a bracket, a string or a comment is left open. */
export function tokensOf(source: string): Token[] | undefined {
  const tokens: Token[] = [];
  const open: Token[] = [];
  const next = new RegExp(NEXT);
  let [line, counted] = [1, 0];
  for (let match = next.exec(source); match; match = next.exec(source)) {
    const [first] = match;
    const end = endOf(source, first, next.lastIndex);
    if (end === undefined) return undefined;
    next.lastIndex = end;
    if (first.startsWith("//") || first === "/*") continue;
    for (; counted < match.index; counted++) if (source[counted] === "\n") line++;
    const token: Token = { text: source.slice(match.index, end), end, line };
    if ("([{".includes(first)) open.push(token);
    else if (")]}".includes(first)) {
      const opener = open.pop();
      if (!opener) return undefined;
      opener.closer = tokens.length;
    }
    tokens.push(token);
  }
  return open.length === 0 ? tokens : undefined;
}

function endOf(source: string, first: string, from: number): number | undefined {
  if (first === "/*" || first === '"') {
    const marks = first === '"' ? /\\[^]|"/g : /\/\*|\*\//g;
    marks.lastIndex = from;
    let depth = 1;
    for (let mark = marks.exec(source); mark; mark = marks.exec(source)) {
      if (mark[0] === "/*") depth++;
      else if (!mark[0].startsWith("\\") && --depth === 0) return marks.lastIndex;
    }
    return undefined;
  }
  const hashes = /^[bc]?r(#*)"$/.exec(first)?.[1];
  if (hashes === undefined) return from;
  const at = source.indexOf(`"${hashes}`, from);
  return at === -1 ? undefined : at + 1 + hashes.length;
}
