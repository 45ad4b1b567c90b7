# canary's hook for zsh. Load it with: eval "$(canary init zsh)"
if [[ -o interactive ]]; then
  typeset -g __canary_bin='@CANARY@'
  zmodload -F zsh/datetime p:EPOCHSECONDS 2>/dev/null || :

  __canary_preexec() {
    emulate -L zsh
    # Midnight Commander types into a shell of its own, and starts its lines with a space.
    [[ -z ${MC_SID-} || ${1-} != ' '* ]] || return 0
    # The first argument is empty while history is off.
    typeset -g +x __canary_started=${EPOCHSECONDS:-0} __canary_length=${#${1:-${3-}}}
  }

  __canary_precmd() {
    local -a report
    report=()
    # With both of these, zsh has already moved past output that lacked a final newline.
    [[ -o prompt_sp && -o prompt_cr ]] || report=(--fresh-row)
    emulate -L zsh
    if [[ -n ${__canary_started-} ]]; then
      local -i seconds=$(( ${EPOCHSECONDS:-0} - __canary_started ))
      report+=(--ran-for $(( seconds < 0 ? 0 : seconds )) --length $__canary_length)
      __canary_started=
    elif zle; then
      # A widget that runs the hooks only wants a repaint.
      return 0
    fi
    # Takes away the last prompt's row, in case this one draws none.
    __canary_bird
    [[ ${(L)CANARY_DISABLED-} == (|0|false|no|off) ]] || return 0
    [[ ${TERM-} != dumb && -x $__canary_bin ]] || return 0
    if [[ ! -t 1 ]]; then
      # At the first prompt under powerlevel10k's instant one, stdout is not yet the terminal.
      [[ -n ${TTY-} && -z ${__canary_showed+set} ]] || return 0
      report=(--unseen)
    fi
    # Standard input stays the terminal, whose access time tells an editor from a build.
    local output=$(
      exec 2>/dev/null
      export CANARY_RESET COLUMNS HISTFILE
      exec $__canary_bin prompt --showed=${__canary_showed-} $report
    )
    unset CANARY_RESET
    # The first line is what to pass as --showed next time, and after = the row for a theme.
    local first=${output%%$'\n'*}
    typeset -g +x __canary_showed=${first%%=*}
    [[ $first != *=* ]] || __canary_bird "${first#*=}"
    [[ $output != *$'\n'* ]] || builtin print -r -- "${output#*$'\n'}"
  }

  # usage: __canary_bird [ROW]   Exports the row for a theme, or takes it away.
  __canary_bird() {
    [[ ${(t)CANARY_BIRD-} != *readonly* ]] || return 0
    if (( $# )); then typeset -gx CANARY_BIRD=$1; else unset CANARY_BIRD; fi
  }

  # zsh looks for completions in no folder of the user's, so they are fetched at the first Tab.
  __canary_complete() { eval "$($__canary_bin completions zsh)" && _canary "$@"; }
  if (( ${+functions[compdef]} )); then compdef -n __canary_complete canary; fi

  if [[ ${(t)preexec_functions-}${(t)precmd_functions-} != *readonly* ]]; then
    autoload -Uz add-zsh-hook
    add-zsh-hook preexec __canary_preexec
    add-zsh-hook precmd __canary_precmd
  fi
fi
