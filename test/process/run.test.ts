import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runProcess } from "../../src/process/run.ts";
import { createProject } from "../support/project.ts";

const folder = (files = {}) => createProject(files, { git: false }).root;
const node = (source) => [process.execPath, "-e", source];

test("a string goes to a shell and a list does not", async () => {
  const cwd = folder();
  const command = "echo $PWD; until test -e read; do sleep 0.01; done; echo no >&2; exit 3";
  const onLine = () => writeFileSync(join(cwd, "read"), "");
  expect(await runProcess({ command, cwd, onLine })).toEqual({
    code: 3,
    signal: null,
    timedOut: false,
    aborted: false,
    stdout: `${cwd}\n`,
    stderr: "no\n",
    output: `${cwd}\nno\n`,
    truncated: false,
  });
  expect((await runProcess({ command: ["echo", "$(date); *"], cwd })).stdout).toBe("$(date); *\n");
});

test.each([
  [{ command: ["no-such-program"] }, 127, "no-such-program: command not found"],
  [{ command: ["./plain.txt"] }, 126, "permission denied"],
  [{ command: ["echo", "x".repeat(3_000_000)] }, 126, "standard input"],
  [{ command: ["echo", "a\0b"] }, 126, "null bytes"],
  [{ command: [] }, 126, "empty"],
])("a program that cannot start is a value: %#", async (launch, code, message) => {
  const exit = await runProcess({ cwd: folder({ "plain.txt": "" }), ...launch });
  expect(exit).toMatchObject({ code, output: expect.stringContaining(message) });
});

test("a missing folder is named, not taken for a missing program", async () => {
  const exit = await runProcess({ command: "true", cwd: join(folder(), "gone") });
  expect(exit).toMatchObject({ code: 126, stderr: expect.stringMatching(/gone does not exist/) });
});

test("3 MB passes through standard input and back unchanged", async () => {
  const stdin = `\uFEFF${"'$(x)' $& {{y}} 한글 😀\r\n".repeat(130_000)}`;
  const exit = await runProcess({ command: ["cat"], cwd: folder(), stdin });
  expect(exit.stdout === stdin).toBe(true);
  expect(exit.truncated).toBe(false);
});

test("a program need not read its input", async () => {
  expect((await runProcess({ command: "true", cwd: folder(), stdin: "x".repeat(5e6) })).code).toBe(0);
});

test("a flood of output keeps its beginning and its end", async () => {
  const exit = await runProcess({ command: "echo first; yes | head -c 30000000; echo last", cwd: folder() });
  expect(exit.truncated).toBe(true);
  expect(exit.output.length).toBeLessThan(4.3e6);
  expect(exit.output.slice(0, 8) + exit.output.slice(-7)).toBe("first\ny\ny\nlast\n");
  expect(exit.output).toContain(`[${30_000_011 - 4 * 1024 * 1024} characters left out]`);
});

test("W7: lines survive a split character, U+2028 and a length of many megabytes", async () => {
  const lines = [];
  await runProcess({
    command: node(`
      const bytes = Buffer.from("😀\\u2028a\\n");
      process.stdout.write(bytes.subarray(0, 2));
      setTimeout(() => { process.stdout.write(bytes.subarray(2)); process.stdout.write("x".repeat(9e6) + "\\nend") }, 30)`),
    cwd: folder(),
    onLine: (line) => lines.push(line.length > 100 ? line.length : line),
  });
  expect(lines).toEqual(["😀\u2028a", 9e6, "end"]);
});

test("a timeout is never a success, even if the program then exits 0", async () => {
  const exit = await runProcess({
    command: "trap 'exit 0' TERM; sleep 60 & wait",
    cwd: folder(),
    timeoutMs: 200,
  });
  expect(exit).toMatchObject({ code: null, timedOut: true, aborted: false });
});

test("a timeout of a year does not fire at once", async () => {
  expect((await runProcess({ command: "sleep 0.05", cwd: folder(), timeoutMs: 3e10 })).code).toBe(0);
});

test("nothing starts under a signal that has already aborted", async () => {
  const exit = await runProcess({ command: "echo ran", cwd: folder(), signal: AbortSignal.abort() });
  expect(exit).toMatchObject({ aborted: true, output: "" });
});
