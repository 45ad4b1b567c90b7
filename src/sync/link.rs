//! The lines that the two sides send each other. Whatever is read is bounded.

use std::io::{BufRead, Read, Write};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use crate::sync::exchange::{Digests, Lines, MAX_LINE_BYTES, shareable_lines};
use crate::time::{Day, UnixTime};

pub const GREETING: &str = "canary-sync 1";
pub const BROKE_OFF: &str = "the connection broke off";
const NONSENSE: &str = "the other side does not talk as canary does";
const MAX_DATES: usize = 20_000;
/// This is as much as a file of the journal may hold.
const MAX_BYTES_A_DATE: usize = 8 << 20;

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

    /// Sends the lines, and then `end`.
    pub fn send_list(&mut self, lines: impl Iterator<Item = impl AsRef<str>>) -> Result<()> {
        self.send(&(lines.map(|line| format!("{}\n", line.as_ref())).collect::<String>() + "end"))
    }

    /// Reads a line. Returns `None` at the end of the stream, and for a line that the end cut short.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        (&mut self.reader).take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut line)?;
        ensure!(line.len() <= MAX_LINE_BYTES + 1, NONSENSE);
        if !line.ends_with(b"\n") {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&line).trim_end().into()))
    }

    pub fn receive(&mut self) -> Result<String> {
        let line = self.next_line()?.context(BROKE_OFF)?;
        match line.strip_prefix("error ") {
            Some(message) => bail!("on the other side: {message}"),
            None => Ok(line),
        }
    }

    pub fn receive_digests(&mut self) -> Result<Digests> {
        let mut digests = Digests::new();
        for _ in 0..=MAX_DATES {
            let line = self.receive()?;
            if line == "end" {
                return Ok(digests);
            }
            let (date, digest) = line.split_once(' ').unwrap_or_default();
            digests.insert(date_in(date)?, number_in(digest)?);
        }
        bail!("the other side has more than {MAX_DATES} dates")
    }

    /// Receives a date's lines. One that is of another date, or could be in no journal, is left out.
    pub fn receive_lines(&mut self, date: Day, since: UnixTime) -> Result<Lines> {
        let mut text = String::new();
        while text.len() <= MAX_BYTES_A_DATE {
            let line = self.receive()?;
            if line == "end" {
                let lines = shareable_lines(text.as_bytes(), since).filter(|(day, _)| *day == date);
                return Ok(lines.map(|(_, line)| line.into_owned()).collect());
            }
            text += &(line + "\n");
        }
        bail!("the other side has more than 8 MiB for {date}")
    }
}

pub fn date_in(word: &str) -> Result<Day> {
    Day::from_date(word).context(NONSENSE)
}

pub fn number_in<T: FromStr>(word: &str) -> Result<T> {
    word.parse().ok().context(NONSENSE)
}

/// Splits off the words that follow `name`. Fails unless there are exactly `N`.
pub fn fields<'a, const N: usize>(line: &'a str, name: &str) -> Result<[&'a str; N]> {
    let rest = line.strip_prefix(name).and_then(|rest| rest.strip_prefix(' '));
    rest.and_then(|rest| rest.split(' ').collect::<Vec<_>>().try_into().ok()).context(NONSENSE)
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
                prop_assert_eq!(Day::of(number_in(line.split(' ').next().unwrap()).unwrap()), Day(20_521));
                prop_assert!(!line.contains(|it: char| it.is_control() || "/~$'".contains(it)));
            }
        }
    }
}
