use super::Context;
use crate::fatigue::{Event, Kind};

pub fn run(Context { world, store, .. }: &Context) {
    store.report(vec![Event { at: world.now, kind: Kind::Presence }]);
}
