#!/bin/sh
# Takes out everything that install.sh put in, and the state folder.
#
#   --keep-data   spare the state folder
set -eu

has_setup() { "$1" setup --help 2>/dev/null </dev/null | grep -q -e --remove; }

# Sets `canary` to a binary that can do the unwiring.
find_canary() {
  for canary in "$binary" canary; do
    if has_setup "$canary"; then return 0; fi
  done
  installer=$(dirname "$0")/install.sh
  [ -f "$0" ] && grep -qs CANARY_RELEASE_URL "$installer" || return 1
  echo 'getting a canary that can do the unwiring'
  work=$(mktemp -d) || return
  trap 'rm -rf "$work"' EXIT
  canary=$work/canary
  sh "$installer" --binary-only "$work" >/dev/null </dev/null && has_setup "$canary"
}

name_the_lines() {
  zsh_folder=$(zsh -c 'print; print -r -- $ZDOTDIR' 2>/dev/null </dev/null | tail -n 1)
  echo 'canary: no binary could be had to do the unwiring, so nothing was deleted. Take these out by hand:'
  {
    sed -n -e 's/^rc //p' -e 's|^claude \(.*\)|\1/settings.json|p' "$state/installed" 2>/dev/null || :
    printf '%s\n' "${zsh_folder:-$HOME}/.zshrc" "${XDG_CONFIG_HOME:-$HOME/.config}/fish/config.fish" "$claude/settings.json"
    for name in .zshrc .bashrc .bash_profile .bash_login .profile; do printf '%s\n' "$HOME/$name"; done
  } | sort -u | while IFS= read -r file; do
    grep -aHns -e '# canary' -e 'canary.* statusline' "$file" || :
  done
  printf 'Then delete %s and %s.\n' "$binary" "$state"
}

# CANARY_HOME could be any folder, so only what canary or the earlier tool puts there is deleted.
remove_state() {
  [ "$state" != "$HOME/.canary" ] || rm -rf "$state"
  [ -d "$state" ] || return 0
  rm -rf "$state/v1" "$state/plugin-setup"
  for name in config history chrono doctor-ignore; do [ ! -f "$state/$name" ] || rm -f "$state/$name"; done
  rmdir "$state" 2>/dev/null || printf 'left %s, which holds other files\n' "$state"
}

main() {
  binary=$HOME/.local/bin/canary state=${CANARY_HOME:-$HOME/.canary}
  claude=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
  case ${1-} in
    '' | --keep-data) ;;
    -h | --help) echo 'usage: uninstall.sh [--keep-data]' && return ;;
    *) printf 'canary: unknown option %s; try --help\n' "$1" >&2 && return 1 ;;
  esac
  find_canary || { name_the_lines >&2 && return 1; }
  "$canary" setup --remove </dev/null || { echo 'canary: nothing was deleted; see to that, then run this again' >&2 && return 1; }

  # Deepest first.
  made=$(sed -n 's/^made //p' "$state/installed" 2>/dev/null | LC_ALL=C sort -r)
  sed -n 's/^file //p' "$state/installed" 2>/dev/null | while IFS= read -r file; do rm -f "$file"; done
  rm -f "$binary" "$state/installed"
  [ "${1-}" = --keep-data ] || remove_state
  printf '%s\n' "$made" | while IFS= read -r folder; do rmdir "$folder" 2>/dev/null || :; done
  echo 'canary is uninstalled'

  if grep -qs '"canary@' "$claude/plugins/installed_plugins.json" "$claude/settings.json"; then
    echo 'the Claude Code plugin is still installed, and would bring it back: run /plugin uninstall canary@canary'
  fi
}

main "$@"
