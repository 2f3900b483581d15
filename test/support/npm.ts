import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createProject, packageRoot } from "./project.ts";

/** A repository that holds this package's files as they are now, with nothing installed or built. */
export function packageSource() {
  const source = createProject({}, { name: "harness-kit" });
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packageRoot,
    encoding: "utf8",
  });
  for (const path of listing.split("\0").filter((each) => each && existsSync(join(packageRoot, each)))) {
    cpSync(join(packageRoot, path), join(source.root, path));
  }
  source.commit();
  return source;
}

/** Gives a project's npm the way to the developer's registry and cache, but no login. */
export function addNpm(project) {
  const setting = (name) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
  const network = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|node_extra_ca_certs)$/i.test(name),
  );
  Object.assign(project.env, Object.fromEntries(network), {
    npm_config_registry: setting("registry"),
    npm_config_cache: setting("cache"),
    npm_config_prefix: project.scratch,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  return project;
}
