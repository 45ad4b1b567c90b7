//! The pools that lines are drawn from. All of a line's meaning is in its file's path.

use super::{Direction, Trigger};
use crate::fatigue::Band;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pool {
    State(Band),
    Heading(Band, Direction),
    Note(Direction),
    Trigger(Trigger),
    Ephemeral {
        year: i32,
    },
    /// Every file under `mine/` but the chosen language's own.
    Untranslated,
    Fixed(&'static str),
}

impl Pool {
    pub const RETURNS: [Self; 4] = [
        Self::Fixed("returns/short"),
        Self::Fixed("returns/from-break"),
        Self::Fixed("returns/long"),
        Self::Fixed("returns/days"),
    ];
    pub const LATE: Self = Self::Fixed("time/late");
    pub const GOODBYE: Self = Self::Fixed("goodbye");
    pub const LORE: [Self; 2] = [Self::Fixed("lore/job"), Self::Fixed("lore/detector")];
    pub const RARE: [Self; 5] = [
        Self::Fixed("lore/cage"),
        Self::Fixed("lore/facts"),
        Self::Fixed("worldly/outside"),
        Self::Fixed("worldly/culture"),
        Self::Fixed("worldly/subcultures"),
    ];
    pub const ULTRA: [Self; 3] = [
        Self::Fixed("ultra/christmas"),
        Self::Fixed("ultra/four-oh-four"),
        Self::Fixed("ultra/seventh-session"),
    ];

    /// Gives the path below a language's folder, without `.txt`.
    pub fn name(self) -> String {
        match self {
            Self::State(band) => format!("states/{}", band.name()),
            Self::Heading(band, direction) => {
                format!("states/{}+{}", band.name(), direction.name())
            }
            Self::Note(direction) => format!("notes/{}", direction.name()),
            Self::Trigger(trigger) => format!("triggers/{}", trigger.name()),
            Self::Ephemeral { year } => format!("ephemeral/{year}"),
            Self::Untranslated => "mine".into(),
            Self::Fixed(name) => name.into(),
        }
    }

    /// Lists the pools that English has to fill. They are version 0.1's, so that a corpus written
    /// for it still passes.
    pub fn required() -> impl Iterator<Item = Self> {
        (Band::ALL.map(Self::State).into_iter())
            .chain(Direction::ALL.map(Self::Note))
            .chain(Trigger::REQUIRED.iter().copied().map(Self::Trigger))
            .chain(Self::RETURNS)
            .chain([Self::LATE])
            .chain(Self::LORE)
            .chain(Self::RARE)
            .chain(Self::ULTRA)
    }

    /// Finds the pool whose file has this path below a language's folder, without `.txt`.
    pub fn named(name: &str) -> Option<Self> {
        let mut pools: Vec<Self> = Self::required().collect();
        pools.extend(Trigger::ALL.map(Self::Trigger));
        pools.push(Self::GOODBYE);
        for band in Band::ALL.into_iter().filter(|&band| band != Band::Dead) {
            pools.extend(Direction::ALL.map(|direction| Self::Heading(band, direction)));
        }
        if let Some(year) = name.strip_prefix("ephemeral/").and_then(|year| year.parse().ok()) {
            pools.push(Self::Ephemeral { year });
        }
        pools.into_iter().find(|pool| pool.name() == name)
    }
}
