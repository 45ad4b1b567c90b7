//! The lines that the two sides send each other. Whatever is read is bounded, and whatever is not
//! expected is passed over, since a login may print anything at any time.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lines::{self, Lines};
use super::plan::Digests;
use crate::time::{Day, UnixTime};

pub const GREETING: &str = "canary-sync 2";
pub const BROKE_OFF: &str = "the connection broke off";
pub const NONSENSE: &str = "the other side does not talk as canary does";
/// A line that begins with this tells of a fault on the side that answers.
pub const FAULT: &str = "canary-error ";
/// A longer line is read in pieces, none of which makes sense.
const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_DATES: usize = 20_000;
/// This is as much as a file of the journal may hold. No list is longer, and no banner either.
const MAX_BYTES: usize = 8 << 20;

pub struct Link<R, W> {
    pub reader: R,
    pub writer: W,
}

impl<R: BufRead, W: Write> Link<R, W> {
    pub fn send(&mut self, line: &str) -> Result<()> {
        self.writer
            .write_all(format!("{line}\n").as_bytes())
            .and_then(|()| self.writer.flush())
            .context(BROKE_OFF)
    }

    /// Sends a word and then a value, as JSON.
    pub fn send_value(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.send(&format!("{name} {}", serde_json::to_string(value)?))
    }

    /// Sends the lines, and then `end`.
    pub fn send_list(&mut self, lines: impl Iterator<Item = impl ToString>) -> Result<()> {
        self.send(&(lines.map(|line| line.to_string() + "\n").collect::<String>() + "end"))
    }

    /// Reads a line, with its end. Returns `None` at the end of the stream.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        let length = (&mut self.reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        let is_cut_short = !line.ends_with(b"\n") && (length as u64) < MAX_LINE_BYTES;
        Ok(if is_cut_short { None } else { Some(String::from_utf8_lossy(&line).into()) })
    }

    /// Reads on to the first line of which `pick` makes something, and gives that and the text
    /// before it.
    ///
    /// Fails if the other side tells of a fault, hangs up or says too much.
    pub fn receive_until<T>(&mut self, pick: impl Fn(&str) -> Option<T>) -> Result<(T, String)> {
        let mut text = String::new();
        while text.len() <= MAX_BYTES {
            let line = self.next_line()?.context(BROKE_OFF)?;
            if let Some(message) = line.strip_prefix(FAULT) {
                bail!("on the other side: {}", message.trim_end());
            }
            if let Some(picked) = pick(line.trim_end()) {
                return Ok((picked, text));
            }
            text += &line;
        }
        bail!("{NONSENSE}, or has more than 8 MiB for one date")
    }

    /// Receives what `send_value` has sent under that name.
    pub fn receive_value<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let (value, _) = self.receive_until(|line| {
            serde_json::from_str(line.strip_prefix(name)?.strip_prefix(' ')?).ok()
        })?;
        Ok(value)
    }

    /// Receives what `send_list` has sent, as text.
    pub fn receive_list(&mut self) -> Result<String> {
        let ((), text) = self.receive_until(|line| (line == "end").then_some(()))?;
        Ok(text)
    }

    /// Receives a list with a row for each date, of which `parse` makes one.
    pub fn receive_dated<T>(&mut self, parse: fn(&str) -> Option<T>) -> Result<Vec<T>> {
        let rows: Vec<T> = self.receive_list()?.lines().filter_map(parse).collect();
        if rows.len() > MAX_DATES {
            bail!("the other side has more than {MAX_DATES} dates");
        }
        Ok(rows)
    }

    pub fn send_digests(&mut self, digests: &Digests) -> Result<()> {
        self.send_list(digests.iter().map(|(date, digest)| format!("{date} {digest}")))
    }

    pub fn receive_digests(&mut self) -> Result<Digests> {
        let rows = self.receive_dated(|row| {
            let (date, digest) = row.split_once(' ')?;
            Some((Day::from_date(date)?, digest.parse().ok()?))
        });
        Ok(rows?.into_iter().collect())
    }

    /// Receives a date's lines. One that is of another date, or could be in no journal, is left out.
    pub fn receive_lines(&mut self, date: Day, since: UnixTime) -> Result<Lines> {
        Ok(lines::shareable_on(date, self.receive_list()?.as_bytes(), since))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn whatever_a_peer_sends_only_plain_lines_of_that_date_come_through(
            text in r"((17730[0-9]{5}|[0-9]{0,12}) -?[0-9]{0,5} (here|command 1 id=|[ -~é\x00\x1b]{0,12}){1,3}[\r\n]{0,2}){0,8}(end\n)?"
        ) {
            let mut link = Link { reader: text.as_bytes(), writer: Vec::new() };
            for line in link.receive_lines(Day(20_521), 0).unwrap_or_default() {
                prop_assert_eq!(Day::of(line.split(' ').next().unwrap().parse().unwrap()), Day(20_521));
                prop_assert!(!line.contains(|letter: char| letter.is_control() || "/~$'".contains(letter)));
            }
        }
    }
}
