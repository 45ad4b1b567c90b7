//! The hook beside other tools' hooks.

use super::{BIRD, Flavour, PROMPT, Shell, on_path, tool};
use crate::support::Home;

in_shells!(all: starship_works_loaded_before_or_after, direnv_works_loaded_before_or_after);
in_shells!(bash:
    an_existing_prompt_command_runs_once_in_any_form,
    an_existing_debug_trap_and_ps0_run_once_for_the_typed_command,
    a_debug_trap_armed_by_a_hook_still_sees_the_typed_command,
    a_hook_joined_on_later_keeps_running,
    bash_preexec_works_loaded_before_or_after,
);
in_shells!([zsh]: nothing_is_printed_under_an_instant_prompt);

fn in_both_orders(flavour: Flavour, neighbour: &str, check: impl Fn(Shell)) {
    for rc in [[neighbour, &flavour.init()], [&flavour.init(), neighbour]] {
        let home = Home::new();
        let format = format!("format = '${{status}}{PROMPT} '\nadd_newline = false");
        let status = "[status]\ndisabled = false\nformat = 'status $status '";
        home.write(".config/starship.toml", format!("{format}\nscan_timeout = 60000\n{status}"));
        check(Shell::start_in(home, flavour, &rc));
    }
}

fn starship_works_loaded_before_or_after(flavour: Flavour) {
    let starship = flavour.load(&format!("'{}' init", tool("shells/bin/starship").display()));
    in_both_orders(flavour, &starship, |mut shell| {
        assert_eq!(shell.run("sh -c 'exit 7'"), BIRD);
        assert!(shell.screen().ends_with("\nstatus 7 ready>"), "{}", shell.screen());
        assert_eq!([shell.run(""), shell.load_again(flavour), shell.run("true")], [BIRD; 3]);
        assert_eq!(shell.commands(), 3);
    });
}

fn direnv_works_loaded_before_or_after(flavour: Flavour) {
    // direnv has no hook for nushell, whose own manual gives one like this.
    let direnv = if flavour == Flavour::Nu {
        "$env.config.hooks.pre_prompt ++= [{|| direnv export json | from json | default {} | load-env }]".into()
    } else {
        flavour.load(&format!("'{}' hook", on_path("direnv").display()))
    };
    in_both_orders(flavour, &direnv, |mut shell| {
        shell.home.write("project/.envrc", "export SEAM=coal");
        shell.run("cd project; direnv allow");
        assert_eq!((shell.output_of("printenv SEAM"), shell.commands()), ("coal".into(), 2));
    });
}

fn bash_preexec_works_loaded_before_or_after(flavour: Flavour) {
    let preexec = format!(
        "source '{}'; preexec() {{ echo \"before $1\"; }}; precmd() {{ echo \"after $?\"; }}",
        tool("bash-preexec.sh").display()
    );
    in_both_orders(flavour, &preexec, |mut shell| {
        for _ in 0..2 {
            let rows = shell.run("false");
            let others: Vec<_> = rows.lines().filter(|row| !BIRD.contains(row)).collect();
            assert_eq!((others, rows.matches(BIRD).count()), (vec!["before false", "after 1"], 1));
        }
        assert_eq!(shell.commands(), 2);
    });
}

fn an_existing_prompt_command_runs_once_in_any_form(flavour: Flavour) {
    let mut forms =
        vec!["'echo one; echo two'", "'echo one; echo two; '", "'echo one; echo two # why'"];
    forms.extend(
        (flavour == Flavour::Bash && !flavour.is_bash_3()).then_some("('echo one' 'echo two')"),
    );
    for form in forms {
        let mut shell =
            Shell::start(flavour, &[&format!("PROMPT_COMMAND={form}"), &flavour.init()]);
        assert_eq!((shell.output_of("true"), shell.commands()), ("one\ntwo".into(), 1), "{form}");
    }
}

fn an_existing_debug_trap_and_ps0_run_once_for_the_typed_command(flavour: Flavour) {
    let trap = r#"trap '[[ $BASH_COMMAND != "true typed" ]] || echo trapped' DEBUG"#;
    let mut shell = Shell::start(flavour, &[trap, r"PS0='starting\n'", &flavour.init()]);
    let expected = if flavour.is_bash_3() { "trapped" } else { "starting\ntrapped" };
    assert_eq!([(); 2].map(|()| shell.output_of("true typed")), [expected; 2]);
    assert!(shell.home.journal().contains(" length 10 id="), "{}", shell.home.journal());
}

/// powerlevel10k sends stdout to a file until a last hook gives the terminal back.
fn nothing_is_printed_under_an_instant_prompt(flavour: Flavour) {
    let restore = "restore() { exec >&$saved }; precmd_functions+=(restore)";
    let mut shell = Shell::start(flavour, &["exec {saved}>&1 >captured", &flavour.init(), restore]);
    assert_eq!((shell.screen(), shell.home.read("captured")), (PROMPT.into(), String::new()));
    assert_eq!(shell.run("true"), BIRD);
}

fn a_debug_trap_armed_by_a_hook_still_sees_the_typed_command(flavour: Flavour) {
    let trap = r#"trap '[[ -z $armed ]] || echo "saw $BASH_COMMAND"; armed=' DEBUG"#;
    let mut shell = Shell::start(flavour, &[trap, "PROMPT_COMMAND='armed=1'", &flavour.init()]);
    assert_eq!(
        [shell.output_of("true 1"), shell.output_of("true 2")],
        ["saw true 1", "saw true 2"]
    );
}

fn a_hook_joined_on_later_keeps_running(flavour: Flavour) {
    for joint in ["; ", ";", " && ", "\n"] {
        let join =
            format!("PROMPT_COMMAND=\"${{PROMPT_COMMAND:+$PROMPT_COMMAND{joint}}}echo later\"");
        let mut shell = Shell::start(flavour, &[&flavour.init(), &join]);
        assert_eq!(shell.run("true").replace(BIRD, "").trim(), "later", "{joint}");
        assert_eq!(shell.birds(), 2);
    }
}
