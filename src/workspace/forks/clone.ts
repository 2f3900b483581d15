import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { userGit } from "../../process/git.ts";
import type { UserRepository } from "../scan/user-repository.ts";
import { joinRecords, splitRecords } from "../store/path-bytes.ts";

/** What decides how files look to git, and who commits. Remotes and hooks stay behind. */
const COPIED_SETTINGS =
  "^(user\\.|filter\\.|lfs\\.|submodule\\.|core\\.(autocrlf|eol|filemode|excludesfile|attributesfile)$)";

/**
 * Makes `top` a repository with the history and the HEAD of `source`, which is only read and never learns
 * of it. Only files outside the workspace are checked out, so that a package still finds its monorepo.
 */
export async function cloneRepository(source: UserRepository | undefined, top: string): Promise<void> {
  mkdirSync(join(top, source?.prefix ?? ""), { recursive: true });
  const git = userGit(top);
  const head = await source?.head();
  await git(["init", "--quiet", "--template=", `--object-format=${head?.length === 64 ? "sha256" : "sha1"}`]);
  if (!source) return;

  const gitDir = join(top, ".git");
  writeFileSync(join(gitDir, "objects", "info", "alternates"), `${join(source.commonDir, "objects")}\n`);
  for (const file of ["shallow", "info/exclude", "info/attributes"]) {
    const original = join(source.commonDir, file);
    if (existsSync(original)) cpSync(original, join(gitDir, file), { dereference: true });
  }
  const settings = await source.git(["config", "--local", "-z", "--get-regexp", COPIED_SETTINGS], {
    accept: [1],
  });
  for (const setting of splitRecords(settings)) {
    const [name = "", ...value] = setting.split("\n");
    await git(["config", name, value.length > 0 ? value.join("\n") : "true"]);
  }
  if (!head) return;

  const format = "--format=create %(refname) %(objectname)";
  const refs = await source.git(["for-each-ref", format, "refs/heads", "refs/tags", "refs/remotes"]);
  await git(["update-ref", "--no-deref", "HEAD", head]);
  await git(["update-ref", "--stdin"], { input: refs });
  await git(["read-tree", head]);
  const skipped = await source.skipped();
  if (source.prefix === "" && skipped.size === 0) return;

  const paths = splitRecords(await git(["ls-files", "-z"]));
  const input = joinRecords(paths.filter((path) => skipped.has(path)));
  await git(["update-index", "--skip-worktree", "-z", "--stdin"], { input });
  const outside = paths.filter((path) => !path.startsWith(source.prefix) && !skipped.has(path));
  await git(["checkout-index", "--index", "-z", "--stdin"], { input: joinRecords(outside) });
}
