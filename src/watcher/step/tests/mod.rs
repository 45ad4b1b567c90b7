mod calls;
mod input;
mod life;

use super::*;
use crate::watcher::programs::{Classes, Program};

/// 2026-03-09 09:00 UTC.
const NINE: UnixTime = 1_773_046_800;

fn program(name: &str) -> Program {
    Classes::default().reduce(name)
}

fn front(name: &str) -> Front {
    Front::Program(program(name))
}

/// A watch, with clocks that move on by a round at each step.
struct Desk {
    watch: Watch,
    clocks: Clocks,
}

impl Desk {
    fn new(origin: Origin) -> Self {
        let clocks = Clocks { wall: NINE * 1000, awake: 0 };
        Self { watch: Watch::begin(origin, NINE, Vec::new()), clocks }
    }

    fn now(&self) -> UnixTime {
        self.clocks.wall / 1000
    }

    fn round(&mut self, sensed: Sensed) -> Decision {
        let decision = self.watch.step(&Sensed { clocks: self.clocks, ..sensed }, &Zone::utc());
        self.clocks.wall += ROUND * 1000;
        self.clocks.awake += ROUND * 1000;
        decision
    }

    /// Gives a letter for each minute's events: `t`ouch, `h`ere, `c`all, or a dot for none.
    fn minutes(&mut self, count: i64, sense: impl Fn(UnixTime) -> Sensed) -> String {
        let mut letters = String::new();
        for _ in 0..count {
            let rounds = (0..MINUTE / ROUND).map(|_| self.round(sense(self.now())));
            let kinds = rounds.flat_map(|decision| decision.events).map(|event| event.kind);
            let minute: String = kinds.map(letter).collect();
            letters += if minute.is_empty() { "." } else { &minute };
        }
        letters
    }
}

fn letter(kind: Kind) -> char {
    [(Kind::Touch, 't'), (Kind::Here, 'h'), (Kind::Call, 'c')]
        .into_iter()
        .find_map(|(known, letter)| (known == kind).then_some(letter))
        .unwrap()
}

fn desktop(idle_seconds: u64, front: Front) -> Sensed {
    let answer = DesktopAnswer { key: 1, idle: Duration::from_secs(idle_seconds), front };
    Sensed { desktops: vec![answer], ..Sensed::default() }
}
