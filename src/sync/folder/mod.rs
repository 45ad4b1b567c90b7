//! Syncs through a folder that something else carries. Each machine has a file for each month there.
//! It appends only to its own, and only lines that no file has, so the carrier sees no conflict.

mod listing;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::OFlags;

use self::listing::{MonthFiles, is_same_month, month_of};
use super::MOST_PASSES;
use super::lines::{self, Layer, Lines};
use super::machine::ThisMachine;
use super::offer::{Offer, Sieve};
use super::plan::{self, Digests};
use super::status::Findings;
use super::traffic::{Moved, Traffic};
use crate::hash::hash;
use crate::journal::line::TORN;
use crate::os::files;
use crate::os::lines::fetch;
use crate::state::{DeletedBy, StateFile};
use crate::time::{Day, UnixTime};

/// For each folder, the state in which each month was last found to need nothing.
pub const AGREED_MONTHS: StateFile<BTreeMap<String, u64>> =
    StateFile::keyed("local/synced", DeletedBy::Forget);

const MAX_BYTES_A_MONTH: u64 = 64 << 20;
const MOST_FILES_NAMED: usize = 5;

struct FolderSync<'a> {
    folder: &'a Path,
    machine: ThisMachine<'a>,
    own_id: u64,
    since: UnixTime,
    agreed: BTreeMap<String, u64>,
    /// The files whose lines cannot be had, by name.
    missing: BTreeSet<String>,
    /// The names of other machines' files that are empty.
    empty: BTreeSet<String>,
}

#[derive(Default)]
struct Month {
    files: MonthFiles,
    /// The digests of what this machine offers in the month, for each layer in order.
    offered: [Digests; 2],
}

/// What a pass does with the months that have changed.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// It only takes lines in. Those decide which input is near work, and whose zone counts.
    Take,
    Exchange,
}

/// Makes the folder if it is missing.
///
/// Fails if the one above it is missing too, which may be a disk that is not mounted or a typing
/// mistake.
pub fn make(folder: &Path) -> Result<()> {
    ensure!(
        folder.parent().is_none_or(Path::exists),
        "the folder above it is missing; name a folder inside one that your machines share"
    );
    // If this fails, the listing says why.
    let _ = DirBuilder::new().mode(0o700).create(folder);
    Ok(())
}

/// Takes in the folder's lines, and adds those that it lacks.
///
/// Fails if some of its files cannot be had, after doing all that can be done without them.
pub fn sync(folder: &Path, machine: ThisMachine, traffic: &mut Traffic) -> Result<Findings> {
    let state = machine.journal.state;
    let file = AGREED_MONTHS.with_key(state, hash(&[folder.as_os_str().as_encoded_bytes()]));
    let mut sync = FolderSync {
        folder,
        machine,
        own_id: machine.id()?,
        since: machine.journal.remembered_from(),
        agreed: file.read().unwrap_or_default(),
        missing: BTreeSet::new(),
        empty: BTreeSet::new(),
    };
    machine.prepare()?;
    if sync.pass(Pass::Take, traffic)? {
        for _ in 0..MOST_PASSES {
            let before = traffic.lines();
            sync.pass(Pass::Exchange, traffic)?;
            if traffic.lines() == before {
                break;
            }
        }
        let _ = file.save_if_changed(&sync.agreed);
    }
    check_none_missing(&sync.missing)?;
    let settings_difference = settings::compare(folder, machine, sync.own_id)?;
    Ok(Findings { settings_difference, empty_file: sync.empty.pop_last(), ..Findings::default() })
}

impl FolderSync<'_> {
    /// Goes through the months that have changed, the latest first, and says whether there were any.
    fn pass(&mut self, pass: Pass, traffic: &mut Traffic) -> Result<bool> {
        let mut has_changed = false;
        for (name, month) in self.months()?.into_iter().rev() {
            self.empty.extend(month.files.empty.iter().cloned());
            let state = month.state(self.since);
            if self.agreed.get(&name) == Some(&state) {
                continue;
            }
            has_changed = true;
            let before = traffic.lines();
            let (there, is_whole) = self.read(&name, &month.files)?;
            self.take(&month, &there, traffic)?;
            // What seems to be lacking may be in a file that cannot be had.
            if pass == Pass::Exchange && is_whole {
                self.give(&name, &month, &there, traffic)?;
                if traffic.lines() == before {
                    self.agreed.insert(name, state);
                }
            }
        }
        Ok(has_changed)
    }

    fn months(&self) -> Result<BTreeMap<String, Month>> {
        let listing = listing::months_in(self.folder, self.own_id)
            .with_context(|| format!("cannot read {}", self.folder.display()))?;
        let mut months: BTreeMap<String, Month> = BTreeMap::new();
        for (name, files) in listing {
            months.entry(name).or_default().files = files;
        }
        let offer = Offer::of(self.machine, self.since)?;
        for (index, layer) in Layer::IN_ORDER.into_iter().enumerate() {
            let digests: Vec<(Day, u64)> = offer.digests(layer).clone().into_iter().collect();
            for month in digests.chunk_by(|one, next| is_same_month(one.0, next.0)) {
                let offered = &mut months.entry(month_of(month[0].0)).or_default().offered;
                offered[index] = month.iter().copied().collect();
            }
        }
        // A month that has been forgotten is not missed.
        Ok(months.split_off(&month_of(Day::of(self.since))))
    }

    /// Reads a month's lines by date, and says whether all of its files could be had.
    fn read(&mut self, name: &str, files: &MonthFiles) -> Result<(BTreeMap<Day, Lines>, bool)> {
        let bytes: u64 = files.present.values().map(|&(bytes, ..)| bytes).sum();
        ensure!(bytes <= MAX_BYTES_A_MONTH, "its files for {name} are past the limit of 64 MiB");
        let mut there: BTreeMap<Day, Lines> = BTreeMap::new();
        let mut missing = files.not_downloaded.clone();
        for path in files.present.keys() {
            let mut text = Vec::new();
            // On a Mac, a file that is online only is downloaded by reading it, or else gives an error.
            let read = files::open(path)
                .and_then(|(file, _)| file.take(MAX_BYTES_A_MONTH).read_to_end(&mut text));
            if let Err(error) = read {
                missing.insert(format!(
                    "{} ({error})",
                    path.file_name().unwrap_or_default().display()
                ));
            }
            for (date, line) in lines::shareable(&text, self.since) {
                there.entry(date).or_default().insert(line.into_owned());
            }
        }
        there.retain(|&date, _| month_of(date) == name);
        let is_whole = missing.is_empty();
        self.missing.append(&mut missing);
        Ok((there, is_whole))
    }

    fn take(
        &self,
        month: &Month,
        there: &BTreeMap<Day, Lines>,
        traffic: &mut Traffic,
    ) -> Result<()> {
        let differing = month.dates_that_differ(there).concat();
        let mut dates: Vec<_> = there.iter().rev().collect();
        dates.retain(|(date, _)| differing.contains(date));
        for (&date, lines) in dates {
            let held = self.machine.lines_on(date, self.since)?;
            traffic.received.add(self.machine.take(date, &held, lines)?);
        }
        Ok(())
    }

    fn give(
        &self,
        name: &str,
        month: &Month,
        there: &BTreeMap<Day, Lines>,
        traffic: &mut Traffic,
    ) -> Result<()> {
        let own = self.folder.join(listing::file_name(name, self.own_id));
        for (layer, dates) in Layer::IN_ORDER.into_iter().zip(month.dates_that_differ(there)) {
            let sieve = Sieve::new(layer, &dates, self.machine)?;
            for date in dates {
                let offered = sieve.pick(&self.machine.lines_on(date, self.since)?);
                let none = Lines::new();
                let outgoing = plan::lacking(there.get(&date).unwrap_or(&none), &offered);
                append(&own, &outgoing)
                    .with_context(|| format!("cannot write {}", own.display()))?;
                traffic.sent.add(Moved::of(&outgoing, &offered));
            }
        }
        Ok(())
    }
}

impl Month {
    /// Hashes all that decides whether the month needs anything.
    fn state(&self, since: UnixTime) -> u64 {
        let totals = self.offered.each_ref().map(plan::total);
        hash(&[format!("{:?} {totals:?} {since}", self.files).as_bytes()])
    }

    /// Lists the dates on which the folder's lines are not those offered, for each layer in order.
    fn dates_that_differ(&self, there: &BTreeMap<Day, Lines>) -> Vec<Vec<Day>> {
        let layers = Layer::IN_ORDER.into_iter().zip(&self.offered);
        layers.map(|(layer, ours)| plan::dates_that_differ(ours, &digests(there, layer))).collect()
    }
}

fn digests(dates: &BTreeMap<Day, Lines>, layer: Layer) -> Digests {
    let digests = dates.iter().filter_map(|(&date, lines)| {
        Some((date, lines::digest(lines.iter().filter(|line| Layer::of(line) == layer))?))
    });
    digests.collect()
}

fn check_none_missing(missing: &BTreeSet<String>) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    let mut names: Vec<_> = missing.iter().rev().take(MOST_FILES_NAMED).cloned().collect();
    if missing.len() > names.len() {
        names.push(format!("and {} more", missing.len() - names.len()));
    }
    bail!(
        "these files are not downloaded, so their months are not synced: {}; set the folder to be kept on this machine, and sync again",
        names.join(", ")
    )
}

/// Appends lines to this machine's file.
fn append(path: &Path, lines: &[&str]) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let mut file = open_own(path, File::options().read(true).append(true))?;
    let length = file.metadata()?.len();
    let is_torn = length > 0 && fetch(&file, length - 1..length)? != b"\n";
    file.write_all(format!("{}{}\n", if is_torn { TORN } else { "" }, lines.join("\n")).as_bytes())
}

/// Opens or makes a file of this machine's. A link that has come through the folder is never followed.
fn open_own(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32;
    options.create(true).custom_flags(flags).open(path)
}
