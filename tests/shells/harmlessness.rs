//! The hook prints the bird and changes nothing else.

use super::{BIRD, Flavour, PROMPT, Shell};
use crate::support::{BINARY, Home};

in_shells!(all:
    statuses_reach_the_next_command_unchanged,
    statuses_reach_the_theme_and_a_later_hook_unchanged,
    no_job_is_left,
    a_deleted_or_failing_binary_is_silence_and_a_repointed_link_works,
    ctrl_c_gets_the_prompt_back_from_a_hung_binary,
    the_binary_may_live_at_any_path,
    disabling_it_or_a_dumb_terminal_spawns_nothing,
    a_script_gets_no_hook,
);
in_shells!([zsh bash bash_4_4]:
    the_last_argument_survives,
    a_strict_shell_stays_silent_and_alive,
    options_traps_bindings_and_prompts_are_untouched,
);
in_shells!(bash: a_child_that_inherits_prompt_command_is_silent);

/// What `exit 3 | exit 4` leaves. nushell keeps no status for each part of a pipe.
fn statuses(flavour: Flavour) -> &'static str {
    if flavour == Flavour::Nu { "4" } else { "4 3 4" }
}

fn statuses_reach_the_next_command_unchanged(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.run("sh -c 'exit 3' | sh -c 'exit 4'");
    let echo = flavour.pick(
        "echo $? $pipestatus",
        "echo $? ${PIPESTATUS[*]}",
        "echo $status $pipestatus",
        "$env.LAST_EXIT_CODE",
    );
    assert_eq!(shell.output_of(echo), statuses(flavour));
}

fn statuses_reach_the_theme_and_a_later_hook_unchanged(flavour: Flavour) {
    let later = flavour.pick(
        "later() { echo hook $? $pipestatus }; precmd_functions+=(later)
         setopt prompt_subst; PS1='theme %? $pipestatus ready> '",
        r#"PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND; }"'echo hook $? ${PIPESTATUS[*]}'
           PS1='theme $? ${PIPESTATUS[*]} ready> '"#,
        "function later --on-event fish_prompt; echo hook $status $pipestatus; end
         function fish_prompt; echo -n theme $status $pipestatus 'ready> '; end",
        r#"$env.config.hooks.pre_prompt ++= [{|| print $"hook ($env.LAST_EXIT_CODE)" }]
           $env.PROMPT_COMMAND = {|| $"theme ($env.LAST_EXIT_CODE) ready> " }"#,
    );
    let seen = |rc: &[&str]| {
        let mut shell = Shell::start(flavour, rc);
        let rows = shell.run("sh -c 'exit 3' | sh -c 'exit 4'");
        let hook = rows.lines().find(|row| row.starts_with("hook 4")).unwrap().to_owned();
        (hook, shell.screen().lines().last().unwrap().to_owned(), rows.contains(BIRD))
    };
    let (hook, theme, _) = seen(&[later]);
    assert_eq!(theme, format!("theme {} ready>", statuses(flavour)));
    assert_eq!(seen(&[&flavour.init(), later]), (hook.clone(), theme.clone(), true));
    assert_eq!(seen(&[later, &flavour.init()]), (hook, theme, true));
}

fn the_last_argument_survives(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert_eq!(shell.output_of("mkdir x && cd $_ && basename $PWD"), "x");
    shell.run(": last");
    assert_eq!(shell.output_of("echo $_"), "last");
}

fn no_job_is_left(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.run("true");
    let count = if flavour == Flavour::Nu { "job list | length" } else { "jobs -p | wc -l" };
    assert_eq!(shell.output_of(count).trim(), "0");
}

fn a_strict_shell_stays_silent_and_alive(flavour: Flavour) {
    let strict = flavour.pick(
        "setopt nounset ksh_arrays err_exit warn_create_global sh_word_split; trap 'echo trapped' ZERR",
        "set -eEu -o pipefail; shopt -s failglob; trap 'echo trapped' ERR",
        "",
        "",
    );
    let mut shell = Shell::start(flavour, &[strict, &flavour.init()]);
    assert_eq!(shell.screen(), format!("{BIRD}\n{PROMPT}"));
    assert_eq!([shell.run("false && true"), shell.run("")], [BIRD, BIRD]);
    shell.home.write_script("broken", "echo oops >&2; exit 9");
    shell.home.link("bin/canary", shell.home.path("broken"));
    assert_eq!([shell.run("true"), shell.run("echo alive")], ["", "alive"]);
}

fn options_traps_bindings_and_prompts_are_untouched(flavour: Flavour) {
    let describe = flavour.pick(
        "setopt; trap; bindkey; echo $PS1 $PS2 $RPS1 $HISTSIZE; env",
        "set +o; shopt; trap; bind -p; echo $PS1 $PS2 $PS4 $HISTCONTROL $HISTTIMEFORMAT; env",
        "",
        "",
    );
    let mut shell =
        Shell::start(flavour, &["trap true USR1", &format!("describe() {{ {describe}; }}")]);
    shell.run("describe > before");
    shell.run(&flavour.init());
    shell.run("describe > after");
    // bash 3.2 lists its bindings in Latin-1.
    let read = |name| std::fs::read(shell.home.path(name)).unwrap().escape_ascii().to_string();
    assert!(read("before").contains("USR1"));
    assert_eq!(read("after"), read("before"));
}

fn a_deleted_or_failing_binary_is_silence_and_a_repointed_link_works(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    std::fs::remove_file(shell.home.path("bin/canary")).unwrap();
    assert_eq!(shell.run("true"), "");

    shell.home.write_script("broken", "echo oops >&2; exit 9");
    shell.home.link("bin/canary", shell.home.path("broken"));
    assert_eq!(shell.run("true"), "");

    shell.spy();
    assert_eq!(shell.run("true"), BIRD);
    assert!(shell.home.read("calls").starts_with("call from"));
}

fn ctrl_c_gets_the_prompt_back_from_a_hung_binary(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.home.write_script("hung", "echo hanging > /dev/tty; exec sleep 600");
    shell.home.link("bin/canary", shell.home.path("hung"));
    shell.terminal.send("true\r");
    shell.terminal.wait_until("the hang", |screen| screen.ends_with("hanging"));
    shell.terminal.press_until("\x03", |screen| screen.ends_with(PROMPT));

    shell.home.link("bin/canary", BINARY);
    assert_eq!(shell.output_of("echo alive"), "alive");
}

fn the_binary_may_live_at_any_path(flavour: Flavour) {
    let mut home = Home::new();
    let odd = r#"it's a "$(touch owned)" `path` \' * é!"#;
    home.link(&format!("{odd}/canary"), BINARY);
    let path = format!("{}:/usr/bin:/bin", home.path(odd).display());
    home.set("PATH", path);
    let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
    assert_eq!(shell.run("cd /"), BIRD);
    assert!(!shell.home.path("owned").exists());
}

fn disabling_it_or_a_dumb_terminal_spawns_nothing(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    shell.spy();
    let posix = "CANARY_DISABLED=1";
    assert_eq!(
        shell.run(flavour.pick(
            posix,
            posix,
            "set CANARY_DISABLED 1",
            "$env.CANARY_DISABLED = true"
        )),
        ""
    );
    assert_eq!(shell.run(&flavour.export(&[("TERM", "dumb"), ("CANARY_DISABLED", "Off")])), "");
    assert_eq!(shell.home.read("calls"), "");
    assert!(shell.run(&flavour.export(&[("TERM", "xterm")])).ends_with(BIRD));
    assert_eq!(shell.commands(), 1);
}

fn a_script_gets_no_hook(flavour: Flavour) {
    let home = Home::new();
    home.link("bin/canary", BINARY);
    let list = flavour.pick(
        "functions; set",
        "declare -f; set",
        "functions --all; set --names",
        "$env | columns | to text",
    );
    home.write("script", format!("{}\n{list}\n", flavour.init()));
    let output = flavour.command(&home).arg("script").output().unwrap();
    let defined = String::from_utf8_lossy(&output.stdout);
    assert!(defined.contains("PATH") && !defined.contains("__canary") && output.stderr.is_empty());
}

fn a_child_that_inherits_prompt_command_is_silent(flavour: Flavour) {
    let mut home = Home::new();
    home.set("PROMPT_COMMAND", "echo mine");
    let not_found =
        "command_not_found_handle() { echo missing; }; export -f command_not_found_handle";
    let mut shell = Shell::start_in(home, flavour, &[not_found, &flavour.init()]);
    shell.run("export PROMPT_COMMAND PS0 PS1");
    assert_eq!([shell.run("$BASH --norc -u"), shell.run("echo child")], ["mine", "child\nmine"]);
}
