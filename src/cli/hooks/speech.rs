//! Finds the line, if any, that the bird says in a frame. After any fault here it stays silent.

use std::path::Path;

use super::Context;
use super::speech_state::{LAST_SPEECH, SpeechLock};
use crate::agents::files::SESSION_STATES;
use crate::agents::{SessionState, TriggerStats};
use crate::fatigue::Band;
use crate::frame::{Frame, Surface};
use crate::git::Repository;
use crate::settings::phrases;
use crate::time::{MINUTE, Seconds, UnixTime};
use crate::voice::{Direction, LastSpeech, LiveTrigger, Speaker, SpeechContext, Trigger, rng};

const IN_USE_FOR: Seconds = 15 * MINUTE;
const MAX_SESSIONS_READ: usize = 32;
const MANY_AGENTS: u64 = 3;

/// What a line may remark on: the folder that the person works in, and what their session shows.
pub struct Surroundings<'a> {
    pub folder: Option<&'a Path>,
    pub trigger_stats: Option<&'a TriggerStats>,
}

pub fn line(context: &Context, frame: &Frame, surroundings: &Surroundings) -> Option<String> {
    let reading = frame.reading;
    if is_mute(context, frame) {
        return None;
    }
    let at_prompt = frame.surface == Surface::Prompt;

    // Almost every frame ends here, with no lock taken and nothing written.
    let last = LAST_SPEECH.of(context.journal.state).read();
    let due = LastSpeech::after(last.as_ref(), reading);
    let still_shown = last.as_ref().and_then(|speech| line_to_show(speech, frame));
    if due.is_none() && !(at_prompt && still_shown.is_some()) {
        return still_shown;
    }

    let lock = SpeechLock::try_take(context.journal.state, last.as_ref())?;
    let mut speech = match due {
        Some((speech, direction)) => {
            speech.saying(new_line(context, &lock, frame, surroundings, direction))
        }
        None => last?,
    };
    let line = line_to_show(&speech, frame);
    speech.shown_above_prompt |= at_prompt && line.is_some();
    // A line that cannot be saved is not said, or the bird would say it at every prompt.
    lock.save_last_speech(&speech)?;
    line
}

/// Gives the speech's line if it is current and fits. Above a prompt, a line is shown only once.
fn line_to_show(speech: &LastSpeech, frame: &Frame) -> Option<String> {
    if frame.surface == Surface::Prompt && speech.shown_above_prompt {
        return None;
    }
    speech.current_line(frame.reading).filter(|line| frame.fit().takes(line)).map(String::from)
}

/// Finds a goodbye, if an agent's session in this repository has closed since `started`, which is
/// when the last command began.
pub fn goodbye(context: &Context, frame: &Frame, started: UnixTime) -> Option<String> {
    if is_mute(context, frame) {
        return None;
    }
    let repository = Repository::around(Path::new("."))?;
    if !recent_sessions(context)
        .any(|session| is_in(&repository, &session) && session.has_closed_since(started))
    {
        return None;
    }

    let last = LAST_SPEECH.of(context.journal.state).read();
    let lock = SpeechLock::try_take(context.journal.state, last.as_ref())?;
    let speech_context = SpeechContext {
        reading: frame.reading,
        direction: Direction::Unknown,
        repo: repository.name(),
    };
    with_speaker(context, &lock, frame, |speaker| {
        speaker.goodbye(&speech_context, || {
            repository.is_all_committed(started, context.world) == Some(true)
        })
    })
}

fn is_in(repository: &Repository, session: &SessionState) -> bool {
    session.info.folder.as_deref().is_some_and(|folder| repository.holds(folder))
}

fn new_line(
    context: &Context,
    lock: &SpeechLock,
    frame: &Frame,
    surroundings: &Surroundings,
    direction: Direction,
) -> Option<String> {
    let repository = surroundings.folder.and_then(Repository::around);
    let repo = repository.as_ref().and_then(Repository::name);
    let speech_context = SpeechContext { reading: frame.reading, direction, repo };
    with_speaker(context, lock, frame, |speaker| {
        speaker.speak(&speech_context, || {
            live_triggers(context, frame.surface, surroundings, repository.as_ref())
        })
    })
}

fn live_triggers(
    context: &Context,
    surface: Surface,
    surroundings: &Surroundings,
    repository: Option<&Repository>,
) -> Vec<LiveTrigger> {
    let mut live = triggers_of_sessions(context, surface, surroundings);
    if let Some(repository) = repository
        && let Some(uncommitted) = repository.uncommitted(context.world)
    {
        live.push(uncommitted);
    }
    live
}

/// Runs `say` with a speaker, and saves which lines it has used.
fn with_speaker(
    context: &Context,
    lock: &SpeechLock,
    frame: &Frame,
    say: impl FnOnce(&mut Speaker) -> Option<String>,
) -> Option<String> {
    let speech = &context.settings.speech;
    let reading = frame.reading;
    let stored = lock.shuffle_state();
    let mut shuffle = stored.clone().unwrap_or_default();
    if stored.is_none() && reading.band != Band::Dead {
        // The shuffle state is damaged, so any line could be a repeat. It starts afresh next time.
        lock.save_shuffle_state(&shuffle);
        return None;
    }
    let line = say(&mut Speaker {
        corpus: &phrases::in_use(speech).ok()?.0,
        language: &speech.language,
        fit: frame.fit(),
        shuffle: &mut shuffle,
        rng: rng(context.world.seed, reading.at.unix),
    });
    if stored.is_some_and(|stored| stored != shuffle) {
        lock.save_shuffle_state(&shuffle)?;
    }
    line
}

fn triggers_of_sessions(
    context: &Context,
    surface: Surface,
    surroundings: &Surroundings,
) -> Vec<LiveTrigger> {
    let now = context.world.now.unix;
    let sessions: Vec<_> = recent_sessions(context).collect();
    // An agent with no status line cannot show the bird, so the prompt uses its triggers.
    let unshown = if surface == Surface::Prompt { latest_unshown(&sessions, now) } else { None };
    let trigger_stats =
        surroundings.trigger_stats.or(unshown.and_then(SessionState::trigger_stats));
    let mut live = trigger_stats.map(|stats| stats.live(now)).unwrap_or_default();

    let at_work = sessions.iter().filter(|session| session.is_at_work(now)).count() as u64;
    if at_work >= MANY_AGENTS {
        live.push(LiveTrigger::counting(Trigger::ManyAgents, at_work));
    }
    live
}

/// Finds the session that was last in use, among those that have nowhere to show the bird.
fn latest_unshown(sessions: &[SessionState], now: UnixTime) -> Option<&SessionState> {
    sessions
        .iter()
        .filter(|session| session.is_unshown && (0..=IN_USE_FOR).contains(&(now - session.read_at)))
        .max_by_key(|session| (session.read_at, session.info.key()))
}

fn is_mute(context: &Context, frame: &Frame) -> bool {
    context.settings.speech.quiet || !frame.shows_bird()
}

fn recent_sessions(context: &Context) -> impl Iterator<Item = SessionState> {
    SESSION_STATES
        .latest_first(context.journal.state)
        .take(MAX_SESSIONS_READ)
        .map(|(_, session)| session)
}
