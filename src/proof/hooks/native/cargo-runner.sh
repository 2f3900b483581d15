#!/bin/sh
# Starts a test program for cargo. One with `harness = false` would not know the options that ask for JSON.
file=${1##*/}
case $HK_OWN_HARNESSES in *"|$CARGO_MANIFEST_DIR/${file%-*}|"*)
  for argument; do
    shift
    case $argument in -Zunstable-options | --format=json) ;; *) set -- "$@" "$argument" ;; esac
  done
  ;;
esac
exec "$@"
