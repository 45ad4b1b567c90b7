#!/bin/sh
# Installs canary in ~/.local/bin, and wires it into your shell and Claude Code's status line.
#
#   --claude-only        leave the shell alone (or set CANARY_CLAUDE_ONLY=1)
#   --binary-only [DIR]  wire nothing
#
# It downloads from CANARY_RELEASE_URL if that is set, and otherwise builds the checkout it is in.
# shellcheck disable=SC2016 # The rc lines are expanded by the shell that reads them.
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

# uninstall.sh reads this, to take out what was added and nothing else.
remember() {
  (umask 077 && mkdir -p "$state" && printf '%s %s\n' "$1" "$2" >>"$state/installed") || :
}

make_folder() {
  [ -d "$1" ] || { make_folder "$(dirname "$1")" && mkdir "$1" && { [ -z "$wiring" ] || remember made "$1"; }; }
}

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

rc_file() {
  case $shell-$system in
    # .zshenv may set ZDOTDIR without exporting it.
    zsh-*) dot=$(zsh -c 'print; print -r -- $ZDOTDIR' 2>/dev/null </dev/null | tail -n 1) && printf '%s\n' "${dot:-${ZDOTDIR:-$HOME}}/.zshrc" ;;
    fish-*) printf '%s\n' "${XDG_CONFIG_HOME:-$HOME/.config}/fish/config.fish" ;;
    bash-linux) printf '%s\n' "$HOME/.bashrc" ;;
    # Terminals on macOS start login shells, which read only the first of these that exists.
    bash-*)
      for name in .bash_profile .bash_login .profile .bash_profile; do [ ! -e "$HOME/$name" ] || break; done
      printf '%s\n' "$HOME/$name"
      ;;
  esac
}

rc_lines() {
  if [ "$shell" = fish ]; then
    echo 'contains -- $HOME/.local/bin $PATH; or set -gx PATH $PATH $HOME/.local/bin # canary'
    echo 'if test -x $HOME/.local/bin/canary; $HOME/.local/bin/canary init fish | source; end # canary'
  else
    echo 'case :$PATH: in *:"$HOME/.local/bin":*) ;; *) export PATH="$PATH:$HOME/.local/bin" ;; esac # canary'
    # Other shells read .profile too.
    [ "${rc##*/}" != .profile ] || printf '[ -z "${BASH_VERSION-}" ] || '
    echo 'if [ -x "$HOME/.local/bin/canary" ]; then eval "$("$HOME/.local/bin/canary" init '"$shell"')"; fi # canary'
  fi
}

drop_earlier_tool() {
  guard='(if +)?(\[|test )[^;&|]*(&&|; *and|; *then) *'
  line="^[[:space:]]*($guard)?"'(source|\.) +[^;&|#]*\.canary/canary\.(sh|fish).?(; *fi)?[[:space:]]*(#.*)?$'
  LC_ALL=C grep -Eqs "$line" "$rc" || return 0
  LC_ALL=C sed -E "\\%$line%d" "$rc" >"$work/rc" || return
  # If it ended a longer command, or was all that an `if` held, something has to stay in its place.
  if LC_ALL=C grep -E -B 1 "$line" "$rc" | grep -Eq '(\\|&&|\|\|) *$' || ! "$SHELL" -n "$work/rc" 2>/dev/null; then
    LC_ALL=C sed -E "s%$line%true%" "$rc" >"$work/rc" || return
  fi
  cat "$work/rc" >"$rc" && printf "took the earlier tool's line out of %s\n" "$rc"
}

# The rc is only ever written through, so a link stays a link and the mode stays as it is.
wire_shell() {
  drop_earlier_tool || return
  if grep -qs "^[^#]*local/bin/canary.* init $shell" "$rc"; then return 0; fi
  make_folder "$(dirname "$rc")" || return
  [ -e "$rc" ] || remember made "$rc"
  remember rc "$rc"
  if [ -s "$rc" ] && [ -n "$(tail -c 1 "$rc")" ]; then
    echo >>"$rc" || return
    remember newline "$rc"
  fi
  rc_lines >>"$rc"
}

# Everything runs from here, so a script cut short in a pipe does nothing at all.
main() {
  folder=$HOME/.local/bin state=${CANARY_HOME:-$HOME/.canary} wiring=all singer='' draft=''
  if is_on "${CANARY_CLAUDE_ONLY-}"; then wiring=claude; fi
  case ${1-} in
    '') ;;
    --claude-only) wiring=claude ;;
    --binary-only) wiring='' folder=${2:-$folder} ;;
    -h | --help) echo 'usage: install.sh [--claude-only | --binary-only [DIR]]' && return ;;
    *) die "unknown option $1; try --help" ;;
  esac
  [ "$(id -u)" != 0 ] || [ -z "${SUDO_USER-}" ] || [ -n "$(find "$HOME/." -prune -user 0)" ] ||
    die "this would leave root's files in $HOME; run it without sudo"

  case $(uname -s) in Linux) system=linux ;; Darwin) system=macos ;; *) die "only Linux and macOS are supported" ;; esac
  case $(uname -m) in x86_64 | amd64) machine=amd64 ;; aarch64 | arm64) machine=arm64 ;; *) machine=$(uname -m) ;; esac
  shell=$(basename "${SHELL:-sh}")
  printf 'platform     %s\nshell        %s\ndestination  %s\n' "$system-$machine" "$shell" "$folder/canary"

  work=$(mktemp -d)
  trap 'hush; rm -rf "$work" ${draft:+"$draft"}' EXIT
  trap 'exit 130' INT TERM HUP
  checkout=$(dirname "$0")
  if [ -n "${CANARY_RELEASE_URL-}" ]; then
    step downloading download
  elif [ ! -f "$0" ] || [ ! -f "$checkout/src/shell/hook.zsh" ]; then
    die "outside a checkout there is nothing to build; set CANARY_RELEASE_URL to a folder of releases"
  elif have cargo; then
    step building build
  else
    die "cargo is missing; install Rust, or set CANARY_RELEASE_URL to a folder of releases"
  fi
  put_in_place
  [ -n "$wiring" ] || return 0

  if [ "$wiring" = all ]; then
    rc=$(rc_file)
    if [ -z "$rc" ]; then
      echo "there is no hook for $shell, only for zsh, bash and fish"
    elif wire_shell; then
      printf 'the bird is above your prompt from the next shell on, through %s\n' "$rc"
    else
      printf 'cannot write %s; add these lines by hand:\n%s\n' "$rc" "$(rc_lines)" >&2
    fi
  fi
  remember claude "${CLAUDE_CONFIG_DIR:-$HOME/.claude}"
  "$folder/canary" settings install || [ "$wiring" = all ]
  "$folder/canary" preview --state fresh || :
}

main "$@"
