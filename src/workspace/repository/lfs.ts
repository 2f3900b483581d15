// git-lfs sets itself up in a repository whenever git runs it, even for `git diff`. That is no worker's doing.

/** The message differs between versions. It has no character that the shell would act on. */
const HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (echo|printf) >&2( "([^"$`\\\n]|\\n)*")+; exit 2; \}\ngit lfs (pre-push|post-(checkout|commit|merge)) "\$@"\n$/;

const SETTING = "[lfs]\n\trepositoryformatversion = 0\n";

/** Whether a hook or the configuration went from `before` to `after` by that alone. */
export const isLfsSetUp = (before: string | undefined, after: string): boolean =>
  before === undefined ? HOOK.test(after) : after === before + SETTING;
