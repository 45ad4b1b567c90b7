//! What is drawn, and what is counted.

use super::{BIRD, Flavour, PROMPT, Shell};
use crate::support::{BINARY, Home, in_repository};

in_shells!(all:
    the_bird_stands_above_each_prompt_and_wilts,
    a_command_is_measured_in_characters_and_its_text_goes_nowhere,
    enter_ctrl_c_ctrl_l_and_a_resize_count_nothing_and_repeat_no_bird,
    loading_the_hook_twice_gives_one_bird_and_one_count,
    a_reset_variable_works_once,
    typing_into_a_command_is_told_from_waiting_for_it,
    the_frame_fits_the_terminal,
    a_scenario_typed_in_scores_as_its_direct_replay_does,
    the_last_words_stand_above_one_prompt,
);
in_shells!([zsh bash bash_4_4]: a_command_hidden_from_history_counts_and_stays_hidden);
in_shells!(bash:
    sourcing_an_rc_that_resets_prompt_command_gives_one_bird_and_one_count,
    the_bird_starts_on_a_fresh_row,
);

fn the_bird_stands_above_each_prompt_and_wilts(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert_eq!(shell.screen(), format!("{BIRD}\n{PROMPT}"));
    assert_eq!(shell.output_of("echo hello"), "hello");
    shell.home.work(260);
    let later = flavour.export(&[("CANARY_NOW", &shell.home.now.to_string())]);
    assert_eq!(shell.run(&later), " ▗▓▓▓▖\n▐ ~ ▌>  ♪");
}

fn a_command_is_measured_in_characters_and_its_text_goes_nowhere(flavour: Flavour) {
    let export_all = flavour.pick("set -a", "set -a", "", "");
    let mut shell = Shell::start(flavour, &[export_all, &flavour.init()]);
    shell.spy();
    shell.run("env true hush-hush é漢 9012345678901234");
    shell.run("");
    assert!(shell.home.journal().contains(" 38 id="), "{}", shell.home.journal());
    assert_eq!(shell.commands(), 1);

    // Both calls are children of the shell itself: one fork and one exec for each prompt.
    let calls = shell.home.read("calls");
    let pid = shell.output_of(flavour.pick("echo $$", "echo $$", "echo $fish_pid", "$nu.pid"));
    assert_eq!(calls.matches("call from").count(), 2);
    assert_eq!(calls.matches(&format!("call from {pid}: prompt")).count(), 2);
    assert!(!calls.contains("hush"), "{calls}");
}

fn enter_ctrl_c_ctrl_l_and_a_resize_count_nothing_and_repeat_no_bird(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    assert_eq!(shell.run(""), BIRD);

    shell.terminal.send("half a thought");
    shell.terminal.wait_until("the typing", |screen| screen.ends_with("thought"));
    shell.terminal.press_until("\x03", |screen| screen.ends_with(PROMPT));
    shell.run("");
    // fish 3 starts a new prompt here without announcing one, so it alone may lack a bird.
    let unannounced = usize::from(flavour == Flavour::Fish);
    assert!((0..=unannounced).contains(&(shell.prompts() - shell.birds())), "{}", shell.screen());

    shell.spy();
    shell.terminal.resize(90);
    shell.terminal.send("\x0c");
    shell.terminal.wait_until("a clear screen", |screen| screen.ends_with(PROMPT));
    shell.terminal.send("echo marker\r");
    shell.terminal.wait_until("the marker", |it| it.contains("\nmarker\n") && it.ends_with(PROMPT));
    assert_eq!((shell.home.read("calls").matches("call from").count(), shell.commands()), (1, 1));
}

fn loading_the_hook_twice_gives_one_bird_and_one_count(flavour: Flavour) {
    let mut shell = Shell::start(flavour, &[&flavour.init(), &flavour.init()]);
    assert_eq!(shell.load_again(flavour), BIRD);
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 2));
}

fn sourcing_an_rc_that_resets_prompt_command_gives_one_bird_and_one_count(flavour: Flavour) {
    let mut shell = Shell::start(flavour, &["PROMPT_COMMAND='true'", &flavour.init()]);
    assert_eq!(shell.run("source ~/.bashrc"), BIRD);
    assert_eq!((shell.run("true"), shell.commands()), (BIRD.into(), 2));
}

fn a_reset_variable_works_once(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    let show = if flavour == Flavour::Nu {
        "$\"[($env.CANARY_RESET?)]\""
    } else {
        "echo \"[$CANARY_RESET]\""
    };
    let posix = ["CANARY_RESET=1", "export CANARY_RESET=1"];
    for reset in flavour.pick(
        posix,
        posix,
        ["set CANARY_RESET 1", "set -Ux CANARY_RESET 1"],
        ["$env.CANARY_RESET = 1", "$env.CANARY_RESET = true"],
    ) {
        shell.run("true");
        shell.run(reset);
        assert_eq!(shell.commands(), 0);
        assert_eq!((shell.output_of(show), shell.commands()), ("[]".into(), 1));
    }
}

fn typing_into_a_command_is_told_from_waiting_for_it(flavour: Flavour) {
    let mut home = Home::new();
    // The access time moves only every eight seconds, unless it is first set far back.
    home.write_script("bin/slow", "touch -a -t 200001010000 \"$(tty)\"; sleep 3; \"$@\"");
    home.set("CANARY_NOW", "");
    let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
    shell.run("slow true");

    let prompts = shell.prompts();
    shell.terminal.send("slow sh -c 'echo listening; read line'\r");
    shell.terminal.wait_until("the reader", |screen| screen.ends_with("\nlistening"));
    shell.terminal.send("typed\r");
    shell.wait_for_prompt_after(prompts);

    let journal = shell.home.journal();
    let commands = journal.lines().filter(|line| line.contains("command"));
    let details: Vec<_> = commands
        .map(|line| line.split(' ').skip(4).filter(|word| !word.contains('=')).count())
        .collect();
    // Without PS0, bash cannot tell when a command began.
    assert_eq!(details, [0, if flavour.is_bash_3() { 0 } else { 2 }], "{journal}");
}

fn the_frame_fits_the_terminal(flavour: Flavour) {
    let reserve = flavour.export(&[("CANARY_RESERVE_COLS", "53")]);
    let mut shell = Shell::start(flavour, &[&reserve, &flavour.init()]);
    shell.terminal.resize(60);
    // bash learns of a resize at the latest after an external command.
    shell.run("env true");
    assert_eq!(shell.run("true"), " ▗███▖\n▐ O ▌>");
}

fn a_command_hidden_from_history_counts_and_stays_hidden(flavour: Flavour) {
    let hide = flavour.pick("setopt hist_ignore_space", "HISTCONTROL=ignorespace", "", "");
    let mut shell = Shell::start(flavour, &[hide, &flavour.init()]);
    shell.run("true");
    shell.run(" true hidden");
    assert_eq!(shell.commands(), 2);
    let history = shell.output_of("history");
    assert!(history.contains("true") && !history.contains("hidden"), "{history}");
}

fn the_bird_starts_on_a_fresh_row(flavour: Flavour) {
    let mut shell = Shell::with_hook(flavour);
    for line in ["printf partial", "COLUMNS=40; printf partial"] {
        assert_eq!(shell.run(line), format!("partial\n{BIRD}"));
    }
}

fn the_last_words_stand_above_one_prompt(flavour: Flavour) {
    let mut home = Home::new();
    home.write(".canary/phrases/en/states/dead.txt", r"100%s $HOME \n `done`.");
    home.unset("CANARY_QUIET").work(400);
    let mut shell = Shell::start_in(home, flavour, &[&flavour.init()]);
    assert!(shell.screen().contains("▐ x ▌v  ⌐ 100%s $HOME \\n `done`.\n"), "{}", shell.screen());
    assert_eq!(shell.run("true"), " ▗░░░▖\n▐ x ▌v");
}

fn a_scenario_typed_in_scores_as_its_direct_replay_does(flavour: Flavour) {
    let replay = Home::new().run(&["sim", "real-shells"]);
    let rows = replay.lines().filter_map(|row| row.split_once("│ "));
    let direct: Vec<u64> = rows.filter_map(|(_, row)| row.parse().ok()).collect();

    // The clock comes from a file, since typing a command to move it would be work.
    let mut shell = Shell::with_hook(flavour);
    shell.home.write_script("timed", &format!("CANARY_NOW=$(cat ~/now) exec '{BINARY}' \"$@\""));
    shell.home.link("bin/canary", shell.home.path("timed"));
    let mut typed = Vec::new();
    for line in std::fs::read_to_string(in_repository("sim/real-shells.day")).unwrap().lines() {
        shell.home.write("now", shell.home.now.to_string());
        match line.split_once(' ').unwrap_or((line, "")) {
            ("wait", time) => {
                let (count, unit) = time.split_at(time.len() - 1);
                shell.home.now +=
                    count.parse::<i64>().unwrap() * if unit == "h" { 3600 } else { 60 };
            }
            ("shell" | "enter", text) => drop(shell.run(text)),
            ("canary", "score") => {
                // bash reports a command's length one prompt late.
                shell.run("");
                typed.push(shell.home.score());
            }
            (verb, _) => assert!(verb == "#" || verb == "expect", "{line}"),
        }
    }
    assert_eq!((typed.len(), typed), (4, direct));
}
