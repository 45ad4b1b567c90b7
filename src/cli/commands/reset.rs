use anyhow::Result;

use crate::fatigue::{Event, Kind};
use crate::os::{World, output};
use crate::store::Store;

pub fn run(world: &World) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let store = Store::open(&settings, world.now.unix);
    let fold = store.report(vec![Event { at: world.now, kind: Kind::Reset }]).strict()?;
    output::print(match fold.reading(world.now).debt {
        0 => "reset: the score is 0\n".into(),
        debt => format!("reset: the score is {debt}, all of it debt from earlier days\n"),
    })
}
