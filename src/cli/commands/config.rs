//! `canary config`: lists, shows, sets and unsets the settings.

use std::path::{Path, absolute};

use anyhow::{Context, Result, ensure};

use crate::agents;
use crate::cli::open_journal;
use crate::disabled;
use crate::os::{World, output};
use crate::settings::{self, Kind, Name, Values, phrases};
use crate::setup::{Setup, config_file};
use crate::sync;
use crate::text::escaped;
use crate::watcher::files::DISMISSED;
use crate::watcher::{exports, wishes};

#[derive(clap::Args)]
pub struct Args {
    /// A setting, such as prompt or CANARY_PROMPT [default: list them all]
    name: Option<String>,
    /// Its new value
    #[arg(allow_negative_numbers = true)]
    value: Vec<String>,
    /// Take a setting out of the config files
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    unset: Option<String>,
}

pub fn run(world: &World, args: &Args) -> Result<()> {
    let settings = super::checked_settings(world)?;
    let values = Values::read(world);
    let Some(typed) = args.unset.as_ref().or(args.name.as_ref()) else {
        return output::print(list(&values));
    };
    let name = Name::parse(typed)?;
    // Hours such as `mon-fri 9-17` are natural to type without quotes.
    ensure!(
        args.value.len() <= 1 || name.kind() == Kind::WorkHours,
        "{} takes one value; put quotes around one that has spaces",
        name.variable()
    );
    let value = if args.value.is_empty() { None } else { Some(args.value.join(" ")) };
    if value.is_none() && args.unset.is_none() {
        return output::print(value_of(name, &values).0 + "\n");
    }
    name.check_allowed_in_file()?;
    let journal = open_journal(world, &settings);
    journal.state.check_ownership()?;
    if let (Name::Lang, Some(language)) = (name, &value) {
        phrases::check_language(&phrases::in_use(&settings.speech)?.0, &language.to_lowercase())?;
    }
    let report = match &value {
        Some(value) => set(name, value.trim(), &values, world),
        None => unset(name, &values),
    }?;
    match name {
        Name::Disabled if settings::load_from_files(world).disabled => {
            disabled::note_disabled(journal.state, None, world.now.unix)
        }
        Name::Disabled => {
            disabled::note_enabled(journal.state, None, world.now.unix);
        }
        Name::Presence | Name::Sync => DISMISSED.of(journal.state).delete(),
        Name::Windows => wishes::windows_refusal(&settings).delete(),
        _ => {}
    }
    exports::withdraw(journal.state, name);
    if world.variable(name.variable()).is_some() {
        output::warn(&format!("{} is set in the environment, and that wins", name.variable()));
    }
    output::print(output::rows(&report))?;
    if name == Name::Presence {
        let mut setup = Setup::begin(world, &journal, false)?;
        let outcomes = setup.follow_presence();
        setup.finish()?;
        super::setup::report(&outcomes)?;
    }
    Ok(())
}

fn list(values: &Values) -> String {
    let mut text = String::new();
    for &name in Name::ALL.iter() {
        let (value, origin) = value_of(name, values);
        text += &format!("{:<22} {value:<9} {origin}\n    {}\n", name.variable(), name.about());
    }
    text
}

/// Gives a setting's value, and where it came from.
fn value_of(name: Name, values: &Values) -> (String, String) {
    let Some((text, (_, file))) = values.text(name).zip(values.find(name)) else {
        let default =
            if name == Name::Agents { agents::names().join(",") } else { name.default_value() };
        return (default, "default".into());
    };
    let origin = file.map_or("environment".into(), Path::to_string_lossy);
    (escaped(&text), escaped(&origin))
}

fn set(name: Name, value: &str, values: &Values, world: &World) -> Result<String> {
    name.check(value)?;
    let value = if name == Name::Sync {
        sync::setting_as_meant(value, values, world)?
    } else if name.kind() == Kind::Path && world.expand_home(value).is_relative() {
        // A hook would take a relative path from whichever folder it ran in.
        absolute(value)?.to_string_lossy().into()
    } else {
        value.to_owned()
    };
    let file = values.file_for(name);
    change(&file, name, Some(&value))?;
    Ok(format!("{}={value} is in {}", name.variable(), file.display()))
}

fn unset(name: Name, values: &Values) -> Result<String> {
    let mut report = Vec::new();
    for file in values.files_with(name) {
        change(file, name, None)?;
        report.push(format!("{} is out of {}", name.variable(), file.display()));
    }
    if report.is_empty() {
        return Ok(format!("{} was in no file", name.variable()));
    }
    Ok(report.join("\n"))
}

fn change(file: &Path, name: Name, value: Option<&str>) -> Result<()> {
    config_file::change(file, name, value).with_context(|| format!("left {} alone", file.display()))
}
