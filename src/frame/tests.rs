//! Frames on each surface and at each width.

use super::*;
use crate::fatigue::{Band, Fold, Rules, ThisWeek};
use crate::time::Stamp;

const PLAIN: Style =
    Style { ascii: false, compact: false, show_score: false, min_score: 0, columns: 80 };
const STATUS_LINE: Surface = Surface::StatusLine { has_payload: true };

fn reading(band: Band, nights: u32) -> Reading {
    let blank = Fold::new(Rules::default()).reading(Stamp { unix: 0, utc_offset: 0 });
    let mut reading = Reading { band, nights, score: 53, day_minutes: 58, ..blank };
    (reading.today.active_seconds, reading.today.counts.turns) = (58 * 60, 41);
    reading
}

fn draw(reading: &Reading, style: Style, surface: Surface) -> String {
    Frame::silent(reading, style, surface).draw()
}

#[test]
fn the_status_line_leads_with_a_space_and_ends_without_a_newline() {
    assert_eq!(
        draw(&reading(Band::Tired, 3), PLAIN, STATUS_LINE),
        " tired · 58m · 41t\n▗███▖\n▐ - ▌>  ♪\n✕ 3 nights in a row over 90"
    );
}

#[test]
fn below_the_minimum_score_only_a_streak_is_drawn() {
    let quiet = |min_score, nights| {
        draw(&reading(Band::Tired, nights), Style { min_score, ..PLAIN }, Surface::Prompt)
    };
    assert_eq!(quiet(53, 1), " ▗███▖\n▐ - ▌>  ♪\n");
    assert_eq!(quiet(54, 1), "");
    assert_eq!(quiet(54, 2), "✕ 2 nights in a row over 90\n");
}

#[test]
fn the_note_moves_with_the_clock_once_the_bird_rests() {
    let song = |band, seconds| {
        let bird = Bird { band, glyphs: Glyphs::of(false) };
        (0..seconds).filter_map(|now| bird.note(Some(now))).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(song(Band::Fresh, 7), "♪·· ·♪· ·♫· ·♪· ♪·· ··· ♪··");
    assert_eq!(song(Band::Chirpy, 5), "♪·· ♫·· ♬·· ♪·· ♪··");
    assert_eq!(song(Band::Tired, 9), "♪·· ♪·· ·♪· ·♪· ··♫ ··♫ ··· ··· ♪··");
    assert_eq!(song(Band::Worn, 7), "· · · ♪ ♪ ♪ ·");
    assert_eq!(song(Band::Dead, 3), "");
}

#[test]
fn every_frame_fits_its_room_and_keeps_its_promises() {
    let surfaces = [(Surface::Prompt, 0), (Surface::Report, 0), (STATUS_LINE, 4)];
    for (band, (surface, margin)) in
        Band::ALL.into_iter().flat_map(|band| surfaces.map(|it| (band, it)))
    {
        for (columns, switches) in (0..72).flat_map(|columns| (0..32).map(move |it| (columns, it)))
        {
            let [ascii, compact, show_score, resting, streak] =
                [1, 2, 4, 8, 16].map(|bit| switches & bit != 0);
            let reading = Reading { resting, ..reading(band, if streak { 12 } else { 0 }) };
            let frame =
                draw(&reading, Style { ascii, compact, show_score, columns, ..PLAIN }, surface);
            let room = columns.saturating_sub(margin);
            assert!(frame.lines().all(|row| cells(row) <= room), "{columns} columns:\n{frame}");
            assert!(!ascii || frame.is_ascii(), "{frame}");
            assert!(!compact || frame.lines().count() <= 1, "{frame}");
            assert!(room < 2 || frame.contains(['>', 'v']), "{columns} columns:\n{frame}");
        }
    }
}

#[test]
fn each_surface_has_its_own_figures_and_its_own_place_for_the_score() {
    let draw =
        |surface| draw(&reading(Band::Worn, 0), Style { show_score: true, ..PLAIN }, surface);
    assert_eq!(draw(Surface::Prompt), " ▗▓▓▓▖  53\n▐ ~ ▌>  ♪\n");
    assert_eq!(
        draw(Surface::Report),
        " ▗▓▓▓▖\n▐ ~ ▌>  ♪\nworn 53 · 58m today · 0m of 40h this week\n"
    );
    assert_eq!(
        draw(Surface::StatusLine { has_payload: false }),
        " worn · 58m · 0p · 53\n▗▓▓▓▖\n▐ ~ ▌>  ♪"
    );
}

#[test]
fn from_an_hour_up_the_status_line_gives_hours() {
    let mut reading = reading(Band::Worn, 0);
    reading.today.active_seconds = 390 * 60;
    assert!(draw(&reading, PLAIN, STATUS_LINE).starts_with(" worn · 6h30 · 41t\n"));
}

#[test]
fn with_no_limit_the_report_gives_the_weeks_hours_alone() {
    let this_week = ThisWeek { active_minutes: 1870, limit_hours: 0 };
    let reading = Reading { this_week, ..reading(Band::Worn, 0) };
    assert!(draw(&reading, PLAIN, Surface::Report).ends_with(" · 31h10 this week\n"));
}

#[test]
fn one_row_gives_up_the_streaks_words_then_the_figures_and_the_bird_last() {
    let row = |columns| {
        draw(&reading(Band::Dead, 3), Style { compact: true, columns, ..PLAIN }, STATUS_LINE)
    };
    let rows = [58, 57, 40, 33, 27, 21, 14, 10, 9, 5].map(row);
    assert_eq!(
        rows.map(|it| it.replace("▐ x ▌v", "BIRD")),
        [
            " dead · 58m · 41t  BIRD  ✕ 3 nights in a row over 90",
            " dead · 58m · 41t  BIRD  ✕ 3 nights",
            " dead · 58m · 41t  BIRD  ✕ 3",
            " dead · 58m  BIRD  ✕ 3",
            " dead  BIRD  ✕ 3",
            "BIRD  ✕ 3",
            "xv  ✕ 3",
            "BIRD",
            "xv",
            "",
        ]
    );
}

#[test]
fn a_line_is_said_whole_or_not_at_all_and_a_head_is_never_drawn_without_a_body() {
    let reading = reading(Band::Fresh, 0);
    let say = |columns, compact| {
        let style = Style { columns, compact, show_score: true, ..PLAIN };
        Frame { line: Some("hm."), ..Frame::silent(&reading, style, Surface::Prompt) }.draw()
    };
    assert_eq!([say(13, false), say(12, false)].map(|it| it.ends_with("⌐ hm.\n")), [true, false]);
    assert_eq!([say(17, true), say(16, true)], ["▐ O ▌>  ⌐ hm.  53\n", "▐ O ▌>  ♪  53\n"]);
    assert_eq!([say(6, false), say(5, false)], [" ▗███▖\n▐ O ▌>\n", "O>\n"]);
    assert_eq!(Style { min_score: 9, ..PLAIN }.always_shown().min_score, 0);
}

#[test]
fn several_warnings_share_one_row_and_shorten_together() {
    let mut reading = Reading { past_stop: Some(22 * 3600), ..reading(Band::Tired, 3) };
    (reading.weeks.hours, reading.weeks.limit) = (67, 40);
    let row = |columns| draw(&reading, Style { columns, min_score: 90, ..PLAIN }, Surface::Prompt);
    assert_eq!(row(80), "✕ 3 nights in a row over 90 · 67 hours a week · past 22:00\n");
    assert_eq!(row(50), "✕ 3 nights · 67 hours a week · past 22:00\n");
    assert_eq!(row(20), "✕ 3 · 67h · 22:00\n");
}
