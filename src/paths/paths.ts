// Paths relative to a workspace, with forward slashes.

/** `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/"); end !== -1; end = path.indexOf("/", end + 1)) {
    folders.push(path.slice(0, end));
  }
  return folders;
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export const pathAndFolders = (path: string): string[] => [...foldersAbove(path), path];

export const isAtOrBelow = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(`${folder}/`);
