// Finds how this project is tested and built, and which of its files judge the rest.
import { commandOf } from "./commands.mjs";
import { inRepository, readJson, Refusal, script } from "./files.mjs";

const TEST_SIDE = readJson(new URL("test-side.json", import.meta.url));

/** Plain words run with no shell, so a worker is shown, and allowed, the command as a person would type it. */
function words(command) {
  if (!command?.trim()) return null;
  const plain =
    /^[\w./-]+( [\w./:=@-]+)*$/.test(command.trim()) && !/^(exit|cd|source|\.)( |$)/.test(command);
  return plain ? command.trim().split(" ") : ["sh", "-c", command];
}

export default script((given) => {
  const commands = ["test", "build", "smoke"].map((name) => [name, words(given[name] ?? commandOf(name))]);
  const { test, build, smoke } = Object.fromEntries(commands);
  if (!test && given.needsTests) {
    throw new Refusal(
      'No test command was found. Give one with -i test="COMMAND", or under inputs in .harness-kit/config.yaml.',
    );
  }
  const testFiles = given.testFiles ?? [...TEST_SIDE.tests, ...TEST_SIDE.runners];
  const codeFiles = ["**", ...testFiles.filter((glob) => !glob.startsWith("!")).map((glob) => `!${glob}`)];
  return {
    output: test ? `Tests run with: ${test.join(" ")}` : "No test command was found.",
    data: {
      test,
      build,
      smoke,
      hasTests: test !== null,
      inRepository: inRepository(),
      testFiles,
      codeFiles,
    },
  };
});
