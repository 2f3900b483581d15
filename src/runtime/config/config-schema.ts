import * as z from "zod";
import { executorsSchema, testSettingsSchema } from "../../workflow/load/schema.ts";

const text = z.string().min(1);
const url = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" });
const argv = z.array(text).min(1);
const variables = z.record(z.string(), z.string());

const provider = z
  .strictObject({
    baseUrl: url.describe("The address of its API."),
    apiKeyEnv: z
      .string()
      .regex(/^[a-z_]\w*$/i, "must be the name of an environment variable, not the key")
      .describe("The environment variable that holds its key."),
    contextWindow: z.int().min(1).describe("Its models' context window, in tokens."),
  })
  .partial();

const mcpServer = z.union([
  z.strictObject({
    command: argv.describe("The program to start, and its arguments."),
    env: variables.optional().describe("Variables for that program."),
  }),
  z.strictObject({
    url: url.describe("In place of `command`: a server that speaks streamable HTTP."),
    headers: variables.optional().describe("Headers to send to that server."),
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
    address: text.describe("HOST:PORT. With it, runs send their jobs to remote workers."),
    namespace: text.describe("Its namespace. `default` by default."),
    taskQueue: text.describe("The queue. Give each project its own. `harness-kit` by default."),
    tls: z
      .union([z.boolean(), tls])
      .describe("`true`, or the keys below. On by default when `TEMPORAL_API_KEY` is set."),
  })
  .partial();

const sandbox = z
  .strictObject({
    write: z.array(text).describe("More folders that checks may write. `~` is your home folder."),
    env: z.array(text).describe("Names of model API keys that checks may see."),
    network: z
      .boolean()
      .describe(
        "`false` closes the network to checks, except in a job with `serve`. `true` opens it to the tests that the hook runs.",
      ),
  })
  .partial();

/** One configuration file. */
export const configSchema = z
  .strictObject({
    executor: text.describe(
      "The worker for jobs that name none. The default, `auto`, is the first one that is ready.",
    ),
    model: text.describe("The built-in agent's model, as `PROVIDER/MODEL`. `HARNESS_MODEL` wins over it."),
    providers: z.record(z.string(), provider).describe("Model providers for the built-in agent."),
    executors: executorsSchema,
    inputs: z.record(z.string(), z.unknown()).describe("Values for any workflow's inputs of these names."),
    tests: z
      .union([
        text,
        testSettingsSchema.extend({
          run: z
            .union([text, argv])
            .optional()
            .describe("The test command. By default it is found from the project's files."),
        }),
      ])
      .describe(
        "The test command, or the keys below. The command also serves as `inputs.test`, and the reverse.",
      ),
    fork: z
      .strictObject({
        copy: z.array(text).describe("Ignored files and folders that every copy gets, however large."),
        setup: z.union([text, argv]).describe("A command that runs in each copy, once in a run."),
      })
      .partial()
      .describe("What a job's copy needs beyond your files."),
    sandbox: z
      .union([z.boolean(), sandbox])
      .describe("How checks and workers are confined. `false` switches the sandbox off."),
    mcp: z.record(z.string(), mcpServer).describe("MCP servers that a job can ask for by name."),
    browser: text.describe(
      "The path of Chromium or Chrome, for the MCP server `browser`. By default it is found on PATH.",
    ),
    notify: z
      .union([text, argv])
      .describe(
        "A command that gets a backlog's summary on standard input, when it ends or first needs a person.",
      ),
    temporal: temporal.describe("The Temporal server that queues jobs for remote workers."),
    gitRemote: text.describe(
      "The URL, path or name of the git remote through which files reach remote workers.",
    ),
    verify: z
      .strictObject({
        include: z
          .array(text)
          .describe("Globs of the documents to check. `**/*.{md,mdx}` and `**/*.hk.*` by default."),
        exclude: z.array(text).describe("Globs of the documents to leave out."),
      })
      .partial()
      .describe("Which files `harness-verify --all` and `--staged` read."),
  })
  .partial();

export type ConfigFile = z.output<typeof configSchema>;
