//! A hook's part: starts a watcher if none runs, or if this one might be better.

use std::path::absolute;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::badge::Badge;
use crate::hash::hash;
use crate::os::World;
use crate::settings::{Name, Presence, Settings};
use crate::sources::presence::key_of;
use crate::store::{SessionFile, Store};
use crate::time::{MINUTE, UnixTime};

/// A prompt's part. An exported setting is one that the watcher and the agents may never see, so
/// a shell's refusal is written down, and holds until a prompt asks for the watcher again.
pub fn follow_the_shell(world: &World, settings: &Settings, store: &Store) {
    if settings.presence == Some(Presence::Watch) {
        store.delete_session_file(SessionFile::WatcherRefused);
        return summon(world, settings, store, true);
    }
    if world.variable(Name::Presence.variable()).is_some()
        && let (Badge { follows_the_setting: true, .. }, true) = store.watcher()
    {
        store.save_session_file(SessionFile::WatcherRefused, &world.now.unix);
        store.ask_the_watcher_to_leave();
    }
}

/// A status line runs with nobody there, and must not bring back a watcher that has left for that
/// very reason.
pub fn summon(world: &World, settings: &Settings, store: &Store, is_anybody_there: bool) {
    if settings.presence == Some(Presence::Watch) && !world.clock_is_fake {
        // Doctor tells of a watcher that is missing.
        let _ = start_if_needed(world, settings, store, is_anybody_there);
    }
}

fn start_if_needed(
    world: &World,
    settings: &Settings,
    store: &Store,
    is_anybody_there: bool,
) -> Result<()> {
    let (own, now) = (Badge::new(world, settings, None)?, world.now.unix);
    let is_needed = match store.watcher::<Badge>() {
        (last, false) => last.gave_up_at.is_none() || is_anybody_there,
        (other, true) => {
            let might_see_more = ![other.desktop, key_of(&[])].contains(&own.desktop);
            own.build > other.build || other.source.is_none() && might_see_more
        }
    };
    if !is_needed || store.written_at(SessionFile::WatcherRefused).is_some() {
        return Ok(());
    }
    // One that could not start, or proved no better, is not tried again at once.
    let file = SessionFile::Summoned(hash(&[&serde_json::to_vec(&(own.desktop, own.build))?]));
    let tried: Option<UnixTime> = store.session_file(file);
    if tried.is_some_and(|then| (0..MINUTE).contains(&(now - then)))
        || !store.claim(file, tried, &now)
    {
        return Ok(());
    }

    let mut watcher = Command::new(own.binary);
    watcher.args(["watch", "--detached"]).current_dir("/");
    let paths = &settings.paths;
    let places = [
        (Name::Home, &paths.folder),
        (Name::HistoryFile, &paths.history),
        (Name::ChronoFile, &paths.chrono),
    ];
    for (name, path) in places.into_iter().filter(|(_, path)| path.is_relative()) {
        watcher.env(name.variable(), absolute(path)?);
    }
    watcher.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
