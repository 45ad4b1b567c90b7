//! Switches the watcher on at the first setup, and has it started at login, unless the person
//! refuses it.

mod consent;
pub mod login_entry;

use anyhow::{Context, Result};

use self::consent::Answer;
pub use self::consent::Consent;
use super::{Outcome, Setup, config_file, install_record};
use crate::settings::{self, Name, Values};
use crate::watcher::files::DISMISSED;
use crate::watcher::lock;
use crate::watcher::wishes::Wishes;

const HOW_TO_START: &str = "`canary config presence watch` starts it";
const HOW_TO_STOP: &str = "`canary config presence off` stops it";

impl Setup<'_> {
    /// Switches the watcher on as far as the person has agreed, and says what it senses.
    pub fn switch_watcher_on(&mut self, consent: Consent) -> Vec<Outcome> {
        let is_refused = self.has_refused_watcher();
        self.installed.has_offered_the_watcher = true;
        if is_refused {
            return vec![Ok(format!("the watcher stays off, as you chose; {HOW_TO_START}"))];
        }
        let is_running = settings::load(self.world).sensing.wants_watcher;
        let are_programs_new = self.are_programs_new();
        self.installed.has_told_of_programs = true;
        if consent.to_watching == Answer::No && !is_running {
            return self.switch_watcher_off();
        }
        let mut outcomes = vec![self.write_settings(consent, are_programs_new)];
        if outcomes[0].is_ok() {
            outcomes.extend(self.add_login_entry());
        }
        outcomes
    }

    /// Adds or removes the login entry, after the person has changed `CANARY_PRESENCE` by hand.
    pub fn follow_presence(&mut self) -> Vec<Outcome> {
        if !settings::load_from_files(self.world).sensing.wants_watcher {
            return self.remove_login_entries();
        }
        let mut outcomes = Vec::from_iter(self.add_login_entry());
        if !self.is_set(Name::Programs) {
            outcomes.push(Ok(
                "to tell an editor from a game too, run `canary config programs on`".into()
            ));
        }
        outcomes
    }

    /// Stops the watcher and writes the refusal down, so that it outlasts the next upgrade.
    pub fn switch_watcher_off(&mut self) -> Vec<Outcome> {
        let mut outcomes = vec![self.refuse_watcher()];
        outcomes.extend(self.remove_login_entries());
        outcomes
    }

    /// Stops the watcher, and keeps hooks from starting another until the next setup.
    ///
    /// Returns `None` if there was none to stop.
    pub(super) fn dismiss_watcher(&self) -> Option<Outcome> {
        if self.is_dry_run {
            return None;
        }
        if Wishes::of(&settings::load(self.world)).want_watcher() {
            // A state folder that takes no writes can have no watcher either.
            let _ = DISMISSED.of(self.journal.state).save(&());
        }
        // A suspended watcher does not answer, but it has been told to stop, so an error counts.
        let was_running = lock::stop_watcher(self.journal.state).unwrap_or(true);
        was_running.then(|| Ok("the watcher is stopped".into()))
    }

    pub(super) fn allow_watcher(&self) {
        if !self.is_dry_run {
            DISMISSED.of(self.journal.state).delete();
        }
    }

    /// Says whether the watcher is off by the person's choice. Deleting its setting is one.
    fn has_refused_watcher(&self) -> bool {
        // Version 0.2's installer, known by its notes, switched it on too and wrote no refusal down.
        let was_offered = self.installed.has_offered_the_watcher
            || !install_record::installed_paths(self.journal.state, "file").is_empty();
        let is_off = !settings::load(self.world).sensing.wants_watcher;
        is_off && (was_offered || self.is_set(Name::Presence))
    }

    fn write_settings(&self, consent: Consent, are_programs_new: bool) -> Outcome {
        let sensing = settings::load(self.world).sensing;
        if !sensing.wants_watcher {
            self.set(Name::Presence, "watch")?;
        }
        if are_programs_new {
            self.set(Name::Programs, if consent.to_watching == Answer::No { "off" } else { "on" })?;
        }
        match consent.to_powershell {
            Answer::Yes => self.set(Name::Windows, "on")?,
            Answer::No => self.set(Name::Windows, "off")?,
            Answer::None => {}
        }
        let is_on = format!("a background watcher {} on", self.is());
        if consent.is_answered() {
            return Ok(format!("{is_on}; {HOW_TO_STOP}"));
        }
        let asks_programs = sensing.asks_programs || are_programs_new;
        let sensed = consent::what_is_sensed(sensing.counts_calls, asks_programs);
        Ok(format!("{is_on}: it notes {sensed}; {HOW_TO_STOP}"))
    }

    /// Says whether setup has yet to tell the person that programs are sensed.
    fn are_programs_new(&self) -> bool {
        !self.installed.has_told_of_programs && !self.is_set(Name::Programs)
    }

    fn refuse_watcher(&mut self) -> Outcome {
        self.set(Name::Presence, "off")?;
        if self.is_dry_run {
            return Ok("the watcher would be off".into());
        }
        lock::stop_watcher(self.journal.state)?;
        if settings::load(self.world).sensing.wants_watcher {
            return Ok("the watcher will start again until you unset CANARY_PRESENCE".into());
        }
        Ok(format!("the watcher is off, and stays off; {HOW_TO_START}"))
    }

    fn is_set(&self, name: Name) -> bool {
        Values::read(self.world).text(name).is_some()
    }

    fn set(&self, name: Name, value: &str) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        let path = Values::read(self.world).file_for(name);
        config_file::change(&path, name, Some(value)).with_context(|| {
            format!("left {} alone; add {}={value} to it by hand", path.display(), name.variable())
        })
    }
}
