//! How each kind of person's bird fared in a soak.

use super::life::Life;
use super::people::PEOPLE;
use crate::sim::audit::Figures;

#[derive(Default)]
pub struct Summary {
    pub days: u64,
    pub steps: u64,
    faults: u64,
    people: [(u64, Figures); PEOPLE.len()],
}

impl Summary {
    pub fn add(&mut self, life: &Life, figures: Figures) {
        self.days += u64::from(life.days);
        self.steps += life.lines.iter().filter(|line| !line.starts_with("wait")).count() as u64;
        self.faults += life.faults;
        let (lived, total) = &mut self.people[life.person];
        *lived += u64::from(life.days);
        *total = total.plus(figures);
    }

    pub fn verdict(&self) -> String {
        let Self { days, steps, faults, .. } = self;
        format!("{days} days, {steps} steps, {faults} faults, and no invariant broken\n")
    }

    pub fn table(&self) -> String {
        let mut text = String::from(
            "person              days  fresh chirpy  tired   worn   dead  lines a day  days over 90\n",
        );
        for (person, (days, figures)) in
            PEOPLE.iter().zip(&self.people).filter(|(_, (days, _))| *days > 0)
        {
            let at_the_desk = figures.seconds_in_band.iter().sum::<i64>().max(1) as f64;
            let shares = figures
                .seconds_in_band
                .map(|it| format!("{:>6.0}%", 100.0 * it as f64 / at_the_desk));
            let lines = figures.lines as f64 / *days as f64;
            let (name, nights) = (person.name, figures.nights_over_90);
            text += &format!("{name:<18}{days:>6}{}{lines:>13.1}{nights:>14}\n", shares.concat());
        }
        text
    }
}
