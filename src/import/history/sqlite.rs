//! Reads a database through the `sqlite3` program, which would be a third of canary's size to link.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Visits the rows of a query that gives two whole numbers.
pub fn for_each_pair(database: &Path, query: &str, visit: &mut dyn FnMut(i64, i64)) -> Result<()> {
    let mut command = Command::new("sqlite3");
    command
        .args(["-readonly", "-batch", "-init", "/dev/null"])
        .arg(std::path::absolute(database)?)
        .arg(query);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().context("it needs the sqlite3 program")?;
    let rows = child.stdout.take().into_iter().flat_map(|pipe| BufReader::new(pipe).lines());
    for row in rows.map_while(Result::ok) {
        let pair = row.split_once('|').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        pair.into_iter().for_each(|(a, b)| visit(a, b));
    }
    ensure!(child.wait()?.success(), "sqlite3 cannot read {}", database.display());
    Ok(())
}

pub fn has_column(database: &Path, table: &str, column: &str) -> Result<bool> {
    let mut is_there = false;
    let query = format!("SELECT 1, 1 FROM pragma_table_info('{table}') WHERE name = '{column}'");
    for_each_pair(database, &query, &mut |_, _| is_there = true).map(|()| is_there)
}

/// `start` is the start of a file, which has the schema if it is a database.
pub fn has_in_its_schema(start: &str, word: &str) -> bool {
    start.starts_with("SQLite format 3") && start.contains(word)
}
