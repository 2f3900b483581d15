import * as z from "zod";
import { executorsSchema, testSettingsSchema } from "../../workflow/load/schema.ts";

const text = z.string().min(1);
const url = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" });
const argv = z.array(text).min(1);
const variables = z.record(z.string(), z.string());

const provider = z
  .strictObject({
    baseUrl: url.describe("Where its API is."),
    apiKeyEnv: z
      .string()
      .regex(/^[a-z_]\w*$/i, "must be the name of an environment variable, not the key")
      .describe("The environment variable that holds its key."),
    contextWindow: z.int().min(1).describe("Its models' context window, in tokens."),
  })
  .partial();

const mcpServer = z.union([
  z.strictObject({ command: argv.describe("The program and its arguments."), env: variables.optional() }),
  z.strictObject({
    url: url.describe("A server that speaks streamable HTTP."),
    headers: variables.optional(),
  }),
]);

const tls = z
  .strictObject({
    ca: text.describe("The file of the certificate that signed the server's."),
    cert: text.describe("The file of this machine's certificate."),
    key: text.describe("The file of its private key."),
    serverName: text.describe("The name on the server's certificate, if that is not its address."),
  })
  .partial();

const temporal = z
  .strictObject({
    address: text.describe("HOST:PORT. With it, run, dispatch and resume send their jobs to remote workers."),
    namespace: text,
    taskQueue: text,
    tls: z.union([z.boolean(), tls]).describe("On by default when TEMPORAL_API_KEY is set."),
  })
  .partial();

const sandbox = z
  .strictObject({
    write: z.array(text).describe("More folders that they may write. ~ is your home folder."),
    env: z.array(text).describe("Keys to models that checks are given all the same, by the variable's name."),
    network: z
      .boolean()
      .describe("false closes the network to checks. true opens it to the tests that the hook runs."),
  })
  .partial();

/** One configuration file. */
export const configSchema = z
  .strictObject({
    executor: text.describe(
      "The worker for jobs that name none: auto, claude, codex, agent or a configured name.",
    ),
    model: text.describe("The built-in agent's model, as PROVIDER/MODEL."),
    providers: z.record(z.string(), provider).describe("Model providers for the built-in agent."),
    executors: executorsSchema,
    inputs: z.record(z.string(), z.unknown()).describe("Defaults for workflow inputs of these names."),
    tests: z
      .union([text, testSettingsSchema.extend({ run: z.union([text, argv]).optional() })])
      .describe("How a change is proved: defaults for --change, and for jobs that have `tests`."),
    fork: z
      .strictObject({
        copy: z.array(text).describe("Ignored files and folders that every copy gets, however large."),
        setup: z.union([text, argv]).describe("A command that runs in each copy, once in a run."),
      })
      .partial()
      .describe("What a job's copy needs beyond your files."),
    sandbox: z
      .union([z.boolean(), sandbox])
      .describe("How checks and workers are confined. false is not at all."),
    mcp: z.record(z.string(), mcpServer).describe("MCP servers that a job can ask for by name."),
    browser: text.describe("The path of Chromium or Chrome, for the built-in MCP server browser."),
    notify: z
      .union([text, argv])
      .describe(
        "A command that gets a backlog's summary on standard input, when it ends or first needs a person.",
      ),
    temporal: temporal.describe("The Temporal server that queues jobs for remote workers."),
    gitRemote: text.describe("The URL or name of the git remote through which files reach remote workers."),
    verify: z
      .strictObject({
        include: z.array(text).describe("Globs of the files that harness-verify checks."),
        exclude: z.array(text).describe("Globs of the files that it leaves out."),
      })
      .partial(),
  })
  .partial();

export type ConfigFile = z.output<typeof configSchema>;
