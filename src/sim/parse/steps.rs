//! The verbs.

use anyhow::{Context, Result, bail, ensure};

use super::values::{number, place, time_of_day};
use crate::settings::Name;
use crate::sim::expect::Expectation;
use crate::sim::faults::{Harm, Target};
use crate::sim::scenario::{Action, Death, Deed, Ending, Step};
use crate::text::{first_word, suggestion, unquoted};
use crate::time::parse_duration as duration;

const MAX_NESTING: usize = 8;
pub const VERBS: &str = "answer ask audit block build canary changes clear clock columns compact config \
    cut damage delete enter every expect finish fork inside interrupt killed locale peak quietly \
    replace resume seed session set shell shipped-corpus start status tool truncate unblock unseen \
    unset until wait zone";

pub fn step(text: &str, depth: usize) -> Result<Step> {
    ensure!(depth <= MAX_NESTING, "steps are nested more than {MAX_NESTING} deep");
    let (verb, rest) = first_word(text);
    match verb.to_lowercase().as_str() {
        "every" => every(rest, depth),
        "quietly" => Ok(Step::Quietly(Box::new(step(rest, depth + 1)?))),
        "audit" => alone("audit", rest).map(|()| Step::Audit),
        verb => action(verb, rest, depth).map(Step::Do),
    }
}

fn alone(verb: &str, rest: &str) -> Result<()> {
    ensure!(rest.is_empty(), "`{verb}` takes nothing after it, but found `{rest}`");
    Ok(())
}

fn action(verb: &str, rest: &str, depth: usize) -> Result<Action> {
    let alone = |action: Action| alone(verb, rest).map(|()| action);
    let needed = |what: &str, text: &str| {
        ensure!(!unquoted(text).is_empty(), "`{verb}` needs {what}");
        Ok(unquoted(text).to_owned())
    };
    let seen = |deed: Deed| Action::Claude { deed, seen: true };
    Ok(match verb {
        "unseen" => Action::Claude { deed: deed(verb, rest, depth)?, seen: false },
        "wait" => Action::Wait(duration(rest)?),
        "until" => Action::Until(time_of_day(rest)?),
        "clock" => Action::Clock(match rest.split_at_checked(1) {
            Some(("+", amount)) => duration(amount)?,
            Some(("-", amount)) => -duration(amount)?,
            _ => bail!("`clock` needs a step such as +2h or -365d"),
        }),
        "zone" => Action::Travel(place(rest)?),
        "set" => assignment(rest).map(|(variable, value)| Action::Set { variable, value })?,
        "config" => assignment(rest).map(|(variable, value)| Action::Config { variable, value })?,
        "unset" => Action::Unset(setting(rest)?),
        "columns" => Action::Set { variable: "COLUMNS", value: number::<u16>(rest)?.to_string() },
        "locale" => Action::Set { variable: "LC_ALL", value: needed("a name such as C", rest)? },
        "peak" => peak(rest)?,
        "shell" => {
            Action::Shell { text: needed("a command", rest)?, lasting: 0, typed_into: false }
        }
        "build" | "inside" => {
            let (lasting, text) = first_word(rest);
            let lasting = duration(lasting)?;
            Action::Shell {
                text: needed("a command", text)?,
                lasting,
                typed_into: verb == "inside",
            }
        }
        "finish" => {
            let (lasting, text) = first_word(rest);
            Action::Finish { lasting: duration(lasting)?, text: needed("a command", text)? }
        }
        "damage" => harm(Harm::Damage, rest)?,
        "truncate" => harm(Harm::Truncate, rest)?,
        "delete" => harm(Harm::Delete, rest)?,
        "block" | "unblock" => alone(Action::Block(verb == "block"))?,
        "killed" => killed(rest, depth)?,
        "cut" => Action::Cut(deed(verb, rest, depth)?),
        "replace" => alone(seen(Deed::Replace))?,
        "enter" => alone(Action::Enter)?,
        "canary" => canary(rest)?,
        "session" => Action::Session(needed("a name", rest)?),
        "fork" => Action::Fork(needed("a name for the new session", rest)?),
        "status" => alone(seen(Deed::Nothing))?,
        "ask" => seen(Deed::Ask(needed("a prompt", rest)?)),
        "answer" => alone(seen(Deed::Answer))?,
        "tool" => seen(tool(&needed("a tool's name", rest)?)),
        "interrupt" => alone(seen(Deed::Interrupt))?,
        "compact" => alone(seen(Deed::Compact))?,
        "clear" => alone(seen(Deed::Clear))?,
        "resume" => alone(seen(Deed::Resume))?,
        "expect" => Action::Expect(Expectation::parse(rest)?),
        "seed" => Action::Seed(number(rest)?),
        "changes" => Action::Changes(number(rest)?),
        "shipped-corpus" => alone(Action::ShippedCorpus)?,
        "start" => bail!("`{verb}` belongs at the top, before the first step"),
        "" => bail!("a step is missing at the end of the line"),
        _ => bail!("unknown verb `{verb}`{}", suggestion(verb, VERBS.split(' '))),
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
        Step::Do(Action::Claude { deed, .. }) => Ok(deed),
        _ => bail!("`{verb}` goes before something done in Claude Code, such as `ask`"),
    }
}

fn canary(text: &str) -> Result<Action> {
    ensure!(first_word(text).0 != "sim", "a scenario cannot run the simulator");
    let words = text.split_whitespace();
    let leaves_the_home = |path: &str| path.starts_with('/') || path.contains("..");
    let records_elsewhere = text.contains("--record")
        && words.clone().flat_map(|word| word.split('=')).any(leaves_the_home);
    ensure!(!records_elsewhere, "a scenario can record only below its own project folder");
    Ok(Action::Canary(words.map(String::from).collect()))
}

fn harm(harm: Harm, text: &str) -> Result<Action> {
    let target = Target::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(unquoted(text)));
    let names = || format!("expected one of: {}", Target::ALL.map(Target::name).join(", "));
    Ok(Action::Harm(harm, target.with_context(names)?))
}

fn killed(text: &str, depth: usize) -> Result<Action> {
    let (death, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("early") => (Death::AtFirstWrite, rest),
        _ => (Death::AfterAppending, text),
    };
    match step(text, depth + 1)? {
        Step::Do(victim @ (Action::Shell { .. } | Action::Claude { seen: true, .. })) => {
            Ok(Action::Killed(death, Box::new(victim)))
        }
        _ => bail!("`killed` goes before a step that reports something, such as `shell`"),
    }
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

fn peak(text: &str) -> Result<Action> {
    match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [peak, "yesterday"] => Ok(Action::Peak { days_ago: 1, peak: number(peak)? }),
        [peak, days, "days", "ago"] => {
            Ok(Action::Peak { days_ago: number(days)?, peak: number(peak)? })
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
