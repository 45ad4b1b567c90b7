//! The recipes in docs/other-programs.md, as they stand there, and vim's plugin.

use super::{Flavour, Shell, Terminal, on_path, tool};
use crate::support::{BINARY, Home, in_repository};

fn home_with_recipe(language: &str, file: &str) -> Home {
    let page = std::fs::read_to_string(in_repository("docs/other-programs.md")).unwrap();
    let recipe =
        page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let mut home = Home::new();
    home.write(file, recipe);
    home.link("bin/canary", BINARY);
    home.set("TERM", "xterm-256color").set("LANG", "C.UTF-8").work(60);
    home
}

#[test]
fn tmux_shows_the_bird_in_its_status_bar_and_counts_nothing() {
    let home = home_with_recipe("tmux", ".tmux.conf");
    // The server ends with the terminal, even if the test fails.
    home.append(".tmux.conf", "set -g exit-unattached on\n");
    let before = home.fingerprint(".canary");
    let mut terminal =
        Terminal::spawn(home.command(on_path("tmux")).args(["-u", "-S", "socket", "new", "cat"]));
    terminal.wait_until("the bird", |screen| screen.ends_with("▐ ^ ▌>  ♪"));
    assert_eq!(home.fingerprint(".canary"), before);
}

#[test]
fn starship_shows_the_bird_in_its_prompt() {
    let mut home = home_with_recipe("toml", "recipe");
    let own = "format = '${custom.canary}ready> '\nadd_newline = false\ncommand_timeout = 60000\n";
    home.write(".config/starship.toml", own.to_owned() + &home.read("recipe"));
    home.set("CANARY_MIN_SCORE", 101);
    let starship = Flavour::Zsh.load(&format!("'{}' init", tool("shells/bin/starship").display()));
    let shell = Shell::start_in(home, Flavour::Zsh, &[&starship, &Flavour::Zsh.init()]);
    assert_eq!(shell.screen(), "▐ ^ ▌>  ♪ ready>");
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
