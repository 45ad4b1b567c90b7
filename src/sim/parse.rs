//! The grammar of a `.day` file: one verb a line.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::expect::Expectation;
use super::scenario::{Deed, Ending, Line, Opening, Place, Scenario, Step};
use crate::settings::Name;
use crate::text::{numbered_lines, suggestion, unquoted};
use crate::time::{DAY, HOUR, MINUTE, PLAUSIBLE_TIMES, Seconds, Zone};

const MAX_STEPS: u64 = 1_000_000;
const MAX_NESTING: usize = 8;
const MAX_DURATION: Seconds = 36_500 * DAY;
const DEFAULT_START: &str = "2026-03-09 09:00";
const VERBS: &str = "answer ask build canary changes clear clock columns compact config enter every expect \
    fork inside interrupt locale peak quietly resume seed session set shell shipped-corpus start status tool \
    unseen unset until wait zone";

impl Scenario {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut header = Header::default();
        let mut lines = Vec::new();
        let mut steps: u64 = 0;
        for (number, text) in numbered_lines(text) {
            let at = || format!("{name}:{number}");
            let is_a_step = !text.starts_with('#')
                && (steps > 0 || !header.take(number, text).with_context(at)?);
            let step = is_a_step.then(|| step(text, 0)).transpose().with_context(at)?;
            steps = steps.saturating_add(step.as_ref().map_or(0, Step::count));
            ensure!(steps <= MAX_STEPS, "{}: past the limit of 1,000,000 steps; shorten it", at());
            lines.push(Line { number, text: text.into(), step });
        }
        ensure!(steps > 0, "{name} has no steps; `canary sim --list` shows examples");
        Ok(Self { name: name.into(), opening: header.opening(name)?, lines })
    }
}

/// The lines before the first step, in any order.
#[derive(Default)]
struct Header {
    seed: u64,
    place: Option<Place>,
    start: Option<(usize, NaiveDateTime)>,
}

impl Header {
    fn take(&mut self, line_number: usize, text: &str) -> Result<bool> {
        let (verb, rest) = first_word(text);
        match verb.to_lowercase().as_str() {
            "seed" => self.seed = number(rest)?,
            "zone" => self.place = Some(place(rest)?),
            "start" => self.start = Some((line_number, date_and_time(rest)?)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn opening(self, name: &str) -> Result<Opening> {
        let place = self.place.unwrap_or_else(|| Place { name: "UTC".into(), zone: Zone::utc() });
        let (line, start) = self.start.unwrap_or((1, date_and_time(DEFAULT_START)?));
        let start = place.zone.instant_of(start).filter(|it| PLAUSIBLE_TIMES.contains(it));
        let start = start.with_context(|| {
            format!("{name}:{line}: that time is before 1970, or clocks in {} skip it", place.name)
        })?;
        Ok(Opening { seed: self.seed, place, start })
    }
}

fn step(text: &str, depth: usize) -> Result<Step> {
    ensure!(depth <= MAX_NESTING, "steps are nested more than {MAX_NESTING} deep");
    let (verb, rest) = first_word(text);
    let verb = verb.to_lowercase();
    let alone = |step: Step| {
        ensure!(rest.is_empty(), "`{verb}` takes nothing after it, but found `{rest}`");
        Ok(step)
    };
    let needed = |what: &str, text: &str| {
        ensure!(!unquoted(text).is_empty(), "`{verb}` needs {what}");
        Ok(unquoted(text).to_owned())
    };
    let seen = |deed: Deed| Step::Claude { deed, seen: true };
    Ok(match verb.as_str() {
        "every" => every(rest, depth)?,
        "quietly" => Step::Quietly(Box::new(step(rest, depth + 1)?)),
        "unseen" => match step(rest, depth + 1)? {
            Step::Claude { deed, .. } => Step::Claude { deed, seen: false },
            _ => bail!("`unseen` goes before something done in Claude Code, such as `ask`"),
        },
        "wait" => Step::Wait(duration(rest)?),
        "until" => Step::Until(time_of_day(rest)?),
        "clock" => Step::Clock(match rest.split_at_checked(1) {
            Some(("+", amount)) => duration(amount)?,
            Some(("-", amount)) => -duration(amount)?,
            _ => bail!("`clock` needs a step such as +2h or -365d"),
        }),
        "zone" => Step::Travel(place(rest)?),
        "set" => assignment(rest).map(|(variable, value)| Step::Set { variable, value })?,
        "config" => assignment(rest).map(|(variable, value)| Step::Config { variable, value })?,
        "unset" => Step::Unset(setting(rest)?),
        "columns" => Step::Set { variable: "COLUMNS", value: number::<u16>(rest)?.to_string() },
        "locale" => Step::Set { variable: "LC_ALL", value: needed("a name such as C", rest)? },
        "peak" => peak(rest)?,
        "shell" => Step::Shell { text: needed("a command", rest)?, lasting: 0, typed_into: false },
        "build" | "inside" => {
            let (lasting, text) = first_word(rest);
            let lasting = duration(lasting)?;
            Step::Shell { text: needed("a command", text)?, lasting, typed_into: verb == "inside" }
        }
        "enter" => alone(Step::Enter)?,
        "canary" => {
            ensure!(first_word(rest).0 != "sim", "a scenario cannot run the simulator");
            Step::Canary(rest.split_whitespace().map(String::from).collect())
        }
        "session" => Step::Session(needed("a name", rest)?),
        "fork" => Step::Fork(needed("a name for the new session", rest)?),
        "status" => alone(seen(Deed::Nothing))?,
        "ask" => seen(Deed::Ask(needed("a prompt", rest)?)),
        "answer" => alone(seen(Deed::Answer))?,
        "tool" => seen(tool(&needed("a tool's name", rest)?)),
        "interrupt" => alone(seen(Deed::Interrupt))?,
        "compact" => alone(seen(Deed::Compact))?,
        "clear" => alone(seen(Deed::Clear))?,
        "resume" => alone(seen(Deed::Resume))?,
        "expect" => Step::Expect(Expectation::parse(rest)?),
        "seed" => Step::Seed(number(rest)?),
        "changes" => Step::Changes(number(rest)?),
        "shipped-corpus" => alone(Step::ShippedCorpus)?,
        "start" => bail!("`{verb}` belongs at the top, before the first step"),
        "" => bail!("a step is missing at the end of the line"),
        _ => bail!("unknown verb `{verb}`{}", suggestion(&verb, VERBS.split(' '))),
    })
}

fn every(text: &str, depth: usize) -> Result<Step> {
    let (interval, rest) = first_word(text);
    let (keyword, rest) = first_word(rest);
    let (span, rest) = first_word(rest);
    ensure!(keyword.eq_ignore_ascii_case("for"), "expected a line like `every 2m for 1h shell ls`");
    let interval = duration(interval)?;
    ensure!(interval > 0, "`every` needs an interval of at least 1s");
    Ok(Step::Every { interval, span: duration(span)?, step: Box::new(step(rest, depth + 1)?) })
}

fn tool(text: &str) -> Deed {
    let (name, rest) = first_word(text);
    let (word, after) = first_word(rest);
    let (ending, argument) = match word.to_lowercase().as_str() {
        "fails" => (Ending::Fails, after),
        "approved" => (Ending::Approved, after),
        "refused" => (Ending::Refused, after),
        _ => (Ending::Succeeds, rest),
    };
    let known = ["Bash", "Read", "Edit", "Write", "MultiEdit", "NotebookEdit"];
    let name = known.into_iter().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name);
    Deed::Tool { name: name.into(), ending, argument: unquoted(argument).into() }
}

fn peak(text: &str) -> Result<Step> {
    match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [peak, "yesterday"] => Ok(Step::Peak { days_ago: 1, peak: number(peak)? }),
        [peak, days, "days", "ago"] => {
            Ok(Step::Peak { days_ago: number(days)?, peak: number(peak)? })
        }
        _ => bail!("expected a line like `peak 95 yesterday` or `peak 40 2 days ago`"),
    }
}

fn assignment(text: &str) -> Result<(&'static str, String)> {
    let (name, value) = text.split_once('=').context("expected NAME=value")?;
    Ok((setting(name.trim())?, unquoted(value.trim()).into()))
}

fn setting(typed: &str) -> Result<&'static str> {
    let name = Name::parse(typed)?;
    // Through a path, a scenario could reach the caller's own state.
    let is_reserved = name.is_a_path() || matches!(name, Name::Now | Name::Seed);
    ensure!(!is_reserved, "{} is the simulator's to set", name.variable());
    Ok(name.variable())
}

fn place(text: &str) -> Result<Place> {
    let name = unquoted(text);
    // A TZ value may also be a path, and not every path can be read to its end.
    let is_a_name = !name.starts_with(['/', ':']) && !name.contains("..");
    let zone = is_a_name.then(|| Zone::named(name)).flatten().with_context(|| {
        format!("unknown zone `{name}`; use a name from the tz database, spelt like Europe/Rome")
    })?;
    Ok(Place { name: name.into(), zone })
}

fn duration(text: &str) -> Result<Seconds> {
    let piece = |piece: &str| {
        let (count, unit) = piece.split_at_checked(piece.len() - 1)?;
        let units = [("s", 1), ("m", MINUTE), ("h", HOUR), ("d", DAY)];
        let (_, seconds) = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
        Some(Seconds::from(count.trim().parse::<u32>().ok()?) * seconds)
    };
    let mut pieces = unquoted(text).split_inclusive(char::is_alphabetic);
    pieces
        .try_fold(0, |total, it| Some(total + piece(it)?).filter(|&total| total <= MAX_DURATION))
        .filter(|_| !unquoted(text).is_empty())
        .with_context(|| format!("`{text}` is not a duration such as 90s, 5m, 1h30m or 2d"))
}

fn date_and_time(text: &str) -> Result<NaiveDateTime> {
    let wrong = || anyhow!("`{text}` is not a date and time such as {DEFAULT_START}");
    let (date, time) = unquoted(text).split_once([' ', '\t', 'T']).ok_or_else(wrong)?;
    Ok(NaiveDate::from_str(date).map_err(|_| wrong())?.and_time(time_of_day(time.trim())?))
}

fn time_of_day(text: &str) -> Result<NaiveTime> {
    unquoted(text).parse().map_err(|_| anyhow!("`{text}` is not a time such as 09:00 or 23:59:30"))
}

fn number<T: FromStr>(text: &str) -> Result<T> {
    unquoted(text).parse().map_err(|_| anyhow!("`{text}` is not a whole number in range"))
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn complaint(text: &str) -> String {
        format!("{:#}", Scenario::parse("a.day", text).err().expect(text))
    }

    #[test]
    fn durations_add_their_pieces() {
        let parsed = ["90s", "5M", "1h30m", "2d 1h", "0s"].map(|it| duration(it).unwrap());
        assert_eq!(parsed, [90, 300, 5400, 49 * HOUR, 0]);
        assert!(
            ["", "5", "m", "-5m", "1.5h", "5é", "99999d"].iter().all(|it| duration(it).is_err())
        );
    }

    #[test]
    fn the_start_is_local_to_the_zone_whichever_comes_first() {
        let start = |text| Scenario::parse("a.day", text).unwrap().opening.start;
        assert_eq!(start("start 1970-01-02 09:00\nzone Asia/Tokyo\nenter"), DAY);
        assert_eq!(start("ZONE 'Asia/Tokyo'\r\nStart 1970-01-02T09:00:00\r\nEnter"), DAY);
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("wiat 5m", "unknown verb `wiat` (did you mean wait?)"),
            ("enter now", "takes nothing after it"),
            ("shell", "needs a command"),
            ("start 2026-03-09 09:00", "belongs at the top"),
            ("every 5m shell ls", "expected a line like"),
            ("every 0s for 1m enter", "at least 1s"),
            ("every 1s for 1m", "a step is missing"),
            ("every 1s for 12d enter", "1,000,000 steps"),
            ("unseen shell ls", "something done in Claude Code"),
            ("clock 5m", "+2h or -365d"),
            ("until noon", "not a time"),
            ("zone Mars/Olympus", "unknown zone"),
            ("zone /dev/zero", "unknown zone"),
            ("set ASCII", "NAME=value"),
            ("config HISTORY_FILE=/tmp/x", "the simulator's to set"),
            ("set CANARY_HOME=/tmp", "the simulator's to set"),
            ("columns wide", "not a whole number"),
            ("peak 95", "expected a line like"),
            ("canary sim office-day", "cannot run the simulator"),
            (&"quietly ".repeat(20), "nested"),
        ] {
            let message = complaint(&format!("enter\n\n{line}"));
            assert!(message.starts_with("a.day:3: ") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_bad_opening_is_named_too() {
        assert!(complaint("# only words").contains("has no steps"));
        assert!(
            complaint("start tomorrow\nenter").starts_with("a.day:1: `tomorrow` is not a date")
        );
        assert!(complaint("start 03/09/2026 09:00\nenter").contains("not a date"));
        assert!(
            complaint("zone Europe/Rome\nstart 2026-03-29 02:30\nenter").starts_with("a.day:2: ")
        );
    }

    #[test]
    fn every_verb_offered_as_a_suggestion_exists() {
        for verb in VERBS.split(' ') {
            assert!(
                !step(verb, 0).is_err_and(|it| it.to_string().contains("unknown verb")),
                "{verb}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn any_line_is_a_step_or_an_error_that_names_it(
            verb in prop::sample::select(VERBS.split(' ').collect::<Vec<_>>()),
            rest in "([-+=:\"é0-9a-z]{0,5} ?|5m |for ){0,5}",
        ) {
            match Scenario::parse("a.day", &format!("enter\n{verb} {rest}")) {
                Ok(scenario) => prop_assert!(scenario.lines[1].step.is_some()),
                Err(error) => prop_assert_eq!(error.to_string(), "a.day:2"),
            }
        }
    }
}
