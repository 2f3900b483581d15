# Sourced by the stand-in for the program `$name`. It sets `$real`, and defines `with_hook`.

# With this folder off PATH, a version manager's shim cannot lead back here.
here=${0%/*} rest=$PATH: PATH=
while [ -n "$rest" ]; do
  [ "${rest%%:*}" = "$here" ] || PATH=${PATH:+$PATH:}${rest%%:*}
  rest=${rest#*:}
done
real=$(command -v "$name") || {
  echo "$name: command not found" >&2
  exit 127
}

# The project's NODE_OPTIONS are not meant for the hook, which hands them on.
with_hook() {
  [ -n "$HK_PROOF" ] && [ -n "$HK_HOOK_NODE" ] || return 0
  HK_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS='' exec "$HK_HOOK_NODE" "$here/../$name.cjs" "$real" "$@"
}
