//! One zone at a time: a server's zone is not the person's.

use crate::support::{Home, NINE};

fn at_home(home: &mut Home) -> &mut Home {
    home.set("TZ", "Asia/Tokyo").unset("SSH_CONNECTION")
}

fn over_ssh(home: &mut Home) -> &mut Home {
    home.set("TZ", "UTC").set("SSH_CONNECTION", "a client and a server")
}

#[test]
fn work_over_ssh_is_scored_and_shown_as_if_it_were_done_at_home() {
    let [mut mixed, mut local] = [Home::new(), Home::new()];
    for step in 0..60 {
        let place = if step % 2 == 0 { at_home } else { over_ssh };
        for home in [place(&mut mixed), at_home(&mut local)] {
            home.now = NINE + 7 * 3600 + step * 240;
            home.record();
        }
    }
    for home in [&mut mixed, &mut local] {
        assert!(home.run(&["worked", "11pm-1am"]).contains("from 23:00 to 01:00 on Mon 9 Mar"));
    }
    assert_eq!(mixed.journal().matches("remote=1").count(), 31);
    assert_eq!(mixed.answers(), local.answers());
    for home in [&mut mixed, &mut local] {
        home.now += 86_400;
    }
    assert_eq!(mixed.answers(), local.answers());
}

#[test]
fn after_a_week_with_no_work_in_person_the_servers_own_zone_serves() {
    let mut home = Home::new();
    at_home(&mut home).record();
    for (later, time) in [(7 * 86_400, "18:00:00+09:00"), (1, "09:00:01+00:00")] {
        over_ssh(&mut home).now += later;
        home.record();
        assert_eq!(home.status()["as_of"], format!("2026-03-16T{time}"));
    }
}

#[test]
fn a_hook_without_the_variable_takes_the_mark_of_the_latest_prompt() {
    let mut home = Home::new();
    for (place, is_marked) in [(over_ssh as fn(&mut Home) -> &mut Home, true), (at_home, false)] {
        place(&mut home).run(&["prompt"]);
        home.unset("SSH_CONNECTION").now += 60;
        home.run(&["touch"]);
        assert_eq!(home.journal().ends_with("presence remote=1\n"), is_marked);
    }
}

#[test]
fn a_container_is_remote_unless_it_was_given_a_zone() {
    let mut home = Home::new();
    home.set("container", "podman").record();
    assert!(!home.journal().contains("remote"));
    home.sh(&format!("unset TZ; '{}' record ls", crate::support::BINARY));
    assert!(home.journal().ends_with(" remote=1\n"));
}

#[test]
fn with_no_zone_named_a_containers_own_files_tell() {
    let home = Home::new();
    assert!(
        home.command(crate::support::BINARY)
            .arg("touch")
            .env_remove("TZ")
            .status()
            .unwrap()
            .success()
    );
    let is_a_container =
        ["/.dockerenv", "/run/.containerenv"].iter().any(|it| std::path::Path::new(it).exists());
    assert_eq!(home.journal().contains("remote=1"), is_a_container);
}
