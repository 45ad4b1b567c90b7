//! Turns the environment and the config files into the settings, once.

use super::{Name, Paths, PromptMode, Sensing, Settings, Speech, Values, phrases};
use crate::fatigue::Rules;
use crate::frame::Style;
use crate::hours::{HoursRules, LONGEST_IDLE_THRESHOLD};
use crate::os::World;
use crate::text::{means_off, means_on};

pub fn load(world: &World) -> Settings {
    from_values(Values::read(world), world)
}

/// Loads the settings that every window shares, which leaves out the environment.
pub fn load_from_files(world: &World) -> Settings {
    from_values(Values::read(world).without_environment(), world)
}

fn from_values(mut values: Values, world: &World) -> Settings {
    let folder = values.folders[0].clone();
    let reserved_columns = values.number(Name::ReserveCols).unwrap_or(0);
    Settings {
        disabled: values.switch(Name::Disabled),
        reset: values.switch(Name::Reset),
        rules: rules(&mut values),
        style: Style {
            ascii: values.switch(Name::Ascii) || world.locale_forbids_unicode(),
            compact: values.switch(Name::Compact),
            show_score: values.switch(Name::ShowScore),
            min_score: values.number(Name::MinScore).unwrap_or(0),
            columns: world.columns().saturating_sub(reserved_columns),
        },
        reserved_columns,
        prompt_mode: match values.word(Name::Prompt) {
            Some("change") => PromptMode::OnChange,
            Some("variable") => PromptMode::Variable,
            Some("off") => PromptMode::Off,
            _ => PromptMode::Always,
        },
        on_change: values.text(Name::OnChange).filter(|command| !means_off(command)),
        speech: Speech {
            quiet: values.switch(Name::Quiet),
            language: values.text(Name::Lang).unwrap_or_default().to_lowercase(),
            phrase_dir: values.path(Name::PhraseDir),
            own_phrases: folder.join("phrases"),
            more_phrases: values.folders.each_ref().map(|folder| folder.join(phrases::ADDITIONS)),
        },
        agents: values.text(Name::Agents).map(|names| list(&names.to_lowercase())),
        sensing: sensing(&mut values),
        peers: values.peers(Name::Sync),
        no_animation: values.switch(Name::NoAnim) || world.non_empty("NO_COLOR").is_some(),
        paths: Paths {
            history: values.path(Name::HistoryFile).unwrap_or_else(|| folder.join("history")),
            chrono: values.path(Name::ChronoFile).unwrap_or_else(|| folder.join("chrono")),
            folder,
        },
        warnings: values.warnings,
        unreadable_config: values.unreadable,
    }
}

fn rules(values: &mut Values) -> Rules {
    let default = Rules::default();
    Rules {
        hours: HoursRules {
            idle_threshold: values
                .number(Name::IdleThreshold)
                .unwrap_or(default.hours.idle_threshold)
                .min(LONGEST_IDLE_THRESHOLD),
            work_hours: values.work_hours().unwrap_or(default.hours.work_hours),
        },
        rest_half_life: values.number(Name::RestHalfLife).unwrap_or(default.rest_half_life),
        night_multiplier: values.number(Name::NightMult).unwrap_or(default.night_multiplier),
        error_weight: values.number(Name::ErrWeight).unwrap_or(default.error_weight),
        rep_weight: values.number(Name::RepWeight).unwrap_or(default.rep_weight),
        debt_max: values.number(Name::DebtMax).unwrap_or(default.debt_max),
        dead_absolute: values.switch(Name::DeadAbsolute),
        textbook: values.switch(Name::Textbook),
        week_hours: values.number(Name::WeekHours).unwrap_or(default.week_hours),
        day_hours: values.number(Name::DayHours).unwrap_or(default.day_hours),
        stop_at: values.number(Name::StopAt).filter(|&time| time >= 0),
        chrono_offset: values.number(Name::ChronoOffset),
    }
}

fn sensing(values: &mut Values) -> Sensing {
    // Version 0.3's `--no-watch` wrote `on`, so that has to stay a refusal, and a silent one.
    let is_old_refusal = values.text(Name::Presence).is_some_and(|text| means_on(&text));
    Sensing {
        wants_watcher: !is_old_refusal && values.word(Name::Presence) == Some("watch"),
        counts_calls: values.word(Name::Calls) != Some("off"),
        asks_programs: values.word(Name::Programs) == Some("on"),
        asks_windows: values.word(Name::Windows) == Some("on"),
        work_programs: values.text(Name::WorkPrograms).unwrap_or_default(),
        play_programs: values.text(Name::PlayPrograms).unwrap_or_default(),
    }
}

fn list(text: &str) -> Vec<String> {
    text.split([',', ':', ' ']).filter(|name| !name.is_empty()).map(String::from).collect()
}
