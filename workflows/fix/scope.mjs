// What the patch may change. It may correct an old test that asserts the bug, unless the user has named the tests to
// keep from it. A file that the reproduction added holds no such test.
import { script } from "../shared/files.mjs";

export default script(({ testFiles, codeFiles, changed, diff }) => {
  const added = changed.filter((path) =>
    ["\n", "\t\n"].some((end) => diff.includes(`\n--- /dev/null\n+++ b/${path}${end}`)),
  );
  return { output: "", data: testFiles ? codeFiles : ["**", ...added.map((path) => `!${path}`)] };
});
