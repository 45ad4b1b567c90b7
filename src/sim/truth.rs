//! What the person is really doing, which the bird can only guess at.

use anyhow::{Context, Result};

use super::audit::Intervals;
use crate::text::unquoted;
use crate::time::{Seconds, UnixTime};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Terminal,
    Editor,
    Browser,
    Meeting,
    Film,
    Game,
    /// The person is in a browser, and not for work.
    Surfing,
    Nothing,
}

/// Each change of activity, in order, by the true time.
#[derive(Default)]
pub struct Truth(Vec<(UnixTime, Activity)>);

/// How the hours that were counted compare with the truth.
#[derive(Clone, Copy, Default)]
pub struct Accuracy {
    pub true_work: Seconds,
    pub work_missed: Seconds,
    pub leisure_counted: Seconds,
}

impl Activity {
    const ALL: [Self; 8] = [
        Self::Terminal,
        Self::Editor,
        Self::Browser,
        Self::Meeting,
        Self::Film,
        Self::Game,
        Self::Surfing,
        Self::Nothing,
    ];

    pub fn parse(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(unquoted(text)));
        found.with_context(|| format!("expected one of: {}", Self::ALL.map(Self::name).join(", ")))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Editor => "editor",
            Self::Browser => "browser",
            Self::Meeting => "meeting",
            Self::Film => "film",
            Self::Game => "game",
            Self::Surfing => "surfing",
            Self::Nothing => "nothing",
        }
    }

    fn is_work(self) -> bool {
        matches!(self, Self::Terminal | Self::Editor | Self::Browser | Self::Meeting)
    }
}

impl Truth {
    pub fn note(&mut self, time: UnixTime, activity: Activity) {
        self.0.push((time, activity));
    }

    /// Compares the counted work with the true work, from `start` to `end`.
    pub fn compare(&self, counted: &Intervals, start: UnixTime, end: UnixTime) -> Accuracy {
        let ends = self.0.iter().skip(1).map(|&(time, _)| time).chain([end]);
        let stays = self.0.iter().zip(ends).filter(|((_, activity), _)| activity.is_work());
        let work = Intervals::of(stays.map(|(&(began, _), ended)| (began.max(start), ended)));
        Accuracy {
            true_work: work.seconds(),
            work_missed: work.without(counted).seconds(),
            leisure_counted: counted.without(&work).seconds(),
        }
    }
}

impl Accuracy {
    pub fn plus(self, more: Self) -> Self {
        Self {
            true_work: self.true_work + more.true_work,
            work_missed: self.work_missed + more.work_missed,
            leisure_counted: self.leisure_counted + more.leisure_counted,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_missed_and_leisure_counted_are_measured_apart() {
        let mut truth = Truth::default();
        for (time, name) in [(0, "editor"), (100, "film"), (200, "meeting")] {
            truth.note(time, Activity::parse(name).unwrap());
        }
        let accuracy = truth.compare(&Intervals::of([(30, 107), (200, 210)]), 10, 250);
        assert_eq!(
            [accuracy.true_work, accuracy.work_missed, accuracy.leisure_counted],
            [140, 60, 7]
        );
    }
}
