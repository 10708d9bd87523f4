//! The server's end of one client's connection.

mod track;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use surefoot_core::{Error, ErrorKind};
use track::{MAX_STEP_SIZE, Sent, Share, Track, URGENT, Wanted};

use crate::broadcast::SeenBy;
use crate::error::{MessageError, Result};
use crate::message::{MAX_STATE_SIZE, Message, Name, Terms, WINDOW};
use crate::wire::size_of_unsigned;
use crate::{Ack, Broadcast, Sight, encode};

/// The version, the flag for the terms, and the lengths of the six lists.
const HEAD_SIZE: usize = 2 + 6 * 3;
const TERMS_SIZE: usize = 6 * 8;

/// A message that has not been acknowledged.
#[derive(Debug, Default)]
struct Flight {
    sequence: u64,
    has_terms: bool,
    /// In the order of the names.
    sent: Vec<Sent>,
}

/// Makes the messages for one [`Replica`](crate::Replica), from one [`Broadcast`]. A new connection needs a new one of each.
#[derive(Debug)]
pub struct Stream {
    budget: usize,
    own: Vec<u64>,
    sequence: u64,
    terms: Option<Wanted<Terms>>,
    /// In the order of their names.
    tracks: Vec<Track>,
    flights: VecDeque<Flight>,
    spare: Vec<Sent>,
}

impl Default for Stream {
    fn default() -> Self {
        Self::new()
    }
}

impl Stream {
    /// The budgets that a stream can have, in bytes.
    pub const BUDGETS: RangeInclusive<usize> = 640..=65_535;

    /// A stream with a budget of 1,200 bytes, which fits one datagram.
    pub fn new() -> Self {
        let (own, tracks, flights, spare) = Default::default();
        Self { budget: 1200, own, sequence: 0, terms: None, tracks, flights, spare }
    }

    /// Sets the most bytes in a message, which must be among the [`BUDGETS`](Self::BUDGETS).
    pub fn set_budget(&mut self, budget: usize) -> surefoot_core::Result<()> {
        if !Self::BUDGETS.contains(&budget) {
            let problem = format_args!(
                "is {budget}, but must be from {} to {}",
                Self::BUDGETS.start(),
                Self::BUDGETS.end()
            );
            return Err(Error::new(ErrorKind::Limit, "budget", problem));
        }
        self.budget = budget;
        Ok(())
    }

    /// Names what the client predicts: its character first, and any bodies. It always sees these, and gets their exact
    /// states as far as they fit the budget.
    pub fn set_own(&mut self, keys: impl IntoIterator<Item = u64>) {
        self.own = keys.into_iter().collect();
    }

    /// As [`set_own`](Self::set_own).
    #[must_use]
    pub fn with_own(mut self, keys: impl IntoIterator<Item = u64>) -> Self {
        self.set_own(keys);
        self
    }

    /// Takes in what the client has received. One that is old, repeated or false does no harm to anyone else.
    pub fn acknowledge(&mut self, ack: Ack) {
        let is_answered = |flight: &mut Flight| flight.sequence <= ack.newest && ack.newest <= self.sequence;
        while let Some(Flight { sequence, has_terms, mut sent }) = self.flights.pop_front_if(is_answered) {
            if ack.has(sequence) {
                self.terms.iter_mut().filter(|_| has_terms).for_each(|terms| terms.acknowledge(sequence));
                let mut tracks = self.tracks.iter_mut().peekable();
                for sent in &mut sent {
                    while tracks.next_if(|track| track.name < sent.name).is_some() {}
                    if let Some(track) = tracks.next_if(|track| track.name == sent.name) {
                        track.acknowledge(sent, sequence);
                    }
                }
            }
            sent.clear();
            self.spare = sent;
        }
    }

    /// The next message: all in sight that differs from what the client has acknowledged, or as much as the budget allows.
    /// What does not fit gains priority, and nearer things gain it faster.
    pub fn message(&mut self, broadcast: &Broadcast, sight: Sight<'_>) -> Result<Vec<u8>> {
        sight.check()?;
        let (sequence, tick) = (self.sequence + 1, broadcast.view.tick());
        self.sequence = sequence;
        self.follow(broadcast, &sight);

        let terms = self.terms.get_or_insert_with(|| Wanted::new(broadcast.terms(), sequence));
        terms.want(broadcast.terms(), sequence);
        let terms = terms.is_due().then_some(terms.value);
        let head =
            HEAD_SIZE + size_of_unsigned(sequence) + size_of_unsigned(tick) + terms.map_or(0, |_| TERMS_SIZE);
        let mut shares = self.choose(broadcast, self.budget - head)?;

        let (mut message, mut last_key) = (Message { sequence, tick, terms, ..Message::default() }, 0);
        let mut sent = std::mem::take(&mut self.spare);
        let most = shares.iter().filter(|share| share.is_chosen).count();
        message.moves.reserve(most);
        message.leaps.reserve(most);
        message.changes.reserve(4 * most);
        for (track, share) in self.tracks.iter_mut().zip(&mut shares).filter(|(_, share)| !share.is_empty()) {
            sent.push(track.write(share, &mut message, &mut last_key));
        }
        self.flights.pop_front_if(|oldest| sequence - oldest.sequence >= 4 * WINDOW);
        self.flights.push_back(Flight { sequence, has_terms: terms.is_some(), sent });
        encode(&message)
    }

    /// Brings the tracks up to date with what is in sight.
    fn follow(&mut self, broadcast: &Broadcast, sight: &Sight<'_>) {
        let (mut seen, mut new) = (Vec::with_capacity(self.tracks.len()), Vec::new());
        let mut tracks = self.tracks.iter_mut().peekable();
        for (&name, subject) in &broadcast.subjects {
            let has = |key: u64| seen.binary_search(&key).is_ok() || broadcast.is_in_level(key);
            let urgency = match (name, subject.seen_by) {
                (Name::Object(key), _) if self.own.contains(&key) => Some(URGENT),
                (Name::Object(_), SeenBy::Place(key, bounds)) => sight.urgency(key, &bounds),
                (_, SeenBy::Place(key, bounds)) => sight.urgency(key, &bounds).filter(|_| has(key)),
                (_, SeenBy::Ends(key, other)) => (has(key) && other.is_none_or(has)).then_some(URGENT),
            };
            if let (Name::Object(key), Some(_)) = (name, urgency) {
                seen.push(key);
            }
            while let Some(left) = tracks.next_if(|track| track.name < name) {
                left.dismiss();
            }
            match (tracks.next_if(|track| track.name == name), urgency) {
                (Some(track), Some(urgency)) => track.follow(subject, self.sequence, urgency),
                // The level stays as the client saw it last.
                (Some(track), None) if track.is_in_level => track.gain(1.0),
                (Some(track), None) => track.dismiss(),
                (None, Some(urgency)) => new.push(Track::new(name, subject, self.sequence, urgency)),
                (None, None) => {}
            }
        }
        tracks.for_each(Track::dismiss);
        self.tracks.retain(|track| !track.is_over());
        if !new.is_empty() {
            self.tracks.append(&mut new);
            self.tracks.sort_by_key(|track| track.name);
        }
    }

    /// Each track's share of a message that has so much room.
    fn choose(&mut self, broadcast: &Broadcast, room: usize) -> Result<Vec<Share>> {
        let mut shares = vec![Share::default(); self.tracks.len()];
        // Exact states leave room for anything else to get on.
        let mut left = room - MAX_STEP_SIZE;
        for &key in &self.own {
            let place = self.tracks.binary_search_by_key(&Name::Object(key), |track| track.name);
            if let (Ok(place), Some(id)) = (place, broadcast.view.find_body(key)) {
                let bytes = encode(&broadcast.view.object_state(id)?.without_ids())?;
                MessageError::check_size(bytes.len(), MAX_STATE_SIZE)?;
                self.tracks[place].choose_exact(bytes.into(), self.sequence, &mut shares[place], &mut left);
            }
        }
        left += MAX_STEP_SIZE;

        let due = self.tracks.iter().enumerate().filter(|(_, track)| !track.is_at_rest);
        let mut order = Vec::with_capacity(shares.len());
        // A priority is never negative, so its bits sort as it does.
        order.extend(due.map(|(place, track)| (!track.priority.to_bits(), place)));
        order.sort_unstable();
        for (_, place) in order {
            self.tracks[place].choose(self.sequence, &mut shares[place], &mut left);
        }
        Ok(shares)
    }
}
