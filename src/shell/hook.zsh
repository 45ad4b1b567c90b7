# canary's hook for zsh. Load it with: eval "$(canary init zsh)"
if [[ -o interactive ]]; then
  typeset -g __canary_bin='@CANARY@'
  zmodload -F zsh/datetime p:EPOCHSECONDS 2>/dev/null || :

  __canary_preexec() {
    emulate -L zsh
    # The first argument is empty while history is off.
    typeset -g +x __canary_started=${EPOCHSECONDS:-0} __canary_length=${#${1:-${3-}}}
  }

  __canary_precmd() {
    emulate -L zsh
    local -a report
    if [[ -n ${__canary_started-} ]]; then
      local -i seconds=$(( ${EPOCHSECONDS:-0} - __canary_started ))
      report=(--ran-for $(( seconds < 0 ? 0 : seconds )) --length $__canary_length)
      __canary_started=
    fi
    [[ ${(L)CANARY_DISABLED-} == (|0|false|no|off) ]] || return 0
    # Under powerlevel10k's instant prompt, stdout is not yet the terminal.
    [[ ${TERM-} != dumb && -t 1 && -x $__canary_bin ]] || return 0
    # Standard input stays the terminal, whose access time tells an editor from a build.
    CANARY_RESET=${CANARY_RESET-} COLUMNS=$COLUMNS $__canary_bin prompt $report 2>/dev/null || :
    unset CANARY_RESET
  }

  autoload -Uz add-zsh-hook
  add-zsh-hook preexec __canary_preexec
  add-zsh-hook precmd __canary_precmd
fi
