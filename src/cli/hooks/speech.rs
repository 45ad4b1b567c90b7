//! Gives a frame its line, if there is one to say. Any fault here is a silent bird.

use std::path::Path;

use super::Context;
use crate::fatigue::Band;
use crate::frame::{Frame, Surface};
use crate::settings::phrases;
use crate::sources::agents::{SessionState, TriggerStats};
use crate::sources::git::Repository;
use crate::store::SpeechLock;
use crate::time::{MINUTE, Seconds, UnixTime};
use crate::voice::{Direction, LastSpeech, LiveTrigger, Speaker, SpeechContext, Trigger, rng};

const IN_USE_FOR: Seconds = 15 * MINUTE;
const CURSORS_TRIED: usize = 32;
const MANY_AGENTS: u64 = 3;

/// Where the person is working.
pub struct Workplace<'a> {
    pub folder: Option<&'a Path>,
    pub habits: Option<&'a TriggerStats>,
}

pub fn line(context: &Context, frame: &Frame, place: &Workplace) -> Option<String> {
    let reading = frame.reading;
    if is_mute(context, frame) {
        return None;
    }
    let at_a_prompt = frame.surface == Surface::Prompt;
    let to_show = |moment: &LastSpeech| {
        if at_a_prompt && moment.shown_above_a_prompt {
            return None;
        }
        moment.current_line(reading).filter(|line| frame.fit().takes(line)).map(String::from)
    };

    // Almost every frame ends here, with no lock taken and nothing written.
    let seen = context.store.last_moment();
    let due = LastSpeech::after(seen.as_ref(), reading);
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

/// For the prompt that follows a program which ran in this terminal since `started`.
pub fn goodbye(context: &Context, frame: &Frame, started: UnixTime) -> Option<String> {
    if is_mute(context, frame) {
        return None;
    }
    let repository = Repository::around(Path::new("."))?;
    let is_here =
        |it: &SessionState| it.window.folder.as_deref().is_some_and(|it| repository.holds(it));
    recent_cursors(context).find(|it| is_here(it) && it.has_closed_since(started))?;

    let lock = context.store.try_speech_lock(context.store.last_moment().as_ref())?;
    let occasion = SpeechContext {
        reading: frame.reading,
        direction: Direction::Unknown,
        repo: repository.name(),
    };
    let is_clean = || repository.is_all_committed(started, context.world) == Some(true);
    deal(context, &lock, frame, |speaker| speaker.goodbye(&occasion, is_clean))
}

fn roll(
    context: &Context,
    lock: &SpeechLock,
    frame: &Frame,
    place: &Workplace,
    direction: Direction,
) -> Option<String> {
    let repository = place.folder.and_then(Repository::around);
    let repo = repository.as_ref().and_then(Repository::name);
    let triggers = || {
        let mut live = triggers_of_sessions(context, frame.surface, place);
        live.extend(repository.as_ref().and_then(|it| it.uncommitted(context.world)));
        live
    };
    let occasion = SpeechContext { reading: frame.reading, direction, repo };
    deal(context, lock, frame, |speaker| speaker.speak(&occasion, triggers))
}

/// Lends out the corpus and the bags, and saves what was dealt.
fn deal(
    context: &Context,
    lock: &SpeechLock,
    frame: &Frame,
    say: impl FnOnce(&mut Speaker) -> Option<String>,
) -> Option<String> {
    let (speech, reading) = (&context.settings.speech, frame.reading);
    let stored = lock.bags();
    let mut bags = stored.clone().unwrap_or_default();
    if stored.is_none() && reading.band != Band::Dead {
        // With no memory of what was said, anything could be a repeat. Start afresh next time.
        lock.save_bags(&bags);
        return None;
    }
    let line = say(&mut Speaker {
        corpus: &phrases::in_use(speech).ok()?.0,
        language: &speech.language,
        fit: frame.fit(),
        bags: &mut bags,
        rng: rng(context.world.seed, reading.at.unix),
    });
    if stored.is_some_and(|stored| stored != bags) {
        lock.save_bags(&bags)?;
    }
    line
}

fn triggers_of_sessions(
    context: &Context,
    surface: Surface,
    place: &Workplace,
) -> Vec<LiveTrigger> {
    let (now, cursors) = (context.world.now.unix, Vec::from_iter(recent_cursors(context)));
    // A prompt speaks for an agent that has nowhere to draw the bird, while that is in use.
    let is_in_use = |it: &&SessionState| {
        surface == Surface::Prompt
            && it.is_unshown
            && (0..=IN_USE_FOR).contains(&(now - it.read_at))
    };
    let unshown = cursors.iter().filter(is_in_use).max_by_key(|it| (it.read_at, it.window.key()));
    let habits = place.habits.or(unshown.and_then(SessionState::habits));
    let mut live = habits.map(|it| it.live(now)).unwrap_or_default();

    let at_work = cursors.iter().filter(|it| it.is_at_work(now)).count() as u64;
    live.extend(
        (at_work >= MANY_AGENTS).then(|| LiveTrigger::counting(Trigger::ManyAgents, at_work)),
    );
    live
}

fn is_mute(context: &Context, frame: &Frame) -> bool {
    context.settings.speech.quiet || !frame.shows_the_bird()
}

fn recent_cursors(context: &Context) -> impl Iterator<Item = SessionState> {
    context.store.cursors().take(CURSORS_TRIED).map(|(_, cursor)| cursor)
}
