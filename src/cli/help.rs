//! The help and the manual page. Both are made from clap's grammar and the table of settings.

use clap::{Arg, Command};

use crate::settings::Name;

/// A title, and the names of the commands under it, parted by spaces.
type Group = (&'static str, &'static str);

/// The commands that a person types, which `canary --help` shows.
const COMMON: &[Group] = &[
    ("Daily", "status why days weeks rest aviary"),
    ("Corrections", "worked rested undo reset forget"),
    ("Setup", "setup import sync config doctor uninstall"),
    ("Trying it out", "demo preview sim"),
];

/// The commands that `canary help --all` adds.
const OTHERS: &[Group] = &[
    ("Seldom needed", "watch chrono lint inspect settings init completions man version"),
    ("For other programs", "score line mcp prompt record statusline hook touch here"),
];

const FIRST_STEPS: &str = "\
`canary setup` is the first step, and puts the bird above your prompt. Some settings to try:
  canary config prompt change   draw only when something has changed
  canary config compact on      draw on one row
  canary config show_score on   add the number
  canary config quiet on        never speak
`canary config` lists them all, and says what each does.";

pub fn with_common_commands(grammar: Command) -> Command {
    let list = list(COMMON, &grammar) + "`canary help --all` lists the other commands too.\n\n";
    with_list(grammar, &list)
}

pub fn of_all_commands(grammar: Command) -> String {
    let list = list(COMMON, &grammar) + &list(OTHERS, &grammar);
    with_list(grammar, &list).render_help().to_string()
}

fn with_list(grammar: Command, list: &str) -> Command {
    let usage = "{about}\n\n{usage-heading} {usage}\n\n";
    let options = "Options:\n{options}{after-help}";
    grammar.help_template([usage, list, options].concat()).after_help(FIRST_STEPS)
}

fn list(groups: &[Group], grammar: &Command) -> String {
    let mut list = String::new();
    for (title, names) in groups {
        list += &format!("{title}:\n");
        for command in named(names, grammar) {
            list += &format!("  {:<13}{}\n", command.get_name(), about(command));
        }
        list.push('\n');
    }
    list
}

pub fn man_page(mut grammar: Command) -> String {
    grammar.build();
    let mut page = format!(
        ".TH CANARY 1 \"\" \"canary {}\"\n.SH NAME\ncanary \\- a fatigue gauge in the shape of a bird\n\
         .SH SYNOPSIS\n.B canary\n[COMMAND]\n.SH DESCRIPTION\n{}\n.PP\n.nf\n{}\n.fi\n",
        env!("CARGO_PKG_VERSION"),
        roff(&about(&grammar)),
        roff(FIRST_STEPS)
    );
    for (title, names) in COMMON.iter().chain(OTHERS) {
        page += &format!(".SH {}\n", title.to_uppercase());
        page.extend(named(names, &grammar).map(man_entry));
    }
    page += ".SH SETTINGS\nEach is a variable in the environment, or a line in a config file.\n";
    for name in Name::ALL {
        page += &format!(".TP\n.B {}\n{}\n", name.variable(), roff(name.about()));
    }
    page + ".SH FILES\n.TP\n~/.canary\nThe state, and the settings in config.\n\
            .TP\n~/.config/canary/config\nMore settings, which the first file outranks.\n"
}

fn man_entry(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
    let mut entry = format!(".TP\n.B {}\n{}\n.RS\n", roff(&usage), roff(&about(command)));
    for argument in command.get_arguments().filter(|argument| is_shown(argument)) {
        let help = argument.get_help().unwrap_or_default().to_string();
        entry += &format!(".TP\n{}\n{}\n", roff(&argument.to_string()), roff(&help));
    }
    entry + ".RE\n"
}

fn is_shown(argument: &Arg) -> bool {
    !argument.is_hide_set() && argument.get_id() != "help"
}

fn named<'a>(names: &'a str, grammar: &'a Command) -> impl Iterator<Item = &'a Command> {
    names.split(' ').filter_map(|name| grammar.find_subcommand(name))
}

fn about(command: &Command) -> String {
    command.get_about().unwrap_or_default().to_string()
}

/// Escapes text for roff. `\&` keeps a leading dot from starting a request.
fn roff(text: &str) -> String {
    format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let grammar = crate::cli::grammar();
        let shown = grammar.get_subcommands().filter(|command| !command.is_hide_set());
        let mut shown: Vec<_> = shown.map(Command::get_name).collect();
        let mut grouped: Vec<_> =
            COMMON.iter().chain(OTHERS).flat_map(|(_, names)| names.split(' ')).collect();
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(shown, grouped);
    }

    #[test]
    fn the_short_help_stays_short() {
        assert!(COMMON.iter().flat_map(|(_, names)| names.split(' ')).count() <= 20);
    }
}
