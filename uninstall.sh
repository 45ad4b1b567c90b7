#!/bin/sh
# Takes out everything that install.sh put in, and the state folder.
#
#   --keep-data   spare the state folder
set -eu

ours='\.local.bin.* # canary[[:space:]]*$'

was_noted() { grep -Fqxs -- "$1 $2" "$notes"; }

# Writes through the rc, so that a link stays a link and the mode stays as it is.
unwire_shell() {
  LC_ALL=C grep -aqs "$ours" "$1" || return 0
  LC_ALL=C grep -av "$ours" "$1" >"$work/rc" || [ $? = 1 ] || return
  # If the lines were all that an `if` held, something has to stay in their place.
  if "${SHELL:-sh}" -n "$1" 2>/dev/null && ! "${SHELL:-sh}" -n "$work/rc" 2>/dev/null; then
    LC_ALL=C sed "s/.*$ours/true/" "$1" | LC_ALL=C grep -a '' >"$work/rc" || return
  fi
  size=$(wc -c <"$work/rc")
  # grep ends every file with a newline, and so did install.sh before adding its lines.
  if tail -n 1 "$1" | LC_ALL=C grep -aq "$ours"; then
    if was_noted newline "$1"; then size=$((size - 1)); fi
  elif [ -n "$(tail -c 1 "$1")" ]; then
    size=$((size - 1))
  fi
  if [ "$size" -gt 0 ]; then head -c "$size" "$work/rc"; fi >"$1" || return
  printf 'took the hook out of %s\n' "$1"
}

unwire_claude() {
  if grep -qs 'canary.* statusline' "$1/settings.json"; then
    CLAUDE_CONFIG_DIR=$1 PATH="$HOME/.local/bin:$PATH" canary settings remove </dev/null || return
  fi
  [ ! -e "$1/settings.json.canary-backup" ] || printf 'left your old settings in %s\n' "$1/settings.json.canary-backup"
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
  binary=$HOME/.local/bin/canary state=${CANARY_HOME:-$HOME/.canary} outcome=0
  claude=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
  case ${1-} in
    '' | --keep-data) ;;
    -h | --help) echo 'usage: uninstall.sh [--keep-data]' && return ;;
    *) printf 'canary: unknown option %s; try --help\n' "$1" >&2 && return 1 ;;
  esac
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  notes=$work/installed
  cat "$state/installed" >"$notes" 2>/dev/null || :

  {
    sed -n 's/^rc //p' "$notes"
    printf '%s\n' "${ZDOTDIR:-$HOME}/.zshrc" "${XDG_CONFIG_HOME:-$HOME/.config}/fish/config.fish"
    for name in .zshrc .bashrc .bash_profile .bash_login .profile; do printf '%s\n' "$HOME/$name"; done
  } >"$work/files"
  while IFS= read -r rc; do
    unwire_shell "$rc" || { printf 'canary: delete the lines marked "# canary" from %s by hand\n' "$rc" >&2 && outcome=1; }
  done <"$work/files"

  { sed -n 's/^claude //p' "$notes" && printf '%s\n' "$claude"; } | sort -u >"$work/folders"
  while IFS= read -r folder; do
    unwire_claude "$folder" || { printf 'canary: take canary out of %s by hand\n' "$folder/settings.json" >&2 && outcome=1; }
  done <"$work/folders"

  rm -f "$binary" "$state/installed"
  [ "${1-}" = --keep-data ] || remove_state
  # Deepest first, and only if still empty.
  sed -n 's/^made //p' "$notes" | LC_ALL=C sort -r | while IFS= read -r path; do
    if [ -d "$path" ]; then rmdir "$path" 2>/dev/null || :; elif [ ! -s "$path" ] && [ ! -L "$path" ]; then rm -f "$path"; fi
  done
  echo 'canary is uninstalled'

  if grep -qs '"canary@' "$claude/plugins/installed_plugins.json" "$claude/settings.json"; then
    echo 'the Claude Code plugin is still installed, and would bring it back: run /plugin uninstall canary@canary'
  fi
  return "$outcome"
}

main "$@"
