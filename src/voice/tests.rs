//! The voice as a whole, with the shipped corpus where that matters.

use std::collections::{BTreeMap, BTreeSet};

use super::corpus::locate;
use super::pool::Pool;
use super::*;
use crate::fatigue::{Band, Comeback, Reading, example_day};
use crate::frame::{Frame, Style, Surface};
use crate::phrases::shipped;
use crate::text::cells;
use crate::time::{DAY, Day, HOUR, Stamp, parse_rfc3339};
use crate::trigger::{Live, Trigger};

const ROOMY: Fit = Fit { cells: 70, ascii: false };
const MOMENTS: u32 = 100_000;

fn reading(band: Band, time: &str, recovering: bool) -> Reading {
    let at = Stamp { unix: parse_rfc3339(time).unwrap(), utc_offset: 0 };
    let comeback = recovering.then_some(Comeback { away: HOUR, restored: true });
    Reading { at, comeback, present_since: Some(at.unix), ..example_day(band, 0) }
}

fn say(
    corpus: &Corpus,
    bags: &mut Bags,
    seed: u32,
    reading: &Reading,
    live: &[Live],
) -> Option<String> {
    let occasion =
        Occasion { reading, direction: Direction::Rising, repo: Some("colliery".into()) };
    let mut speaker = Speaker {
        corpus,
        language: "en",
        fit: ROOMY,
        bags,
        dice: dice(seed.into(), reading.at.unix),
    };
    speaker.speak(&occasion, || live.to_vec())
}

/// How often each pool speaks, from a corpus in which each line is its pool's name.
fn census(
    reading: &Reading,
    live: &[Live],
    moments: u32,
    new_day_each_time: bool,
) -> BTreeMap<String, u32> {
    let mut corpus = Corpus::default();
    for (key, _) in shipped().files() {
        corpus.insert(key, locate(key).unwrap().1.name());
    }
    let (mut bags, mut counts) = (Bags::default(), BTreeMap::new());
    for seed in 0..moments {
        let reading = Reading {
            day: Day(if new_day_each_time { seed as i32 } else { 0 }),
            ..reading.clone()
        };
        let line = say(&corpus, &mut bags, seed, &reading, live);
        *counts.entry(line.unwrap_or("silence".into())).or_default() += 1;
    }
    counts
}

fn count(census: &BTreeMap<String, u32>, prefixes: &[&str]) -> u32 {
    census
        .iter()
        .filter(|(pool, _)| prefixes.iter().any(|it| pool.starts_with(it)))
        .map(|it| it.1)
        .sum()
}

#[track_caller]
fn assert_share(found: u32, share: f64) {
    let expected = f64::from(MOMENTS) * share;
    let standard_error = (expected * (1.0 - share)).sqrt();
    assert!(
        (f64::from(found) - expected).abs() <= 3.5 * standard_error,
        "{found} against {expected}"
    );
}

const RARE: &[&str] = &["worldly/", "lore/cage", "lore/facts", "mine"];
const LORE: &[&str] = &["lore/job", "lore/detector", "ephemeral/"];
const COMMON: &[&str] = &["states/", "notes/", "returns/", "time/"];

fn live(trigger: Trigger) -> Live {
    Live { trigger, n: 7, file: Some("main.rs".into()) }
}

#[test]
fn each_tier_has_its_share_of_moments() {
    let census = census(&reading(Band::Chirpy, "2026-12-25T12:00:00Z", true), &[], MOMENTS, true);
    assert_share(census["silence"], 0.65);
    assert_share(census["ultra/christmas"], 1.0 / 300.0);
    assert_share(count(&census, RARE), 1.0 / 40.0);
    assert_share(count(&census, LORE), 1.0 / 8.0);
    assert_share(count(&census, COMMON), 0.35 - 1.0 / 300.0 - 1.0 / 40.0 - 1.0 / 8.0);
}

#[test]
fn an_ineligible_tiers_share_goes_to_common_and_live_triggers_split_theirs_evenly() {
    let triggers = [live(Trigger::SameFile), live(Trigger::Compacted)];
    let census =
        census(&reading(Band::Chirpy, "2026-03-09T12:00:00Z", false), &triggers, MOMENTS, true);
    assert_eq!(count(&census, &[RARE, LORE, &["ultra/", "returns/", "time/"]].concat()), 0);
    assert_share(census["triggers/same-file"], 1.0 / 16.0);
    assert_share(census["triggers/compacted"], 1.0 / 16.0);
    assert_share(count(&census, COMMON), 0.35 - 1.0 / 8.0);
}

#[test]
fn a_wilting_bird_loses_its_languages_and_then_its_lore() {
    let heard = |band, pools| {
        count(&census(&reading(band, "2026-03-09T12:00:00Z", true), &[], 3000, true), pools)
    };
    assert!(heard(Band::Chirpy, &["mine"]) > 0 && heard(Band::Tired, RARE) > 0);
    assert_eq!(heard(Band::Tired, &["mine"]), 0);
    assert_eq!(heard(Band::Worn, &["lore/", "worldly/", "ephemeral/", "mine"]), 0);
    assert_eq!(heard(Band::Dead, &["states/dead"]), 3000);
}

#[test]
fn an_ultra_line_and_an_untranslated_one_come_once_a_day() {
    let census = census(&reading(Band::Fresh, "2026-12-25T04:04:00Z", true), &[], 5000, false);
    assert_eq!((count(&census, &["ultra/"]), census["mine"]), (1, 1));
}

#[test]
fn a_dated_pool_is_read_in_its_year_and_the_next() {
    let heard_in = |year| {
        let reading = reading(Band::Fresh, &format!("{year}-06-01T12:00:00Z"), false);
        census(&reading, &[], 500, true).contains_key("ephemeral/2026")
    };
    assert_eq!([2025, 2026, 2027, 2028].map(heard_in), [false, true, true, false]);
}

#[test]
fn pools_that_depend_on_the_clock_or_the_break_open_at_their_edges() {
    let names = |time: &str, away, sessions| {
        let comeback = Some(Comeback { away, restored: false });
        let reading = Reading {
            comeback,
            sessions,
            ..reading(Band::Fresh, &format!("2026-12-{time}Z"), false)
        };
        let occasion = Occasion { reading: &reading, direction: Direction::Steady, repo: None };
        let pools = [
            occasion.common_pools().split_off(3),
            occasion.ultra_pools(),
            occasion.rare_pools(true),
        ];
        pools.concat().into_iter().map(Pool::name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("24T22:59:59", 1199, 6), "returns/short");
    assert_eq!(names("24T23:00:00", 1200, 7), "returns/from-break time/late ultra/seventh-session");
    assert_eq!(
        names("25T04:04:59", 3600, 8),
        "returns/long time/late ultra/christmas ultra/four-oh-four"
    );
    assert_eq!(names("26T04:05:00", 2 * DAY - 1, 0), "returns/long time/late");
    assert_eq!(names("26T05:00:00", 2 * DAY, 0), "returns/days");
}

#[test]
fn no_shipped_line_repeats_within_ten_and_none_is_rare_without_recovery() {
    let corpus = shipped();
    let rare_pools = Pool::RARE.into_iter().chain([Pool::Untranslated]);
    let rare: BTreeSet<String> = rare_pools
        .flat_map(|pool| corpus.phrases(pool, "en"))
        .filter_map(|phrase| phrase.render(&Slots::examples(), ROOMY))
        .collect();
    let (mut bags, mut said) = (Bags::default(), Vec::new());
    let mut rare_lines = 0;
    let readings =
        [false, true].map(|it| Band::ALL.map(|band| reading(band, "2026-03-09T12:00:00Z", it)));
    for seed in 0..MOMENTS {
        // Long runs of one occasion are the hardest case.
        let run = seed as usize / 500;
        let (recovering, triggers) =
            (run.is_multiple_of(3), Trigger::ALL.get(run % 7).copied().map(live));
        let reading = &readings[usize::from(recovering)][run % 4];
        let Some(line) = say(&corpus, &mut bags, seed, reading, triggers.as_slice()) else {
            continue;
        };
        assert!(!said.iter().rev().take(10).any(|earlier| *earlier == line), "{line}");
        assert!(recovering || !rare.contains(&line), "{line}");
        rare_lines += u32::from(rare.contains(&line));
        said.push(line);
    }
    assert!(rare_lines > 400, "{rare_lines}");
}

fn deal(text: &str, bags: &mut Bags, seed: u64) -> String {
    let mut corpus = Corpus::default();
    corpus.insert("en/states/fresh.txt", text.to_owned());
    corpus.insert("de/states/fresh.txt", "# nichts");
    let mut speaker =
        Speaker { corpus: &corpus, language: "de", fit: ROOMY, bags, dice: dice(seed, 0) };
    speaker.sample(Band::Fresh, None).unwrap()
}

#[test]
fn a_pool_deals_every_line_before_any_comes_again_across_restarts_and_edits() {
    let lines = |range: std::ops::Range<u32>| range.map(|n| format!("{n}\n")).collect::<String>();
    let mut bags = Bags::default();
    let mut said: BTreeSet<_> = (0..20).map(|seed| deal(&lines(0..30), &mut bags, seed)).collect();
    let mut bags = serde_json::from_str(&serde_json::to_string(&bags).unwrap()).unwrap();
    let edited = format!("# reordered\n{}{}{{n}} cannot be filled", lines(15..35), lines(0..15));
    said.extend((0..15).map(|seed| deal(&edited, &mut bags, seed)));
    assert_eq!(said.len(), 35);
    assert_eq!((0..35).map(|seed| deal(&edited, &mut bags, seed)).collect::<BTreeSet<_>>(), said);
}

#[test]
fn a_pool_with_nothing_else_left_falls_to_its_oldest() {
    let mut bags = Bags::default();
    let said: Vec<_> = (0..9).map(|seed| deal("a\nb\nc", &mut bags, seed)).collect();
    assert_eq!(said[..6], said[3..]);
}

#[test]
fn a_score_must_go_three_points_back_over_a_boundary_to_make_a_moment() {
    let mut last = None;
    let mut moments = Vec::new();
    for (second, score) in (0..).zip([20, 21, 20, 19, 21, 18, 21, 22, 23, 46, 71, 70, 45, 46, 45]) {
        let mut reading =
            Reading { score, ..reading(Band::of(score), "2026-03-09T12:00:00Z", true) };
        reading.at.unix += second;
        reading.present_since = Some(reading.at.unix);
        if let Some((moment, direction)) = Moment::after(last.as_ref(), &reading) {
            moments.push(format!("{score} {}", direction.name()));
            last = Some(moment);
        }
    }
    let expected = "20 unknown, 21 falling, 18 rising, 23 falling, 46 falling, 71 falling, 45 rising, 46 falling";
    assert_eq!(moments.join(", "), expected);
}

#[test]
fn a_moment_needs_someone_there_since_the_last_one() {
    let first = reading(Band::Fresh, "2026-03-09T12:00:00Z", false);
    let (last, _) = Moment::after(None, &first).unwrap();
    let direction = |reading: Reading| Moment::after(Some(&last), &reading).map(|it| it.1);
    let later = reading(Band::Tired, "2026-03-09T12:01:00Z", false);
    assert_eq!(direction(later.clone()), Some(Direction::Falling));
    assert_eq!(direction(Reading { present_since: None, ..later.clone() }), None);
    assert_eq!(direction(Reading { present_since: first.present_since, ..later.clone() }), None);
    assert_eq!(
        direction(Reading { day: first.day.next(), band: Band::Fresh, ..later }),
        Some(Direction::Steady)
    );
    assert_eq!(
        direction(reading(Band::Fresh, "2025-03-09T12:00:00Z", false)),
        Some(Direction::Unknown)
    );
}

#[test]
fn the_shipped_corpus_is_clean_and_full() {
    let corpus = shipped();
    assert_eq!(lint(&corpus), []);
    let mut totals: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (key, file) in corpus.files() {
        let ((language, pool), lines) = (locate(key).unwrap(), file.phrases().count());
        let least = match pool {
            Pool::State(Band::Dead) | Pool::Untranslated => 1,
            // A live trigger has its tier to itself, so it needs more than the ten that are remembered.
            Pool::Trigger(_) => 11,
            _ if Pool::ULTRA.contains(&pool) => 1,
            _ => 6,
        };
        assert!(lines >= least, "{key}");
        let total = totals.entry(language).or_default();
        *total = (total.0 + 1, total.1 + lines);
    }
    assert!(
        totals["en"].1 >= 300 && totals["mine"].0 >= 10 && totals["mine"].1 >= 20,
        "{totals:?}"
    );
}

#[test]
fn no_shipped_line_overflows_or_is_cut_at_any_width_from_10_to_200() {
    let corpus = shipped();
    let phrases = corpus.files().flat_map(|(_, file)| file.phrases());
    let lines: Vec<_> =
        phrases.map(|(_, it)| it.render(&Slots::examples(), ROOMY).unwrap()).collect();
    let reading = example_day(Band::Tired, 0);
    let status_line = Surface::StatusLine { has_payload: true };
    for (surface, compact, margin) in
        [(Surface::Prompt, false, 0), (status_line, false, 4), (status_line, true, 4)]
    {
        for (columns, line) in
            (10..=200).flat_map(|columns| lines.iter().map(move |it| (columns, it)))
        {
            let style = Style { ascii: false, compact, show_score: false, min_score: 0, columns };
            let frame = Frame { reading: &reading, style, surface, line: Some(line) }.draw();
            assert!(frame.lines().all(|row| cells(row) <= columns - margin), "{frame}");
            assert_eq!(frame.contains('⌐'), frame.contains(&format!("⌐ {line}")), "{frame}");
            assert!(columns < 120 || frame.contains('⌐'), "{frame}");
        }
    }
}
