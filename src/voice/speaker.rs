//! Chooses a tier at random, and picks a line from it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::pool::Pool;
use super::shuffle::{Candidate, Candidates};
use super::{Corpus, Direction, LiveTrigger, ShuffleState, Slots, SpeechContext};
use crate::fatigue::{Band, Reading};
use crate::frame::Fit;
use crate::hash::hash;
use crate::time::UnixTime;

#[derive(Clone, Copy)]
enum Tier {
    Ultra,
    Rare,
    Uncommon,
    Common,
}

pub struct Speaker<'a> {
    pub corpus: &'a Corpus,
    pub language: &'a str,
    pub fit: Fit,
    pub shuffle: &'a mut ShuffleState,
    pub rng: Pcg32,
}

/// Seeds the random numbers. The time goes in too, so that a seed fixed in someone's environment
/// does not fix every roll.
pub fn rng(seed: u64, now: UnixTime) -> Pcg32 {
    Pcg32::seed_from_u64(hash(&[&seed.to_le_bytes(), &now.to_le_bytes()]))
}

/// Says whether today has a goodbye to give, as one day in four does. That is settled when the day
/// begins, so that neither a longer day nor more sessions can improve the odds.
pub fn may_say_goodbye(reading: &Reading, day_began: UnixTime) -> bool {
    reading.band <= Band::Tired && rng(0, day_began).random_ratio(1, 4)
}

impl Speaker<'_> {
    /// Picks a line, or returns `None` if the bird stays silent.
    ///
    /// `triggers` may be costly, and is called only if the roll lands on their tier.
    pub fn speak(
        &mut self,
        context: &SpeechContext,
        triggers: impl FnOnce() -> Vec<LiveTrigger>,
    ) -> Option<String> {
        let reading = context.reading;
        let slots = context.slots();
        if reading.band == Band::Dead {
            let last_words = self.corpus.phrases(Pool::State(Band::Dead), self.language);
            return last_words.choose(&mut self.rng)?.render(&slots, self.fit);
        }

        let today = Some(reading.day);
        let tier = self.roll()?;
        if self.shuffle.owes_a_silence {
            self.shuffle.owes_a_silence = false;
            return None;
        }
        let special = match tier {
            Tier::Ultra if self.shuffle.ultra_on != today => {
                self.pick_from(&context.ultra_pools(), &slots)
            }
            Tier::Rare => {
                self.pick_from(&context.rare_pools(self.shuffle.untranslated_on != today), &slots)
            }
            Tier::Uncommon => self
                .pick_trigger(triggers().into_iter().chain(context.triggers()), &slots)
                .or_else(|| self.pick_from(&context.lore_pools(), &slots)),
            Tier::Ultra | Tier::Common => None,
        };
        let (pool, line) = special.or_else(|| self.pick_from(&context.common_pools(), &slots))?;
        if pool == Pool::Untranslated {
            self.shuffle.untranslated_on = today;
        } else if Pool::ULTRA.contains(&pool) {
            self.shuffle.ultra_on = today;
        }
        Some(line)
    }

    /// Picks a goodbye, or returns `None` if none is due.
    ///
    /// `is_clean_close` may be costly, and is called last.
    pub fn goodbye(
        &mut self,
        context: &SpeechContext,
        is_clean_close: impl FnOnce() -> bool,
    ) -> Option<String> {
        let today = Some(context.reading.day);
        if self.shuffle.goodbye_on == today || self.shuffle.owes_a_silence || !is_clean_close() {
            return None;
        }
        let (_, line) = self.pick_from(&[Pool::GOODBYE], &context.slots())?;
        self.shuffle.goodbye_on = today;
        self.shuffle.owes_a_silence = true;
        Some(line)
    }

    /// Picks a line for a band, or for a direction in it, without the roll for a tier. `demo` and
    /// `preview` show these.
    pub fn sample(&mut self, band: Band, direction: Option<Direction>) -> Option<String> {
        let directed = match direction {
            Some(direction) if band != Band::Dead => self.pick_from(
                &[Pool::Heading(band, direction), Pool::Note(direction)],
                &Slots::examples(),
            ),
            _ => None,
        };
        let (_, line) =
            directed.or_else(|| self.pick_from(&[Pool::State(band)], &Slots::default()))?;
        Some(line)
    }

    /// Rolls for a tier, and returns `None` for silence.
    fn roll(&mut self) -> Option<Tier> {
        // Out of 600: 65%, 1 in 300, 1 in 40, 1 in 8, and the rest.
        match self.rng.random_range(0..600) {
            0..390 => None,
            390..392 => Some(Tier::Ultra),
            392..407 => Some(Tier::Rare),
            407..482 => Some(Tier::Uncommon),
            _ => Some(Tier::Common),
        }
    }

    fn pick_trigger(
        &mut self,
        triggers: impl Iterator<Item = LiveTrigger>,
        slots: &Slots,
    ) -> Option<(Pool, String)> {
        let mut pools = Vec::new();
        for live in triggers {
            let slots = Slots { n: Some(live.n), file: live.file, ..slots.clone() };
            pools.push(self.candidates(Pool::Trigger(live.trigger), &slots));
        }
        self.pick(&pools)
    }

    fn pick_from(&mut self, pools: &[Pool], slots: &Slots) -> Option<(Pool, String)> {
        self.pick(&pools.iter().map(|&pool| self.candidates(pool, slots)).collect::<Vec<_>>())
    }

    fn candidates(&self, pool: Pool, slots: &Slots) -> Candidates {
        let phrases = self.corpus.phrases(pool, self.language);
        let lines = phrases.iter().filter_map(|phrase| {
            Some(Candidate { id: phrase.id(), text: phrase.render(slots, self.fit)? })
        });
        self.shuffle.candidates(pool, phrases.iter().map(|phrase| phrase.id()), lines.collect())
    }

    /// Picks a pool evenly, then a line that is not among the last ten; failing that, the oldest.
    fn pick(&mut self, pools: &[Candidates]) -> Option<(Pool, String)> {
        let all = pools.iter().flat_map(|pool| &pool.lines);
        let oldest = all.map(|line| self.shuffle.recency(line)).min()?;
        let mut choices: Vec<(&Candidates, Vec<&Candidate>)> = Vec::new();
        for pool in pools {
            let lines: Vec<&Candidate> =
                pool.lines.iter().filter(|line| self.shuffle.recency(line) == oldest).collect();
            if !lines.is_empty() {
                choices.push((pool, lines));
            }
        }
        let (candidates, lines) = choices.choose(&mut self.rng)?;
        let line = lines.choose(&mut self.rng)?;
        self.shuffle.mark_as_said(candidates, line);
        Some((candidates.pool, line.text.clone()))
    }
}
