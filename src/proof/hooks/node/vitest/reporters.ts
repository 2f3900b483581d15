// A `--reporter` argument replaces the reporters of vitest's configuration. This makes those again.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

interface Reporter {
  onInit?(context: unknown): unknown;
}
type ReporterClass = new (options: object) => Reporter;
type Entry = string | [string, object?] | Reporter;
type Server = { config: { root: string; test?: { reporters?: Entry | Entry[] } } };
type Import = (id: string) => Promise<{ default: ReporterClass }>;

/** `server` and `runner` are the names before vitest 3. */
export interface ReporterHost {
  reporters: Reporter[];
  vite?: Server;
  server: Server;
  import?: Import;
  runner: { executeId: Import };
}

export async function configuredReporters(host: ReporterHost, packageFolder: string): Promise<Reporter[]> {
  const { root, test } = (host.vite ?? host.server).config;
  const entries = [test?.reporters ?? []].flat() as Entry[];
  const builtIn = await builtInReporters(packageFolder);

  async function create(entry: Entry): Promise<Reporter> {
    if (typeof entry !== "string" && !Array.isArray(entry)) return entry;
    const [name, options = {}] = typeof entry === "string" ? [entry] : entry;
    const path = name.startsWith(".") ? resolve(root, name) : name;
    const id = name === "html" ? "@vitest/ui/reporter" : path;
    const Class = builtIn[name] ?? (await (host.import?.(id) ?? host.runner.executeId(id))).default;
    return new Class(options);
  }
  return Promise.all((entries.length > 0 ? entries : ["default"]).map(create));
}

async function builtInReporters(packageFolder: string): Promise<Record<string, ReporterClass>> {
  const mapIn = async (file: string): Promise<Record<string, ReporterClass> | undefined> => {
    const url = pathToFileURL(join(packageFolder, "dist", file)).href;
    return ((await import(url)) as { ReportersMap?: Record<string, ReporterClass> }).ReportersMap;
  };
  return (await mapIn("node.js")) ?? (await mapIn("reporters.js")) ?? {};
}
