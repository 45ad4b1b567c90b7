//! The shipped corpus.

use super::*;

#[test]
fn the_shipped_corpus_is_clean_and_full() {
    let corpus = Corpus::shipped();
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
    let pools_of = |language: &str| {
        let pools = corpus.files().filter_map(|(key, _)| locate(key)).filter(|it| it.0 == language);
        Vec::from_iter(pools.map(|it| it.1))
    };
    assert!(Trigger::ALL.iter().all(|&it| pools_of("en").contains(&Pool::Trigger(it))));
    for language in LANGUAGES {
        assert!(totals[language].1 >= 250 && pools_of(language) == pools_of("en"), "{language}");
    }
}

#[test]
fn no_shipped_line_overflows_or_is_cut_at_any_width_from_10_to_200() {
    let corpus = Corpus::shipped();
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
