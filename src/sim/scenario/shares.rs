//! `expect shares`: how the working time of the last two weeks fell into the bands.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::values::number;

const TOLERANCE: u64 = 5;
/// The highest score of each band.
const BAND_TOPS: [u64; 5] = [20, 45, 70, 90, 100];

/// A percentage for each band, from fresh to dead.
#[derive(Clone, Debug)]
pub struct Shares([u64; 5]);

impl Shares {
    pub fn parse(text: &str) -> Result<Self> {
        let shares: Vec<u64> = text.split('/').map(number).collect::<Result<_>>()?;
        let shares =
            shares.try_into().map_err(|_| anyhow!("expected five shares, as in 9/18/36/37/0"))?;
        Ok(Self(shares))
    }

    /// Asks the binary for each minute of each day, and returns the shares that it found.
    ///
    /// Fails if one is more than five from the one expected.
    pub fn check(&self, ask: impl Fn(&[&str]) -> Result<Value>) -> Result<String> {
        let mut minutes = [0; 5];
        let listed = ask(&["days", "14", "--json"])?;
        for day in items(&listed["days"]).filter(|day| day["first"].is_string()) {
            let why = ask(&["why", "--json", "--day", day["date"].as_str().unwrap_or_default()])?;
            for sample in items(&why["plot"]).filter(|sample| sample["resting"] == false) {
                let score = sample["score"].as_u64();
                let band = BAND_TOPS.partition_point(|&top| Some(top) < score);
                minutes[band] += 1;
            }
        }
        let total = minutes.iter().sum::<u64>().max(1);
        let found = minutes.map(|count| (100 * count + total / 2) / total);
        let text = found.map(|share| share.to_string()).join("/");
        let holds =
            found.iter().zip(self.0).all(|(found, wanted)| found.abs_diff(wanted) <= TOLERANCE);
        ensure!(holds, "expected shares within {TOLERANCE} of those, but they are {text}");
        Ok(text + "\n")
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_share_may_be_five_out_and_no_more() {
        let samples = [(20, false), (21, false), (90, false), (91, false), (91, true)];
        let plot = samples.map(|(score, resting)| json!({"score": score, "resting": resting}));
        let answer = json!({"days": [{"first": "09:00", "date": "today"}], "plot": plot});
        let outcomes = ["30/20/0/25/25", "31/25/0/25/25"].map(|text| {
            let outcome = Shares::parse(text).unwrap().check(|_| Ok(answer.clone()));
            outcome.unwrap_or_else(|error| error.to_string())
        });
        assert_eq!(outcomes[0], "25/25/0/25/25\n");
        assert!(outcomes[1].ends_with("but they are 25/25/0/25/25"));
    }
}
