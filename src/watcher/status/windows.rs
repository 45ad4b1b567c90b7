//! What the bird can see of Windows from WSL. It goes by the watcher's word, and starts no PowerShell.

use super::{ALL_ALIKE, BLIND, Sight, WITHOUT_DESKTOP};
use crate::settings::Settings;
use crate::watcher::lock::WatcherInfo;
use crate::watcher::wishes::{self, Wishes};

const SWITCH_ON: &str = "run `canary config windows on`";

/// Says why the watcher does not see Windows.
pub fn sight_of_unseen(info: &WatcherInfo, settings: &Settings) -> Sight {
    let watcher = info.describe();
    if settings.sensing.asks_windows
        && let Some(reason) = wishes::windows_refusal(settings).read()
    {
        let seen = format!("{watcher}; Windows refused PowerShell ({reason}), so {BLIND}");
        let remedy = format!(
            "{SWITCH_ON} to try once more, or `canary config windows off`; {WITHOUT_DESKTOP}"
        );
        return Sight::fault(seen, &remedy);
    }
    if !Wishes::of(settings).asks_windows {
        let seen = format!("{watcher}; on WSL only Windows can see the desktop, so {BLIND}");
        return Sight::limited(seen, format!("{SWITCH_ON}, which keeps a PowerShell running"));
    }
    let seen = format!("{watcher}; PowerShell has not answered yet");
    Sight::limited(seen, "wait a minute, or open a new shell")
}

pub fn sight_of_programs(settings: &Settings) -> Sight {
    if Wishes::of(settings).asks_windows {
        Sight::plain(
            "Windows is asked for the program in front; `canary watch --programs` shows it",
        )
    } else {
        Sight::plain(format!("Windows is not asked for the program in front, so {ALL_ALIKE}"))
    }
}

pub fn sight_of_calls(settings: &Settings) -> Sight {
    Sight::plain(if Wishes::of(settings).asks_windows {
        "Windows is asked about calls"
    } else {
        "calls cannot be seen without asking Windows"
    })
}
