//! The commands that other programs run. Whatever they meet, they exit 0, keep standard error
//! empty, wait on nothing for long, and draw the truest frame they can.

mod line;
mod prompt;
mod record;
mod speech;
mod statusline;
mod touch;

use std::ffi::OsString;

use crate::output;
use crate::settings::Settings;
use crate::shell::Report;
use crate::store::Store;
use crate::world::World;

pub enum Hook<'a> {
    Prompt(Report),
    Record(&'a [OsString]),
    StatusLine,
    Line,
    Touch,
}

struct Context<'a> {
    world: &'a World,
    settings: &'a Settings,
    store: Store<'a>,
}

impl<'a> Hook<'a> {
    /// Hooks are picked out ahead of clap, which is slower and would complain of bad flags.
    pub fn requested(args: &'a [OsString]) -> Option<Self> {
        let [_, name, rest @ ..] = args else { return None };
        if rest.first().is_some_and(|flag| flag == "--help" || flag == "-h") {
            return None;
        }
        match name.to_str()? {
            "prompt" => Some(Self::Prompt(Report::from_flags(rest))),
            "record" => Some(Self::Record(rest.strip_prefix(&["--".into()]).unwrap_or(rest))),
            "statusline" => Some(Self::StatusLine),
            "line" => Some(Self::Line),
            "touch" => Some(Self::Touch),
            _ => None,
        }
    }

    pub fn run(&self, world: &World) {
        // Even a bug must not reach the prompt. Debug builds let it, so that the tests see it.
        if !cfg!(debug_assertions) {
            std::panic::set_hook(Box::new(|_| std::process::exit(0)));
        }
        let settings = Settings::load(world);
        if settings.disabled {
            return;
        }
        let store = Store::new(&settings.paths, settings.rules, world.now.unix);
        let context = &Context { world, settings: &settings, store };
        let frame = match self {
            Self::Prompt(report) => prompt::run(context, report),
            Self::Record(words) => return record::run(context, words),
            Self::StatusLine => statusline::run(context),
            Self::Line => line::run(context),
            Self::Touch => return touch::run(context),
        };
        let _ = output::print(frame);
    }
}
