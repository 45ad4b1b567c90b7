//! The hook among small stand-ins for editors, pickers, file managers and agents.

use super::{BIRD, Flavour, PROMPT, Shell};
use crate::support::{Home, NINE};

in_shells!(all:
    an_agents_own_shell_draws_and_counts_nothing,
    what_a_file_manager_types_is_not_counted,
    a_key_binding_that_runs_the_hooks_draws_no_second_bird,
    output_without_a_final_newline_is_kept,
    a_hook_names_a_bad_argument_to_a_person,
);
in_shells!([zsh bash bash_4_4]:
    readonly_variables_cause_no_error,
    import_finds_an_unexported_histfile,
);
in_shells!(bash:
    an_editors_marks_go_around_the_typed_command,
    a_command_that_a_history_picker_runs_is_counted,
);

fn an_agents_own_shell_draws_and_counts_nothing(flavour: Flavour) {
    let mut home = Home::new();
    home.set("COPILOT_AGENT", 1);
    let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
    assert_eq!((shell.run("canary record -- make"), shell.commands()), (String::new(), 0));
    let unmark = flavour.export(&[("COPILOT_AGENT", "0")]);
    assert_eq!((shell.run(&unmark), shell.commands()), (BIRD.into(), 1));
}

fn what_a_file_manager_types_is_not_counted(flavour: Flavour) {
    for history in flavour.pick(&[""][..], &["ignorespace", ""], &[""], &[""]) {
        let mut home = Home::new();
        home.set("MC_SID", 1).set("HISTCONTROL", history);
        let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
        for line in [" cd /", "true", " cd /tmp", " cd /", "false"] {
            shell.run(line);
        }
        assert_eq!(shell.commands(), 2, "{history}");
    }
}

fn a_key_binding_that_runs_the_hooks_draws_no_second_bird(flavour: Flavour) {
    let binding = flavour.pick(
        "jump() { for hook in $precmd_functions; do $hook; done; touch jumped; zle reset-prompt }
         zle -N jump; bindkey -e '^G' jump",
        r#"jump() { eval "$PROMPT_COMMAND"; touch jumped; }; bind -x '"\C-g": jump'"#,
        r"function jump; emit fish_prompt; touch jumped; commandline -f repaint; end; bind \cg jump",
        "$env.config.keybindings ++= [{modifier: control, keycode: char_g, mode: emacs,
           event: {send: executehostcommand, cmd: 'touch jumped'}}]",
    );
    let mut shell = Shell::start(flavour, &[&flavour.init(), binding]);
    shell.terminal.send("\x07");
    let jumped = shell.home.path("jumped");
    shell.terminal.wait_until("the jump", |screen| jumped.exists() && screen.ends_with(PROMPT));
    shell.run("true");
    // bash 3.2 gives no sign that it is inside a key binding.
    assert_eq!(
        (shell.terminal.everything_written().matches('▐').count(), shell.commands()),
        (if flavour.is_bash_3() { 3 } else { 2 }, 1)
    );
}

fn output_without_a_final_newline_is_kept(flavour: Flavour) {
    for option in
        flavour.pick(&["unsetopt prompt_sp", "unsetopt prompt_cr"][..], &[""], &[""], &[""])
    {
        let mut shell = Shell::start(flavour, &[option, &flavour.init()]);
        let rows = shell.run("printf 'tail%s' 1");
        assert!(rows.starts_with("tail1") && rows.ends_with(&format!("\n{BIRD}")), "{rows}");
    }
}

fn a_hook_names_a_bad_argument_to_a_person(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert_eq!(
        shell.output_of("canary touch --for 2h"),
        "canary: unexpected argument '--for' found"
    );
    let redirect = if flavour == Flavour::Nu { "err> " } else { "2>" };
    let unseen = format!("canary touch --for 2h {redirect}errors; cat errors; canary touch");
    assert_eq!(shell.output_of(&unseen), "");
    assert!(shell.output_of("canary statusline; echo").starts_with(" fresh"));
}

fn readonly_variables_cause_no_error(flavour: Flavour) {
    let audit = flavour.pick(
        "audit() { echo audited }; precmd_functions=(audit); typeset -r precmd_functions",
        "readonly PROMPT_COMMAND='echo audited' PS0",
        "",
        "",
    );
    let mut shell = Shell::start(flavour, &[audit, &flavour.init()]);
    assert_eq!(
        (shell.screen(), shell.run("true")),
        (format!("audited\n{PROMPT}"), "audited".into())
    );

    let others = "HISTFILE=~/log; readonly HISTFILE HISTTIMEFORMAT='%F ' PS0";
    let mut shell = Shell::start(flavour, &[others, &flavour.init()]);
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 1));
    // bash learns a command's length one prompt late.
    shell.run("");
    let journal = shell.home.journal();
    assert!(journal.contains(flavour.pick("command 4", "length 4", "", "")), "{journal}");
}

fn import_finds_an_unexported_histfile(flavour: Flavour) {
    let home = Home::new();
    home.write("moved/log", format!("#{}\nmake\n", NINE - 60));
    let shell = Shell::start_in(home, flavour, &["HISTFILE=~/moved/log", &flavour.init()]);
    assert!(shell.home.run(&["import"]).contains(": 1 command from "));
}

/// It wraps the first element of PROMPT_COMMAND, and takes the next command for the typed one.
fn an_editors_marks_go_around_the_typed_command(flavour: Flavour) {
    let editor = r#"inner=${PROMPT_COMMAND-}; PROMPT_COMMAND=outer
        outer() { eval "$inner"; armed=1; }
        trap '[[ -z $armed ]] || echo "start $BASH_COMMAND"; armed=' DEBUG"#;
    let mut shell = Shell::start(flavour, &[&flavour.init(), editor]);
    assert_eq!([shell.output_of("true"), shell.output_of("false")], ["start true", "start false"]);
    assert_eq!(shell.commands(), 2);
}

/// Inside its key binding it calls bash-preexec's hooks itself. A line editor does much the same.
fn a_command_that_a_history_picker_runs_is_counted(flavour: Flavour) {
    let picker = r#"bash_preexec_imported=1
        call() { for hook; do $hook; done; }
        PROMPT_COMMAND='call "${precmd_functions[@]}"'
        pick() { call "${preexec_functions[@]}" "${precmd_functions[@]}"; echo picked; }
        bind -x '"\C-r": pick'"#;
    let mut shell = Shell::start(flavour, &[picker, &flavour.init()]);
    shell.terminal.send("\x12");
    shell
        .terminal
        .wait_until("the pick", |screen| screen.contains("picked") && screen.ends_with(PROMPT));
    shell.run("");
    assert_eq!(shell.commands(), 1);
}
