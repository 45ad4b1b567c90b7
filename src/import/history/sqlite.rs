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
    let pipe = child.stdout.take().expect("standard output is piped");
    let rows = BufReader::new(pipe).lines().map_while(Result::ok);
    for (first, second) in rows.filter_map(|row| parse_pair(&row)) {
        visit(first, second);
    }
    ensure!(child.wait()?.success(), "sqlite3 cannot read {}", database.display());
    Ok(())
}

fn parse_pair(row: &str) -> Option<(i64, i64)> {
    let (first, second) = row.split_once('|')?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

pub fn has_column(database: &Path, table: &str, column: &str) -> Result<bool> {
    let mut is_there = false;
    let query = format!("SELECT 1, 1 FROM pragma_table_info('{table}') WHERE name = '{column}'");
    for_each_pair(database, &query, &mut |_, _| is_there = true)?;
    Ok(is_there)
}

/// Returns whether a file that starts like this is a database with `word` in its schema.
pub fn schema_has(start: &str, word: &str) -> bool {
    start.starts_with("SQLite format 3") && start.contains(word)
}
