//! The table of processes: from /proc where there is one, and otherwise from ps.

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
    let read = if Path::new("/proc/self/stat").exists() { from_proc } else { from_ps };
    let processes = read(owner)?;
    ensure!(!processes.is_empty(), "it lists no process");
    Ok(processes)
}

fn from_proc(owner: Owner) -> Result<Vec<Process>> {
    let booted_for: f64 =
        fs::read_to_string("/proc/uptime")?.split(' ').next().unwrap_or_default().parse()?;
    let user = rustix::process::getuid().as_raw();
    let process = |entry: fs::DirEntry| {
        from_folder(entry.file_name().to_str()?.parse().ok()?, &entry.path(), booted_for)
    };
    let is_wanted = |entry: &fs::DirEntry| {
        owner == Owner::Anyone || entry.metadata().is_ok_and(|folder| folder.uid() == user)
    };
    Ok(fs::read_dir("/proc")?.flatten().filter(is_wanted).filter_map(process).collect())
}

fn from_folder(pid: u32, folder: &Path, booted_for: f64) -> Option<Process> {
    let stat = fs::read(folder.join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<&str> = fields.split(' ').collect();
    // Numbered as in proc(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let seconds = |ticks: u64| ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
    let terminal = terminal_name(field(7)?);
    // Only a process with a terminal can be a session, so the others are spared two more reads.
    let command_line = terminal.as_ref().and_then(|_| fs::read(folder.join("cmdline")).ok());
    let words = command_line.map(|bytes| {
        String::from_utf8_lossy(&bytes).split_terminator('\0').map(String::from).collect()
    });
    let is_a_zombie = fields[0] == "Z";
    let process = Process {
        pid,
        parent: field(4)? as u32,
        words: words.unwrap_or_else(|| vec![name.into()]),
        folder: terminal.as_ref().and_then(|_| folder.join("cwd").read_link().ok()),
        terminal,
        is_stopped: fields[0] == "T",
        uptime: (booted_for - seconds(field(22)?)) as Seconds,
        cpu_seconds: seconds(field(14)? + field(15)?),
        memory_bytes: field(24)? * rustix::param::page_size() as u64,
    };
    if is_a_zombie { None } else { Some(process) }
}

/// The terminal's name as ps gives it, from a Linux device number.
fn terminal_name(device: u64) -> Option<String> {
    const PSEUDO_TERMINALS: u64 = 136;
    let (major, minor) = ((device >> 8) & 0xfff, (device & 0xff) | (device >> 12) & !0xff);
    (device != 0)
        .then(|| format!("{}{minor}", if major == PSEUDO_TERMINALS { "pts/" } else { "tty" }))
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
    let is_a_zombie = state.starts_with('Z');
    let process = Process {
        pid: pid.parse().ok()?,
        parent: parent.parse().ok()?,
        words: with_paths_whole(words),
        terminal: (!terminal.starts_with('?')).then(|| (*terminal).into()),
        is_stopped: state.starts_with('T'),
        uptime: clock_seconds(uptime)? as Seconds,
        cpu_seconds: clock_seconds(cpu)?,
        memory_bytes: kilobytes.parse::<u64>().ok()?.saturating_mul(1024),
        folder: None,
    };
    if is_a_zombie { None } else { Some(process) }
}

/// ps shows a space in a path as it does one between words, so only the disk can tell them apart.
fn with_paths_whole(mut parts: &[&str]) -> Vec<String> {
    const MOST_PARTS: usize = 8;
    let mut words = Vec::new();
    while let [first, ..] = parts {
        // Only a program and its script matter, and any other path may be on a dead mount.
        let most = if first.starts_with('/') && words.len() < 3 { MOST_PARTS } else { 0 };
        let is_a_file = |&count: &usize| Path::new(&parts[..count].join(" ")).is_file();
        let (word, rest) = parts.split_at((1..=most.min(parts.len())).find(is_a_file).unwrap_or(1));
        words.push(word.join(" "));
        parts = rest;
    }
    words
}

/// `[[DAYS-]HOURS:]MINUTES:SECONDS`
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
