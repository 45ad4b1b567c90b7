//! The one description of each hook's arguments. A hook reads its arguments by it, and clap's
//! help, completions and complaints are made from it.

use std::ffi::OsString;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, Command, value_parser};

use super::Hook;
use super::arguments::Arguments;
use super::line::checked_format;
use crate::agents::AGENTS;
use crate::shells::{LateLength, Report};

pub struct Syntax {
    pub name: &'static str,
    about: &'static str,
    pub flags: &'static [Flag],
    pub operand: Operand,
    pub hook: for<'a> fn(&Arguments<'a>) -> Hook<'a>,
}

pub struct Flag {
    /// The flag's name, without its dashes.
    pub name: &'static str,
    help: &'static str,
    pub value: Option<Value>,
}

pub struct Value {
    name: &'static str,
    /// Makes clap's check of the value, which only a person who types the hook is told of.
    parser: fn() -> ValueParser,
    /// The value is the person's own text, whatever it begins with.
    pub is_text: bool,
}

/// What a hook takes apart from its flags.
#[derive(PartialEq)]
pub enum Operand {
    None,
    AgentName,
    /// The words of a command, which run to the end of the arguments.
    CommandText,
}

pub const HOOKS: [Syntax; 7] = [
    Syntax {
        name: "prompt",
        about: "Hook: draw the frame that goes above a shell prompt",
        flags: &[RAN_FOR, LENGTH, RECEIPT, FRESH_ROW, LATE, SHOWED, UNSEEN],
        operand: Operand::None,
        hook: |arguments| Hook::Prompt(report(arguments)),
    },
    Syntax {
        name: "record",
        about: "Hook: report one command; only its length is kept",
        flags: &[],
        operand: Operand::CommandText,
        hook: |arguments| Hook::Record(arguments.command_text()),
    },
    Syntax {
        name: "statusline",
        about: "Hook: read an agent's payload and draw its status line",
        flags: &[],
        operand: Operand::None,
        hook: |_| Hook::StatusLine,
    },
    Syntax {
        name: "hook",
        about: "Hook: take an agent's event on standard input; prints nothing",
        flags: &[],
        operand: Operand::AgentName,
        hook: |arguments| Hook::Agent(arguments.agent_name()),
    },
    Syntax {
        name: "line",
        about: "Hook: draw one row for tmux and the like; never counts as work",
        flags: &[FORMAT],
        operand: Operand::None,
        hook: |arguments| Hook::Line { format: arguments.value(&FORMAT) },
    },
    Syntax {
        name: "touch",
        about: "Hook: report that you are at work, from an editor; prints nothing",
        flags: &[],
        operand: Operand::None,
        hook: |_| Hook::Touch,
    },
    Syntax {
        name: "here",
        about: "Hook: report that you are at the screen; prints nothing",
        flags: &[CALL],
        operand: Operand::None,
        hook: |arguments| Hook::Here { is_call: arguments.has(&CALL) },
    },
];

const RAN_FOR: Flag = Flag {
    name: "ran-for",
    help: "Report a command that has just ended, after running this long",
    value: Some(Value { name: "SECONDS", parser: || value_parser!(u32).into(), is_text: false }),
};
const LENGTH: Flag = Flag {
    name: "length",
    help: "That command's length",
    value: Some(Value {
        name: "CHARACTERS",
        parser: || value_parser!(usize).into(),
        is_text: false,
    }),
};
const RECEIPT: Flag = Flag {
    name: "receipt",
    help: "Print a line before the frame, by which --late can name that command",
    value: None,
};
const FRESH_ROW: Flag = Flag {
    name: "fresh-row",
    help: "Start on a fresh row, should the last output have left the cursor inside one",
    value: None,
};
const LATE: Flag = Flag {
    name: "late",
    help: "Report the length of an earlier command",
    value: Some(Value {
        name: "RECEIPT:CHARACTERS",
        parser: || value_parser!(LateLength).into(),
        is_text: false,
    }),
};
const SHOWED: Flag = Flag {
    name: "showed",
    help: "What this shell last showed. A line before the frame then gives the next such word \
           and, after `=`, the bird for CANARY_BIRD",
    value: Some(Value { name: "WORD", parser: ValueParser::string, is_text: false }),
};
const UNSEEN: Flag = Flag {
    name: "unseen",
    help: "The terminal is not ready, as under an instant prompt: give only that line",
    value: None,
};
const FORMAT: Flag = Flag {
    name: "format",
    help: "Lay it out yourself, with {bird}, {band}, {score}, {minutes} and {say}",
    value: Some(Value { name: "TEXT", parser: || checked_format.into(), is_text: true }),
};
const CALL: Flag =
    Flag { name: "call", help: "The person is in a call, which is work", value: None };

fn report(arguments: &Arguments) -> Report {
    Report {
        ran_for: arguments.value(&RAN_FOR),
        length: arguments.value(&LENGTH),
        receipt: arguments.has(&RECEIPT),
        fresh_row: arguments.has(&FRESH_ROW),
        late: arguments.value(&LATE),
        showed: arguments.value(&SHOWED),
        terminal_not_ready: arguments.has(&UNSEEN),
    }
}

/// Describes every hook to clap. A hook's ordinary path never calls this, since it is slow.
pub fn clap_commands() -> impl Iterator<Item = Command> {
    HOOKS.iter().map(Syntax::to_clap)
}

impl Syntax {
    fn to_clap(&self) -> Command {
        let command =
            Command::new(self.name).about(self.about).args(self.flags.iter().map(Flag::to_clap));
        match self.operand {
            Operand::None => command,
            Operand::AgentName => command.arg(
                Arg::new("agent")
                    .value_name("AGENT")
                    .help("The agent that sends it")
                    .required(true)
                    .ignore_case(true)
                    .value_parser(Vec::from_iter(AGENTS.iter().map(|agent| agent.name()))),
            ),
            Operand::CommandText => command.arg(
                Arg::new("text")
                    .value_name("TEXT")
                    .help("The command")
                    .num_args(1..)
                    .action(ArgAction::Append)
                    .last(true)
                    .value_parser(value_parser!(OsString)),
            ),
        }
    }
}

impl Flag {
    fn to_clap(&self) -> Arg {
        let argument = Arg::new(self.name).long(self.name).help(self.help);
        match &self.value {
            None => argument.action(ArgAction::SetTrue),
            Some(value) => argument
                .value_name(value.name)
                .value_parser((value.parser)())
                .allow_hyphen_values(value.is_text),
        }
    }
}
