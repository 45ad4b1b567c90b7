//! Gives a frame its line, if there is one to say. Any fault here is a silent bird.

use std::path::Path;

use super::Context;
use crate::fatigue::{Band, Reading};
use crate::frame::{Frame, Style, Surface};
use crate::settings::phrases;
use crate::sources::agents::{Cursor, Habits};
use crate::sources::git::Repository;
use crate::store::SpeechLock;
use crate::time::{MINUTE, Seconds};
use crate::voice::{Direction, Moment, Occasion, Speaker, dice};

const IN_USE_FOR: Seconds = 15 * MINUTE;
const CURSORS_TRIED: usize = 8;

/// Where the person is working.
pub struct Workplace<'a> {
    pub surface: Surface,
    pub style: Style,
    pub folder: Option<&'a Path>,
    pub habits: Option<&'a Habits>,
}

pub fn line(context: &Context, reading: &Reading, place: &Workplace) -> Option<String> {
    let frame = &Frame::silent(reading, place.style, place.surface);
    if context.settings.speech.quiet || !frame.shows_the_bird() {
        return None;
    }
    let at_a_prompt = place.surface == Surface::Prompt;
    let to_show = |moment: &Moment| {
        if at_a_prompt && moment.shown_above_a_prompt {
            return None;
        }
        moment.current_line(reading).filter(|line| frame.fit().takes(line)).map(String::from)
    };

    // Almost every frame ends here, with no lock taken and nothing written.
    let seen = context.store.last_moment();
    let due = Moment::after(seen.as_ref(), reading);
    let still_shown = seen.as_ref().and_then(to_show);
    if due.is_none() && !(at_a_prompt && still_shown.is_some()) {
        return still_shown;
    }

    let lock = context.store.try_speech_lock(seen.as_ref())?;
    let mut moment = match due {
        Some((moment, direction)) => moment.saying(roll(context, &lock, frame, place, direction)),
        None => seen?,
    };
    let line = to_show(&moment);
    moment.shown_above_a_prompt |= at_a_prompt && line.is_some();
    // Unless it is written down, the bird would say it at every prompt.
    lock.save_moment(&moment).and(line)
}

fn roll(
    context: &Context,
    lock: &SpeechLock,
    frame: &Frame,
    place: &Workplace,
    direction: Direction,
) -> Option<String> {
    let (speech, reading) = (&context.settings.speech, frame.reading);
    let stored = lock.bags();
    let mut bags = stored.clone().unwrap_or_default();
    if stored.is_none() && reading.band != Band::Dead {
        // With no memory of what was said, anything could be a repeat. Start afresh next time.
        return lock.save_bags(&bags).and(None);
    }

    let repository = place.folder.and_then(Repository::around);
    let occasion =
        Occasion { reading, direction, repo: repository.as_ref().and_then(Repository::name) };
    let triggers = || {
        let unshown = if place.surface == Surface::Prompt { latest_unshown(context) } else { None };
        let habits = place.habits.or(unshown.as_ref().and_then(Cursor::habits));
        let mut live = habits.map(|it| it.live(reading.at.unix)).unwrap_or_default();
        live.extend(repository.as_ref().and_then(|it| it.uncommitted(context.world)));
        live
    };
    let line = Speaker {
        corpus: &phrases::in_use(speech).ok()?,
        language: &speech.language,
        fit: frame.fit(),
        bags: &mut bags,
        dice: dice(context.world.seed, reading.at.unix),
    }
    .speak(&occasion, triggers)?;
    if stored.is_some_and(|stored| stored != bags) {
        lock.save_bags(&bags)?;
    }
    Some(line)
}

/// A prompt speaks for an agent that has nowhere to draw the bird, while that is in use.
fn latest_unshown(Context { world, store, .. }: &Context) -> Option<Cursor> {
    let is_in_use =
        |it: &Cursor| it.is_unshown && (0..=IN_USE_FOR).contains(&(world.now.unix - it.read_at));
    let cursors = store.cursors().take(CURSORS_TRIED).map(|(_, cursor)| cursor);
    cursors.filter(is_in_use).max_by_key(|it| (it.read_at, it.window.key()))
}
