//! Replays the day that is to be explained.

use anyhow::{Context, Result};

use super::Explanation;
use crate::fatigue::{DaySummary, TimelineBuilder};
use crate::os::World;
use crate::settings::Settings;
use crate::store::Store;
use crate::time::Day;

impl Explanation {
    /// Of today, or of an earlier day as of its last event.
    pub fn load(world: &World, settings: &Settings, date: Option<&str>) -> Result<Self> {
        let store = Store::open(world, settings);
        let state = store.load();
        let today = state.reading().day;
        let date = date.map_or(Ok(today), |text| Day::parse(text, today))?;

        let day = store.days(&state, date, date)?.remove(&date);
        let span = day.as_ref().and_then(DaySummary::first_and_last);
        let [first, end] = if date == today {
            [span.map_or(state.now, |[first, _]| first), state.now]
        } else {
            let day =
                day.with_context(|| format!("{date} has no work; `canary days` lists the days"))?;
            span.filter(|_| day.stored_at.is_none()).with_context(|| {
                format!(
                    "an earlier version kept only the totals of {date}, which `canary days` shows"
                )
            })?
        };
        let mut builder = TimelineBuilder::of(date, &state.zone);
        let fold =
            store.observe(first.unix, end.unix, &mut |fold, events| builder.take(fold, events));
        let damage = state.problem.map(|error| format!("{error:#}"));
        Ok(Self::new(builder.finish(fold, end), today, &state.zone, damage, settings.disabled))
    }
}
