use super::*;

#[test]
fn an_agent_counts_for_fifteen_minutes_after_a_human_event_of_its_own_session() {
    let errors = |after, session| {
        let events = [
            act(NINE, AgentEventKind::Turn, 1, 1),
            command(NINE + after),
            act(NINE + after, AgentEventKind::Error, session, 2),
        ];
        read(&events, NINE + after).today.counts.errors
    };
    assert_eq!([errors(0, 1), errors(900, 1), errors(901, 1), errors(1, 2)], [1, 1, 0, 0]);
}

#[test]
fn a_forked_turn_counts_once_and_keeps_both_sessions_watched() {
    let turns = [act(NINE, AgentEventKind::Turn, 1, 1), act(NINE, AgentEventKind::Turn, 2, 1)];
    let errors =
        [act(NINE + 5, AgentEventKind::Error, 1, 2), act(NINE + 5, AgentEventKind::Error, 2, 3)];
    let today = read(&[turns, errors].concat(), NINE + 5).today;
    assert_eq!((today.counts.turns, today.counts.errors), (1, 2));
}

#[test]
fn at_most_an_hour_in_an_editor_is_neither_work_nor_rest() {
    let idle_after = |lasting| read(&[editor(NINE, lasting)], NINE + lasting + 7).idle_seconds;
    assert_eq!([idle_after(HOUR), idle_after(HOUR + 600)], [7, 607]);
    let events = [editor(NINE, HOUR), command(NINE + HOUR + 7)];
    let back = fold_with(textbook(), &[], &events).reading(at(NINE + HOUR + 7));
    assert_eq!((back.today.active_seconds, back.terms.actions), (0, 1));
}

#[test]
fn another_event_from_the_start_to_the_end_of_a_stay_voids_it() {
    let idle_with_other_event_at = |after| {
        let events = [editor(NINE, HOUR), command(NINE + after)];
        let reading = fold_with(textbook(), &[], &events).reading(at(NINE + HOUR + 1));
        (reading.idle_seconds, reading.terms.actions)
    };
    assert_eq!(idle_with_other_event_at(0), (HOUR + 1, 0));
    assert_eq!(idle_with_other_event_at(HOUR), (1, 0));
    assert_eq!(idle_with_other_event_at(HOUR + 1), (0, 1));
}

#[test]
fn a_stay_ends_with_the_last_input() {
    assert_eq!(
        InteractiveCommand::observed(0, 3000, 20),
        Some(InteractiveCommand { ran_seconds: 3000, typed_seconds: 28 })
    );
    assert_eq!([1, 3001].map(|input| InteractiveCommand::observed(0, 3000, input)), [None, None]);
}

#[test]
fn a_late_length_scores_as_if_it_came_with_its_command_and_is_nothing_alone() {
    let bare = event(NINE, typed(0));
    let length = event(NINE, Kind::LateLength { id: 0, length: Length::of(12) });
    assert_eq!(read(&[bare, length], NINE + 60), read(&[command(NINE)], NINE + 60));
    assert_eq!(read(&[length], NINE + HOUR), read(&[], NINE + HOUR));
}

#[test]
fn an_agents_work_is_not_presence_and_typing_into_an_editor_is() {
    let agent =
        [act(NINE, AgentEventKind::Turn, 1, 1), act(NINE + 290, AgentEventKind::Work, 1, 0)];
    assert_eq!(
        [300, 301].map(|it| read(&agent, NINE + it).present_since),
        [Some(at(NINE).unix), None]
    );
    assert_eq!(read(&[editor(NINE, HOUR)], NINE + HOUR).present_since, Some(at(NINE + HOUR).unix));
}

#[test]
fn a_stay_is_measured_from_its_own_start_and_presence_from_its_last_input() {
    let interactive = InteractiveCommand::observed(NINE, NINE + 200, NINE + 92);
    assert_eq!(interactive, Some(InteractiveCommand { ran_seconds: 200, typed_seconds: 100 }));
    let typed_into = event(NINE, Kind::Command { id: 0, length: Length::default(), interactive });
    assert_eq!(read(&[typed_into], NINE + 200).present_since, Some(at(NINE + 100).unix));
}

#[test]
fn a_late_length_adds_nothing_to_a_turn() {
    let events = [
        act(NINE, AgentEventKind::Turn, 1, 1),
        event(NINE, Kind::LateLength { id: 0, length: Length::of(50) }),
    ];
    assert_eq!(read(&events, NINE).today.counts.characters, 0);
}

#[test]
fn sessions_are_counted_once_each_up_to_eight() {
    let sessions = |ids: &[u32]| {
        let turns =
            ids.iter().zip(1..).map(|(&it, n)| act(NINE + n, AgentEventKind::Turn, it, n as u64));
        read(&turns.collect::<Vec<_>>(), 10 * HOUR).sessions
    };
    assert_eq!([sessions(&[1, 2, 1]), sessions(&[1, 2, 3, 4, 5, 6, 7, 8, 9])], [2, 8]);
}

#[test]
fn one_sessions_turn_leaves_another_watched_and_a_long_day_leaves_the_fold_small() {
    let turns = [act(NINE, AgentEventKind::Turn, 1, 1), act(NINE + 60, AgentEventKind::Turn, 2, 2)];
    assert_eq!(
        read(&[turns[0], turns[1], act(NINE + 61, AgentEventKind::Error, 1, 3)], NINE + 61)
            .today
            .counts
            .errors,
        1
    );

    let turns =
        (1..200).map(|n| act(NINE + n * MINUTE, AgentEventKind::Turn, n as u32 / 4, n as u64));
    let size = |turns: &[Event]| postcard::to_stdvec(&fold(turns)).unwrap().len();
    let turns: Vec<_> = turns.collect();
    assert!(size(&turns) < size(&turns[..60]) + 50);
}

fn imported(seconds: i64) -> Event {
    event(seconds, Kind::ImportedCommand(Length::of(12)))
}

#[test]
fn an_imported_action_within_two_seconds_of_another_of_its_kind_is_the_same_one() {
    let commands = |other: Event| read(&[imported(NINE), other], 10 * HOUR).today.counts.commands;
    assert_eq!([-3, -2, 0, 2, 3].map(|off| commands(command(NINE + off))), [2, 1, 1, 1, 2]);
    assert_eq!([2, 3].map(|off| commands(imported(NINE + off))), [1, 2]);
    let prompt = event(NINE, Kind::ImportedPrompt(AgentName::new("pi").unwrap()));
    let turns = |other: Event| read(&[prompt, other], 10 * HOUR).today.counts.turns;
    assert_eq!([act(NINE + 1, AgentEventKind::Turn, 1, 1), command(NINE)].map(turns), [1, 1]);
}
