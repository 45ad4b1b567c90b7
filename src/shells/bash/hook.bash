# canary's hook for bash 3.2 and later. Load it with: eval "$(canary init bash)"
# shellcheck shell=bash disable=SC2016 # Quoted expansions are for bash to expand at each prompt.
if [[ $- == *i* ]]; then
  __canary_bin='@CANARY@'
  __canary_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
  # People reset SECONDS to time things, so it is the second choice.
  __canary_clock=${EPOCHSECONDS:+EPOCH}SECONDS
  # A child shell that inherits PROMPT_COMMAND has no __canary_bin, and so runs nothing.
  __canary_call='{ ${__canary_bin:+__canary_prompt} && :; } 2>/dev/null'

  # usage: __canary_set NAME VALUE   Unlike an assignment, it passes over a readonly variable.
  __canary_set() { builtin printf -v "$1" %s "$2" 2>/dev/null || :; }

  # Sets `number` to the command number, which a bare Enter leaves alone and a command hidden
  # from history does not.
  if ((__canary_version >= 404)); then
    __canary_number() {
      local escape='\#'
      number=${escape@P}
    }
    # Expands to nothing, and notes the time without a fork or a DEBUG trap.
    if shopt -q promptvars && [[ ${PS0-} != *__canary_started* ]]; then
      __canary_set PS0 "${PS0-}"'${__canary_nothing[__canary_started=${__canary_clock:-0}]-}'
    fi
  else
    __canary_number() {
      local PS4='$((number=\#))' options=$-
      { set -x; :; [[ $options == *x* ]] || set +x; } 2>/dev/null
    }
  fi

  # In one string of hooks only the first sees the pipe statuses, so let a later arrival go first.
  __canary_step_back() {
    [[ ${PROMPT_COMMAND-} == "$__canary_call"[$';\n']* && -z ${__canary_leads-} ]] || return 0
    local others=${PROMPT_COMMAND#"$__canary_call"?}
    __canary_set PROMPT_COMMAND "$others"$'\n'"$__canary_call"
  }

  # A history picker runs its command inside a key binding, and tells only bash-preexec's hooks.
  # Other tools take that list for a sign of bash-preexec, so it is never made here.
  __canary_preexec() { __canary_started=$((__canary_clock)); }
  __canary_join_preexec() {
    [[ -n ${bash_preexec_imported-}${__bp_imported-} && ${preexec_functions[*]-} != *__canary_preexec* ]] || return 0
    preexec_functions+=(__canary_preexec)
  }

  # Takes the number off `entry`, and the date that a readonly HISTTIMEFORMAT puts after it.
  __canary_trim_entry() {
    entry=${entry#*[0-9][ *] }
    [[ -n $entry && -n ${HISTTIMEFORMAT-} ]] || return 0
    local format=$HISTTIMEFORMAT date
    if ! local HISTTIMEFORMAT; then
      date=$(command date "+$format.")
      entry=${entry:${#date}-1}
    fi
  }

  # Midnight Commander types into a shell of its own. Its lines start with a space, which may
  # also keep them out of the history.
  __canary_mc_typed_it() {
    local before=${__canary_entry-} entry
    __canary_entry=$(HISTTIMEFORMAT='' builtin history 1)
    entry=$__canary_entry
    __canary_trim_entry
    [[ $__canary_entry == "$before" || $entry == ' '* ]]
  }

  __canary_draw() {
    local number=0 seconds=0 ran='' output entry frame first
    __canary_number
    [[ $number == "${__canary_last-$number}" ]] || ran=1
    [[ -z ${__canary_started-} ]] || ran=1 seconds=$((__canary_clock - __canary_started))
    __canary_last=$number __canary_started=''

    if [[ -n ${MC_SID-} ]] && __canary_mc_typed_it && [[ -n $ran ]]; then return 0; fi
    # A key binding that runs the hooks only wants a repaint.
    [[ -n $ran || -z ${READLINE_POINT-} ]] || return 0

    unset CANARY_BIRD || :
    case ${CANARY_DISABLED-} in
      '' | 0 | [Ff][Aa][Ll][Ss][Ee] | [Nn][Oo] | [Oo][Ff][Ff]) ;;
      *) return 0 ;;
    esac
    [[ ${TERM-} != dumb && -t 1 && -x $__canary_bin ]] || return 0
    # Ctrl-C inside $(...) makes bash run the hooks again. Sit that run out.
    [[ -z ${__canary_busy-} ]] || { __canary_busy=''; return 0; }

    # Reading the history takes a fork, so the same fork becomes canary. The command's length is
    # then known only afterwards, and goes with the next prompt's report. Standard input stays
    # the terminal, whose access time tells an editor from a build.
    local report="${ran:+--ran-for=$((seconds < 0 ? 0 : seconds))}" late=${__canary_late-}
    __canary_busy=1 __canary_late=''
    output=$(
      trap - DEBUG ERR RETURN
      [[ -z $ran ]] || HISTTIMEFORMAT='' builtin history 1 || :
      builtin printf '\037'
      export COLUMNS CANARY_RESET HISTFILE
      exec "$__canary_bin" prompt --receipt --fresh-row "--showed=${__canary_showed-}" \
        ${report:+"$report"} ${late:+"--late=$late"}
    ) || output=''
    __canary_busy=''
    unset CANARY_RESET

    entry=${output%$'\037'*}
    frame=${output:${#entry}+1}
    __canary_trim_entry
    entry=${entry%$'\n'}
    [[ -z $ran ]] || __canary_late=${frame%%$'\n'*}:${#entry}
    [[ $frame == *$'\n'* ]] || return 0
    frame=${frame#*$'\n'}
    first=${frame%%$'\n'*}
    __canary_showed=${first%%=*}
    [[ $first != *=* ]] || { __canary_set CANARY_BIRD "${first#*=}" && export CANARY_BIRD; }
    [[ $frame != *$'\n'* ]] || builtin printf '%s\n' "${frame#*$'\n'}"
  }

  __canary_prompt() {
    local status=$?
    { __canary_step_back; __canary_join_preexec; __canary_draw; } 2>/dev/null || :
    return "$status"
  }

  # shellcheck disable=SC2128,SC2178 # PROMPT_COMMAND may be a string or an array.
  if [[ "${PROMPT_COMMAND[*]-} ${STARSHIP_PROMPT_COMMAND[*]-} ${precmd_functions[*]-}" != *__canary_prompt* ]]; then
    if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
      precmd_functions+=(__canary_prompt)
    elif [[ -n ${PROMPT_COMMAND-} && -n $(trap -p DEBUG) ]]; then
      # The last hook may arm that trap for the typed command, and this one must not spring it.
      __canary_leads=1
      __canary_set PROMPT_COMMAND "$__canary_call"$'\n'"$PROMPT_COMMAND"
    elif ((__canary_version >= 501)) && [[ -n ${PROMPT_COMMAND[1]-} ]]; then
      __canary_set 'PROMPT_COMMAND[-1]' "${PROMPT_COMMAND[-1]}"$'\n'"$__canary_call"
    else
      # Never an element of its own: VS Code wraps the first, and takes the next command that it
      # sees for the typed one.
      __canary_set PROMPT_COMMAND "${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}$__canary_call"
    fi
  fi
fi
