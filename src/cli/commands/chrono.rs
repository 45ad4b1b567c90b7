use anyhow::Result;

use crate::frame::draw_body_clock;
use crate::os::{World, output};
use crate::setup::first_day;
use crate::store::Store;

pub fn run(world: &World, bootstrap: bool) -> Result<()> {
    let (settings, mut look) = super::look(world)?;
    if bootstrap {
        let store = Store::open(world, &settings);
        let learned = first_day::bootstrap(world, &store, &look)?;
        output::print(output::rows(&learned.in_full()) + "\n")?;
        look = store.look().strict()?;
    }
    let clock = look.fold.days.before(look.reading().day).body_clock();
    output::print(draw_body_clock(&clock, settings.rules.chrono_offset, settings.style.ascii))
}
