//! The verbs for what happens at a machine's desktop, where the watcher is.

use anyhow::{Result, bail, ensure};

use super::{Step, Verb};
use crate::text::{first_word, unquoted};
use crate::time::{MINUTE, Seconds, parse_duration};

/// A call is in this program unless the scenario names another.
const USUAL_RECORDER: &str = "zoom";

#[derive(Clone, Debug)]
pub enum DeskVerb {
    /// The person gives input all the time from now on, or stops.
    Present(bool),
    /// One key is pressed, or the mouse moves once.
    Input,
    Front(String),
    Recording {
        program: String,
        is_on: bool,
    },
    Suspend(Seconds),
    Reboot,
    LogIn,
    LogOut,
    Upgrade,
    /// The system kills the watcher.
    Crash,
}

impl DeskVerb {
    /// Reads a verb of the desktop. Returns `None` for any other.
    pub fn parse(spelt: &str, rest: &str) -> Result<Option<Self>> {
        let verb = match spelt {
            "front" => return Ok(Some(Self::Front(program(rest)?))),
            "recording" => return recording(rest).map(Some),
            "suspend" => return Ok(Some(Self::Suspend(parse_duration(rest)?))),
            "present" => Self::Present(true),
            "away" => Self::Present(false),
            "input" => Self::Input,
            "reboot" => Self::Reboot,
            "login" => Self::LogIn,
            "logout" => Self::LogOut,
            "upgrade" => Self::Upgrade,
            "crash" => Self::Crash,
            _ => return Ok(None),
        };
        ensure!(rest.is_empty(), "`{spelt}` takes nothing after it, but found `{rest}`");
        Ok(Some(verb))
    }
}

/// Reads `call DURATION [in PROGRAM]`, as a recording that lasts its whole minutes.
pub fn call(text: &str) -> Result<Step> {
    let (length, rest) = first_word(text);
    let program = match first_word(rest) {
        ("", _) => USUAL_RECORDER.into(),
        (word, name) if word.eq_ignore_ascii_case("in") => program(name)?,
        _ => bail!("expected a line like `call 30m` or `call 2h in discord`"),
    };
    let verbs = [
        Verb::Desk(DeskVerb::Recording { program: program.clone(), is_on: true }),
        Verb::Wait(parse_duration(length)? / MINUTE * MINUTE),
        Verb::Desk(DeskVerb::Recording { program, is_on: false }),
    ];
    Ok(Step::InTurn(verbs.map(Step::Do).into()))
}

fn recording(text: &str) -> Result<DeskVerb> {
    let (word, name) = first_word(text);
    let is_on = match word.to_lowercase().as_str() {
        "starts" => true,
        "stops" => false,
        _ => bail!("expected `recording starts PROGRAM` or `recording stops PROGRAM`"),
    };
    Ok(DeskVerb::Recording { program: program(name)?, is_on })
}

fn program(text: &str) -> Result<String> {
    ensure!(!unquoted(text).is_empty(), "a program's name is missing, such as code or firefox");
    Ok(unquoted(text).to_lowercase())
}
