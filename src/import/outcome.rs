//! What an import found in one source, and the line that tells the person.

use std::collections::BTreeMap;

use super::history::Source;
use crate::hours::Kind;
use crate::os::World;
use crate::text::counted;
use crate::time::UnixTime;

const AFTER_SETUP: &str =
    " from after canary was set up; `canary import --after-setup` adds any that it missed";
const LATER_COMMANDS: &str = "this takes in the time since setup, and so any commands from shells in which the bird was disabled";

/// Why something in a history is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Impossible,
    Damaged,
    Compressed,
    Untimed,
    MadeUp,
    ByAgent,
    BeforeSince,
    Forgotten,
    Summarised,
    Disabled,
    AfterSetup,
}

impl Reason {
    fn describe(self, count: u32) -> String {
        let (noun, why) = match self {
            Self::Impossible => ("impossible time", ""),
            Self::Damaged => ("damaged line", ""),
            Self::Compressed => ("compressed transcript", ", which `unzstd` can unpack"),
            Self::Untimed => ("line", " with no time"),
            Self::MadeUp => ("command", " with a made-up or shifted time"),
            Self::ByAgent => ("command", " that an agent ran"),
            Self::BeforeSince => ("event", " from before --since"),
            Self::Forgotten => ("event", " from days that you deleted"),
            Self::Summarised => ("event", " from days that are stored as totals"),
            Self::Disabled => ("event", " from while the bird was disabled"),
            Self::AfterSetup => ("event", AFTER_SETUP),
        };
        format!("left out {}{why}", counted(count, noun))
    }
}

pub struct Outcome {
    pub(super) source: &'static dyn Source,
    actions: u32,
    /// The actions are commands, rather than prompts.
    has_commands: bool,
    screen_minutes: u32,
    /// The first and the last time that were asked for.
    span: Option<[UnixTime; 2]>,
    pub new: usize,
    pub(super) left_out: BTreeMap<Reason, u32>,
    /// Commands were taken from after the prompt hook took over.
    pub(super) has_later_commands: bool,
    /// The source has times, even if none that were asked for.
    pub(super) has_times: bool,
    pub(super) is_partial: bool,
    pub problems: Vec<anyhow::Error>,
}

impl Outcome {
    pub(super) fn new(source: &'static dyn Source) -> Self {
        Self {
            source,
            actions: 0,
            has_commands: false,
            screen_minutes: 0,
            span: None,
            new: 0,
            left_out: BTreeMap::new(),
            has_later_commands: false,
            has_times: false,
            is_partial: false,
            problems: Vec::new(),
        }
    }

    pub(super) fn count(&mut self, time: UnixTime, kind: Kind) {
        self.actions += u32::from(kind.action().is_some());
        self.has_commands |= matches!(kind, Kind::ImportedCommand(_));
        self.screen_minutes += u32::from(kind == Kind::Here);
        let [first, last] = self.span.unwrap_or([time; 2]);
        self.span = Some([first.min(time), last.max(time)]);
    }

    /// Says whether the source gave nothing, and nothing kept it from doing so.
    pub fn is_empty(&self) -> bool {
        self.span.is_none() && self.problems.is_empty() && !self.is_partial
    }

    pub fn describe(&self, world: &World) -> String {
        let mut facts = Vec::new();
        if let Some([first, last]) = self.span {
            let found = self.describe_amount();
            facts.push(format!("{found} from {} to {}", date(first, world), date(last, world)));
            facts.push(counted(self.new as u32, "new event"));
        } else if self.is_empty() {
            facts.push(match self.source.advice() {
                Some(advice) if !self.has_times => format!("no times found; {advice}"),
                _ => "nothing of yours to add".into(),
            });
        }
        facts.extend(self.left_out.iter().map(|(reason, &count)| reason.describe(count)));
        if self.has_later_commands {
            facts.push(LATER_COMMANDS.into());
        }
        if self.is_partial {
            facts.push("there is more, which `canary import` reads".into());
        }
        facts.extend(self.problems.iter().take(3).map(|problem| format!("{problem:#}")));
        format!("{}: {}", self.source.name(), facts.join("; "))
    }

    fn describe_amount(&self) -> String {
        if self.screen_minutes > 0 {
            return counted(self.screen_minutes, "minute") + " at the screen";
        }
        counted(self.actions, if self.has_commands { "command" } else { "prompt" })
    }
}

fn date(time: UnixTime, world: &World) -> String {
    world.zone.stamp(time).to_datetime().format("%-d %b %Y").to_string()
}
