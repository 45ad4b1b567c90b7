//! `TZ`, in the forms that the C library takes.

use crate::support::{BINARY, Home, NINE};

#[test]
fn each_form_gives_its_offset_in_winter_and_in_summer() {
    for (zone, offsets) in [
        ("Mine", ["+09:00", "+09:00"]),
        (":JST-9", ["+09:00", "+09:00"]),
        ("CET-1CEST", ["+01:00", "+02:00"]),
        ("", ["+00:00", "+00:00"]),
    ] {
        let mut home = Home::new();
        home.link("zones/Mine", "/usr/share/zoneinfo/Asia/Tokyo");
        let folder = home.path("zones");
        home.set("TZ", zone).set("TZDIR", folder.display());
        let offset_after = |days: i64| {
            home.now = NINE + days * 86_400;
            home.status()["as_of"].as_str().unwrap()[19..].to_owned()
        };
        assert_eq!([-30, 120].map(offset_after), offsets, "{zone}");
    }
}

#[test]
fn a_file_with_no_rule_for_the_future_stays_as_it_ends() {
    let mut home = Home::new();
    let mut file = std::fs::read("/usr/share/zoneinfo/Asia/Tokyo").unwrap();
    file.truncate(file.len() - "JST-9\n".len());
    home.write("zone", [&file[..], b"\n"].concat());
    let path = home.path("zone");
    assert_eq!(home.set("TZ", path.display()).status()["as_of"], "2026-03-09T18:00:00+09:00");
}

#[test]
fn an_unknown_zone_is_utc_with_a_warning_that_hooks_keep_to_themselves() {
    let mut home = Home::new();
    home.set("TZ", "Mars").record();
    let output = home.output(&["status", "--json"], "");
    assert!(String::from_utf8(output.stdout).unwrap().contains("T09:00:00+00:00"));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("canary: ignoring TZ=Mars"));
}

#[test]
fn with_no_tz_the_zone_is_the_machines() {
    let script = r#"unset TZ; date -d "@$CANARY_NOW" +%z 2>/dev/null || date -r "$CANARY_NOW" +%z; "$0" status --json"#;
    let output = Home::new().command("sh").args(["-c", script, BINARY]).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    assert!(output.contains(&format!("{}:{}\",\"band\"", &output[..3], &output[3..5])), "{output}");
}
