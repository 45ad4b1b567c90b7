//! Reads one line of a scenario as a step.

use anyhow::{Context, Result, bail, ensure};

use crate::settings::{Kind, Name};
use crate::sim::agents::{self, Call, Ending, SessionVerb};
use crate::sim::scenario::expect::Expectation;
use crate::sim::scenario::shares::Shares;
use crate::sim::scenario::values::{number, place, time_of_day};
use crate::sim::scenario::{
    Activity, Correction, DaysAgo, Death, DeskVerb, Harm, MachineStep, Step, Target, Verb,
    desk_verb,
};
use crate::text::{first_word, suggestion, unquoted};
use crate::time::{DAY, parse_duration as duration};

const MAX_NESTING: usize = 8;
pub const VERBS: &str = "answer ask audit away block build call canary changes clear clock clone columns compact \
    config crash cut damage delete doing enter every expect finish forget fork front here import input inside interrupt \
    killed locale login logout machine nudge peak present quietly reboot recording replace rested restore resume seed \
    session set shell shipped-corpus start status suspend sync tool touch truncate unblock undo unseen unset until \
    upgrade wait worked zone";

pub fn step(text: &str, depth: usize) -> Result<Step> {
    ensure!(depth <= MAX_NESTING, "steps are nested more than {MAX_NESTING} deep");
    let (spelt, rest) = first_word(text);
    match spelt.to_lowercase().as_str() {
        "every" => every(rest, depth),
        "call" => desk_verb::call(rest),
        "quietly" => Ok(Step::Quietly(Box::new(step(rest, depth + 1)?))),
        "machine" | "clone" | "sync" => MachineStep::parse(spelt, rest).map(Step::Machines),
        "doing" => Activity::parse(rest).map(Step::Doing),
        "audit" => alone("audit", rest, Step::Audit),
        spelt => verb(spelt, rest, depth).map(Step::Do),
    }
}

/// Returns `parsed`, for a verb that takes no argument. Fails if anything follows the verb.
fn alone<T>(spelt: &str, rest: &str, parsed: T) -> Result<T> {
    ensure!(rest.is_empty(), "`{spelt}` takes nothing after it, but found `{rest}`");
    Ok(parsed)
}

/// Returns a verb's argument without its quotes. Fails if it is empty.
fn needed(spelt: &str, what: &str, text: &str) -> Result<String> {
    ensure!(!unquoted(text).is_empty(), "`{spelt}` needs {what}");
    Ok(unquoted(text).to_owned())
}

/// Makes a verb that happens in the current session and then refreshes its status line.
fn seen(verb: SessionVerb) -> Verb {
    Verb::Agent { verb, seen: true }
}

fn verb(spelt: &str, rest: &str, depth: usize) -> Result<Verb> {
    if let Some(verb) = DeskVerb::parse(spelt, rest)? {
        return Ok(Verb::Desk(verb));
    }
    Ok(match spelt {
        "unseen" => match step(rest, depth + 1)? {
            Step::Do(Verb::Shell { text, lasting: 0, .. }) => Verb::UnseenShell(text),
            _ => Verb::Agent { verb: session_step(spelt, rest, depth)?, seen: false },
        },
        "import" => alone(spelt, rest, Verb::Import)?,
        "forget" => Verb::Forget(DaysAgo::parse_before(rest)?),
        "wait" => Verb::Wait(duration(rest)?),
        "until" => Verb::Until(time_of_day(rest)?),
        "clock" => Verb::Clock(match rest.split_at_checked(1) {
            Some(("+", amount)) => duration(amount)?,
            Some(("-", amount)) => -duration(amount)?,
            _ => bail!("`clock` needs a step such as +2h or -365d"),
        }),
        "zone" => Verb::Travel(place(rest)?),
        "set" => assignment(rest).map(|(variable, value)| Verb::Set { variable, value })?,
        "config" => assignment(rest).map(|(variable, value)| Verb::Config { variable, value })?,
        "unset" => Verb::Unset(setting(rest)?),
        "columns" => Verb::Set { variable: "COLUMNS", value: number::<u16>(rest)?.to_string() },
        "locale" => {
            Verb::Set { variable: "LC_ALL", value: needed(spelt, "a name such as C", rest)? }
        }
        "peak" => peak(rest)?,
        "shell" => {
            Verb::Shell { text: needed(spelt, "a command", rest)?, lasting: 0, typed_into: false }
        }
        "build" | "inside" => {
            let (lasting, text) = first_word(rest);
            let lasting = duration(lasting)?;
            Verb::Shell {
                text: needed(spelt, "a command", text)?,
                lasting,
                typed_into: spelt == "inside",
            }
        }
        "finish" => {
            let (lasting, text) = first_word(rest);
            Verb::Finish { lasting: duration(lasting)?, text: needed(spelt, "a command", text)? }
        }
        "damage" => harm(Harm::Damage, rest)?,
        "truncate" => harm(Harm::Truncate, rest)?,
        "delete" => harm(Harm::Delete, rest)?,
        "block" | "unblock" => alone(spelt, rest, Verb::Block(spelt == "block"))?,
        "restore" => alone(spelt, rest, Verb::Restore)?,
        "killed" => killed(rest, depth)?,
        "cut" => Verb::Cut(session_step(spelt, rest, depth)?),
        "replace" => alone(spelt, rest, seen(SessionVerb::Replace))?,
        "enter" => alone(spelt, rest, Verb::Enter)?,
        "here" | "touch" | "undo" => alone(spelt, rest, Verb::Canary(vec![spelt.into()]))?,
        "worked" | "rested" => Verb::Correct(Correction::parse(spelt == "worked", rest)?),
        "canary" => canary(rest)?,
        "session" => session(&needed(spelt, "a name", rest)?)?,
        "fork" => Verb::Fork(needed(spelt, "a name for the new session", rest)?),
        "status" => alone(spelt, rest, seen(SessionVerb::Nothing))?,
        "ask" => seen(SessionVerb::Ask(needed(spelt, "a prompt", rest)?)),
        "nudge" => seen(SessionVerb::Nudge(needed(spelt, "a prompt", rest)?)),
        "answer" => alone(spelt, rest, seen(SessionVerb::Answer))?,
        "tool" => seen(tool(&needed(spelt, "a tool's name", rest)?)),
        "interrupt" => alone(spelt, rest, seen(SessionVerb::Interrupt))?,
        "compact" => alone(spelt, rest, seen(SessionVerb::Compact))?,
        "clear" => alone(spelt, rest, seen(SessionVerb::Clear))?,
        "resume" => alone(spelt, rest, seen(SessionVerb::Resume))?,
        "expect" => match first_word(rest) {
            (word, shares) if word.eq_ignore_ascii_case("shares") => {
                Verb::ExpectShares(Shares::parse(shares)?)
            }
            _ => Verb::Expect(Expectation::parse(rest)?),
        },
        "seed" => Verb::Seed(number(rest)?),
        "changes" => Verb::Changes(number(rest)?),
        "shipped-corpus" => alone(spelt, rest, Verb::ShippedCorpus)?,
        "start" => bail!("`{spelt}` belongs at the top, before the first step"),
        "" => bail!("a step is missing at the end of the line"),
        _ => bail!("unknown verb `{spelt}`{}", suggestion(spelt, VERBS.split(' '))),
    })
}

fn every(text: &str, depth: usize) -> Result<Step> {
    let (interval, rest) = first_word(text);
    let (keyword, rest) = first_word(rest);
    let (span, rest) = first_word(rest);
    let keyword = keyword.to_lowercase();
    ensure!(
        keyword == "for" || keyword == "during",
        "expected a line like `every 2m for 1h shell ls`"
    );
    let interval = duration(interval)?;
    ensure!(interval > 0, "`every` needs an interval of at least 1s");
    let step = Box::new(step(rest, depth + 1)?);

    if keyword == "for" {
        return Ok(Step::Every { interval, span: duration(span)?, step });
    }
    ensure!(step.count() == 1, "`during` takes a step that does not repeat");
    let mut steps = Vec::new();
    for times in span.split(',') {
        let (from, to) =
            times.split_once('-').context("expected times such as 09:00-12:30,13:30-17:00")?;
        let from = time_of_day(from)?;
        let span = (time_of_day(to)? - from).num_seconds().rem_euclid(DAY);
        steps.push(Step::Do(Verb::Until(from)));
        steps.push(Step::Every { interval, span, step: step.clone() });
    }
    Ok(Step::InTurn(steps))
}

fn session_step(spelt: &str, text: &str, depth: usize) -> Result<SessionVerb> {
    match step(text, depth + 1)? {
        Step::Do(Verb::Agent { verb, .. }) => Ok(verb),
        _ => bail!("`{spelt}` goes before something done in Claude Code, such as `ask`"),
    }
}

fn session(text: &str) -> Result<Verb> {
    let (name, agent) = text.rsplit_once(" in ").unwrap_or((text, "claude"));
    let agent = unquoted(agent.trim());
    let twin = agents::TWINS.iter().find(|twin| twin.name.eq_ignore_ascii_case(agent));
    let names: Vec<&str> = agents::TWINS.iter().map(|twin| twin.name).collect();
    let twin = twin.context(format!("expected `session NAME in` one of: {}", names.join(", ")))?;
    Ok(Verb::Session(name.trim().into(), twin))
}

fn canary(text: &str) -> Result<Verb> {
    ensure!(first_word(text).0 != "sim", "a scenario cannot run the simulator");
    ensure!(first_word(text).0 != "config", "a scenario changes settings with `config NAME=value`");
    ensure!(
        first_word(text).0 != "sync",
        "a scenario syncs only with its own machines, by `sync NAME`"
    );
    let words = text.split_whitespace();

    let records_elsewhere = (text.contains("--record") || text.contains("--html"))
        && words.clone().flat_map(|word| word.split('=')).any(leaves_home);
    ensure!(!records_elsewhere, "a scenario can record only below its own project folder");
    Ok(Verb::Canary(words.map(String::from).collect()))
}

fn harm(harm: Harm, text: &str) -> Result<Verb> {
    let target =
        Target::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(unquoted(text)));
    let target = target.with_context(|| {
        format!("expected one of: {}", Target::ALL.map(Target::name).join(", "))
    })?;
    Ok(Verb::Harm(harm, target))
}

fn killed(text: &str, depth: usize) -> Result<Verb> {
    let (death, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("early") => (Death::AtFirstWrite, rest),
        _ => (Death::AfterAppending, text),
    };
    match step(text, depth + 1)? {
        Step::Do(victim @ (Verb::Shell { .. } | Verb::Agent { seen: true, .. })) => {
            Ok(Verb::Killed(death, Box::new(victim)))
        }
        _ => bail!("`killed` goes before a step that reports something, such as `shell`"),
    }
}

fn tool(text: &str) -> SessionVerb {
    let (name, rest) = first_word(text);
    let (word, after) = first_word(rest);
    let (ending, argument) = match word.to_lowercase().as_str() {
        "fails" => (Ending::Fails, after),
        "approved" => (Ending::Approved, after),
        "refused" => (Ending::Refused, after),
        _ => (Ending::Succeeds, rest),
    };
    let known = ["Bash", "Read", "Edit", "Write", "MultiEdit", "NotebookEdit"];
    let name = known.into_iter().find(|tool| tool.eq_ignore_ascii_case(name)).unwrap_or(name);
    SessionVerb::Tool(Call { name: name.into(), ending, argument: unquoted(argument).into() })
}

fn peak(text: &str) -> Result<Verb> {
    match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        [peak, "yesterday"] => Ok(Verb::Peak { days_ago: 1, peak: number(peak)? }),
        [peak, days, "days", "ago"] => {
            Ok(Verb::Peak { days_ago: number(days)?, peak: number(peak)? })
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
    // Through a path or a command, a scenario could reach the caller's own files.
    let is_reserved =
        matches!(name.kind(), Kind::Path | Kind::Command) || matches!(name, Name::Now | Name::Seed);
    ensure!(!is_reserved, "{} is the simulator's to set", name.variable());
    Ok(name.variable())
}

fn leaves_home(path: &str) -> bool {
    path.starts_with('/') || path.contains("..")
}
