#!/bin/sh
# Sees to it that ~/.local/bin has a canary as new as this plugin, and that the status line runs it.
# Plain output would go into the model's context, so the only output is JSON meant for the person.
set -u

root=${0%/*}/..
binary=$HOME/.local/bin/canary
setup=${CANARY_HOME:-$HOME/.canary}/plugin-setup

tell() { printf '{"systemMessage":"canary: %s"}\n' "$1"; }

# Sets `rank` to a number that grows with the version at the end of the text.
rank_of() {
  IFS=. read -r major minor patch <<END
${1##* }
END
  case $major$minor$patch in '' | *[!0-9]*) rank=0 ;; *) rank=$(((major * 1000 + minor) * 1000 + patch)) ;; esac
}

wire() { said=$("$binary" settings session-start 2>/dev/null) && printf %s "$said"; }

fetch() { sh "$root/.source/install.sh" --binary-only </dev/null >>"$setup/log" 2>&1; }

while IFS='"' read -r _ key _ value _; do
  [ "$key" != version ] || version=$value
done <"$root/.claude-plugin/plugin.json"

# The detached build. Its folder is outside the plugin, which an update may delete.
if [ "${1-}" = --build ]; then
  export CANARY_RELEASE_URL='' CARGO_TARGET_DIR="$setup/target"
  if fetch; then wire; else : >"$setup/failed-$version"; fi
  rm -rf "$setup/target" "$setup/building"
  exit 0
fi

# Another program of that name is neither run nor replaced.
if { [ -e "$binary" ] || [ -L "$binary" ]; } && ! LC_ALL=C grep -qs 'A fatigue gauge in the shape of a bird' "$binary"; then
  tell 'the canary in ~/.local/bin is another program; move it away, or uninstall this plugin'
  # The plugin's other hooks look for this file.
  (umask 077 && mkdir -p "$setup" && : >"$setup/name-taken") 2>/dev/null
  exit 0
fi
rm -f "$setup/name-taken"

rank_of "$version"
wanted=$rank
rank_of "$("$binary" version 2>/dev/null)"
# A release that lags behind the plugin is fetched once, and not at every session.
if [ "$rank" -ge "$wanted" ] || [ -e "$setup/fetched-$version" ]; then
  wire && exit 0
fi

(umask 077 && mkdir -p "$setup") 2>/dev/null || { tell 'cannot write its state folder; set CANARY_HOME' && exit 0; }
PATH=$PATH:$HOME/.cargo/bin
builder=$(readlink "$setup/building") && kill -0 "$builder" 2>/dev/null && exit 0
[ -e "$setup/failed-$version" ] || : >"$setup/log"

if [ -n "${CANARY_RELEASE_URL-}" ] && fetch; then
  : >"$setup/fetched-$version"
  wire
elif [ -e "$setup/failed-$version" ]; then
  tell 'the build failed; read plugin-setup/log in ~/.canary, and delete that folder to try again'
elif ! command -v cargo >/dev/null; then
  tell 'no binary could be had; install Rust, or set CANARY_RELEASE_URL to a folder of releases'
else
  # Making a link is atomic, so of several sessions that start together only one builds.
  [ -z "$builder" ] || rm -f "$setup/building"
  ln -s $$ "$setup/building" 2>/dev/null || exit 0
  # macOS's nohup gives up where it cannot leave the console, as under tmux or ssh.
  # shellcheck disable=SC2046 # setsid, which macOS lacks, keeps the build alive when Claude Code exits.
  (trap '' HUP && exec $(command -v setsid) nice sh "$0" --build) </dev/null >/dev/null 2>&1 &
  ln -sfn $! "$setup/building"
  tell 'building in the background; the bird will appear in a few minutes. Then, to count your shell, your meetings and your past too, run: ~/.local/bin/canary setup'
fi
exit 0
