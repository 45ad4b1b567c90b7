//! The kinds of people that a soak makes up.

use std::ops::Range;

use crate::sim::scenario::Activity;
use crate::time::Seconds;

pub struct Person {
    pub name: &'static str,
    pub starts_at_hour: Seconds,
    pub hours: Seconds,
    /// The chance of working, on a weekday and at the weekend.
    pub works: [f64; 2],
    /// The chance that a stretch of work begins in a terminal, and the steps that it has there.
    pub terminal: f64,
    pub steps_in_a_row: Range<u32>,
    pub share_in_claude: f64,
    pub windows: u32,
    /// Of the steps in an agent, those that are in another than Claude Code.
    pub share_in_others: f64,
    /// The chances that a stretch of work is followed by one in an editor, and in a browser.
    pub elsewhere: [f64; 2],
    pub has_watcher: bool,
    pub has_editor_plugin: bool,
    /// The chance that a stretch of work after ten o'clock is followed by a call.
    pub meetings: f64,
    /// The chance that a stretch of work is followed by one on another machine.
    pub other_machines: f64,
    /// What they do at the screen in the evening.
    pub evenings: &'static [Activity],
}

const OFFICE_WORKER: Person = Person {
    name: "office worker",
    starts_at_hour: 8,
    hours: 8,
    works: [0.95, 0.05],
    terminal: 1.0,
    steps_in_a_row: 3..25,
    share_in_claude: 0.3,
    windows: 1,
    share_in_others: 0.0,
    elsewhere: [0.0, 0.0],
    has_watcher: true,
    has_editor_plugin: true,
    meetings: 0.0,
    other_machines: 0.0,
    evenings: &[],
};

const SELDOM_IN_A_TERMINAL: Person = Person {
    terminal: 0.6,
    steps_in_a_row: 1..4,
    share_in_claude: 0.0,
    has_editor_plugin: false,
    ..OFFICE_WORKER
};

pub const PEOPLE: [Person; 13] = [
    OFFICE_WORKER,
    Person {
        name: "night owl",
        starts_at_hour: 19,
        works: [0.8, 0.7],
        share_in_claude: 0.4,
        windows: 2,
        ..OFFICE_WORKER
    },
    Person {
        name: "many-agent driver",
        starts_at_hour: 9,
        hours: 9,
        works: [0.9, 0.3],
        share_in_claude: 0.9,
        windows: 4,
        share_in_others: 0.5,
        has_watcher: false,
        ..OFFICE_WORKER
    },
    Person {
        name: "weekend hobbyist",
        starts_at_hour: 14,
        hours: 3,
        works: [0.1, 0.9],
        share_in_claude: 0.5,
        has_watcher: false,
        ..OFFICE_WORKER
    },
    Person { name: "editor dweller", elsewhere: [0.9, 0.2], ..OFFICE_WORKER },
    Person { name: "browser researcher", elsewhere: [0.1, 0.9], ..OFFICE_WORKER },
    Person {
        name: "never a day off",
        hours: 15,
        works: [1.0, 1.0],
        elsewhere: [0.9, 0.7],
        ..OFFICE_WORKER
    },
    Person { name: "meeting goer", meetings: 0.9, ..OFFICE_WORKER },
    Person {
        name: "three machines",
        other_machines: 0.5,
        has_watcher: false,
        evenings: &[Activity::Surfing],
        ..OFFICE_WORKER
    },
    Person {
        name: "lives in an IDE",
        elsewhere: [1.0, 0.3],
        meetings: 0.1,
        ..SELDOM_IN_A_TERMINAL
    },
    Person {
        name: "lives in a browser",
        elsewhere: [0.1, 1.0],
        meetings: 0.1,
        ..SELDOM_IN_A_TERMINAL
    },
    Person {
        name: "manager",
        terminal: 0.1,
        elsewhere: [0.0, 0.9],
        meetings: 0.8,
        ..SELDOM_IN_A_TERMINAL
    },
    Person {
        name: "online all evening",
        elsewhere: [0.3, 0.5],
        evenings: &[Activity::Film, Activity::Game, Activity::Surfing],
        ..OFFICE_WORKER
    },
];
