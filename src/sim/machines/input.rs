//! Which time at the screen may leave a machine, by the audit's model and none of the program's code.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::Machine;
use crate::sim::audit::{Intervals, Ledger, Model, check};
use crate::sim::faults;
use crate::time::{PLAUSIBLE_TIMES, UnixTime};

const INVARIANT: &str = "no minute of screen time far from work reaches a peer";

/// Gives the time that is within the idle threshold of some work, as far as this machine knows.
///
/// Returns `None` if the model cannot read the machine's settings.
fn near_work(machine: &Machine) -> Option<Intervals> {
    let model = Model::of(&machine.sandbox).ok()?;
    let work = model.uncorrected_work(&machine.audit.ledger, *PLAUSIBLE_TIMES.end());
    let idle = model.idle_threshold;
    Some(Intervals::of(work.pairs().map(|(start, end)| (start - idle, end + idle + 1))))
}

pub fn offered_by(machine: &Machine) -> Ledger {
    let near = near_work(machine);
    machine.audit.ledger.offered(|time| near.as_ref().is_none_or(|near| near.holds(time)))
}

/// Has two machines' audits learn what a sync tells them: first all but the input, and then the
/// input that is near work, until that brings no more of it near.
pub fn exchange(one: &mut Machine, other: &mut Machine) {
    one.audit.learn_from(&other.audit, &other.audit.ledger.offered(|_| false));
    other.audit.learn_from(&one.audit, &one.audit.ledger.offered(|_| false));
    loop {
        let before = facts_known(one) + facts_known(other);
        one.audit.learn_from(&other.audit, &offered_by(other));
        other.audit.learn_from(&one.audit, &offered_by(one));
        if facts_known(one) + facts_known(other) == before {
            return;
        }
    }
}

fn facts_known(machine: &Machine) -> usize {
    machine.audit.ledger.facts_until(*PLAUSIBLE_TIMES.end()).len()
}

/// Lists the minutes of input in a journal or a shared folder, as anybody there could read them.
pub fn minutes_in(folder: &Path) -> BTreeSet<UnixTime> {
    let mut minutes = BTreeSet::new();
    for (_, bytes) in faults::snapshot(folder) {
        for line in String::from_utf8_lossy(&bytes).lines() {
            if let [time, _offset, "here", ..] = line.split(' ').collect::<Vec<_>>()[..] {
                minutes.extend(time.parse::<UnixTime>());
            }
        }
    }
    minutes
}

/// Checks the minutes that have come into `folder` from this machine, since it had only `before`.
pub fn check_sent(sender: &Machine, before: &BTreeSet<UnixTime>, folder: &Path) -> Result<()> {
    let sent = &minutes_in(folder) - before;
    let far =
        near_work(sender).and_then(|near| sent.into_iter().find(|&minute| !near.holds(minute)));
    check_none_far(far, &sender.name)
}

fn check_none_far(far: Option<UnixTime>, sender: &str) -> Result<()> {
    check(far.is_none(), INVARIANT, || {
        format!("{sender} sent the one at {}", far.unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_that_should_have_stayed_is_named_with_its_sender() {
        let complaint = check_none_far(Some(60), "laptop").unwrap_err().to_string();
        assert!(complaint.ends_with("laptop sent the one at 60"), "{complaint}");
    }
}
