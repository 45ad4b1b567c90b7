#!/bin/sh
# Runs `canary uninstall`, with a borrowed binary if the installed one is missing or too old.
#
#   --purge   delete your days, settings and own phrases too
set -eu

# Another program may have the name, and must not be run to find out.
can_uninstall() { LC_ALL=C grep -qs 'Take canary off this machine' "$1"; }

main() {
  case ${1-} in
    '' | --keep-data) set -- ;;
    --purge) set -- --purge ;;
    -h | --help) echo 'usage: uninstall.sh [--purge]' && return ;;
    *) printf 'canary: unknown option %s; try --help\n' "$1" >&2 && return 1 ;;
  esac
  for canary in "$HOME/.local/bin/canary" "$(command -v canary)"; do
    if can_uninstall "$canary"; then exec "$canary" uninstall "$@" </dev/null; fi
  done

  echo 'getting a canary that can uninstall'
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  if ! [ -f "$0" ] || ! sh "$(dirname "$0")/install.sh" --binary-only "$work" >/dev/null </dev/null; then
    echo 'canary: no binary could be had, so nothing was changed' >&2
    return 1
  fi
  status=0
  "$work/canary" uninstall "$@" >"$work/said" </dev/null || status=$?
  # The borrowed binary goes by itself, so the advice on removing it is left out.
  grep -vF "$work/canary" "$work/said" || :
  return "$status"
}

main "$@"
