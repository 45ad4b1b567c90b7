//! Fetches the events of the day that is to be explained.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::Explanation;
use crate::fatigue::{Chronicle, Diary, Event, Fold};
use crate::os::World;
use crate::settings::Settings;
use crate::store::{OpenDay, Store};
use crate::time::Day;

impl Explanation {
    /// Of today, or of an earlier day whose events are still kept.
    pub fn load(world: &World, settings: &Settings, date: Option<&str>) -> Result<Self> {
        let (now, zone) = (world.now, &world.zone);
        let store = Store::open(settings, now.unix);
        let open_day = store.open_day();
        let (diary, lost_diary) = match store.diary(&open_day) {
            Ok(diary) => (diary, None),
            Err(error) => (Diary::new(), Some(error)),
        };
        let OpenDay { start, events, unreadable } = open_day;
        let present = store.look().fold;
        let today = present.reading(now).day;
        let asked = date.unwrap_or("today");
        let wanted = Day::parse(asked, today);

        let chronicle = if wanted == Some(today) {
            Chronicle::so_far(today, start, &events, zone, now)
        } else {
            let events = store.events_so_far()?;
            let blank = Fold::new(start.past, start.rules);
            let problem = match wanted {
                Some(_) => format!("nothing is kept for {asked}"),
                None => format!("{asked} is not a date"),
            };
            let told =
                wanted.and_then(|day| Chronicle::of_earlier(day, blank.clone(), &events, zone));
            told.with_context(|| {
                format!("{problem}; the days kept are {}", days_kept(blank, &events, today))
            })?
        };
        let damage = unreadable.or(lost_diary).map(|error| format!("{error:#}"));
        Ok(Self::new(chronicle, &present, &diary, today, zone, damage, settings.disabled))
    }
}

fn days_kept(mut fold: Fold, events: &[Event], today: Day) -> String {
    fold.advance(events);
    let closed = fold.closings.iter().map(|it| it.summary.date);
    let days = closed.chain(fold.open_peak().map(|it| it.0)).chain([today]);
    let kept: Vec<_> = days.collect::<BTreeSet<_>>().iter().map(Day::to_string).collect();
    kept.join(", ")
}
