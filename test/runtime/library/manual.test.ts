// Compiles each example of docs/reference/library.md against the published declarations, and runs it. Workers and the
// model are scripted. A comment after a `console.log` is the line that it must print.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { execa } from "execa";
import { marked } from "marked";
import { expect, onTestFinished, test } from "vitest";
import { call, startModelServer } from "../../support/model-server.ts";
import { packageRoot } from "../../support/project.ts";
import { scriptedWorker } from "../../support/scripted.ts";
import { consumer, FIXED, TRUE_OF_FIXED } from "./consumer.ts";

let heading;
const listings = marked
  .lexer(readFileSync(join(packageRoot, "docs/reference/library.md"), "utf8"))
  .flatMap((token) => {
    if (token.type === "heading") heading = token.text;
    return token.type === "code" ? [{ heading, lang: token.lang, code: token.text }] : [];
  });
const examples = listings.filter(({ lang }) => lang === "ts");
const ship = listings.find(({ lang }) => lang === "yaml").code;

const tsc = (...args) => execa(join(packageRoot, "node_modules/.bin/tsc"), args, { reject: false });

/** Every name that the declarations export. Taking one away breaks its users. */
const TYPES = {
  "harness-kit/verify": ["Absence", "Fact", "Report", "VerifyFactsOptions", "VerifyTextOptions"],
  "harness-kit": `Answer BacklogOptions BacklogTask Conversation ConversationOptions Decision DryRun Executor
    JobOptions JournalEvent LoadOptions Middleware Pause PlanOptions Reply ResumeOptions
    RunResult RunStatus Tool Turn WorkflowInfo WorkflowOptions`.split(/\s+/),
};

/** Compiles only if no field of a result is `any`, down to eight levels. An error names the field. */
const NO_ANY = `import type * as kit from "harness-kit";
  type AnyAt<T, Path extends string = "", Depth extends 0[] = []> = 0 extends 1 & T ? Path
    : Depth["length"] extends 8 ? never
    : T extends readonly (infer Item)[] ? AnyAt<Item, Path, [...Depth, 0]>
    : T extends object ? { [Key in keyof T & string]: AnyAt<T[Key], \`\${Path}.\${Key}\`, [...Depth, 0]> }[keyof T & string]
    : never;
  type Results = kit.DryRun | kit.JournalEvent | kit.Proof | kit.Reply | kit.Report | kit.RunResult | kit.RunStatus;
  export const none: never = null! as AnyAt<Results>;
  export const noticed: AnyAt<{ a: { b: any }[] }> = ".a.b";`;

test("the examples compile in strict mode against the published declarations", async () => {
  const installed = mkdtempSync(join(tmpdir(), "hk-types-"));
  onTestFinished(() => rmSync(installed, { recursive: true }));
  cpSync(join(packageRoot, "package.json"), join(installed, "package.json"));
  // It has no node_modules, so a type from any other package is missed.
  await execa("node", [join(packageRoot, "scripts/build-types.js"), join(installed, "dist/types")]);

  const { app } = consumer({}, installed);
  for (const [index, { code }] of examples.entries()) writeFileSync(join(app, `example-${index}.ts`), code);
  const names = Object.entries(TYPES).map(
    ([from, types]) => `export type { ${types.join()} } from "${from}";`,
  );
  writeFileSync(
    join(app, "names.ts"),
    `${names.join("\n")}
    import { runJob } from "harness-kit";
    // @ts-expect-error: the option is checks
    await runJob("task", { check: [] });
    // @ts-expect-error: there is no such status
    (await runJob("task")).status === "ok";`,
  );
  writeFileSync(join(app, "no-any.ts"), NO_ANY);
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    noEmit: true,
    skipLibCheck: false,
  };
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions }));

  expect(examples).toHaveLength(8);
  expect(await tsc("--project", app)).toMatchObject({ stdout: "", exitCode: 0 });
});

test.for(examples)("the example under $heading prints what it says", async ({ code }) => {
  const { project, app } = consumer({ ".harness-kit/workflows/ship.yaml": ship });
  scriptedWorker(project, { "*": { write: { "src/cart.js": FIXED }, answer: TRUE_OF_FIXED } });
  const model = await startModelServer();
  model.script(
    call("ticket", { id: 42 }),
    call("read", { path: "src/cart.js" }),
    call("write", { path: "src/cart.js", content: FIXED }),
    TRUE_OF_FIXED,
  );
  writeFileSync(join(app, "example.js"), transformSync(code, { loader: "ts" }).code);

  const { stdout, stderr } = await project.exec("node", [join(app, "example.js")], {
    env: model.env("anthropic"),
  });

  expect(stderr).toBe("");
  expect(stdout.split("\n")).toEqual(
    [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line),
  );
});
