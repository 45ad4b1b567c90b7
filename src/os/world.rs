//! The one place that reads the clock, the zone, the seed, the arguments and the environment.
#![expect(clippy::disallowed_methods, reason = "this is the module that the ban points to")]

use std::borrow::Cow;
use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use nix::time::ClockId;
use rustix::termios::tcgetwinsize;
use serde::{Deserialize, Serialize};

use crate::os::files;
use crate::time::{PLAUSIBLE_TIMES, Stamp, UnixTime, Zone, parse_rfc3339};

pub struct World {
    pub args: Vec<OsString>,
    pub now: Stamp,
    pub clock_is_fake: bool,
    pub zone: Zone,
    pub seed: u64,
    /// These say what is wrong with `TZ`, `CANARY_NOW` and `CANARY_SEED`.
    pub warnings: Vec<String>,
    variables: Vec<(OsString, OsString)>,
    observed: Duration,
}

impl World {
    pub fn observe() -> Self {
        let mut world = Self {
            args: env::args_os().collect(),
            now: Stamp { unix: 0, utc_offset: 0 },
            clock_is_fake: false,
            zone: Zone::utc(),
            seed: 0,
            warnings: Vec::new(),
            variables: env::vars_os().collect(),
            observed: since_1970(),
        };
        world.zone = world.read_zone();
        let fake_now = world.parsed("CANARY_NOW", "Unix seconds or an RFC 3339 time", parse_now);
        world.clock_is_fake = fake_now.is_some();
        world.now = world.zone.stamp(fake_now.unwrap_or_else(|| world.real_time()));
        let fixed_seed =
            world.parsed("CANARY_SEED", "a whole number, 0 or more", |text| text.parse().ok());
        world.seed = fixed_seed.unwrap_or_else(|| since_1970().as_nanos() as u64);
        world
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_os_str())
    }

    /// Adds variables, which serve where the environment has none of that name.
    pub fn with_fallbacks(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        self.variables
            .extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Returns a variable, taking an empty one to be unset.
    pub fn non_empty(&self, name: &str) -> Option<&OsStr> {
        self.variable(name).filter(|value| !value.is_empty())
    }

    pub fn variable_names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.variables.iter().map(|(name, _)| name.to_string_lossy())
    }

    /// Returns the home folder. If there is none, this is a path under which every write fails.
    pub fn home(&self) -> PathBuf {
        self.non_empty("HOME")
            .map(PathBuf::from)
            .or_else(env::home_dir)
            .unwrap_or("/dev/null".into())
    }

    /// Expands a leading `~` or `$HOME`, for a path that no shell has expanded.
    pub fn expand_home(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let below_home =
            ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home).ok());
        below_home.map_or_else(|| path.to_owned(), |rest| self.home().join(rest))
    }

    /// Returns the folder that a variable names, or else its usual place in the home.
    pub fn folder(&self, variable: &str, below_home: &str) -> PathBuf {
        self.non_empty(variable).map_or_else(|| self.home().join(below_home), PathBuf::from)
    }

    /// Returns how far `now` has fallen behind, by the wall clock, so that a closed lid counts.
    pub fn time_running(&self) -> Duration {
        since_1970().saturating_sub(self.observed)
    }

    /// Returns `now`, moved on by the time that the program has been running.
    pub fn later(&self) -> Stamp {
        self.zone.stamp(self.now.unix + self.time_running().as_secs() as i64)
    }

    /// Returns how long to wait for something that can change what is drawn or stored. Under a fake
    /// clock a busy machine must not change the outcome, so only a hang is cut short.
    pub fn timeout(&self, usual: Duration) -> Duration {
        if self.clock_is_fake { Duration::from_secs(60) } else { usual }
    }

    /// Returns a number that grows from one call to the next, whatever the fake clock and the seed.
    pub fn unique_number(&self) -> u64 {
        since_1970().as_nanos() as u64 + u64::from(std::process::id() % 1000)
    }

    /// Returns whether this machine's zone may not be the person's.
    pub fn is_remote(&self) -> bool {
        let is_over_ssh = self.non_empty("SSH_CONNECTION").is_some();
        is_over_ssh || (self.variable("TZ").is_none() && self.is_in_container())
    }

    fn is_in_container(&self) -> bool {
        self.non_empty("container").is_some()
            || ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists())
    }

    /// Returns the real time, for comparing with the times of files, which ignore `CANARY_NOW`.
    pub fn real_time(&self) -> UnixTime {
        (since_1970().as_secs() as UnixTime).min(*PLAUSIBLE_TIMES.end())
    }

    /// Returns the width from `COLUMNS`, or else the terminal's, or else 80.
    pub fn columns(&self) -> usize {
        self.columns_from_variable().or_else(columns_from_terminal).map_or(80, NonZeroUsize::get)
    }

    fn columns_from_variable(&self) -> Option<NonZeroUsize> {
        self.variable("COLUMNS")?.to_str()?.trim().parse().ok()
    }

    /// Returns whether a locale is set that is not UTF-8. An unset one tells nothing.
    pub fn locale_forbids_unicode(&self) -> bool {
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| self.non_empty(name));
        locale.is_some_and(|name| {
            !name.to_string_lossy().to_ascii_lowercase().replace('-', "").contains("utf8")
        })
    }

    /// Returns the file that is running.
    pub fn executable(&self) -> io::Result<PathBuf> {
        env::current_exe()
    }

    /// Returns the path by which this program was reached. Links stay unresolved, because an
    /// upgrade may repoint them.
    pub fn invoked_path(&self) -> io::Result<PathBuf> {
        let name = Path::new(self.args.first().map_or(OsStr::new(""), OsString::as_os_str));
        let has_folder = name.parent().is_some_and(|folder| folder != Path::new(""));
        let found = if has_folder { Some(name.to_owned()) } else { self.find_on_path(name) };
        found
            .filter(|path| files::is_executable(path))
            .map_or_else(|| self.executable(), std::path::absolute)
    }

    pub fn find_on_path(&self, program: &Path) -> Option<PathBuf> {
        files::find_executable(program, env::split_paths(self.variable("PATH").unwrap_or_default()))
    }

    /// Finds the zone. As in the C library, an empty or unknown TZ means UTC.
    fn read_zone(&mut self) -> Zone {
        let Some(name) = self.variable("TZ").map(|name| name.to_string_lossy().into_owned()) else {
            return Zone::named("localtime").unwrap_or_else(Zone::utc);
        };
        let zone = Zone::named_in(&name, self.non_empty("TZDIR").and_then(OsStr::to_str));
        if zone.is_none() && !matches!(name.trim_start_matches(':'), "" | "UTC" | "GMT") {
            let wanted = "a known zone, such as Europe/Rome; using UTC";
            self.warnings.push(ignoring("TZ", &name, wanted));
        }
        zone.unwrap_or_else(Zone::utc)
    }

    /// Parses a variable.
    ///
    /// Returns `None` if it is unset, or if its value is bad, which also leaves a warning.
    fn parsed<T>(&mut self, name: &str, wanted: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
        let text = self.non_empty(name)?.to_string_lossy().into_owned();
        let value = parse(text.trim());
        if value.is_none() {
            self.warnings.push(ignoring(name, &text, wanted));
        }
        value
    }
}

/// Returns the real time, for setting a file's time.
pub fn system_now() -> SystemTime {
    SystemTime::now()
}

/// Words the warning for a variable's bad value.
pub fn ignoring(name: &str, value: &str, wanted: &str) -> String {
    format!("ignoring {name}={value}: it takes {wanted}")
}

fn columns_from_terminal() -> Option<NonZeroUsize> {
    let size = tcgetwinsize(io::stdout()).ok()?;
    NonZeroUsize::new(size.ws_col.into())
}

fn parse_now(text: &str) -> Option<UnixTime> {
    text.parse().ok().filter(|time| PLAUSIBLE_TIMES.contains(time)).or_else(|| parse_rfc3339(text))
}

fn since_1970() -> Duration {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// The two real clocks, in milliseconds. They drift apart over a suspend, or when one is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clocks {
    pub wall: i64,
    pub awake: i64,
}

impl Clocks {
    pub fn now() -> Self {
        // On macOS the monotonic clock runs on through sleep, while the idle time stands still.
        #[cfg(target_os = "macos")]
        let clock = ClockId::from_raw(nix::libc::CLOCK_UPTIME_RAW);
        #[cfg(not(target_os = "macos"))]
        let clock = ClockId::CLOCK_MONOTONIC;
        let awake = clock.now().map(Duration::from).unwrap_or_default().as_millis() as i64;
        let wall = since_1970().as_millis() as i64;
        Self { wall, awake }
    }
}

/// A limit on real time, which the fake clock does not move.
#[derive(Clone, Copy)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(budget: Duration) -> Self {
        Self(Instant::now() + budget)
    }

    pub fn remaining(self) -> Duration {
        self.0.saturating_duration_since(Instant::now())
    }

    pub fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }
}
