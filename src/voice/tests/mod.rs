//! The voice as a whole, with the shipped corpus where that matters.

mod corpus;
mod last_speech;
mod picking;
mod tiers;

use std::collections::{BTreeMap, BTreeSet};

use super::corpus::locate;
use super::pool::Pool;
use super::*;
use crate::fatigue::{Band, Comeback, Reading, example_day};
use crate::frame::{Fit, Frame, Style, Surface};
use crate::text::cells;
use crate::time::{DAY, Day, HOUR, Stamp, parse_rfc3339};
use crate::voice::{LiveTrigger, Trigger};

const ROOMY: Fit = Fit { cells: 70, ascii: false };
const CHANCES: u32 = 100_000;

fn reading(band: Band, time: &str, recovering: bool) -> Reading {
    let at = Stamp { unix: parse_rfc3339(time).unwrap(), utc_offset: 0 };
    let comeback = recovering.then_some(Comeback { away: HOUR, restored: true });
    Reading { at, comeback, present_since: Some(at.unix), ..example_day(band, 0) }
}

const LANGUAGES: [&str; 3] = ["en", "it", "fr"];

fn say(
    (corpus, language): (&Corpus, &str),
    shuffle: &mut ShuffleState,
    seed: u32,
    reading: &Reading,
    live: &[LiveTrigger],
) -> Option<String> {
    let context =
        SpeechContext { reading, direction: Direction::Recovering, repo: Some("colliery".into()) };
    let rng = rng(seed.into(), reading.at.unix);
    Speaker { corpus, language, fit: ROOMY, shuffle, rng }.speak(&context, || live.to_vec())
}

fn live(trigger: Trigger) -> LiveTrigger {
    LiveTrigger { trigger, n: 7, file: Some("main.rs".into()) }
}
