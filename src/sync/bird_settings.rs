//! The settings that two machines need alike to show the same bird. They are compared, and never
//! copied.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::address::shell_word;
use crate::hours::WorkHours;
use crate::os::World;
use crate::settings::{Kind, Name, Values};
use crate::text::{is_disruptive, means_off};

const NAMES: [Name; 13] = [
    Name::ChronoOffset,
    Name::DayHours,
    Name::DeadAbsolute,
    Name::DebtMax,
    Name::ErrWeight,
    Name::IdleThreshold,
    Name::NightMult,
    Name::RepWeight,
    Name::RestHalfLife,
    Name::StopAt,
    Name::Textbook,
    Name::WeekHours,
    Name::WorkHours,
];

/// The text of each of those settings that is not at its default, by its variable.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct BirdSettings(BTreeMap<String, String>);

/// What a setting's text comes to, however it is spelt.
#[derive(PartialEq)]
enum Meaning {
    Switch(bool),
    Number(i64),
    Hours(WorkHours),
}

impl BirdSettings {
    pub fn of(world: &World) -> Self {
        let values = Values::read(world);
        let mut settings = Self::default();
        for name in NAMES {
            if let Some(text) = values.text(name).filter(|text| is_own_choice(name, text)) {
                settings.0.insert(name.variable().into(), text);
            }
        }
        settings
    }

    /// Names the settings that differ, with the commands that make them alike. A value that one
    /// side has chosen wins over the other's default, and otherwise this side's wins.
    ///
    /// Returns `None` if none differs.
    pub fn describe_difference(&self, theirs: &Self) -> Option<String> {
        let mut names = Vec::new();
        let mut commands = Vec::new();
        for name in NAMES {
            let (text, side) = match (self.get(name), theirs.get(name)) {
                (Some(own), Some(other)) if meaning(name, own) == meaning(name, other) => continue,
                (Some(own), _) => (own, "there"),
                (None, Some(other)) => (other, "here"),
                (None, None) => continue,
            };
            let name = name.variable().trim_start_matches("CANARY_").to_lowercase();
            commands.push(format!("`canary config {name} {}` {side}", shell_word(text)));
            names.push(name);
        }
        if names.is_empty() {
            return None;
        }
        Some(format!("the birds differ by {}; run {}", names.join(", "), commands.join(", and ")))
    }

    /// Gives a setting's text. What the other side has sent is checked here, since it is shown.
    fn get(&self, name: Name) -> Option<&str> {
        self.0.get(name.variable()).map(String::as_str).filter(|text| is_own_choice(name, text))
    }
}

/// Says whether a text is a good value for the setting, and not its default.
fn is_own_choice(name: Name, text: &str) -> bool {
    let chosen = meaning(name, text);
    chosen.is_some()
        && chosen != meaning(name, &name.default_value())
        && !text.contains(is_disruptive)
}

fn meaning(name: Name, text: &str) -> Option<Meaning> {
    match name.kind() {
        Kind::Switch => Some(Meaning::Switch(!means_off(text))),
        Kind::WorkHours => WorkHours::parse(text).ok().map(Meaning::Hours),
        kind => kind.number(text).map(Meaning::Number),
    }
}
