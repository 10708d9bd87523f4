//! What a client has heard of one subject, and how a message is read against that.

use std::collections::{BTreeMap, VecDeque};

use surefoot_world::ObjectState;

use crate::definition::{Definition, STOCK};
use crate::error::{MessageError, Result};
use crate::message::{Leap, MAX_STATE_SIZE, Message, Moved, Name, PIECE_SIZE, Piece, WINDOW};
use crate::motion::Motion;
use crate::{MAX_MESSAGE_SIZE, decode};

pub(super) type Records = BTreeMap<Name, Record>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub sequence: u64,
    pub tick: u64,
    pub motion: Motion,
}

#[derive(Debug, Default)]
pub(super) struct Record {
    pub definition: Option<Definition>,
    /// The message with which the latest definition began.
    begun: u64,
    /// Of that, until it is whole.
    pieces: Option<BTreeMap<u32, Vec<u8>>>,
    /// Oldest first.
    pub samples: VecDeque<Sample>,
    /// Exact states with their messages, as baselines.
    states: VecDeque<(u64, Vec<u8>)>,
    /// Unless a motion has come since.
    pub exact: Option<ObjectState>,
}

/// What one message says of one subject.
#[derive(Debug, Default)]
pub(super) struct News {
    pub is_gone: bool,
    pub definition: Option<Definition>,
    begun: u64,
    pieces: BTreeMap<u32, Vec<u8>>,
    pub motion: Option<Motion>,
    was_still: bool,
    pub exact: Option<(ObjectState, Vec<u8>)>,
}

/// Reads a message that is newer than all in the records, and changes nothing.
pub(super) fn read(message: Message, records: &Records) -> Result<BTreeMap<Name, News>> {
    let Message { sequence, gone, pieces, moves, leaps, changes, states, .. } = message;
    let mut all = BTreeMap::<Name, News>::new();
    let unknown = || MessageError::malformed("it builds on a message that was not received");
    let sent_at = |age: u8| sequence.wrapping_sub(age.into());

    for pieces in pieces.chunk_by(|a, b| a.name == b.name) {
        let (name, news) = (pieces[0].name, News::of_pieces(pieces, sequence, records.get(&pieces[0].name))?);
        MessageError::unless(all.insert(name, news).is_none(), "it defines something twice")?;
    }
    let (mut key, mut age, mut leaps, mut changes) = (0_u64, 0, leaps.into_iter(), changes.into_iter());
    for Moved(flags) in moves {
        let leap = if flags & Moved::FOLLOWS == 0 { leaps.next() } else { Some(Leap { key_step: 1, age }) };
        let leap = leap.ok_or_else(|| MessageError::malformed("a move has no key"))?;
        (key, age) = (key.wrapping_add(leap.key_step), leap.age);
        let samples =
            records.get(&Name::Object(key)).into_iter().flat_map(|record| record.samples.iter().rev());
        let baseline = || {
            samples.into_iter().find(|it| it.sequence == sent_at(age)).map(|it| it.motion).ok_or_else(unknown)
        };
        let mut motion = Motion {
            asleep: flags & Moved::ASLEEP != 0,
            ..if age == 0 { Motion::default() } else { baseline()? }
        };
        for index in (0..4).filter(|index| flags >> index & 1 == 1) {
            let change = changes.next().ok_or_else(|| MessageError::malformed("a move has no numbers"))?;
            motion.vectors[index] =
                std::array::from_fn(|axis| motion.vectors[index][axis].wrapping_add(change[axis]));
        }
        let news = all.entry(Name::Object(key)).or_default();
        (news.motion, news.was_still) = (Some(motion), flags & Moved::WAS_STILL != 0);
    }
    MessageError::unless(leaps.len() + changes.len() == 0, "numbers are left over")?;
    for state in states {
        let mut earlier = records.get(&Name::Object(state.key)).into_iter().flat_map(|record| &record.states);
        let baseline = match state.age {
            0 => &STOCK.bytes,
            age => &earlier.find(|it| it.0 == sent_at(age)).ok_or_else(unknown)?.1,
        };
        let bytes = state.patch.apply(baseline, MAX_STATE_SIZE)?;
        all.entry(Name::Object(state.key)).or_default().exact = Some((decode(&bytes)?, bytes));
    }
    all.extend(gone.into_iter().map(|name| (name, News { is_gone: true, ..News::default() })));
    Ok(all)
}

impl News {
    fn of_pieces(pieces: &[Piece], sequence: u64, record: Option<&Record>) -> Result<Self> {
        let Piece { name, age, count, .. } = pieces[0];
        MessageError::check_size((count as usize).saturating_mul(PIECE_SIZE), MAX_MESSAGE_SIZE)?;
        let belongs = |it: &Piece| {
            (it.age, it.count) == (age, count) && it.index < count && it.bytes.len() <= PIECE_SIZE
        };
        MessageError::unless(
            age < sequence && pieces.iter().all(belongs),
            "the pieces of a definition do not agree",
        )?;

        let (begun, none) = (sequence - age, BTreeMap::new());
        let earlier = match record.filter(|record| record.begun == begun).map(|record| &record.pieces) {
            Some(Some(earlier)) => earlier,
            Some(None) => return Ok(Self::default()),
            None => &none,
        };
        let new = pieces.iter().filter(|piece| !earlier.contains_key(&piece.index));
        let mut news =
            Self { begun, pieces: new.map(|it| (it.index, it.bytes.clone())).collect(), ..Self::default() };
        if earlier.len() + news.pieces.len() >= count as usize {
            let whole = BTreeMap::from_iter(earlier.iter().chain(&news.pieces));
            let definition = Definition::unpack(&Vec::from_iter(whole.into_values().flatten().copied()))?;
            MessageError::unless(definition.suits(name), "a definition is of the wrong kind")?;
            news.definition = Some(definition);
        }
        Ok(news)
    }
}

impl Record {
    /// `ticks` are those of the message before and of this one.
    pub fn take_in(&mut self, mut news: News, sequence: u64, [last_tick, tick]: [u64; 2]) {
        if news.begun != 0 && news.begun != self.begun {
            (self.begun, self.pieces) = (news.begun, Some(BTreeMap::new()));
        }
        self.pieces.iter_mut().for_each(|pieces| pieces.extend(std::mem::take(&mut news.pieces)));
        if news.definition.is_some() {
            (self.definition, self.pieces) = (news.definition, None);
        }
        if let Some(motion) = news.motion {
            let still = self.samples.back().filter(|last| news.was_still && last.tick < last_tick);
            self.samples.extend(still.map(|&last| Sample { tick: last_tick, ..last }));
            self.samples.push_back(Sample { sequence, tick, motion });
            while self.samples.get(1).is_some_and(|second| sequence - second.sequence > WINDOW)
                && self.samples.len() > 3
            {
                self.samples.pop_front();
            }
            self.exact = None;
        }
        if let Some((state, bytes)) = news.exact {
            self.states.retain(|state| sequence - state.0 <= WINDOW);
            self.states.push_back((sequence, bytes));
            self.exact = Some(state);
        }
    }
}
