# canary's hook for fish. Load it with: canary init fish | source
if status is-interactive
    set -gu __canary_bin '@CANARY@'

    function __canary_postexec --on-event fish_postexec
        string match -qr '\S' -- $argv[1]; or return 0
        # Midnight Commander types into a shell of its own, and starts its lines with a space.
        test -n "$MC_SID"; and string match -q ' *' -- $argv[1]; and return 0
        set -gu __canary_report --ran-for (math --scale=0 "0$CMD_DURATION / 1000") \
            --length (string length -- $argv[1])
    end

    function __canary_prompt --on-event fish_prompt
        set -l report $__canary_report
        set -gu __canary_report
        # A key binding that emits this event only wants a repaint. Its caller shows in the
        # trace as an indented line; fish's own event has none.
        if not set -q report[1]
            status stack-trace | string match -qr '^\t'; and return 0
            string length -q -- (commandline); and return 0
        end
        set -eg CANARY_BIRD
        string match -qir '^(|0|false|no|off)$' -- "$CANARY_DISABLED"; or return 0
        test "$TERM" != dumb; and test -t 1; and test -x $__canary_bin; or return 0
        # Standard input stays the terminal, whose access time tells an editor from a build.
        set -l rows (CANARY_RESET="$CANARY_RESET" COLUMNS=$COLUMNS \
            $__canary_bin prompt --showed="$__canary_showed" $report 2>/dev/null)
        set -e CANARY_RESET
        set -l first (string split -m 1 = -- "$rows[1]")
        set -gu __canary_showed $first[1]
        set -q first[2]; and set -gx CANARY_BIRD $first[2]
        set -q rows[2]; and printf '%s\n' $rows[2..]
        return 0
    end
end
