// What cargo knows of the workspace before it builds.
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readToml } from "../../sides/formats/toml.ts";
import { ask, env, parsed, textOf } from "../native/program.ts";
import { type CargoCommand, valuesOf, without } from "./command.ts";

export interface Target {
  name: string;
  kind: string[];
  src_path: string;
}

/** As `cargo metadata` prints it. */
export interface CargoWorkspace {
  workspace_root: string;
  target_directory: string;
  build_directory?: string;
  packages: { manifest_path: string; targets: Target[] }[];
}

/** Nothing if the manifest cannot be read. The command itself then says why. */
export function readWorkspace({ own }: CargoCommand): CargoWorkspace | undefined {
  const toolchain = own[0]?.startsWith("+") ? [own[0]] : [];
  const options = ["--manifest-path", "--config"].flatMap((name) =>
    valuesOf(own, name).map((value) => `${name}=${value}`),
  );
  return parsed(ask([...toolchain, "metadata", "--no-deps", "--format-version=1", ...options]));
}

/**
 * Builds in the workspace's own `target`, if the settings name a folder outside the copy. Cargo goes by relative
 * paths and file times, so in a shared folder two checkouts would take each other's builds for their own.
 */
export async function buildApart(
  workspace: CargoWorkspace | undefined,
  command: CargoCommand,
  build: () => Promise<void>,
): Promise<void> {
  if (!workspace) return build();
  const { workspace_root: root, target_directory: configured, build_directory: interim } = workspace;
  const isOutside = (folder: string): boolean =>
    ![root, env.HK_PROOF_ROOT].some((top) => resolve(folder).startsWith(`${top}/`));
  const target = join(root, "target");
  if (valuesOf(command.own, "--target-dir").some(isOutside)) {
    command.own = [...without(command.own, "--target-dir"), `--target-dir=${target}`];
  }
  if (isOutside(configured)) env.CARGO_TARGET_DIR = target;
  if (interim && isOutside(interim)) env.CARGO_BUILD_BUILD_DIR = target;

  const isNew = !existsSync(target);
  await build();
  // A project that builds elsewhere may not have told git to ignore it.
  if (isNew && existsSync(target)) writeFileSync(join(target, ".gitignore"), "*\n");
}

export const crateName = (name: string): string => name.replace(/-/g, "_");

/** The targets with `harness = false`, each as its package's folder, a slash and its crate's name. */
export function ownHarnesses(workspace: CargoWorkspace | undefined): string[] {
  return (workspace?.packages ?? []).flatMap(({ manifest_path: path }) => {
    const manifest = readToml(textOf(path).replace(/^\uFEFF/, "")) ?? {};
    type Declared = { name?: string; harness?: boolean } | undefined;
    const fallback = (manifest.package as Declared)?.name ?? "";
    return ["lib", "bin", "test", "bench", "example"]
      .flatMap((kind) => manifest[kind] as Declared)
      .filter((target) => target?.harness === false)
      .map((target) => `${dirname(path)}/${crateName(target?.name ?? fallback)}`);
  });
}
