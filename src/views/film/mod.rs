//! A sequence of text screens, played in place or recorded without a terminal.

mod gif;
mod raster;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

pub use self::raster::{Canvas, LETTER_SIZE};
use crate::os::output;
use crate::text::{cells, cut_to};

const MAX_COLUMNS: usize = 200;
const MAX_ROWS: usize = 60;
const MAX_STILLS: usize = 20_000;

#[derive(Clone)]
pub struct Still {
    pub rows: Vec<String>,
    pub lasts: Duration,
}

#[derive(Clone, Copy)]
pub enum Format {
    Cast,
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cast") => Ok(Self::Cast),
            Some("gif") => Ok(Self::Gif),
            _ => bail!("cannot record to {}; name a .cast or a .gif file", path.display()),
        }
    }

    /// Writes the stills to a file. The same stills always give the same bytes.
    ///
    /// Fails if there are too many, or the file cannot be written.
    pub fn record(self, stills: &[Still], path: &Path) -> Result<()> {
        ensure!(
            stills.len() <= MAX_STILLS,
            "that is over {MAX_STILLS} frames; record something shorter"
        );
        let rows = stills.iter().flat_map(|still| &still.rows);
        let columns = rows.map(|row| cells(row)).max().unwrap_or(0).clamp(1, MAX_COLUMNS);
        let height =
            stills.iter().map(|still| still.rows.len()).max().unwrap_or(0).clamp(1, MAX_ROWS);
        let bytes = match self {
            Self::Cast => cast(stills, columns, height).into_bytes(),
            Self::Gif => gif::encode(stills, columns, height)?,
        };
        std::fs::write(path, bytes)
            .with_context(|| format!("cannot write {}, so check the path", path.display()))
    }
}

/// Plays the stills in place. No mode is changed and the cursor rests below the still, so Ctrl-C
/// has nothing to restore.
pub fn play(stills: &[Still], columns: usize) -> Result<()> {
    let mut erase_last = String::new();
    for still in stills {
        output::print(erase_last + &still.text(columns, "\n"))?;
        erase_last = format!("\r{}\x1b[J", "\x1b[A".repeat(still.rows.len()));
        std::thread::sleep(still.lasts);
    }
    Ok(())
}

impl Still {
    /// Joins the rows. Each is cut to fit, since one that wrapped would throw the next erasure off.
    fn text(&self, columns: usize, newline: &str) -> String {
        self.rows.iter().map(|row| cut_to(row, columns) + newline).collect()
    }
}

/// Writes the stills in version 2 of asciinema's format.
fn cast(stills: &[Still], columns: usize, height: usize) -> String {
    let mut text = format!("{}\n", json!({"version": 2, "width": columns, "height": height + 1}));
    let mut clock = Duration::ZERO;
    for still in stills {
        let screen = format!("\x1b[H\x1b[J{}", still.text(columns, "\r\n"));
        text += &format!("{}\n", json!([clock.as_millis() as f64 / 1000.0, "o", screen]));
        clock += still.lasts;
    }
    text + &format!("{}\n", json!([clock.as_millis() as f64 / 1000.0, "o", ""]))
}
