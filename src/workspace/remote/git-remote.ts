import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asLine, type Git, userGit } from "../../process/git.ts";
import type { Store } from "../store/store.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { batched } from "./batched.ts";
import { type Parcel, readParcel, writeParcel } from "./parcels.ts";

/** Where a parcel is: `commit` is the ref's, or an ancestor of it. */
export interface Address {
  ref: string;
  commit: string;
}

const LONGEST_TRANSFER_MS = 30 * 60_000;
/** A command line holds this many refs with room to spare. */
const MOST_REFS = 200;

/** These come after the user's own settings, which bring the credentials. */
const SETTINGS = `[core]
  bare = true
  hooksPath = /dev/null
  alternateRefsCommand = true
  logAllRefUpdates = false
  # The store reads only loose objects.
  bigFileThreshold = 1024g
[fetch]
  unpackLimit = 2147483647
  fsckObjects = false
  writeCommitGraph = false
`;
const FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-prune",
  "--no-auto-gc",
  "--no-write-fetch-head",
  "--recurse-submodules=no",
];
const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];

/** Carries parcels between a store and a git remote. The user's own repository gets no ref and no object. */
export class GitRemote {
  readonly #store: Store;
  readonly #url: string;
  readonly #folder: string;
  readonly #git: Git;
  readonly #completeTrees = new Set<string>();

  /** `url` comes from `reachRemote`. */
  constructor({ store, root, place }: Workspace, url: string) {
    this.#store = store;
    this.#url = url;
    this.#folder = store.scratch();
    const own = place.repository && join(place.repository.commonDir, "config");
    mkdirSync(join(this.#folder, "refs"), { recursive: true });
    writeFileSync(join(this.#folder, "HEAD"), "ref: refs/heads/none\n");
    writeFileSync(
      join(this.#folder, "config"),
      (own ? `[include]\n  path = ${JSON.stringify(own)}\n` : "") + SETTINGS,
    );

    const env = {
      GIT_DIR: this.#folder,
      GIT_OBJECT_DIRECTORY: join(store.folder, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(store.folder, "borrowed")),
      GIT_TERMINAL_PROMPT: "0",
    };
    const git = userGit(root);
    this.#git = (args, options) => git(args, { ...options, env, timeoutMs: LONGEST_TRANSFER_MS });
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  write(parcel: Parcel, tree: Snapshot, others?: Iterable<Snapshot>): string {
    return writeParcel(this.#store, parcel, tree, others);
  }

  /** For a commit that was written here or fetched. */
  read(commit: string): Promise<Parcel> {
    return readParcel(this.#store, commit, this.#completeTrees);
  }

  /** Makes a new ref. Pushes take turns, so the files that they share travel once. */
  readonly publish = batched<Address & { signal: AbortSignal }>(MOST_REFS, async (all) => {
    const signal = AbortSignal.any(all.map((each) => each.signal));
    await this.#git([...PUSH, "--", this.#url, ...all.map(({ ref, commit }) => `${commit}:${ref}`)], {
      signal,
    });
    all.forEach((address) => this.#note(address));
  });

  /** Moves a ref, unless `asked` has been removed: a late reply must not leave a ref behind. */
  async reply(address: Address, asked: Address): Promise<void> {
    const condition = ["--atomic", `--force-with-lease=${asked.ref}:${asked.commit}`];
    const refs = [`${asked.commit}:${asked.ref}`, `+${address.commit}:${address.ref}`];
    await this.#git([...PUSH, ...condition, "--", this.#url, ...refs]);
  }

  readonly fetch = batched<string>(MOST_REFS, (refs) =>
    this.#git([...FETCH, "--", this.#url, ...new Set(refs.map((ref) => `+${ref}:${ref}`))]),
  );

  /** Removes the refs below `folder`, but for those that it `keeps`. */
  async clear(folder: string, keeps: (ref: string) => boolean): Promise<void> {
    const listing = await this.#git(["ls-remote", "--", this.#url, `${folder}/*`]);
    const refs = (listing.toString().match(/(?<=\t).+/g) ?? []).filter(
      (ref) => ref.startsWith(`${folder}/`) && !keeps(ref),
    );
    while (refs.length > 0) {
      await this.#git([...PUSH, "--delete", "--", this.#url, ...refs.splice(0, MOST_REFS)]);
    }
  }

  /** A fetch tells the remote what it has by its refs. */
  #note({ ref, commit }: Address): void {
    const file = join(this.#folder, ref);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.lock`, `${commit}\n`);
    renameSync(`${file}.lock`, file);
  }
}

/** The URL of a remote that is given by URL, path or name. Throws a `GitError` unless it answers. */
export async function reachRemote(root: string, remote: string): Promise<string> {
  const git = userGit(root);
  const options = { env: { GIT_TERMINAL_PROMPT: "0" }, timeoutMs: 60_000 };
  const url = asLine(await git(["ls-remote", "--get-url", "--", remote], options));
  await git(["ls-remote", "--", url, "HEAD"], options);
  return url;
}
