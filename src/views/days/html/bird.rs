//! The bird on its perch. Its eye shows the band, as it does in a terminal.

use crate::fatigue::Band;

const BODY: &str = "M40 7c6 0 10 4 11 8l8 3.5-8 3c1 13-5 25-19 26-4 0-8-1-11-2L7 55l-4-5 14-13c3-7 8-11 12-17 1-8 5-13 11-13z";
const WING: &str = "M38 27c1 8-6 14-17 13";
const LEGS: &str = "M31 47l1 10M38 45l2 12";
const PERCH: &str = "M16 58h40";

pub fn draw(band: Band) -> String {
    let eye = match band {
        Band::Fresh => "M41.5 16a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0h2",
        Band::Chirpy => "M40 17.5l3-3.5 3 3.5",
        Band::Tired => "M40 16h6",
        Band::Worn => "M39.5 15.5q3.5 4 7 0",
        Band::Dead => "M40.5 13.5l5 5m0-5l-5 5",
    };
    format!(
        r#"<svg class="bird" role="img" aria-label="A {name} canary" viewBox="0 0 64 64"><path class="body" d="{BODY}"/><path class="cut" d="{WING}{eye}"/><path d="{LEGS}{PERCH}"/></svg>"#,
        name = band.name()
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_band_has_its_own_drawing() {
        let drawings = Band::ALL.map(|band| draw(band).replace(band.name(), ""));
        assert_eq!(BTreeSet::from(drawings).len(), Band::ALL.len());
    }
}
