use super::Context;
use crate::fatigue::{Event, Kind};

pub fn run(Context { world, store, .. }: &Context) {
    // An editor may call this at every key, and one a second says it all.
    store.report_unless_known(vec![Event { at: world.now, kind: Kind::Touch }]);
}
