//! How lines are picked, so that none comes again too soon.

use super::*;

#[test]
fn no_shipped_line_repeats_within_ten_and_none_is_rare_without_recovery() {
    LANGUAGES.into_iter().for_each(nothing_repeats_in);
}

fn nothing_repeats_in(language: &str) {
    let corpus = Corpus::shipped();
    let rare_pools = Pool::RARE.into_iter().chain([Pool::Untranslated]);
    let rare: BTreeSet<String> = rare_pools
        .flat_map(|pool| corpus.phrases(pool, language))
        .filter_map(|phrase| phrase.render(&Slots::examples(), ROOMY))
        .collect();
    let (mut shuffle, mut said) = (ShuffleState::default(), Vec::new());
    let mut rare_lines = 0;
    let readings =
        [false, true].map(|it| Band::ALL.map(|band| reading(band, "2026-03-09T12:00:00Z", it)));
    for seed in 0..CHANCES {
        // Long runs of one context are the hardest case.
        let run = seed as usize / 500;
        let (recovering, triggers) =
            (run.is_multiple_of(3), Trigger::ALL.get(run % 11).copied().map(live));
        let reading = &readings[usize::from(recovering)][run % 4];
        let Some(line) = say((&corpus, language), &mut shuffle, seed, reading, triggers.as_slice())
        else {
            continue;
        };
        assert!(!said.iter().rev().take(10).any(|earlier| *earlier == line), "{line}");
        assert!(recovering || !rare.contains(&line), "{line}");
        rare_lines += u32::from(rare.contains(&line));
        said.push(line);
    }
    assert!(rare_lines > 400, "{rare_lines}");
}

fn pick(text: &str, shuffle: &mut ShuffleState, seed: u64) -> String {
    let mut corpus = Corpus::default();
    corpus.insert("en/states/fresh.txt", text.to_owned());
    corpus.insert("de/states/fresh.txt", "# nichts");
    let mut speaker =
        Speaker { corpus: &corpus, language: "de", fit: ROOMY, shuffle, rng: rng(seed, 0) };
    speaker.sample(Band::Fresh, None).unwrap()
}

#[test]
fn a_pool_deals_every_line_before_any_comes_again_across_restarts_and_edits() {
    let lines = |range: std::ops::Range<u32>| range.map(|n| format!("{n}\n")).collect::<String>();
    let mut shuffle = ShuffleState::default();
    let mut said: BTreeSet<_> =
        (0..20).map(|seed| pick(&lines(0..30), &mut shuffle, seed)).collect();
    let mut shuffle = serde_json::from_str(&serde_json::to_string(&shuffle).unwrap()).unwrap();
    let edited = format!("# reordered\n{}{}{{n}} cannot be filled", lines(15..35), lines(0..15));
    said.extend((0..15).map(|seed| pick(&edited, &mut shuffle, seed)));
    assert_eq!(said.len(), 35);
    assert_eq!(
        (0..35).map(|seed| pick(&edited, &mut shuffle, seed)).collect::<BTreeSet<_>>(),
        said
    );
}

#[test]
fn a_pool_with_nothing_else_left_falls_to_its_oldest() {
    let mut shuffle = ShuffleState::default();
    let said: Vec<_> = (0..9).map(|seed| pick("a\nb\nc", &mut shuffle, seed)).collect();
    assert_eq!(said[..6], said[3..]);
}

#[test]
fn slots_hold_the_real_facts_when_the_bird_speaks_and_examples_when_it_is_sampled() {
    let mut corpus = Corpus::default();
    corpus.insert("en/states/dead.txt", "{repo} at {time}");
    corpus.insert("en/triggers/same-file.txt", "{n} of {file} in {repo}");
    corpus.insert("en/notes/rising.txt", "{n} of {file} at {time}");
    let mut shuffle = ShuffleState::default();
    let mut first_line = |band| {
        let reading = reading(band, "2026-03-09T12:00:00Z", false);
        (0..99).find_map(|seed| {
            say((&corpus, "en"), &mut shuffle, seed, &reading, &[live(Trigger::SameFile)])
        })
    };
    assert_eq!(first_line(Band::Dead).unwrap(), "colliery at 12:00");
    assert_eq!(first_line(Band::Fresh).unwrap(), "7 of main.rs in colliery");

    let mut speaker = Speaker {
        corpus: &corpus,
        language: "en",
        fit: ROOMY,
        shuffle: &mut shuffle,
        rng: rng(0, 0),
    };
    let samples =
        [Band::Fresh, Band::Dead].map(|band| speaker.sample(band, Some(Direction::Recovering)));
    assert_eq!(samples, [Some("7 of main.rs at 23:40".into()), None]);
}

#[test]
fn a_goodbye_costs_the_next_line() {
    let (corpus, reading) =
        (Corpus::shipped(), reading(Band::Fresh, "2026-03-09T12:00:00Z", false));
    let context = SpeechContext { reading: &reading, direction: Direction::Unknown, repo: None };
    let lines_after = |is_a_clean_close: bool| {
        let mut shuffle = ShuffleState::default();
        let mut speaker = Speaker {
            corpus: &corpus,
            language: "en",
            fit: ROOMY,
            shuffle: &mut shuffle,
            rng: rng(0, 0),
        };
        let goodbyes = [(); 2].map(|()| speaker.goodbye(&context, || is_a_clean_close).is_some());
        assert_eq!(goodbyes, [is_a_clean_close, false]);
        (0..50).filter_map(|seed| say((&corpus, "en"), &mut shuffle, seed, &reading, &[])).count()
    };
    assert_eq!(lines_after(true), lines_after(false) - 1);
}

#[test]
fn an_untranslated_line_is_never_in_the_readers_language() {
    let mut corpus = Corpus::default();
    for path in ["it/time/late.txt", "mine/it.txt", "mine/fr.txt"] {
        corpus.insert(path, path);
    }
    assert_eq!(corpus.phrases(Pool::Untranslated, "it_it.utf-8"), [Phrase::new("mine/fr.txt")]);
    assert_eq!(corpus.phrases(Pool::Untranslated, "").len(), 2);
}
