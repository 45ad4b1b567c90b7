# canary's hook for nushell. `canary setup nu` adds the line that loads it.
#
# Its state is a record, since nushell passes none to a child. That line makes an empty one, and
# then has nushell run this script as a hook, just before the first prompt.
if $nu.is-interactive and ($env.__canary? | is-empty) {
    let binary = '@CANARY@'

    let before_command = {||
        let line = commandline
        # A key binding runs its command as if it had been typed, and then only wants a repaint.
        let events = $env.config.keybindings | each {|binding| $binding.event? } | flatten
        let choices = $events | each {|event| $event.until? } | flatten
        $env.__canary.is_repaint = $events | append $choices | any {|event| $event.cmd? == $line }
        # Midnight Commander types into a shell of its own, and starts its lines with a space.
        let is_file_manager = ($env.MC_SID? | is-not-empty) and ($line | str starts-with ' ')
        if $line =~ '\S' and not $is_file_manager {
            $env.__canary.length = $line | split chars | length
        }
    }

    # An error would set LAST_EXIT_CODE, but what a closure does to the environment stays in it.
    let ask = {|state|
        try {
            let report = if $state.length? == null { [] } else {
                [--ran-for (($env.CMD_DURATION_MS | into int) // 1000) --length $state.length]
            }
            $env.COLUMNS = (term size).columns
            if $env.config.history.file_format == sqlite and ($env.config.history.path? | is-not-empty) {
                $env.HISTFILE = $nu.history-path
            }
            # Standard input stays the terminal, whose access time tells an editor from a build.
            (^$binary prompt --fresh-row $"--showed=($state.showed)" ...$report | complete).stdout | lines
        }
    }

    let before_prompt = {||
        let state = $env.__canary
        $env.__canary = {showed: $state.showed}
        if $state.is_repaint? != true {
            hide-env --ignore-errors CANARY_BIRD
            let is_enabled = $"($env.CANARY_DISABLED?)" =~ '(?i)^(|0|false|no|off)$'
            if $is_enabled and $env.TERM? != dumb {
                let rows = do $ask $state | default []
                hide-env --ignore-errors CANARY_RESET
                let first = $rows.0? | default '' | split row --number 2 '='
                $env.__canary.showed = $first.0
                if $first.1? != null { $env.CANARY_BIRD = $first.1 }
                for row in ($rows | skip 1) { print $row }
            }
        }
    }

    let is_prompt_due = $env.__canary? != null
    $env.__canary = {showed: ''}
    $env.config.hooks.pre_execution = $env.config.hooks.pre_execution | append $before_command
    $env.config.hooks.pre_prompt = $env.config.hooks.pre_prompt | append $before_prompt
    if $is_prompt_due { do --env $before_prompt }
}
