//! Switches the watcher on at the first setup, unless the person has refused it.

use anyhow::{Context, Result};

use super::install_record;
use super::{Outcome, Setup, config_file};
use crate::settings::{self, Name, Values};
use crate::watcher::lock;

const HOW_TO_START: &str = "`canary config presence watch` starts it";

impl Setup<'_> {
    pub fn switch_watcher_on(&mut self) -> Outcome {
        let settings = settings::load(self.world);
        // Version 0.2's installer, known by its notes, switched it on too and wrote no refusal down.
        let was_offered = self.installed.has_offered_the_watcher
            || !install_record::installed_paths(self.journal.state, "file").is_empty();
        self.installed.has_offered_the_watcher = true;
        if !settings.sensing.wants_watcher {
            if was_offered || Values::read(self.world).text(Name::Presence).is_some() {
                return Ok(format!("the watcher stays off, as you chose; {HOW_TO_START}"));
            }
            self.set_presence("watch")?;
        }
        let senses = if settings.sensing.counts_calls {
            "give input or use a microphone"
        } else {
            "give input"
        };
        Ok(format!(
            "a background watcher {} on: it notes when you {senses}, never what you type or say; \
             `canary config presence off` stops it",
            self.is()
        ))
    }

    /// Stops the watcher and writes the refusal down, so that it outlasts the next upgrade.
    pub fn switch_watcher_off(&mut self) -> Outcome {
        {
            self.set_presence("off")?;
        }
        if self.is_dry_run {
            return Ok("the watcher would be off".into());
        }
        lock::stop_watcher(self.journal.state)?;
        Ok(match settings::load(self.world).sensing.wants_watcher {
            true => "the watcher will start again until you unset CANARY_PRESENCE".into(),
            _ => format!("the watcher is off, and stays off; {HOW_TO_START}"),
        })
    }

    fn set_presence(&self, value: &str) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        let path = Values::read(self.world).file_for(Name::Presence);
        config_file::change(&path, Name::Presence, Some(value)).with_context(|| {
            format!("left {} alone; add CANARY_PRESENCE={value} to it by hand", path.display())
        })
    }
}
