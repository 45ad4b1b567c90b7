//! Reads the table of processes: from /proc where there is one, and otherwise from ps.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::os::process::output_briefly;
use crate::time::Seconds;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    /// The program and its arguments.
    pub words: Vec<String>,
    pub terminal: Option<String>,
    pub is_stopped: bool,
    pub uptime: Seconds,
    pub cpu_seconds: f64,
    pub memory_bytes: u64,
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Own,
    Anyone,
}

pub fn read(owner: Owner) -> Result<Vec<Process>> {
    let has_proc = Path::new("/proc/self/stat").exists();
    let processes = if has_proc { from_proc(owner)? } else { from_ps(owner)? };
    ensure!(!processes.is_empty(), "it lists no process");
    Ok(processes)
}

fn from_proc(owner: Owner) -> Result<Vec<Process>> {
    let booted_for: f64 =
        fs::read_to_string("/proc/uptime")?.split(' ').next().unwrap_or_default().parse()?;
    let user = rustix::process::getuid().as_raw();
    let processes = fs::read_dir("/proc")?
        .flatten()
        .filter(|entry| owner == Owner::Anyone || is_owned_by(entry, user))
        .filter_map(|entry| from_entry(&entry, booted_for));
    Ok(processes.collect())
}

fn is_owned_by(entry: &fs::DirEntry, user: u32) -> bool {
    entry.metadata().is_ok_and(|metadata| metadata.uid() == user)
}

fn from_entry(entry: &fs::DirEntry, booted_for: f64) -> Option<Process> {
    let pid = entry.file_name().to_str()?.parse().ok()?;
    from_folder(pid, &entry.path(), booted_for)
}

/// Reads a process's folder in /proc.
///
/// Returns `None` if the process has ended, even if it lingers as a zombie.
fn from_folder(pid: u32, folder: &Path, booted_for: f64) -> Option<Process> {
    let stat = fs::read(folder.join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<&str> = fields.split(' ').collect();
    let state = fields[0];
    let terminal = terminal_name(stat_field(&fields, 7)?);
    // Only a process with a terminal can be a session, so the others are spared two more reads.
    let has_terminal = terminal.is_some();
    let words = if has_terminal { command_line(folder) } else { None };
    let process = Process {
        pid,
        parent: stat_field(&fields, 4)? as u32,
        words: words.unwrap_or_else(|| vec![name.into()]),
        folder: if has_terminal { folder.join("cwd").read_link().ok() } else { None },
        terminal,
        is_stopped: state == "T",
        uptime: (booted_for - ticks_to_seconds(stat_field(&fields, 22)?)) as Seconds,
        cpu_seconds: ticks_to_seconds(stat_field(&fields, 14)? + stat_field(&fields, 15)?),
        memory_bytes: stat_field(&fields, 24)? * rustix::param::page_size() as u64,
    };
    let is_zombie = state == "Z";
    if is_zombie { None } else { Some(process) }
}

/// Parses a field by its number in proc(5). `fields` starts with the third, which follows the name.
fn stat_field(fields: &[&str], number: usize) -> Option<u64> {
    fields.get(number - 3)?.parse().ok()
}

fn ticks_to_seconds(ticks: u64) -> f64 {
    ticks as f64 / rustix::param::clock_ticks_per_second() as f64
}

fn command_line(folder: &Path) -> Option<Vec<String>> {
    let bytes = fs::read(folder.join("cmdline")).ok()?;
    Some(String::from_utf8_lossy(&bytes).split_terminator('\0').map(String::from).collect())
}

/// Names a terminal as ps does, from its Linux device number.
///
/// Returns `None` for zero, which means that there is no terminal.
fn terminal_name(device: u64) -> Option<String> {
    const PSEUDO_TERMINALS: u64 = 136;
    if device == 0 {
        return None;
    }
    let major = (device >> 8) & 0xfff;
    let minor = (device & 0xff) | (device >> 12) & !0xff;
    let prefix = if major == PSEUDO_TERMINALS { "pts/" } else { "tty" };
    Some(format!("{prefix}{minor}"))
}

fn from_ps(owner: Owner) -> Result<Vec<Process>> {
    let mut ps = Command::new("ps");
    ps.arg(if owner == Owner::Own { "-xww" } else { "-Aww" });
    ps.args(["-o", "pid=,ppid=,stat=,tty=,etime=,time=,rss=,args="]).env("LC_ALL", "C");
    let rows = output_briefly(&mut ps, Duration::from_secs(2)).context("cannot run ps")?;
    Ok(rows.lines().filter_map(from_row).collect())
}

fn from_row(row: &str) -> Option<Process> {
    let columns: Vec<&str> = row.split_whitespace().collect();
    let [pid, parent, state, terminal, uptime, cpu, kilobytes, words @ ..] = &columns[..] else {
        return None;
    };
    let is_zombie = state.starts_with('Z');
    let process = Process {
        pid: pid.parse().ok()?,
        parent: parent.parse().ok()?,
        words: with_paths_whole(words),
        terminal: if terminal.starts_with('?') { None } else { Some((*terminal).into()) },
        is_stopped: state.starts_with('T'),
        uptime: clock_seconds(uptime)? as Seconds,
        cpu_seconds: clock_seconds(cpu)?,
        memory_bytes: kilobytes.parse::<u64>().ok()?.saturating_mul(1024),
        folder: None,
    };
    if is_zombie { None } else { Some(process) }
}

/// Joins again the parts of each path that has spaces in it. ps shows such a space as it does one
/// between words, so only the disk can tell them apart.
fn with_paths_whole(mut parts: &[&str]) -> Vec<String> {
    const MOST_PARTS: usize = 8;
    let mut words = Vec::new();
    while let [first, ..] = parts {
        // Only a program and its script matter, and any other path may be on a dead mount.
        let most = if first.starts_with('/') && words.len() < 3 { MOST_PARTS } else { 0 };
        let parts_in_path = (1..=most.min(parts.len()))
            .find(|&count| Path::new(&parts[..count].join(" ")).is_file());
        let (word, rest) = parts.split_at(parts_in_path.unwrap_or(1));
        words.push(word.join(" "));
        parts = rest;
    }
    words
}

/// Parses `[[DAYS-]HOURS:]MINUTES:SECONDS`.
fn clock_seconds(text: &str) -> Option<f64> {
    let parts = text.rsplit([':', '-']).zip([1.0, 60.0, 3600.0, 86_400.0]);
    parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit)).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_row_of_macos_ps_is_read() {
        let process =
            from_row("  501   499 T+   ttys003  01-02:03:04   2:05.50  2048 node /opt/bin/gemini")
                .unwrap();
        assert_eq!(
            (process.uptime, process.cpu_seconds, process.memory_bytes),
            (93_784, 125.5, 2 << 20)
        );
        assert_eq!(
            (process.is_stopped, process.terminal.unwrap(), process.words.len()),
            (true, "ttys003".into(), 2)
        );
        assert_eq!(from_row("junk"), None);
    }

    #[test]
    fn a_path_with_spaces_is_one_word() {
        let folder = tempfile::tempdir().unwrap();
        let [node, script] = ["My Tools node", "a b gemini"].map(|it| folder.path().join(it));
        for file in [&node, &script] {
            fs::write(file, "").unwrap();
        }
        let words = [node.to_str().unwrap(), "--quiet", script.to_str().unwrap(), "/no", "such"];
        let row = format!("5 1 S ttys003 00:04 0:00 2 {}", words.join(" "));
        assert_eq!(from_row(&row).unwrap().words, words);
    }

    #[test]
    fn ps_and_the_usual_source_agree_about_this_process() {
        let [by_ps, usual] = [from_ps(Owner::Own), read(Owner::Own)].map(|table| {
            let this = table.unwrap().into_iter().find(|it| it.pid == std::process::id()).unwrap();
            (this.parent, this.terminal, this.is_stopped)
        });
        assert_eq!(by_ps, usual);
    }

    #[test]
    fn terminals_are_named_as_ps_names_them() {
        let names = [0, 0x0402, 0x8803, 0x10_882c].map(terminal_name);
        assert_eq!(
            names.each_ref().map(Option::as_deref),
            [None, Some("tty2"), Some("pts/3"), Some("pts/300")]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_row_of_ps_gives_back_its_figures(
            pid: u32, uptime in 0..9_000_000i64, kilobytes: u64, words in "[!-~é]{1,9}( [!-~é]{1,9}){0,3}"
        ) {
            let (days, hours, minutes) = (uptime / 86_400, uptime / 3600 % 24, uptime / 60 % 60);
            let row = format!(" {pid} 1 S ?? {days}-{hours:02}:{minutes:02}:{:02} 0:00 {kilobytes} {words}", uptime % 60);
            let process = from_row(&row).unwrap();
            prop_assert_eq!((process.pid, process.uptime, process.words.join(" ")), (pid, uptime, words));
        }

        #[test]
        fn no_name_that_a_program_gives_itself_shifts_the_fields_of_its_stat_file(name in "[ -~\\né]{0,15}") {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("stat"), format!("7 ({name}) T 5{}", " 0".repeat(40))).unwrap();
            let process = from_folder(7, folder.path(), 60.0).unwrap();
            prop_assert_eq!((process.words, process.parent, process.is_stopped), (vec![name], 5, true));
        }
    }
}
