//! `canary reset`: starts today's score over.

use anyhow::Result;

use crate::os::{World, output};
use crate::store::Store;

pub fn run(world: &World) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let store = Store::open(world, &settings);
    store.reset()?;
    output::print(match store.load().strict()?.reading().debt {
        0 => "reset: the score is 0\n".into(),
        debt => format!("reset: the score is {debt}, all of it debt from earlier days\n"),
    })
}
