//! The recipes in docs/appearance.md, as they stand there, and vim's plugin.

use super::{Flavour, Shell, Terminal, on_path, tool};
use crate::support::{BINARY, Home, eventually, in_repository};

/// Each shell would make something else of it, were it expanded.
const NAME: &str = r"%~ $(touch ran) `touch ran` \w !";

in_shells!(all: a_plain_prompt_takes_the_bird_and_its_line_as_text, so_does_starship);

fn recipe(language: &str) -> String {
    let page = std::fs::read_to_string(in_repository("docs/appearance.md")).unwrap();
    let recipes = page.split_once("## In your own prompt").unwrap().1;
    recipes.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().into()
}

/// Its bird has died, and so will say its last words at the next prompt.
fn home_with_a_line() -> Home {
    let mut home = Home::new();
    home.write(".canary/more-phrases/xx/states/dead.txt", NAME);
    home.set("CANARY_LANG", "xx").set("CANARY_PROMPT", "variable").work(400);
    home.unset("CANARY_QUIET").set("TERM", "xterm-256color").set("LANG", "C.UTF-8");
    home.link("bin/canary", BINARY);
    home
}

fn assert_the_first_prompt_says_it(home: Home, flavour: Flavour, rc: &[&str]) {
    home.write(flavour.rc_file(), format!("{}\n{}\n", flavour.plain_prompt(), rc.join("\n")));
    let mut terminal = Terminal::spawn(&flavour.command(&home));
    // For root, bash draws the `\$` that starship has escaped as `#`.
    let shown = |screen: &str| screen.replace('#', "$").contains(&format!("▐ x ▌v  ⌐ {NAME}"));
    let screen = terminal.wait_until("the line", |it| shown(it) && it.contains("ready>"));
    assert_eq!((screen.lines().count(), home.path("ran").exists()), (1, false), "{screen}");
}

fn a_plain_prompt_takes_the_bird_and_its_line_as_text(flavour: Flavour) {
    assert_the_first_prompt_says_it(
        home_with_a_line(),
        flavour,
        &[&recipe(flavour.name()), &flavour.init()],
    );
}

fn so_does_starship(flavour: Flavour) {
    let home = home_with_a_line();
    let own = "format = '${env_var.CANARY_BIRD}ready> '\nadd_newline = false\n";
    home.write(".config/starship.toml", own.to_owned() + &recipe("toml"));
    let starship = flavour.load(&format!("'{}' init", tool("shells/bin/starship").display()));
    assert_the_first_prompt_says_it(home, flavour, &[&flavour.init(), &starship]);
}

#[test]
fn so_does_a_stand_in_for_powerlevel10k() {
    // Like the real one, it builds its first prompt before the hook has run.
    let theme = "setopt prompt_subst; p10k() { RPROMPT=$@[-1] }; draw() { prompt_$POWERLEVEL9K_RIGHT_PROMPT_ELEMENTS[1] }; precmd_functions+=(draw)";
    assert_the_first_prompt_says_it(
        home_with_a_line(),
        Flavour::Zsh,
        &[theme, &recipe("sh"), &Flavour::Zsh.init()],
    );
}

#[test]
fn under_an_instant_prompt_the_first_prompt_has_its_bird_and_nothing_is_printed() {
    let mut home = Home::new();
    home.set("CANARY_PROMPT", "variable");
    let theme = "restore() { [[ -t 1 ]] || exec >&9; PS1=\"$CANARY_BIRD ready> \" }; precmd_functions+=(restore)";
    let shell =
        Shell::start_in(home, Flavour::Zsh, &["exec 9>&1 >~/held", &Flavour::Zsh.init(), theme]);
    assert_eq!((shell.screen(), shell.home.read("held")), ("▐ O ▌>  ♪ ready>".into(), "".into()));
}

#[test]
fn tmux_finds_canary_off_its_path_shows_the_line_and_counts_nothing() {
    let home = home_with_a_line();
    home.run(&["prompt"]);
    home.sh("mkdir .local; mv bin .local");
    // The server ends with the terminal, even if the test fails.
    home.write(".tmux.conf", recipe("tmux") + "set -g exit-unattached on\n");
    let before = home.fingerprint(".canary");
    let mut terminal =
        Terminal::spawn(home.command(on_path("tmux")).args(["-u", "-S", "socket", "new", "cat"]));
    terminal.wait_until("the bird", |screen| screen.ends_with(&format!("▐ x ▌v  {NAME}")));
    assert_eq!(home.fingerprint(".canary"), before);
}

#[test]
fn the_notification_names_the_new_band() {
    let mut home = Home::new();
    home.link("bin/canary", BINARY);
    home.write_script("bin/notify-send", r#"echo "$1" >> ~/told"#);
    home.sh(recipe("console").trim_start_matches("$ "));
    home.work(60);
    eventually("the notification", || home.read("told") == "canary is chirpy\n");
}

#[test]
fn vims_plugin_shows_the_bird_and_keeps_it_from_resting() {
    let mut home = Home::new();
    home.link(".vim/pack/canary/start/canary", in_repository("editors/vim"));
    home.write(".vimrc", "set laststatus=2 statusline=%{canary#line()}\n");
    home.link(".local/bin/canary", BINARY);
    home.set("TERM", "xterm-256color").set("LANG", "C.UTF-8").work(60);
    home.now += 290;
    let mut terminal = Terminal::spawn(&home.command(on_path("vim")));
    terminal.wait_until("vim", |screen| screen.contains("▐ ^ ▌>"));
    for word in ["ione", " two", " three"] {
        terminal.send(word);
        terminal.wait_until("the typing", |screen| {
            screen.contains(&word[1..]) && home.journal().contains("presence")
        });
    }
    home.now += 290;
    assert_eq!(
        (home.status()["resting"].as_bool(), home.today("active_minutes")),
        (Some(false), 64)
    );
}
