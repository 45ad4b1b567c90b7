//! The grammar of a `.day` file: one verb a line.

mod values;

use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDateTime;

pub use self::values::first_word;
use self::values::{date_and_time, number, place, time_of_day};
use super::expect::Expectation;
use super::faults::{Harm, TARGETS};
use super::scenario::{Death, Deed, Ending, Line, Opening, Place, Scenario, Step};
use crate::settings::Name;
use crate::text::{numbered_lines, suggestion, unquoted};
use crate::time::{PLAUSIBLE_TIMES, Zone, parse_duration as duration};

const MAX_STEPS: u64 = 1_000_000;
const MAX_NESTING: usize = 8;
const DEFAULT_START: &str = "2026-03-09 09:00";
const VERBS: &str = "answer ask audit block build canary changes clear clock columns compact config \
    cut damage delete enter every expect finish fork inside interrupt killed locale peak quietly \
    replace resume seed session set shell shipped-corpus start status tool truncate unblock unseen \
    unset until wait zone";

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
        "unseen" => Step::Claude { deed: deed(&verb, rest, depth)?, seen: false },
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
        "finish" => {
            let (lasting, text) = first_word(rest);
            Step::Finish { lasting: duration(lasting)?, text: needed("a command", text)? }
        }
        "audit" => alone(Step::Audit)?,
        "damage" => harm(Harm::Damage, rest)?,
        "truncate" => harm(Harm::Truncate, rest)?,
        "delete" => harm(Harm::Delete, rest)?,
        "block" | "unblock" => alone(Step::Block(verb == "block"))?,
        "killed" => killed(rest, depth)?,
        "cut" => Step::Cut(deed(&verb, rest, depth)?),
        "replace" => alone(seen(Deed::Replace))?,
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

fn deed(verb: &str, text: &str, depth: usize) -> Result<Deed> {
    match step(text, depth + 1)? {
        Step::Claude { deed, .. } => Ok(deed),
        _ => bail!("`{verb}` goes before something done in Claude Code, such as `ask`"),
    }
}

fn harm(harm: Harm, text: &str) -> Result<Step> {
    let target = TARGETS.into_iter().find(|it| it.eq_ignore_ascii_case(unquoted(text)));
    Ok(Step::Harm(
        harm,
        target.with_context(|| format!("expected one of: {}", TARGETS.join(", ")))?,
    ))
}

fn killed(text: &str, depth: usize) -> Result<Step> {
    let (death, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("early") => (Death::AtFirstWrite, rest),
        _ => (Death::AfterAppending, text),
    };
    let victim = step(text, depth + 1)?;
    let runs_a_hook = matches!(victim, Step::Shell { .. } | Step::Claude { seen: true, .. });
    ensure!(runs_a_hook, "`killed` goes before a step that reports something, such as `shell`");
    Ok(Step::Killed(death, Box::new(victim)))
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

#[cfg(test)]
mod tests;
