//! Reads the environment and the config file, once.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::str::FromStr;

use super::config::Config;
use super::{Name, Paths, Presence, Settings, Speech};
use crate::fatigue::Rules;
use crate::frame::Style;
use crate::os::{World, ignoring};
use crate::text::means_off;

pub fn load(world: &World) -> Settings {
    let folder = world
        .filled(Name::Home.variable())
        .map_or_else(|| world.home().join(".canary"), |path| world.expand_home(path));
    let (config, unreadable_config) = match Config::read(&folder.join("config")) {
        Ok(config) => (config, None),
        Err(error) => (Config::default(), Some(error)),
    };
    let warnings = [world.warnings.as_slice(), &config.warnings].concat();
    let mut values = Values { world, config, warnings };
    let reserved_columns = values.number(Name::ReserveCols).unwrap_or(0);
    Settings {
        disabled: values.switch(Name::Disabled),
        reset: values.switch(Name::Reset),
        rules: values.rules(),
        style: values.style(reserved_columns),
        reserved_columns,
        speech: Speech {
            quiet: values.switch(Name::Quiet),
            language: values.text(Name::Lang).unwrap_or_default().to_lowercase(),
            phrase_dir: values.path(Name::PhraseDir),
            own_phrases: folder.join("phrases"),
        },
        agents: values.agents(),
        presence: values.presence(),
        no_animation: values.switch(Name::NoAnim) || world.filled("NO_COLOR").is_some(),
        paths: Paths {
            history: values.path(Name::HistoryFile).unwrap_or_else(|| folder.join("history")),
            chrono: values.path(Name::ChronoFile).unwrap_or_else(|| folder.join("chrono")),
            folder,
        },
        warnings: values.warnings,
        unreadable_config,
    }
}

struct Values<'a> {
    world: &'a World,
    config: Config,
    warnings: Vec<String>,
}

impl Values<'_> {
    fn rules(&mut self) -> Rules {
        let default = Rules::default();
        let mut seconds = |name: Name| self.number::<u32>(name).map(i64::from);
        Rules {
            idle_threshold: seconds(Name::IdleThreshold).unwrap_or(default.idle_threshold),
            rest_half_life: seconds(Name::RestHalfLife).unwrap_or(default.rest_half_life),
            night_multiplier: self.number(Name::NightMult).unwrap_or(default.night_multiplier),
            error_weight: self.number(Name::ErrWeight).unwrap_or(default.error_weight),
            rep_weight: self.number(Name::RepWeight).unwrap_or(default.rep_weight),
            debt_max: self.number(Name::DebtMax).unwrap_or(default.debt_max),
            dead_absolute: self.switch(Name::DeadAbsolute),
            textbook: self.switch(Name::Textbook),
            chrono_offset: self.number(Name::ChronoOffset),
        }
    }

    fn agents(&self) -> Option<Vec<String>> {
        let names = self.text(Name::Agents)?.to_lowercase();
        Some(names.split([',', ':', ' ']).filter(|it| !it.is_empty()).map(String::from).collect())
    }

    fn presence(&mut self) -> Option<Presence> {
        let text = self.text(Name::Presence)?;
        Some(match text.to_lowercase().as_str() {
            "watch" => Presence::Watch,
            "on" | "1" | "true" | "yes" => Presence::On,
            off if means_off(off) => Presence::Off,
            _ => {
                self.warnings.push(ignoring(Name::Presence.variable(), &text, "on, watch or off"));
                Presence::default()
            }
        })
    }

    fn style(&mut self, reserved_columns: usize) -> Style {
        Style {
            ascii: self.switch(Name::Ascii) || self.world.locale_forbids_unicode(),
            compact: self.switch(Name::Compact),
            show_score: self.switch(Name::ShowScore),
            min_score: self.number(Name::MinScore).unwrap_or(0),
            columns: self.world.columns().saturating_sub(reserved_columns),
        }
    }

    /// The environment wins, even when it is empty; an empty value asks for the default.
    fn raw(&self, name: Name) -> Option<OsString> {
        let in_config = || self.config.get(name).map(OsStr::new);
        let value = self.world.variable(name.variable()).or_else(in_config)?;
        (!value.is_empty()).then(|| value.to_owned())
    }

    fn text(&self, name: Name) -> Option<String> {
        Some(self.raw(name)?.to_string_lossy().trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn switch(&self, name: Name) -> bool {
        self.text(name).is_some_and(|text| !means_off(&text))
    }

    fn number<T: FromStr>(&mut self, name: Name) -> Option<T> {
        let text = self.text(name)?;
        let number = if means_off(&text) { "0" } else { &text }.parse().ok();
        if number.is_none() {
            self.warnings.push(ignoring(name.variable(), &text, name.wanted_number()));
        }
        number
    }

    fn path(&self, name: Name) -> Option<PathBuf> {
        self.raw(name).map(|path| self.world.expand_home(path))
    }
}
