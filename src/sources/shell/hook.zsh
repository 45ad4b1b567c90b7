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
    [[ ${(L)CANARY_DISABLED-} == (|0|false|no|off) ]] || return 0
    # Under powerlevel10k's instant prompt, stdout is not yet the terminal.
    [[ ${TERM-} != dumb && -t 1 && -x $__canary_bin ]] || return 0
    # Standard input stays the terminal, whose access time tells an editor from a build.
    (
      export CANARY_RESET COLUMNS HISTFILE
      exec $__canary_bin prompt $report
    ) 2>/dev/null || :
    unset CANARY_RESET
  }

  if [[ ${(t)preexec_functions-}${(t)precmd_functions-} != *readonly* ]]; then
    autoload -Uz add-zsh-hook
    add-zsh-hook preexec __canary_preexec
    add-zsh-hook precmd __canary_precmd
  fi
fi
