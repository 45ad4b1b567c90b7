//! The help in groups, and the manual page. Both are made from the grammar.

use clap::Command;

const GROUPS: [(&str, &str); 4] = [
    ("Daily", "status why days rest aviary worked rested undo reset demo"),
    (
        "Setup",
        "setup config doctor watch chrono forget uninstall settings init completions man version",
    ),
    ("Writing lines", "preview lint sim"),
    ("For other programs", "score line mcp inspect prompt record statusline hook touch here"),
];

const FIRST_STEPS: &str = "\
`canary setup` puts the bird above your prompt. Some settings to try:
  canary config prompt change   draw only when something has changed
  canary config compact on      draw on one row
  canary config show_score on   add the number
  canary config quiet on        never speak
All of them are in docs/settings.md, in canary's source folder.";

pub fn in_groups(grammar: Command) -> Command {
    let mut groups = String::new();
    for (title, names) in GROUPS {
        groups += &format!("{title}:\n");
        for command in named(names, &grammar) {
            groups += &format!("  {:<13}{}\n", command.get_name(), about(command));
        }
        groups.push('\n');
    }
    let template = "{about}\n\n{usage-heading} {usage}\n\n".to_owned()
        + &groups
        + "Options:\n{options}{after-help}";
    grammar.help_template(template).after_help(FIRST_STEPS)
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
    for (title, names) in GROUPS {
        page += &format!(".SH {}\n", title.to_uppercase());
        page.extend(named(names, &grammar).map(man_entry));
    }
    page + ".SH FILES\n.TP\n~/.canary\nThe state, and the settings in config.\n\
            .TP\n~/.config/canary/config\nMore settings, which the first file outranks.\n"
}

fn man_entry(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
    let mut entry = format!(".TP\n.B {}\n{}\n.RS\n", roff(&usage), roff(&about(command)));
    for argument in command.get_arguments().filter(|it| !it.is_hide_set() && it.get_id() != "help")
    {
        let help = argument.get_help().unwrap_or_default().to_string();
        entry += &format!(".TP\n{}\n{}\n", roff(&argument.to_string()), roff(&help));
    }
    entry + ".RE\n"
}

fn named<'a>(names: &'a str, grammar: &'a Command) -> impl Iterator<Item = &'a Command> {
    names.split(' ').filter_map(|name| grammar.find_subcommand(name))
}

fn about(command: &Command) -> String {
    command.get_about().unwrap_or_default().to_string()
}

/// `\&` keeps a leading dot from starting a request.
fn roff(text: &str) -> String {
    format!("\\&{}", text.replace('\\', "\\e").replace('-', "\\-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let grammar = crate::cli::grammar();
        let shown = grammar.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name);
        let mut names =
            [shown.collect(), Vec::from_iter(GROUPS.iter().flat_map(|it| it.1.split(' ')))];
        names.iter_mut().for_each(|it| it.sort_unstable());
        assert_eq!(names[0], names[1]);
    }
}
