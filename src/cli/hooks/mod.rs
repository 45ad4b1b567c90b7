//! The commands that other programs run. Whatever they meet, they exit 0, keep standard error
//! empty, wait on nothing for long, and draw the truest frame they can.

mod agent;
mod arguments;
mod here;
mod line;
pub mod on_change;
mod prompt;
mod record;
mod speech;
mod speech_state;
mod statusline;
mod syntax;
mod touch;

use std::ffi::OsString;
use std::io::IsTerminal;

pub use self::arguments::Request;
pub use self::syntax::clap_commands;
use super::hook_start;
use crate::agents::{self, PayloadBody};
use crate::disabled;
use crate::journal::Journal;
use crate::os::{World, output};
use crate::settings::{self, Name, Settings};
use crate::shells::{Reply, Report, agent_mark};
use crate::state::Declaration;
use crate::time::UnixTime;

pub const FILES: &[Declaration] = &[
    on_change::ANNOUNCED.declaration,
    speech_state::LAST_SPEECH.declaration,
    speech_state::SHUFFLE_STATE.declaration,
];

#[derive(Debug, PartialEq)]
pub enum Hook<'a> {
    Prompt(Report),
    Record(&'a [OsString]),
    StatusLine,
    Line { format: Option<String> },
    Touch,
    Here { is_call: bool },
    Agent(&'a str),
}

struct Context<'a> {
    world: &'a World,
    settings: &'a Settings,
    journal: Journal<'a>,
}

impl Hook<'_> {
    /// Says whether a person ran the hook by hand, and so should be told of a bad argument.
    /// `record` has no bad arguments, because whatever follows it is the command's text.
    pub fn was_typed(&self) -> bool {
        !matches!(self, Self::Record(_)) && std::io::stderr().is_terminal()
    }

    pub fn run(&self, world: &World) {
        leave_quietly_on_panic();
        let settings = settings::load(world);
        let is_from_shell = matches!(self, Self::Prompt(_) | Self::Record(_));
        if is_from_shell && agent_mark(world).is_some() {
            return;
        }
        let journal = super::open_journal(world, &settings);
        let context = &Context { world, settings: &settings, journal };
        // This one look at a file is all that a usual prompt pays for noticing a first command, or
        // a state folder that has been deleted.
        let is_first_use = is_from_shell && !hook_start::is_noted(&context.journal);
        if let Self::Prompt(report) = self
            && is_first_use
            && prompt::has_lost_folder(context, report)
        {
            let _ = output::print(Reply::nothing_new(report, report.folder_used()));
            return;
        }
        if settings.disabled {
            return self.note_being_disabled(context);
        }
        if is_first_use && let Some(started) = self.command_started(world.now.unix) {
            hook_start::note(&context.journal, started);
        }
        let mut frame = String::new();
        match self {
            Self::Prompt(report) => frame = prompt::run(context, report, is_first_use),
            Self::StatusLine => frame = statusline::run(context),
            Self::Line { format } => frame = line::run(context, format.as_deref()),
            Self::Record(words) => record::run(context, words),
            Self::Touch => touch::run(context),
            Self::Agent(name) => agent::run(context, name),
            Self::Here { is_call } => here::run(context, *is_call),
        }
        let _ = output::print(frame);
        on_change::announce_change(world, &settings, &context.journal);
    }

    /// Says when the command began, if the hook reports one.
    fn command_started(&self, now: UnixTime) -> Option<UnixTime> {
        match self {
            Self::Prompt(report) => report.started(now),
            _ => Some(now),
        }
    }

    /// Notes that the bird is disabled: for every session if a config file says so, and for this
    /// session alone if its environment does.
    fn note_being_disabled(&self, Context { world, journal, .. }: &Context) {
        if world.variable(Name::Disabled.variable()).is_none() {
            disabled::note_disabled(journal.state, None, world.now.unix);
            if let Self::Prompt(report) = self {
                let _ = output::print(Reply::nothing_new(report, prompt::folder_in_use(journal)));
            }
            return;
        }
        let body = match self {
            Self::StatusLine => PayloadBody::from_stdin(world, None),
            Self::Agent(name) => PayloadBody::from_stdin(world, agents::named(name)),
            _ => None,
        };
        let Some(PayloadBody { agent, payload: Some(payload) }) = body else { return };
        // Only a transcript or an import could bring that time in afterwards.
        if let Some(info) = payload.session_info(agent)
            && (info.transcript.is_some() || agent.history().is_some())
        {
            let session = disabled::Session { key: info.key(), agent: agent.name() };
            disabled::note_disabled(journal.state, Some(session), world.now.unix);
        }
    }
}

/// Draws the bird for Codex's footer. That server runs for hours, so each call reads the clock and
/// the settings afresh.
pub fn footer(payload: &str) -> String {
    let world = &World::observe();
    let settings = &settings::load(world);
    if settings.disabled {
        return String::new();
    }
    let context = Context { world, settings, journal: super::open_journal(world, settings) };
    statusline::draw(&context, PayloadBody::read(payload, world, agents::named("codex")))
}

/// Makes a panic end in success, since even a bug must not reach the prompt. A debug build does
/// report it, so that the tests see it.
fn leave_quietly_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if cfg!(debug_assertions) {
            report(panic);
        }
        std::process::exit(0)
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_in_a_hook_still_ends_in_success() {
        let output = crate::testing::after_panic(leave_quietly_on_panic);
        assert!(output.status.success());
        assert_eq!(output.stderr.is_empty(), !cfg!(debug_assertions));
    }
}
