//! Rolls for a tier, and deals a line from it.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::pool::Pool;
use super::shuffle::{Candidate, Candidates};
use super::{Corpus, Direction, ShuffleState, Slots, SpeechContext};
use crate::fatigue::{Band, Reading};
use crate::frame::Fit;
use crate::hash::hash;
use crate::time::UnixTime;
use crate::voice::LiveTrigger;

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
    pub bags: &'a mut ShuffleState,
    pub rng: Pcg32,
}

/// The time goes in too, so that a seed fixed in someone's environment does not fix every roll.
pub fn rng(seed: u64, now: UnixTime) -> Pcg32 {
    Pcg32::seed_from_u64(hash(&[&seed.to_le_bytes(), &now.to_le_bytes()]))
}

/// One day in four has a goodbye to give. That is settled when the day begins, so that neither a
/// longer day nor more sessions can improve the odds.
pub fn may_say_goodbye(reading: &Reading, day_began: UnixTime) -> bool {
    reading.band <= Band::Tired && rng(0, day_began).random_ratio(1, 4)
}

impl Speaker<'_> {
    /// `triggers` may be costly, and is called only if the roll lands on their tier.
    pub fn speak(
        &mut self,
        occasion: &SpeechContext,
        triggers: impl FnOnce() -> Vec<LiveTrigger>,
    ) -> Option<String> {
        let reading = occasion.reading;
        let slots = occasion.slots();
        if reading.band == Band::Dead {
            let last_words = self.corpus.phrases(Pool::State(Band::Dead), self.language);
            return last_words.choose(&mut self.rng)?.render(&slots, self.fit);
        }

        let today = Some(reading.day);
        let tier = self.roll()?;
        if self.bags.owes_a_silence {
            self.bags.owes_a_silence = false;
            return None;
        }
        let special = match tier {
            Tier::Ultra if self.bags.ultra_on != today => {
                self.deal_from(&occasion.ultra_pools(), &slots)
            }
            Tier::Rare => {
                self.deal_from(&occasion.rare_pools(self.bags.untranslated_on != today), &slots)
            }
            Tier::Uncommon => self
                .deal_a_trigger(triggers().into_iter().chain(occasion.triggers()), &slots)
                .or_else(|| self.deal_from(&occasion.lore_pools(), &slots)),
            Tier::Ultra | Tier::Common => None,
        };
        let (pool, line) = special.or_else(|| self.deal_from(&occasion.common_pools(), &slots))?;
        if pool == Pool::Untranslated {
            self.bags.untranslated_on = today;
        } else if Pool::ULTRA.contains(&pool) {
            self.bags.ultra_on = today;
        }
        Some(line)
    }

    /// `is_a_clean_close` may be costly, and is called last.
    pub fn goodbye(
        &mut self,
        occasion: &SpeechContext,
        is_a_clean_close: impl FnOnce() -> bool,
    ) -> Option<String> {
        let today = Some(occasion.reading.day);
        if self.bags.goodbye_on == today || self.bags.owes_a_silence || !is_a_clean_close() {
            return None;
        }
        let (_, line) = self.deal_from(&[Pool::GOODBYE], &occasion.slots())?;
        (self.bags.goodbye_on, self.bags.owes_a_silence) = (today, true);
        Some(line)
    }

    /// A line for a band, or for a direction in it, with no roll and no occasion.
    pub fn sample(&mut self, band: Band, direction: Option<Direction>) -> Option<String> {
        let directed = match direction {
            Some(it) if band != Band::Dead => {
                self.deal_from(&[Pool::Heading(band, it), Pool::Note(it)], &Slots::examples())
            }
            _ => None,
        };
        Some(directed.or_else(|| self.deal_from(&[Pool::State(band)], &Slots::default()))?.1)
    }

    /// None is silence.
    fn roll(&mut self) -> Option<Tier> {
        // Out of 600: 65%, 1 in 300, 1 in 40, 1 in 8, and the rest.
        Some(match self.rng.random_range(0..600) {
            0..390 => return None,
            390..392 => Tier::Ultra,
            392..407 => Tier::Rare,
            407..482 => Tier::Uncommon,
            _ => Tier::Common,
        })
    }

    fn deal_a_trigger(
        &mut self,
        triggers: impl Iterator<Item = LiveTrigger>,
        slots: &Slots,
    ) -> Option<(Pool, String)> {
        let hand = |live: LiveTrigger| {
            let slots = Slots { n: Some(live.n), file: live.file, ..slots.clone() };
            self.hand(Pool::Trigger(live.trigger), &slots)
        };
        self.deal(&triggers.map(hand).collect::<Vec<_>>())
    }

    fn deal_from(&mut self, pools: &[Pool], slots: &Slots) -> Option<(Pool, String)> {
        self.deal(&pools.iter().map(|&pool| self.hand(pool, slots)).collect::<Vec<_>>())
    }

    fn hand(&self, pool: Pool, slots: &Slots) -> Candidates {
        let phrases = self.corpus.phrases(pool, self.language);
        let cards = phrases
            .iter()
            .filter_map(|it| Some(Candidate { id: it.id(), text: it.render(slots, self.fit)? }));
        self.bags.hand(pool, phrases.iter().map(|phrase| phrase.id()), cards.collect())
    }

    /// Picks a pool evenly, then a line that is not among the last ten; failing that, the oldest.
    fn deal(&mut self, hands: &[Candidates]) -> Option<(Pool, String)> {
        let oldest = hands.iter().flat_map(|it| &it.cards).map(|it| self.bags.recency(it)).min()?;
        let is_oldest = |card: &&Candidate| self.bags.recency(card) == oldest;
        let choices: Vec<(&Candidates, Vec<&Candidate>)> = hands
            .iter()
            .map(|hand| (hand, hand.cards.iter().filter(is_oldest).collect::<Vec<_>>()))
            .filter(|(_, cards)| !cards.is_empty())
            .collect();
        let (hand, cards) = choices.choose(&mut self.rng)?;
        let card = cards.choose(&mut self.rng)?;
        self.bags.deal(hand, card);
        Some((hand.pool, card.text.clone()))
    }
}
