//! Reads a database through the `sqlite3` program, which would be a third of canary's size to link.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use tempfile::TempDir;

/// A database that can be read without leaving a file beside it.
///
/// Even a reader makes SQLite's log and that log's index if they are missing, and Apple's `sqlite3`
/// fails instead.
pub struct Database<'a> {
    path: &'a Path,
    uri: String,
    _copy: Option<TempDir>,
}

impl<'a> Database<'a> {
    /// Fails if the file is not there, or it has to be copied and cannot be.
    pub fn open(path: &'a Path) -> Result<Self> {
        Self::choose_way_in(path).with_context(|| format!("cannot read {}", path.display()))
    }

    fn choose_way_in(path: &'a Path) -> io::Result<Self> {
        let real = path.canonicalize()?;
        if !log_of(&real).exists() {
            // No program has it open, so the file holds everything.
            return Ok(Self { path, uri: uri_of(&real) + "?immutable=1", _copy: None });
        }
        if beside(&real, "-shm").exists() {
            return Ok(Self { path, uri: uri_of(&real), _copy: None });
        }
        // A backup may have the log without its index, and the newest rows are in that log.
        let folder =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        let copy = folder.path().join("copy");
        fs::copy(&real, &copy)?;
        fs::copy(log_of(&real), log_of(&copy))?;
        Ok(Self { path, uri: uri_of(&copy), _copy: Some(folder) })
    }

    /// Lists a table's columns. There are none if there is no such table.
    pub fn columns(&self, table: &str) -> Result<BTreeSet<String>> {
        let mut columns = BTreeSet::new();
        let query = format!("SELECT name FROM pragma_table_info('{table}')");
        self.for_each_line(&query, &mut |name| _ = columns.insert(name.to_owned()))?;
        Ok(columns)
    }

    /// Visits the rows of a query that gives whole numbers. A row with anything else is empty.
    pub fn for_each_row(&self, query: &str, visit: &mut dyn FnMut(&[i64])) -> Result<()> {
        self.for_each_line(query, &mut |line| {
            let numbers: Result<Vec<i64>, _> = line.split('|').map(str::parse).collect();
            visit(&numbers.unwrap_or_default());
        })
    }

    fn for_each_line(&self, query: &str, visit: &mut dyn FnMut(&str)) -> Result<()> {
        let mut command = Command::new("sqlite3");
        command.args(["-readonly", "-batch", "-init", "/dev/null", &self.uri, query]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().context("it needs the sqlite3 program")?;
        let pipe = child.stdout.take().expect("standard output is piped");
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            visit(&line);
        }
        ensure!(child.wait()?.success(), "sqlite3 cannot read {}", self.path.display());
        Ok(())
    }
}

fn log_of(database: &Path) -> PathBuf {
    beside(database, "-wal")
}

fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.');
    format!("file:{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))
}
