//! How each kind of person's bird fared in a soak.

use super::life::Life;
use super::people::PEOPLE;
use crate::sim::audit::Figures;
use crate::sim::truth::Accuracy;
use crate::text::first_word;
use crate::time::{HOUR, Seconds};

#[derive(Default)]
pub struct Summary {
    pub days: u64,
    pub steps: u64,
    faults: u64,
    people: [Totals; PEOPLE.len()],
}

#[derive(Default)]
struct Totals {
    days: u64,
    figures: Figures,
    accuracy: Accuracy,
}

impl Summary {
    pub fn add(&mut self, life: &Life, figures: Figures, accuracy: Accuracy) {
        self.days += u64::from(life.days);
        let steps = life
            .lines
            .iter()
            .filter(|line| !["wait", "doing", "front"].contains(&first_word(line).0));
        self.steps += steps.count() as u64;
        self.faults += life.faults;
        let totals = &mut self.people[life.person];
        totals.days += u64::from(life.days);
        totals.figures = totals.figures.plus(figures);
        totals.accuracy = totals.accuracy.plus(accuracy);
    }

    pub fn verdict(&self) -> String {
        let Self { days, steps, faults, .. } = self;
        format!("{days} days, {steps} steps, {faults} faults, and no invariant broken\n")
    }

    pub fn table(&self) -> String {
        let mut bands = String::from(
            "person              days  fresh chirpy  tired   worn   dead  lines a day  days over 90\n",
        );
        let mut hours =
            String::from("person             watcher  true hours  work missed  leisure counted\n");
        for (person, totals) in
            PEOPLE.iter().zip(&self.people).filter(|(_, totals)| totals.days > 0)
        {
            bands += &format!("{:<18}{}\n", person.name, totals.bands());
            let watcher = if person.has_watcher { "on" } else { "off" };
            hours += &format!("{:<18}{watcher:>8}{}\n", person.name, totals.hours());
        }
        format!("{bands}{}\n{hours}", self.lines_spoken())
    }

    fn lines_spoken(&self) -> String {
        let figures = self.people.iter().map(|totals| totals.figures);
        let all = figures.fold(Figures::default(), Figures::plus);
        let counts = all.lines_in_band.map(|count| format!("{count:>7}")).concat();
        format!("{:<24}{counts}  of which {} rare\n", "lines spoken in all", all.rare_lines)
    }
}

impl Totals {
    fn bands(&self) -> String {
        let Figures { seconds_in_band, lines_in_band, nights_over_90, .. } = self.figures;
        let desk_seconds = seconds_in_band.iter().sum();
        let shares =
            seconds_in_band.map(|seconds| format!("{:>6.0}%", percent(seconds, desk_seconds)));
        let daily_lines = lines_in_band.iter().sum::<u64>() as f64 / self.days as f64;
        format!("{:>6}{}{daily_lines:>13.1}{nights_over_90:>14}", self.days, shares.concat())
    }

    fn hours(&self) -> String {
        let Accuracy { true_work, work_missed, leisure_counted } = self.accuracy;
        let missed = percent(work_missed, true_work);
        let counted = percent(leisure_counted, true_work);
        format!("{:>12}{missed:>12.0}%{counted:>16.0}%", true_work / HOUR)
    }
}

fn percent(part: Seconds, whole: Seconds) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
