import type { Command } from "commander";

export function hookCommand(program: Command): void {
  program
    .command("hook")
    .description("prove a turn of claude or codex, which run this with their event on standard input")
    // Both programs take an exit with 2 as an order to refuse the prompt, or to go on with the turn.
    .exitOverride(({ exitCode }) => process.exit(exitCode))
    .action(async () => {
      const { buffer } = await import("node:stream/consumers");
      const { readEvent } = await import("../../runtime/hook/event.ts");
      const { answerEvent } = await import("../../runtime/hook/hook.ts");
      const { decodeText } = await import("../../text/text.ts");
      const { interruption } = await import("../perform.ts");
      try {
        const event = readEvent(process.stdin.isTTY ? "" : decodeText(await buffer(process.stdin)));
        const reply = event && (await answerEvent(event, interruption()));
        if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
      } catch (error) {
        process.stderr.write(`${(error as Error).message}\n`);
        process.exitCode = 1;
      }
    });
}
