#!/bin/sh
# Puts canary in ~/.local/bin, and runs `canary setup`. `install.sh --help` lists the options.
set -eu

die() {
  printf 'canary: %s\n' "$*" >&2
  exit 1
}

usage() {
  cat <<'END'
usage: install.sh [OPTION...]

Puts canary in ~/.local/bin, and runs `canary setup`. It downloads from CANARY_RELEASE_URL if that
is set. Otherwise it builds the checkout that it is in, or takes the binary of its release archive.

  --binary FILE        install this ready binary
  --binary-only [DIR]  install the binary, and set nothing up
  --no-watch           keep the background watcher off
  --no-import          leave your shells' and agents' history unread
  --claude-only        leave your shell and other agents alone (or set CANARY_CLAUDE_ONLY=1)
END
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

# usage: compile OPTION...
compile() {
  cargo rustc --release --locked --bin canary --manifest-path "$here/Cargo.toml" --target-dir "$built" "$@"
}

# Most of a prompt's cost is the program's start. That is shortest with nothing to load or relocate,
# and shorter with musl than with glibc, but not every Linux can link either statically. Whether Rust
# has the musl target is the person's choice.
build() {
  built=${CARGO_TARGET_DIR:-$here/target} musl=$(uname -m)-unknown-linux-musl
  if [ "$system" = linux ] && rustup target list --installed | grep -qx "$musl" &&
    compile --target "$musl" -- -C linker=rust-lld -C relocation-model=static; then
    built=$built/$musl
  else
    { [ "$system" = linux ] && compile -- -C target-feature=+crt-static -C relocation-model=static; } || compile || return
  fi
  cp "$built/release/canary" "$work/canary"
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

# `canary uninstall` deletes the folders that are noted, if they are empty again.
make_folder() {
  [ ! -d "$1" ] || return 0
  make_folder "$(dirname "$1")"
  mkdir "$1" || return
  [ -n "$binary_only" ] || (umask 077 && mkdir -p "$state" && printf 'made %s\n' "$1" >>"$state/installed") || :
}

# Every release has these words. Another program of the name must not be run to find out.
is_canary() { [ -f "$1" ] && LC_ALL=C grep -qs 'A fatigue gauge in the shape of a bird' "$1"; }

# The new binary has to say a line from its corpus before it takes the old one's place.
put_in_place() {
  make_folder "$folder"
  # An installer that was killed has left its draft, which is named for its process.
  for old in "$folder"/.canary.[0-9]*; do kill -0 "${old##*.}" 2>/dev/null || rm -f "$old"; done
  draft=$folder/.canary.$$
  cp "$work/canary" "$draft"
  chmod 755 "$draft"
  case $(CANARY_HOME=$work CANARY_PHRASE_DIR='' CANARY_ASCII=1 COLUMNS=999 "$draft" preview --state fresh) in
    *'( O )>  - '?*) mv -f "$draft" "$folder/canary" ;;
    *) die "the new binary does not work on this machine; nothing was changed" ;;
  esac
}

get_binary() {
  here=$(dirname "$0")
  if [ -n "$ready" ]; then
    is_canary "$ready" || die "$ready is not a canary binary"
    cat <"$ready" >"$work/canary"
  elif [ -n "${CANARY_RELEASE_URL-}" ]; then
    step downloading download
  elif [ -f "$0" ] && grep -qsx 'name = "canary"' "$here/Cargo.toml"; then
    have cargo || die "cargo is missing; install Rust, or pass --binary FILE"
    step building build
  elif [ -f "$0" ] && is_canary "$here/canary"; then
    cat <"$here/canary" >"$work/canary"
  else
    die "there is nothing to install; pass --binary FILE, or set CANARY_RELEASE_URL to a folder of releases"
  fi
}

# For a shell that has no hook, setup has given the recipe, and has left the PATH alone.
say_next_step() {
  if "$folder/canary" init "$shell" >/dev/null 2>&1; then
    printf '\nopen a new shell, for the bird and the canary command\n'
  else
    case :$PATH: in *:"$folder":*) ;; *) printf '\nfor the canary command, add %s to your PATH\n' "$folder" ;; esac
  fi
}

# Everything runs from here, so a script cut short in a pipe does nothing at all.
main() {
  folder=$HOME/.local/bin state=${CANARY_HOME:-$HOME/.canary}
  ready='' binary_only='' claude_only='' no_watch='' no_import='' singer='' draft=''
  if is_on "${CANARY_CLAUDE_ONLY-}"; then claude_only=--claude-only; fi
  while [ $# != 0 ]; do
    case $1 in
      '') ;;
      --binary) if [ -n "${2-}" ]; then ready=$2 && shift; else die "--binary needs a file"; fi ;;
      --binary-only) binary_only=$1 && case ${2:--} in -*) ;; *) folder=$2 && shift ;; esac ;;
      --claude-only) claude_only=$1 ;;
      --no-watch) no_watch=$1 ;;
      --no-import) no_import=$1 ;;
      -h | --help) usage && return ;;
      *) die "unknown option $1; try --help" ;;
    esac
    shift
  done
  [ "$(id -u)" != 0 ] || [ -z "${SUDO_USER-}" ] || [ -n "$(find "$HOME/." -prune -user 0)" ] ||
    die "this would leave root's files in $HOME; run it without sudo"

  { [ ! -e "$folder/canary" ] && [ ! -L "$folder/canary" ]; } || is_canary "$folder/canary" ||
    die "$folder/canary is another program, so nothing was changed; move it away, or use --binary-only DIR and then DIR/canary setup"

  case $(uname -s) in Linux) system=linux ;; Darwin) system=macos ;; *) die "only Linux and macOS are supported" ;; esac
  case $(uname -m) in x86_64 | amd64) machine=amd64 ;; aarch64 | arm64) machine=arm64 ;; *) machine=$(uname -m) ;; esac
  shell=$(basename "${SHELL:-sh}")
  printf 'platform     %s\nshell        %s\ndestination  %s\n' "$system-$machine" "$shell" "$folder/canary"

  work=$(mktemp -d)
  trap 'hush; rm -rf "$work" ${draft:+"$draft"}' EXIT
  trap 'exit 130' INT TERM HUP
  get_binary
  put_in_place
  version=$("$folder/canary" version)
  printf 'version      %s\n' "${version#canary }"
  set -- setup ${claude_only:+"$claude_only"} ${no_watch:+"$no_watch"} ${no_import:+"$no_import"}
  if [ -n "$binary_only" ]; then
    printf 'nothing is set up yet; the next step is: %s\n' "$folder/canary $*"
  else
    # What setup cannot do, it tells how to do by hand.
    "$folder/canary" "$@" </dev/null || [ -z "$claude_only" ]
    [ -n "$claude_only" ] || say_next_step
  fi
}

main "$@"
