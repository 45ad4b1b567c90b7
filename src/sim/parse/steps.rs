//! The verbs.

use anyhow::{Context, Result, bail, ensure};

use super::values::{number, place, time_of_day};
use crate::settings::{Kind, Name};
use crate::sim::call::{Call, Ending};
use crate::sim::client::{CLIENTS, Client};
use crate::sim::correction::{Correction, DaysAgo};
use crate::sim::expect::Expectation;
use crate::sim::faults::{Harm, Target};
use crate::sim::machines::MachineStep;
use crate::sim::scenario::{Death, SessionVerb, Step, Verb};
use crate::sim::shares::Shares;
use crate::sim::truth::Activity;
use crate::text::{first_word, suggestion, unquoted};
use crate::time::{DAY, MINUTE, parse_duration as duration};

const MAX_NESTING: usize = 8;
pub const VERBS: &str = "answer ask audit away block build call canary changes clear clock clone columns compact \
    config cut damage delete doing enter every expect finish forget fork here import inside interrupt killed locale machine nudge \
    peak present quietly replace rested restore resume seed session set shell shipped-corpus start \
    status sync tool touch truncate unblock undo unseen unset until wait worked zone";

pub fn step(text: &str, depth: usize) -> Result<Step> {
    ensure!(depth <= MAX_NESTING, "steps are nested more than {MAX_NESTING} deep");
    let (spelt, rest) = first_word(text);
    match spelt.to_lowercase().as_str() {
        "every" => every(rest, depth),
        "call" => {
            let step = Box::new(Step::Do(Verb::Canary(vec!["here".into(), "--call".into()])));
            Ok(Step::Quietly(Box::new(Step::Every {
                interval: MINUTE,
                span: duration(rest)?,
                step,
            })))
        }
        "quietly" => Ok(Step::Quietly(Box::new(step(rest, depth + 1)?))),
        "machine" | "clone" | "sync" => MachineStep::parse(spelt, rest).map(Step::Machines),
        "doing" => Activity::parse(rest).map(Step::Doing),
        "audit" => alone("audit", rest).map(|()| Step::Audit),
        spelt => verb(spelt, rest, depth).map(Step::Do),
    }
}

fn alone(spelt: &str, rest: &str) -> Result<()> {
    ensure!(rest.is_empty(), "`{spelt}` takes nothing after it, but found `{rest}`");
    Ok(())
}

fn verb(spelt: &str, rest: &str, depth: usize) -> Result<Verb> {
    let alone = |verb: Verb| alone(spelt, rest).map(|()| verb);
    let needed = |what: &str, text: &str| {
        ensure!(!unquoted(text).is_empty(), "`{spelt}` needs {what}");
        Ok(unquoted(text).to_owned())
    };
    let seen = |verb: SessionVerb| Verb::Agent { verb, seen: true };
    Ok(match spelt {
        "unseen" => match step(rest, depth + 1)? {
            Step::Do(Verb::Shell { text, lasting: 0, .. }) => Verb::UnseenShell(text),
            _ => Verb::Agent { verb: session_step(spelt, rest, depth)?, seen: false },
        },
        "import" => alone(Verb::Import)?,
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
        "locale" => Verb::Set { variable: "LC_ALL", value: needed("a name such as C", rest)? },
        "peak" => peak(rest)?,
        "shell" => Verb::Shell { text: needed("a command", rest)?, lasting: 0, typed_into: false },
        "build" | "inside" => {
            let (lasting, text) = first_word(rest);
            let lasting = duration(lasting)?;
            Verb::Shell { text: needed("a command", text)?, lasting, typed_into: spelt == "inside" }
        }
        "finish" => {
            let (lasting, text) = first_word(rest);
            Verb::Finish { lasting: duration(lasting)?, text: needed("a command", text)? }
        }
        "damage" => harm(Harm::Damage, rest)?,
        "truncate" => harm(Harm::Truncate, rest)?,
        "delete" => harm(Harm::Delete, rest)?,
        "block" | "unblock" => alone(Verb::Block(spelt == "block"))?,
        "restore" => alone(Verb::Restore)?,
        "killed" => killed(rest, depth)?,
        "cut" => Verb::Cut(session_step(spelt, rest, depth)?),
        "replace" => alone(seen(SessionVerb::Replace))?,
        "enter" => alone(Verb::Enter)?,
        "present" | "away" => alone(Verb::Present(spelt == "present"))?,
        "here" | "touch" | "undo" => alone(Verb::Canary(vec![spelt.into()]))?,
        "worked" | "rested" => Verb::Correct(Correction::parse(spelt == "worked", rest)?),
        "canary" => canary(rest)?,
        "session" => session(&needed("a name", rest)?)?,
        "fork" => Verb::Fork(needed("a name for the new session", rest)?),
        "status" => alone(seen(SessionVerb::Nothing))?,
        "ask" => seen(SessionVerb::Ask(needed("a prompt", rest)?)),
        "nudge" => seen(SessionVerb::Nudge(needed("a prompt", rest)?)),
        "answer" => alone(seen(SessionVerb::Answer))?,
        "tool" => seen(tool(&needed("a tool's name", rest)?)),
        "interrupt" => alone(seen(SessionVerb::Interrupt))?,
        "compact" => alone(seen(SessionVerb::Compact))?,
        "clear" => alone(seen(SessionVerb::Clear))?,
        "resume" => alone(seen(SessionVerb::Resume))?,
        "expect" => match first_word(rest) {
            (word, shares) if word.eq_ignore_ascii_case("shares") => {
                Verb::ExpectShares(Shares::parse(shares)?)
            }
            _ => Verb::Expect(Expectation::parse(rest)?),
        },
        "seed" => Verb::Seed(number(rest)?),
        "changes" => Verb::Changes(number(rest)?),
        "shipped-corpus" => alone(Verb::ShippedCorpus)?,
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
        ["for", "during"].contains(&&*keyword),
        "expected a line like `every 2m for 1h shell ls`"
    );
    let interval = duration(interval)?;
    ensure!(interval > 0, "`every` needs an interval of at least 1s");
    let step = Box::new(step(rest, depth + 1)?);
    let repeated = |span| Step::Every { interval, span, step: step.clone() };
    if keyword == "for" {
        return Ok(repeated(duration(span)?));
    }
    ensure!(step.count() == 1, "`during` takes a step that does not repeat");
    let mut steps = Vec::new();
    for times in span.split(',') {
        let (from, to) =
            times.split_once('-').context("expected times such as 09:00-12:30,13:30-17:00")?;
        let (from, to) = (time_of_day(from)?, time_of_day(to)?);
        steps.extend([
            Step::Do(Verb::Until(from)),
            repeated((to - from).num_seconds().rem_euclid(DAY)),
        ]);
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
    let client =
        CLIENTS.into_iter().find(|it| it.name().eq_ignore_ascii_case(unquoted(agent.trim())));
    let names = CLIENTS.map(Client::name).join(", ");
    let client = client.context(format!("expected `session NAME in` one of: {names}"))?;
    Ok(Verb::Session(name.trim().into(), client))
}

fn canary(text: &str) -> Result<Verb> {
    ensure!(first_word(text).0 != "sim", "a scenario cannot run the simulator");
    ensure!(first_word(text).0 != "config", "a scenario changes settings with `config NAME=value`");
    ensure!(
        first_word(text).0 != "sync",
        "a scenario syncs only with its own machines, by `sync NAME`"
    );
    let words = text.split_whitespace();
    let leaves_the_home = |path: &str| path.starts_with('/') || path.contains("..");
    let records_elsewhere = (text.contains("--record") || text.contains("--html"))
        && words.clone().flat_map(|word| word.split('=')).any(leaves_the_home);
    ensure!(!records_elsewhere, "a scenario can record only below its own project folder");
    Ok(Verb::Canary(words.map(String::from).collect()))
}

fn harm(harm: Harm, text: &str) -> Result<Verb> {
    let target = Target::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(unquoted(text)));
    let names = || format!("expected one of: {}", Target::ALL.map(Target::name).join(", "));
    Ok(Verb::Harm(harm, target.with_context(names)?))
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
    let name = known.into_iter().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name);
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
