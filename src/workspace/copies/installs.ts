// Tells a package that a worker installed from one whose source it edited.
import { basename, dirname, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { locate, readIfPresent } from "../store/disk.ts";
import { isCache, packageFolderOf } from "./ignored-kinds.ts";
import { type Mirror, namesBelow, statsOf } from "./mirror.ts";

interface Installing {
  mirror: Mirror;
  givenAt: number;
  manifestChanged: boolean;
}

/** npm, pnpm, Yarn, Composer, Go and CocoaPods each rewrite one of these whenever they install. */
const INSTALLERS_RECORD =
  /(node_modules\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)|vendor\/(composer\/installed\.json|modules\.txt)|Pods\/Manifest\.lock)$/;

/** The path of the package that holds a file. Where the layout is not known, the file stands by itself. */
function packageOf(path: string): string {
  return (
    (
      /^.*node_modules\/(?:\.bin\/|\.pnpm\/|@[^/]+\/)?[^/]+/.exec(path) ??
      /^.*site-packages\/[^/]+/.exec(path)
    )?.[0] ?? path
  );
}

/**
 * The packages that were added or given another version, among the `touched` files of a copy's package folders.
 * One that is gone from the copy gave way to one of the others.
 */
export function installedPackages(
  { mirror, givenAt, manifestChanged }: Installing,
  touched: readonly string[],
): string[] {
  const { from, to } = mirror;
  const wasRecorded = hasInstallersRecord(touched);
  const installed = new Set<string>();
  for (const path of new Set(touched.map(packageOf))) {
    const folder = packageFolderOf(path) ?? path;
    if (!statsOf(from, folder)) installed.add(folder);
    else if (path.endsWith(".dist-info")) {
      for (const each of pythonDistribution(mirror, path)) installed.add(each);
    } else if ((manifestChanged || wasRecorded) && isNewVersion(path)) installed.add(path);
  }
  return [...installed].filter((path) => !foldersAbove(path).some((outer) => installed.has(outer)));

  function isNewVersion(path: string): boolean {
    const atHome = statsOf(from, `${path}/package.json`) ?? statsOf(from, path);
    if (!atHome) return true;
    // The user has installed another version meanwhile, which stays.
    if (atHome.ctimeMs > givenAt) return false;
    // Python has a record for each version, and outside it nothing in an environment changes by itself.
    if (/site-packages\/|venv\//.test(path)) return false;
    if (!statsOf(to, path)?.isDirectory()) return wasRecorded || path.includes("node_modules/");
    return manifestDiffers(mirror, path);
  }
}

const hasInstallersRecord = (touched: readonly string[]): boolean =>
  touched.some((path) => INSTALLERS_RECORD.test(path));

/**
 * Those of the paths that are `gone` from the copy which an installer removed. If they came back, an old version
 * could hide the one that took its place further up, and code could go on using a package that it no longer declares.
 */
export function uninstalledPackages(
  { mirror, givenAt, manifestChanged }: Installing,
  touched: readonly string[],
  gone: readonly string[],
): string[] {
  if (!manifestChanged || !hasInstallersRecord(touched)) return [];
  const wasGiven = (path: string): boolean => (statsOf(mirror.from, path)?.ctimeMs ?? Infinity) < givenAt;
  return gone.filter((path) => wasGiven(path) && isPackageOrItsFolder(mirror, path));
}

function isPackageOrItsFolder(mirror: Mirror, path: string): boolean {
  const [name, folder] = [basename(path), dirname(path)];
  if (name !== "node_modules") {
    return path.includes("node_modules/") && packageOf(path) === path && !name.startsWith(".");
  }
  // The packages of another project in the repository may have been wiped, and not installed again.
  return packageFolderOf(folder) !== undefined || manifestDiffers(mirror, folder);
}

function manifestDiffers({ from, to }: Mirror, folder: string): boolean {
  const [ours, theirs] = [from, to].map((top) =>
    readIfPresent(locate(top, join(folder, "package.json")))?.toString(),
  );
  return ours !== theirs;
}

/** All that belongs to a distribution, if the user lacks that version, and the record of the version that they have. */
function pythonDistribution({ from, to }: Mirror, info: string): string[] {
  if (statsOf(from, info)) return [];
  const folder = dirname(info);
  const record = readIfPresent(locate(to, `${info}/RECORD`))?.toString() ?? "";
  const files = (record.match(/^[^,\n]+/gm) ?? []).map((file) => join(folder, file));
  const name = basename(info).replace(/-.*/, "-");
  const replaced = namesBelow(from, folder).filter(
    (each) => each.startsWith(name) && each.endsWith(".dist-info"),
  );
  return [
    info,
    ...files
      .filter((file) => packageFolderOf(file) && !file.startsWith("../") && !isCache(file))
      .map(packageOf),
    ...replaced.map((each) => `${folder}/${each}`),
  ];
}
