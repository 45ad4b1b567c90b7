#!/bin/sh
# Installs canary in ~/.local/bin, and has it wire your shell and Claude Code's status line.
#
#   --claude-only        leave the shell alone (or set CANARY_CLAUDE_ONLY=1)
#   --no-watch           keep the watcher, which notes input and calls, off from now on
#   --binary-only [DIR]  wire nothing, and switch nothing on
#
# It downloads from CANARY_RELEASE_URL if that is set, and otherwise builds the checkout it is in.
set -eu

die() {
  printf 'canary: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

is_on() {
  case $(printf %s "$1" | tr '[:upper:]' '[:lower:]') in '' | 0 | false | no | off) return 1 ;; esac
}

# usage: step LABEL COMMAND...   The command's output is shown only if it fails.
step() {
  label=$1
  shift
  if [ -t 1 ] && [ "${TERM-dumb}" != dumb ] && [ -z "${NO_COLOR-}" ] && ! is_on "${CANARY_NO_ANIM-}"; then
    sing &
    singer=$!
  else
    echo "$label"
  fi
  outcome=0
  ("$@") >"$work/log" 2>&1 </dev/null || outcome=$?
  hush
  [ "$outcome" = 0 ] || { cat "$work/log" >&2 && die "$label failed; nothing was changed"; }
}

sing() {
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-UTF-8}}} in
    *[Uu][Tt][Ff]*) set -- '▐ O ▌>' '♪··' '·♪·' '·♫·' '·♪·' '♪··' '···' ;;
    *) set -- '( O )>' '*..' '.*.' '.%.' '.*.' '*..' '...' ;;
  esac
  bird=$1
  shift
  while :; do
    for note; do
      printf '\r%s  %s  %s' "$bird" "$note" "$label"
      sleep 1
    done
  done
}

hush() {
  [ -n "$singer" ] || return 0
  { kill "$singer" && wait "$singer"; } 2>/dev/null || :
  singer=
  printf '\r\033[K'
}

build() {
  target=${CARGO_TARGET_DIR:-$checkout/target}
  set -- cargo rustc --release --locked --bin canary --manifest-path "$checkout/Cargo.toml" --target-dir "$target"
  # With nothing to load or relocate it starts in two thirds of the time, but not every Linux has a static C library.
  { [ "$system" = linux ] && "$@" -- -C target-feature=+crt-static -C relocation-model=static; } || "$@" || return
  cp "$target/release/canary" "$work/canary"
}

download() {
  archive=canary-$system-$machine.tar.gz
  for file in SHA256SUMS "$archive"; do
    curl -fsSL --connect-timeout 10 --max-time 300 -o "$work/$file" "${CANARY_RELEASE_URL%/}/$file" || return
  done
  if have sha256sum; then sum=$(sha256sum <"$work/$archive"); else sum=$(shasum -a 256 <"$work/$archive"); fi
  grep -q "^${sum%% *} [ *]$archive" "$work/SHA256SUMS" || die "$archive does not match its SHA-256 checksum"
  tar -xzf "$work/$archive" -C "$work" canary
}

# `canary uninstall` deletes the files that are noted, and the folders if they are empty again.
note() { (umask 077 && mkdir -p "$state" && printf '%s\n' "$1" >>"$state/installed"); }

make_folder() {
  [ ! -d "$1" ] || return 0
  make_folder "$(dirname "$1")"
  mkdir "$1" || return
  [ -z "$targets" ] || note "made $1" || :
}

# usage: is_free PATH WORDS   Nothing is there, or a file of canary's, known by words that every release's has.
is_free() { { [ ! -e "$1" ] && [ ! -L "$1" ]; } || { [ -f "$1" ] && grep -qs "$2" "$1"; }; }

# The new binary has to say a line from its corpus before it takes the old one's place.
put_in_place() {
  make_folder "$folder"
  draft=$folder/.canary.$$
  cp "$work/canary" "$draft"
  chmod 755 "$draft"
  case $(CANARY_HOME=$work CANARY_PHRASE_DIR='' CANARY_ASCII=1 COLUMNS=999 "$draft" preview --state fresh) in
    *'( O )>  - '?*) mv -f "$draft" "$folder/canary" ;;
    *) die "the new binary does not work on this machine; nothing was changed" ;;
  esac
}

# usage: put_data PATH ARGUMENTS...   Writes what canary prints, unless another program has a file there.
put_data() {
  file=${XDG_DATA_HOME:-$HOME/.local/share}/$1
  shift
  [ ! -L "$file" ] && is_free "$file" aviary && make_folder "$(dirname "$file")" || return 0
  grep -qsFx "file $file" "$state/installed" || note "file $file" || return 0
  "$folder/canary" "$@" >"$file" || :
}

# Everything runs from here, so a script cut short in a pipe does nothing at all.
main() {
  folder=$HOME/.local/bin state=${CANARY_HOME:-$HOME/.canary} targets='shell claude' no_watch='' upgrade='' singer='' draft=''
  if is_on "${CANARY_CLAUDE_ONLY-}"; then targets=claude; fi
  while [ $# != 0 ]; do
    case $1 in
      '') ;;
      --claude-only) targets=${targets:+claude} ;;
      --no-watch) no_watch=$1 ;;
      --binary-only) targets='' && case ${2:--} in -*) ;; *) folder=$2 && shift ;; esac ;;
      -h | --help) echo 'usage: install.sh [--claude-only] [--no-watch] [--binary-only [DIR]]' && return ;;
      *) die "unknown option $1; try --help" ;;
    esac
    shift
  done
  [ "$(id -u)" != 0 ] || [ -z "${SUDO_USER-}" ] || [ -n "$(find "$HOME/." -prune -user 0)" ] ||
    die "this would leave root's files in $HOME; run it without sudo"

  is_free "$folder/canary" 'A fatigue gauge in the shape of a bird' ||
    die "$folder/canary is another program, so nothing was changed; move it away, or use --binary-only DIR and then DIR/canary setup"

  case $(uname -s) in Linux) system=linux ;; Darwin) system=macos ;; *) die "only Linux and macOS are supported" ;; esac
  case $(uname -m) in x86_64 | amd64) machine=amd64 ;; aarch64 | arm64) machine=arm64 ;; *) machine=$(uname -m) ;; esac
  printf 'platform     %s\nshell        %s\ndestination  %s\n' "$system-$machine" "$(basename "${SHELL:-sh}")" "$folder/canary"

  work=$(mktemp -d)
  trap 'hush; rm -rf "$work" ${draft:+"$draft"}' EXIT
  trap 'exit 130' INT TERM HUP
  checkout=$(dirname "$0")
  if [ -n "${CANARY_RELEASE_URL-}" ]; then
    step downloading download
  elif [ ! -f "$0" ] || ! grep -qsx 'name = "canary"' "$checkout/Cargo.toml"; then
    die "outside a checkout there is nothing to build; set CANARY_RELEASE_URL to a folder of releases"
  elif have cargo; then
    step building build
  else
    die "cargo is missing; install Rust, or set CANARY_RELEASE_URL to a folder of releases"
  fi
  put_in_place
  [ -z "$no_watch" ] || "$folder/canary" settings no-watch </dev/null
  [ -n "$targets" ] || return 0

  if grep -qs '^file ' "$state/installed"; then upgrade=--upgrade; fi
  put_data man/man1/canary.1 man
  put_data bash-completion/completions/canary completions bash
  put_data fish/vendor_completions.d/canary.fish completions fish
  # shellcheck disable=SC2086 # Each target is a word. What setup cannot do, it tells how to do by hand.
  "$folder/canary" setup $targets </dev/null || [ "$targets" != claude ]
  "$folder/canary" settings first-day ${upgrade:+"$upgrade"} </dev/null || :
  "$folder/canary" preview --state fresh || :
}

main "$@"
