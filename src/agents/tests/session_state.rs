//! Following a transcript as it grows, from one hook call to the next.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;

use super::*;
use crate::agents::{SessionInfo, SessionState};
use crate::hours::{AgentEventKind, AgentName, Event, Kind, SessionId};
use crate::time::{HOUR, Zone};

fn info_of(transcript: &std::path::Path) -> SessionInfo {
    naming(transcript).session_info(&ClaudeCode).unwrap()
}

/// A transcript, and a state that goes through its stored form at each refresh.
struct Following {
    file: NamedTempFile,
    state: SessionState,
}

impl Following {
    fn new() -> Self {
        Self { file: file_of(""), state: SessionState::default() }
    }

    fn refresh(&mut self, now: UnixTime) -> Option<Vec<Event>> {
        self.state = serde_json::from_value(json!(self.state)).unwrap();
        self.state.advance(HookCall::of(&ClaudeCode, naming(self.file.path()), &Zone::utc(), now)?)
    }

    /// The acts found once the transcript holds these entries, with their times from `NOW`.
    fn acts_in(&mut self, entries: &[Value]) -> Vec<(UnixTime, AgentEventKind)> {
        fs::write(&self.file, lines(entries)).unwrap();
        let act = |event: Event| match event.kind {
            Kind::Session { act, .. } => Some((event.at.unix - NOW, act)),
            _ => None,
        };
        self.refresh(NOW + HOUR).unwrap().into_iter().filter_map(act).collect()
    }
}

#[test]
fn stored_keys_and_ids_keep_their_values() {
    let path = std::path::Path::new("/a.jsonl");
    assert_eq!(
        (info_of(path).key(), info_of(path).session_id()),
        (0x1469_a7b6_b7e7_076a, SessionId(0xb7e7_076a))
    );
    let mut following = Following::new();
    fs::write(&following.file, lines(&[prompt(NOW, "a", "go"), answer(NOW, "b")])).unwrap();
    let session = info_of(following.file.path()).session_id();
    let kinds: Vec<_> = following.refresh(NOW).unwrap().iter().map(|it| it.kind).collect();
    let kind = |act, id| Kind::Session {
        act,
        session,
        id: crate::hours::EventId::new(id),
        agent: AgentName::new("claude").unwrap(),
    };
    assert_eq!(
        kinds,
        [kind(AgentEventKind::Turn, 0x8316_b992_ad59_0a2d), kind(AgentEventKind::Work, 0)]
    );
}

#[test]
fn a_refresh_reads_only_what_is_new_unless_the_file_is_another() {
    let mut following = Following::new();
    let [a, b, c] = [0, 1, 2].map(|n| prompt(NOW + n, &n.to_string(), "go"));
    assert_eq!(following.acts_in(std::slice::from_ref(&a)), [(0, AgentEventKind::Turn)]);
    assert_eq!(following.refresh(NOW + HOUR), None);
    assert!(following.state.trigger_stats().is_some());
    assert_eq!(following.acts_in(&[a.clone(), b.clone()]), [(1, AgentEventKind::Turn)]);
    assert_eq!(following.acts_in(&[c, b, a]).len(), 3);
}

#[test]
fn work_is_thinned_to_the_earliest_of_each_twenty_seconds() {
    let answers = [5, 5, 19, 3, 20, 39, 40].map(|second| answer(NOW + second, "a"));
    assert_eq!(
        Following::new().acts_in(&answers),
        [5, 3, 20, 40].map(|it| (it, AgentEventKind::Work))
    );
}

#[test]
fn a_resume_of_more_than_is_remembered_makes_no_rep_and_hides_no_later_one() {
    let mut entries: Vec<_> =
        (0..70).map(|n| bash(NOW + n, &n.to_string(), &n.to_string())).collect();
    let mut following = Following::new();
    following.acts_in(&entries);
    let mut reps_after = |more: &[Value]| {
        entries.extend_from_slice(more);
        following.acts_in(&entries).iter().filter(|it| it.1 == AgentEventKind::Repeat).count()
    };
    let (forgotten, remembered) = (bash(NOW, "0", "0"), bash(NOW + 69, "69", "69"));
    assert_eq!(reps_after(&[forgotten.clone(), remembered, bash(NOW + 70, "a", "69")]), 1);
    assert_eq!(reps_after(&[forgotten, bash(NOW + 71, "b", "69")]), 0);
    assert_eq!(reps_after(&[bash(NOW + 72, "c", "69")]), 1);
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn a_transcript_read_in_any_pieces_gives_the_events_that_it_gives_whole(
        deeds in prop::collection::vec(0..6, 1..30),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..8),
    ) {
        let entry = |(deed, n): (&i32, UnixTime)| {
            let (time, id) = (NOW + 7 * n, &n.to_string());
            [
                prompt(time, id, "é"), answer(time, id), bash(time, id, "make"), edit(time, id, "a"),
                result(time, id, &"no\n".repeat(99), true), json!({"type": "mode"}),
            ][*deed as usize].clone()
        };
        let text = lines(&deeds.iter().zip(0..).map(entry).collect::<Vec<_>>()).into_bytes();
        let ends: BTreeSet<_> = cuts.iter().map(|it| it.index(text.len())).chain([text.len()]).collect();
        let mut following = Following::new();
        let mut events = Vec::new();
        for end in ends {
            fs::write(&following.file, &text[..end]).unwrap();
            events.extend(following.refresh(NOW + HOUR).unwrap());
        }
        following.state = SessionState::default();
        prop_assert_eq!(Some(events), following.refresh(NOW + HOUR));
    }
}
