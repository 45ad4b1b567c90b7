//! `canary line --format`.

use crate::shells::Terminal;
use crate::support::Home;

#[test]
fn each_slot_is_filled_and_anything_else_stays() {
    let mut home = Home::new();
    home.work(60);
    let format = "{bird} {say} {band} {score} {minutes}m {colour} {";
    assert_eq!(home.run(&["line", "--format", format]), "▐ ^ ▌> ♪ chirpy 27 60m {colour} {\n");
    assert_eq!(home.run(&["line", "--format=-{score}"]), "-27\n");
    assert_eq!(home.set("CANARY_MIN_SCORE", 36).run(&["line", "--format={score}"]), "");
}

#[test]
fn at_a_terminal_an_unknown_slot_gets_the_known_ones() {
    let home = Home::new();
    let script = "$0 line --format {score}; $0 line --format {colour}";
    let screen = Terminal::script(&home, script).last_screen();
    assert!(screen.ends_with("\n{colour}\n"), "{screen}");
    let screen = screen.replace('\n', "");
    assert!(screen.starts_with("0canary: ") && screen.contains("{band}, {score}"), "{screen}");
}

#[test]
fn it_says_a_line_for_a_minute_and_never_rolls_one() {
    for (words, said) in [("so {repo} it ends | the end", "the end"), ("the #[bold] end", "")] {
        let mut home = Home::new();
        home.write(".canary/phrases/en/states/dead.txt", words);
        home.work(400);
        let say = |home: &Home| home.run(&["line", "--format", "{say}"]).trim().to_owned();
        let before = home.unset("CANARY_QUIET").fingerprint_beside_the_cache();
        assert_eq!((say(&home), home.fingerprint_beside_the_cache()), (String::new(), before));
        assert!(home.run(&["prompt"]).contains('⌐'));
        assert_eq!(say(&home), said);
        home.now += 60;
        assert_eq!(say(&home), "");
    }
}
