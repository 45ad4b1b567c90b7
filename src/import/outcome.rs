//! What an import found in one source, and the line that tells the person.

use super::history::Source;
use crate::hours::Kind;
use crate::os::World;
use crate::text::counted;
use crate::time::UnixTime;

pub struct Outcome {
    pub(super) source: &'static dyn Source,
    actions: u32,
    /// The actions are commands, rather than prompts.
    has_commands: bool,
    screen_minutes: u32,
    /// The first and the last time that were taken.
    span: Option<[UnixTime; 2]>,
    pub new: usize,
    pub(super) impossible_times: u32,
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
            impossible_times: 0,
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

    pub fn describe(&self, world: &World) -> String {
        let mut facts = Vec::new();
        if let Some([first, last]) = self.span {
            let found = self.describe_amount();
            facts.push(format!("{found} from {} to {}", date(first, world), date(last, world)));
            facts.push(counted(self.new as u32, "new event"));
        } else if self.problems.is_empty() && !self.is_partial {
            facts.push(match self.source.advice() {
                Some(advice) if !self.has_times => format!("no times found; {advice}"),
                _ => "nothing of yours to add".into(),
            });
        }
        if self.impossible_times > 0 {
            facts.push(format!("left out {}", counted(self.impossible_times, "impossible time")));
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
