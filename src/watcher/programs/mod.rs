//! Reduces a program's name to work, play or neither.

use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::hash::hash;
use crate::text::{meaningful_lines, unquoted};

const WORK: &str = include_str!("work.txt");
const PLAY: &str = include_str!("play.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Work,
    Play,
    Neither,
}

/// All that is kept of a program, and that only in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    pub class: Class,
    /// A hash of its name, which tells it from the next program.
    id: u64,
}

/// The person's own lists of patterns, as they wrote them. They outrank the built-in ones.
#[derive(Clone, Default)]
pub struct Classes {
    pub work: String,
    pub play: String,
}

impl Program {
    /// This stands for every program while their names are not asked for.
    pub const UNNAMED: Self = Self { class: Class::Neither, id: 0 };
}

impl Classes {
    pub fn reduce(&self, name: &str) -> Program {
        let name = plain_name(name);
        Program { class: self.class_of(&name), id: hash(&[name.as_bytes()]) }
    }

    /// Play goes first, since leisure that is counted is the worse mistake.
    fn class_of(&self, name: &str) -> Class {
        if is_in_own_list(name, &self.play) {
            Class::Play
        } else if is_in_own_list(name, &self.work) {
            Class::Work
        } else if is_in_built_in_list(name, PLAY) {
            Class::Play
        } else if is_in_built_in_list(name, WORK) {
            Class::Work
        } else {
            Class::Neither
        }
    }
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Play => "play",
            Self::Neither => "neither",
        }
    }
}

/// Spells a name as the lists do: in lower case, and with hyphens for the spaces and commas that
/// would end it there.
pub fn plain_name(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', ','], "-")
}

fn is_in_own_list(name: &str, list: &str) -> bool {
    let patterns = list.split([' ', '\t', ',']).map(unquoted).filter(|word| !word.is_empty());
    patterns.map(str::to_lowercase).any(|pattern| matches(name, &pattern))
}

fn is_in_built_in_list(name: &str, list: &str) -> bool {
    built_in_patterns(list).any(|pattern| matches(name, pattern))
}

fn built_in_patterns(list: &str) -> impl Iterator<Item = &str> {
    meaningful_lines(list).flat_map(|(_, line)| line.split_whitespace())
}

fn matches(name: &str, pattern: &str) -> bool {
    if !pattern.contains('*') {
        return name == pattern;
    }
    Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes_of<const N: usize>(classes: &Classes, names: [&str; N]) -> [&'static str; N] {
        names.map(|name| classes.reduce(name).class.name())
    }

    #[test]
    fn each_systems_name_for_a_program_has_its_class() {
        let work = ["Code", "jetbrains-idea", "com.microsoft.teams2", "zoom.us", "Microsoft Teams"];
        let play = ["steam_app_1245620", "com.hnc.Discord", ".Discord-wrapped", "mpv"];
        let neither = ["firefox", "com.google.Chrome", "Signal", "thunderbird", ""];
        assert_eq!(classes_of(&Classes::default(), work), ["work"; 5]);
        assert_eq!(classes_of(&Classes::default(), play), ["play"; 4]);
        assert_eq!(classes_of(&Classes::default(), neither), ["neither"; 5]);
    }

    #[test]
    fn the_persons_lists_outrank_the_built_in_ones_however_they_are_typed() {
        let classes =
            Classes { work: "'Discord',  my-tool* [*".into(), play: "SLACK\tgodot,".into() };
        assert_eq!(classes_of(&classes, ["discord", "My Tool 2"]), ["work"; 2]);
        assert_eq!(classes_of(&classes, ["Slack", "Godot"]), ["play"; 2]);
        assert_eq!(classes_of(&classes, ["", "firefox"]), ["neither"; 2]);
    }

    #[test]
    fn every_built_in_pattern_can_match_and_gives_its_lists_class() {
        for (list, class) in [(WORK, Class::Work), (PLAY, Class::Play)] {
            for pattern in built_in_patterns(list) {
                let name = pattern.replace('*', "x");
                assert_eq!(plain_name(pattern), pattern);
                assert_eq!(Classes::default().reduce(&name).class, class, "{pattern}");
            }
        }
    }
}
