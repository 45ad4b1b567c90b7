//! The manual's links and its list of settings.

use std::path::Path;

use crate::support::{Home, files_below, in_repository};

fn read(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap()
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    title.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = files_below(&in_repository("docs"));
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.extend(["README.md", "CHANGELOG.md"].map(in_repository));
    for page in pages {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_it = |line: &str| line.starts_with('#') && anchor(line) == heading;
            let is_there =
                target.is_file() && (heading.is_empty() || read(&target).lines().any(is_it));
            assert!(is_there, "{}: {link}", page.display());
        }
    }
}

#[test]
fn every_setting_is_on_the_page_of_settings() {
    let page = read(&in_repository("docs/settings.md"));
    let list = Home::new().run(&["config"]);
    let names: Vec<_> =
        list.lines().filter_map(|row| row.strip_prefix("CANARY_")?.split(' ').next()).collect();
    let is_listed = |name: &str| {
        page.contains(&format!("`{}`", name.to_lowercase()))
            || page.contains(&format!("`CANARY_{name}`"))
    };
    assert!(names.len() > 20);
    assert_eq!(names.into_iter().filter(|name| !is_listed(name)).collect::<Vec<_>>(), [""; 0]);
}
