//! Importing time at the screen, from Screen Time and ActivityWatch.

use serde_json::json;

use super::import::{rfc3339, sqlite};
use crate::support::{Home, NINE};

const SCREEN_TIME: &str = "Library/Application Support/Knowledge/knowledgeC.db";

#[test]
fn the_lock_screen_and_a_screen_saver_are_no_time_at_the_screen() {
    for (app, minutes) in
        [("Terminal", 11), ("loginwindow", 0), ("ScreenSaver.Engine", 0), ("screensaver.x", 0)]
    {
        let home = Home::new();
        let start = NINE - 978_307_200 - 3600;
        let sql = format!(
            "CREATE TABLE ZSOURCE (Z_PK, ZDEVICEID); \
             CREATE TABLE ZOBJECT (ZSTREAMNAME, ZVALUESTRING, ZSTARTDATE, ZENDDATE, ZSOURCE); \
             INSERT INTO ZOBJECT VALUES ('/app/usage', 'com.apple.{app}', {start}, {start} + 600, NULL)"
        );
        sqlite(&home, SCREEN_TIME, &sql);
        home.run(&["import", "screen-time"]);
        assert_eq!(home.journal().matches(" here").count(), minutes, "{app}");
    }
}

#[test]
fn screen_time_and_activity_watch_give_minutes_at_the_screen() {
    let home = Home::new();
    home.write(SCREEN_TIME, "locked, as far as sqlite3 can tell");
    assert_eq!(home.run(&["import"]), "found no history of a shell or an agent\n");
    let named = home.output(&["import", "screen-time"], "");
    assert!(String::from_utf8(named.stdout).unwrap().contains("Full Disk Access"));
    home.write(SCREEN_TIME, "");
    let start = NINE - 978_307_200 - 3600;
    let rows = format!(
        "('/app/usage', {start}.5, {start} + 600, 1), ('/app/usage', {start} - 9000, {start}, 2), ('/display/isBacklit', 1, {start}, NULL), ('/app/usage', {start}, NULL, 1)"
    );
    sqlite(
        &home,
        SCREEN_TIME,
        &format!(
            "CREATE TABLE ZOBJECT (ZSTREAMNAME, ZSTARTDATE, ZENDDATE, ZSOURCE); CREATE TABLE ZSOURCE (Z_PK, ZDEVICEID); \
         INSERT INTO ZSOURCE VALUES (1, NULL), (2, 'phone'); INSERT INTO ZOBJECT VALUES {rows}; \
         ALTER TABLE ZOBJECT ADD ZVALUESTRING DEFAULT 'com.apple.Terminal'"
        ),
    );
    assert!(
        home.run(&["import", SCREEN_TIME]).starts_with("screen-time: 11 minutes at the screen")
    );

    let span = |status: &str, time| json!({"timestamp": rfc3339(time), "duration": 120.5, "data": {"status": status}});
    let afk = json!({"type": "afkstatus", "events": [span("not-afk", NINE - 600), span("afk", NINE - 300)]});
    let windows = json!({"type": "currentwindow", "events": [span("not-afk", NINE - 900)]});
    home.write(
        "export.json",
        format!("\u{feff}{:#}", json!({"buckets": {"afk": afk, "windows": windows}})),
    );
    assert!(
        home.run(&["import", "export.json"]).starts_with("activitywatch: 3 minutes at the screen")
    );
    assert_eq!(home.journal().matches(" here").count(), 14);
    home.write("export.json", r#"{"buckets": 1}"#);
    assert!(
        String::from_utf8(home.output(&["import", "export.json"], "").stdout)
            .unwrap()
            .contains("cannot read export.json")
    );
}
