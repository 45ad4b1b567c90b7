//! Asks the person before the watcher senses their desktop.

use crate::os::question;
use crate::settings::{self, Name};
use crate::setup::Setup;
use crate::watcher::presence::Desktop;

const ABOUT_POWERSHELL: &str = "On WSL, the watcher can see that only by keeping a Windows PowerShell \
    running, which a company's policy or antivirus may object to.\nRun PowerShell for it?";

#[derive(Clone, Copy, Default)]
pub struct Consent {
    /// No answer is taken for yes.
    pub(super) to_watching: Answer,
    /// No answer is taken for no, and the question is asked again at the next setup.
    pub(super) to_powershell: Answer,
}

impl Consent {
    /// Says whether the person has answered a question, and so has just read what is sensed.
    pub(super) fn is_answered(self) -> bool {
        self.to_watching != Answer::None || self.to_powershell != Answer::None
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Answer {
    Yes,
    No,
    #[default]
    None,
}

impl Setup<'_> {
    /// Asks what has not been asked before, where there is a desktop and a terminal to ask on.
    ///
    /// It changes nothing, so that Ctrl-C at a question leaves no setup half done.
    pub fn ask_consent(&self) -> Consent {
        let desktop = Desktop::of(self.world);
        let mut consent = Consent::default();
        if self.is_dry_run || !desktop.is_real() || self.has_refused_watcher() {
            return consent;
        }
        let sensing = settings::load(self.world).sensing;
        let sensed =
            what_is_sensed(sensing.counts_calls, sensing.asks_programs || self.are_programs_new());
        let about_watching = format!(
            "To count meetings and work outside the terminal, a background watcher notes {sensed}."
        );
        if desktop.is_windows() {
            if !self.is_set(Name::Windows) {
                consent.to_powershell =
                    ask(&format!("{about_watching}\n{ABOUT_POWERSHELL}"), false);
            }
        } else if !sensing.wants_watcher || self.are_programs_new() {
            let choice = if sensing.wants_watcher {
                "Telling work from play is new. Allow that? With no, the watcher goes on as before."
            } else {
                "Start it, now and at each login?"
            };
            consent.to_watching = ask(&format!("{about_watching}\n{choice}"), true);
        }
        consent
    }
}

/// Says what the watcher notes, in a clause.
pub(super) fn what_is_sensed(counts_calls: bool, asks_programs: bool) -> String {
    let when = if counts_calls { "give input or use a microphone" } else { "give input" };
    if asks_programs {
        format!(
            "when you {when}, and whether that program is for work or play; \
             it keeps no program's name, and never sees a title or what you type or say"
        )
    } else {
        format!("when you {when}, never what you type or say")
    }
}

fn ask(question: &str, is_yes_usual: bool) -> Answer {
    match question::ask_yes_or_no(question, is_yes_usual) {
        Some(true) => Answer::Yes,
        Some(false) => Answer::No,
        None => Answer::None,
    }
}
