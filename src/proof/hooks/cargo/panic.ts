// Words a failed Rust test's output so that its first line says what went wrong.

const BACKTRACE = /^(stack backtrace:\n( .*\n)*|note: .*RUST_BACKTRACE.*\n?)/gm;
const PANIC = /^thread '.*'(?: \(\d+\))? panicked at .*:\n/m;
/** Before 1.73, Rust put the message in quotes ahead of the place. Debian 12 has 1.63. */
const QUOTED_PANIC = /^(thread '.*?' panicked at )'([^]*?)', (.*:\d+:\d+)$/m;
const SIDES = /\n +left: (.*)\n +right: /;
const QUOTED_SIDES = /\n +left: `(.*)`,\n +right: `(.*?)`(?=: |$)/m;

/** What the panic said comes first, with the two sides of a failed comparison on its line. */
export function messageOf(output: string, verdict: string): string {
  const text = output.replace(BACKTRACE, "");
  if (verdict) return text;
  const placeFirst = text.replace(QUOTED_PANIC, "$1$3:\n$2");
  const panic = PANIC.exec(placeFirst);
  if (!panic) return text;
  const end = panic.index + panic[0].length;
  const said = placeFirst
    .slice(end)
    .replace(QUOTED_SIDES, ": left: $1, right: $2")
    .replace(SIDES, ": left: $1, right: ");
  return `${said.trim()}\n${placeFirst.slice(0, end - 2).trim()}`;
}
