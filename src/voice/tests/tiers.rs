//! How often each tier speaks, and from which pools.

use super::*;

/// How often each pool speaks, from a corpus in which each line is its pool's name.
fn census(
    reading: &Reading,
    live: &[LiveTrigger],
    chances: u32,
    new_day_each_time: bool,
) -> BTreeMap<String, u32> {
    census_in("en", reading, live, chances, new_day_each_time)
}

fn census_in(
    language: &str,
    reading: &Reading,
    live: &[LiveTrigger],
    chances: u32,
    new_day_each_time: bool,
) -> BTreeMap<String, u32> {
    let mut corpus = Corpus::default();
    let is_its_own = |key: &str| key.starts_with(language) || key.starts_with("mine");
    for (key, _) in Corpus::shipped().files().filter(|(key, _)| is_its_own(key)) {
        corpus.insert(key, locate(key).unwrap().1.name());
    }
    let (mut shuffle, mut counts) = (ShuffleState::default(), BTreeMap::new());
    for seed in 0..chances {
        let reading = Reading {
            day: Day(if new_day_each_time { seed as i32 } else { 0 }),
            ..reading.clone()
        };
        let line = say((&corpus, language), &mut shuffle, seed, &reading, live);
        *counts.entry(line.unwrap_or("silence".into())).or_default() += 1;
    }
    counts
}

fn count(census: &BTreeMap<String, u32>, prefixes: &[&str]) -> u32 {
    let is_counted = |pool: &str| prefixes.iter().any(|it| pool.starts_with(it));
    census.iter().filter(|(pool, _)| is_counted(pool)).map(|it| it.1).sum()
}

#[track_caller]
fn assert_share(found: u32, share: f64) {
    let expected = f64::from(CHANCES) * share;
    let standard_error = (expected * (1.0 - share)).sqrt();
    assert!(
        (f64::from(found) - expected).abs() <= 3.5 * standard_error,
        "{found} against {expected}"
    );
}

const RARE: &[&str] = &["worldly/", "lore/cage", "lore/facts", "mine"];
const LORE: &[&str] = &["lore/job", "lore/detector", "ephemeral/"];
const COMMON: &[&str] = &["states/", "notes/", "returns/", "time/"];

#[test]
fn each_tier_has_its_share_of_moments_in_each_language() {
    LANGUAGES.into_iter().for_each(each_tier_has_its_share_in);
}

fn each_tier_has_its_share_in(language: &str) {
    let census = census_in(
        language,
        &reading(Band::Chirpy, "2026-12-25T12:00:00Z", true),
        &[],
        CHANCES,
        true,
    );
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
        census(&reading(Band::Chirpy, "2026-03-09T12:00:00Z", false), &triggers, CHANCES, true);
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
        let context = SpeechContext { reading: &reading, direction: Direction::Steady, repo: None };
        let pools =
            [context.common_pools().split_off(3), context.ultra_pools(), context.rare_pools(true)];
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
