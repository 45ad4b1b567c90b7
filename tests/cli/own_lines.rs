//! `more-phrases/`, and the choice of language.

use std::collections::BTreeSet;

use crate::support::Home;

const TIRED: &str = "more-phrases/en/states/tired.txt";

fn tired_lines(home: &mut Home) -> BTreeSet<String> {
    let line = |seed| {
        let frame =
            home.set("CANARY_SEED", seed).output(&["preview", "--state", "tired"], "").stdout;
        String::from_utf8(frame).unwrap().split_once("⌐ ").unwrap().1.trim().to_owned()
    };
    (0..100).map(line).collect()
}

#[test]
fn lines_from_both_folders_join_the_shipped_ones_whatever_is_wrong_beside_them() {
    let mut home = Home::new();
    home.write(&format!(".canary/{TIRED}"), "\u{feff}one of mine.\r\n");
    home.write(".config/canary/more-phrases/EN/States/Tired.txt", "another of mine.");
    assert!(home.run(&["lint"]).ends_with("and nothing wrong with them\n"));

    home.write(".canary/more-phrases/en/states/fresh.txt", "a long one.\n".repeat(30_000));
    home.link(".canary/more-phrases/en/states/worn.txt", "gone");
    let lines = tired_lines(&mut home);
    assert!(
        lines.contains("one of mine.") && lines.contains("another of mine.") && lines.len() > 10
    );
    for args in [
        &["lint"][..],
        &["lint", ".canary/more-phrases"],
        &["doctor"],
        &["preview", "--state", "fresh"],
    ] {
        let output = home.output(args, "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            said.contains("fresh.txt is over the limit") && said.contains("worn.txt"),
            "{said}"
        );
        assert_eq!(output.status.success(), args[0] != "lint");
    }

    home.sh("rm -r .canary/more-phrases; touch .canary/more-phrases");
    assert!(home.failure(&["lint"]).contains("~/.canary/more-phrases is not a folder"));
}

#[test]
fn lint_names_a_fault_by_its_own_path_and_knows_a_shipped_line() {
    let home = Home::new();
    let shipped = home.run(&["preview", "--state", "dead"]);
    home.write(
        &format!(".canary/{TIRED}"),
        format!("Loud\n{}", shipped.split_once("⌐ ").unwrap().1),
    );
    let findings = String::from_utf8(home.output(&["lint"], "").stdout).unwrap();
    assert_eq!(
        findings.replace(home.path(".canary/").to_str().unwrap(), ""),
        format!("{TIRED}:1: a leading capital\n{TIRED}:2: a duplicate of en/states/dead.txt:2\n")
    );
}

#[test]
fn only_the_setting_chooses_the_language_in_any_usual_form() {
    let mut home = Home::new();
    home.set("LANG", "fr_FR.UTF-8").write(".canary/more-phrases/it_IT/time/late.txt", "tardi.");
    for (setting, word) in [
        ("it", "rilevatore"),
        ("it_IT.UTF-8", "rilevatore"),
        ("FR-be", "capteur"),
        ("C.UTF-8", "detector"),
        ("", "detector"),
    ] {
        assert!(
            home.set("CANARY_LANG", setting).run(&["preview", "--state", "dead"]).contains(word),
            "{setting}"
        );
        home.run(&["status"]);
    }
    let output = home.set("CANARY_LANG", "de_DE").output(&["status"], "");
    let warning = "canary: CANARY_LANG=de_de names a language that the corpus lacks; it has en, fr, it, it_it\n";
    assert_eq!((output.status.success(), output.stderr), (true, warning.into()));
}
