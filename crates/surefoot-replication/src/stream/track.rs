//! What one client has of one subject, as far as its server knows.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::broadcast::{Packed, Subject};
use crate::definition::{BLOCK, STOCK};
use crate::message::{ExactState, Leap, Message, Moved, Name, PIECE_SIZE, Piece, WINDOW};
use crate::motion::Motion;
use crate::patch::Base;
use crate::wire::{size_of_signed, size_of_unsigned};

/// As fast as anything gains priority.
pub(super) const URGENT: f64 = 2.0;
/// The most bytes that a name takes.
const NAME_SIZE: usize = 30;
/// The most bytes that a piece takes with the motion of its object.
pub(super) const MAX_STEP_SIZE: usize = PIECE_SIZE + NAME_SIZE + 20 + 11 + 4 * 27;

/// A value that is sent until a message with it is acknowledged.
#[derive(Clone, Debug)]
pub(super) struct Wanted<T> {
    pub value: T,
    /// The first message since which it has had no other value.
    since: u64,
    /// The last message with any value of it that the client is known to have.
    acknowledged: u64,
}

impl<T: PartialEq> Wanted<T> {
    pub fn new(value: T, sequence: u64) -> Self {
        Self { value, since: sequence, acknowledged: 0 }
    }

    #[inline]
    pub fn want(&mut self, value: T, sequence: u64) {
        if self.value != value {
            (self.value, self.since) = (value, sequence);
        }
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.acknowledged < self.since
    }

    pub fn acknowledge(&mut self, sequence: u64) {
        self.acknowledged = sequence;
    }

    /// How many messages ago the client's copy was sent, if it still keeps that as a baseline.
    #[inline]
    fn age(&self, sequence: u64) -> Option<u8> {
        (self.acknowledged > 0 && sequence - self.acknowledged <= WINDOW)
            .then(|| (sequence - self.acknowledged) as u8)
    }
}

/// A definition on its way, in pieces.
#[derive(Debug)]
struct Transfer {
    packed: Packed,
    begun: u64,
    /// The pieces that are not acknowledged, the one to send next first.
    missing: VecDeque<u32>,
}

impl Transfer {
    fn new(packed: &Packed, begun: u64) -> Self {
        Self {
            packed: packed.clone(),
            begun,
            missing: (0..packed.bytes.len().div_ceil(PIECE_SIZE) as u32).collect(),
        }
    }

    fn range(&self, index: u32) -> Range<usize> {
        let start = index as usize * PIECE_SIZE;
        start..self.packed.bytes.len().min(start + PIECE_SIZE)
    }
}

#[derive(Debug)]
struct Exact {
    bytes: Wanted<Arc<[u8]>>,
    baseline: Arc<[u8]>,
}

/// Most are at rest and only passed over, so it is kept small.
#[derive(Debug)]
pub(super) struct Track {
    pub name: Name,
    /// The message with which it began. Earlier ones were about an earlier visit.
    begun: u64,
    /// That of the subject, as it was last followed.
    revision: u64,
    /// `None` once it is to go.
    definition: Option<Box<Transfer>>,
    is_gone: bool,
    /// Whether the client had all of it, as it was last followed.
    pub is_at_rest: bool,
    motion: Option<Wanted<Arc<Motion>>>,
    baseline: Option<Arc<Motion>>,
    was_still: bool,
    exact: Option<Box<Exact>>,
    pub priority: f64,
    /// Whether anything has been sent, or the client had it from the start.
    is_known: bool,
    pub is_in_level: bool,
}

/// What one message held of a track.
#[derive(Debug)]
pub(super) struct Sent {
    pub name: Name,
    is_farewell: bool,
    motion: Option<Arc<Motion>>,
    pieces: Vec<u32>,
    exact: Option<Arc<[u8]>>,
}

/// What a message will hold of a track.
#[derive(Clone, Debug, Default)]
pub(super) struct Share {
    pub is_chosen: bool,
    pieces: usize,
    exact: Option<Box<ExactState>>,
}

impl Share {
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.is_chosen && self.exact.is_none()
    }
}

impl Track {
    pub fn new(name: Name, subject: &Subject, sequence: u64, priority: f64) -> Self {
        let mut definition =
            subject.definition.as_ref().map(|packed| Box::new(Transfer::new(packed, sequence)));
        definition
            .iter_mut()
            .filter(|it| Some(it.packed.hash) == subject.in_level)
            .for_each(|it| it.missing.clear());
        Self {
            name,
            begun: sequence,
            revision: subject.revision,
            definition,
            is_gone: false,
            is_at_rest: false,
            motion: subject.motion.clone().map(|motion| Wanted::new(motion, sequence)),
            baseline: None,
            was_still: false,
            exact: None,
            priority,
            is_known: subject.in_level.is_some(),
            is_in_level: subject.in_level.is_some(),
        }
    }

    #[inline]
    pub fn follow(&mut self, subject: &Subject, sequence: u64, urgency: f64) {
        match (&mut self.definition, &subject.definition) {
            (Some(_), Some(_)) if self.revision == subject.revision && self.is_at_rest => return,
            (Some(_), Some(_)) if self.revision == subject.revision => {}
            (Some(transfer), Some(packed)) => {
                self.revision = subject.revision;
                if transfer.packed.hash != packed.hash {
                    **transfer = Transfer::new(packed, sequence);
                }
                if let (Some(wanted), Some(motion)) = (&mut self.motion, subject.motion.clone()) {
                    self.was_still |= !wanted.is_due();
                    wanted.want(motion, sequence);
                }
            }
            // The client may have dropped it, with all that it began with.
            (None, Some(_)) => {
                let fresh = Self::new(
                    self.name,
                    &Subject { in_level: None, ..subject.clone() },
                    sequence,
                    self.priority,
                );
                *self = Self { is_known: true, is_in_level: self.is_in_level, ..fresh };
            }
            (_, None) => return self.dismiss(),
        }
        self.gain(urgency);
    }

    #[inline]
    pub fn gain(&mut self, urgency: f64) {
        self.is_at_rest = !self.is_due();
        self.priority = if self.is_at_rest { 0.0 } else { self.priority + urgency };
    }

    pub fn dismiss(&mut self) {
        (self.definition, self.motion, self.exact) = (None, None, None);
        self.is_gone |= !self.is_known;
        self.gain(URGENT);
    }

    /// Whether the client is without it, and nothing more need be remembered.
    pub fn is_over(&self) -> bool {
        self.is_gone && !self.is_in_level
    }

    #[inline]
    fn is_due(&self) -> bool {
        match &self.definition {
            Some(transfer) => {
                !transfer.missing.is_empty() || self.motion.as_ref().is_some_and(Wanted::is_due)
            }
            None => !self.is_gone,
        }
    }

    /// Puts an exact state into its share if that is due and fits. The client drops one that a motion comes without.
    pub fn choose_exact(&mut self, bytes: Arc<[u8]>, sequence: u64, share: &mut Share, room: &mut usize) {
        let (is_due, Name::Object(key)) = (self.is_due(), self.name) else { return };
        let new = || Exact { bytes: Wanted::new(bytes.clone(), sequence), baseline: Arc::default() }.into();
        let exact: &mut Exact = self.exact.get_or_insert_with(new);
        exact.bytes.want(bytes, sequence);
        if is_due {
            exact.bytes.since = sequence;
        }
        if exact.bytes.is_due() {
            let age = exact.bytes.age(sequence);
            let patch = match age {
                // Only numbers have changed, so nothing has shifted.
                Some(_) if exact.baseline.len() == exact.bytes.value.len() => {
                    Base::unindexed(exact.baseline.to_vec()).patch_to(&exact.bytes.value)
                }
                Some(_) => Base::new(exact.baseline.to_vec(), BLOCK).patch_to(&exact.bytes.value),
                None => STOCK.patch_to(&exact.bytes.value),
            };
            if let Some(left) = room.checked_sub(size_of_unsigned(key) + 1 + patch.size()) {
                (*room, share.exact) = (left, Some(ExactState { key, age: age.unwrap_or(0), patch }.into()));
            }
        }
    }

    /// Puts its motion and as many pieces as fit into its share, unless there is no room for a start.
    #[inline]
    pub fn choose(&self, sequence: u64, share: &mut Share, room: &mut usize) {
        let name_size = if let Name::Object(key) = self.name { 1 + size_of_unsigned(key) } else { NAME_SIZE };
        let motion_size = match (&self.definition, self.due_motion(sequence)) {
            (None, _) => name_size,
            (_, Some((motion, _, baseline))) => {
                name_size
                    + 1
                    + motion.changes_from(baseline).flat_map(|it| it.1).map(size_of_signed).sum::<usize>()
            }
            (_, None) => 0,
        };
        let Some(mut left) = room.checked_sub(motion_size) else { return };
        if let Some(transfer) = self.definition.as_ref().filter(|it| !it.missing.is_empty()) {
            let count = transfer.packed.bytes.len().div_ceil(PIECE_SIZE) as u64;
            let head =
                name_size + size_of_unsigned(sequence - transfer.begun) + 2 * size_of_unsigned(count) + 1;
            let fits = |&&index: &&u32| {
                left.checked_sub(head + transfer.range(index).len()).map(|it| left = it).is_some()
            };
            share.pieces = transfer.missing.iter().take_while(fits).count();
            if share.pieces == 0 {
                return;
            }
        }
        (*room, share.is_chosen) = (left, true);
    }

    /// Its motion, with its baseline's age and its baseline.
    #[inline]
    fn due_motion(&self, sequence: u64) -> Option<(&Arc<Motion>, u8, &Motion)> {
        const ZEROS: &Motion = &Motion { vectors: [[0; 3]; 4], asleep: false };
        let wanted = self.motion.as_ref().filter(|wanted| wanted.is_due())?;
        let (age, baseline) = wanted.age(sequence).zip(self.baseline.as_deref()).unwrap_or((0, ZEROS));
        Some((&wanted.value, age, baseline))
    }

    /// Tracks take turns in the order of their names. `last_key` is that of the message's last move.
    #[inline]
    pub fn write(&mut self, share: &mut Share, message: &mut Message, last_key: &mut u64) -> Sent {
        let (name, sequence) = (self.name, message.sequence);
        let exact = share.exact.as_ref().and(self.exact.as_ref()).map(|exact| exact.bytes.value.clone());
        let mut sent = Sent { name, is_farewell: false, motion: None, pieces: Vec::new(), exact };
        message.states.extend(share.exact.take().map(|state| *state));
        self.is_known = true;
        if !share.is_chosen {
            return sent;
        }
        if let (Some((motion, age, baseline)), Name::Object(key)) = (self.due_motion(sequence), name) {
            let mut flags =
                (u8::from(motion.asleep) * Moved::ASLEEP) | (u8::from(self.was_still) * Moved::WAS_STILL);
            for (index, change) in motion.changes_from(baseline) {
                flags |= 1 << index;
                message.changes.push(change);
            }
            let key_step = key - std::mem::replace(last_key, key);
            if key_step == 1 && message.leaps.last().is_some_and(|leap| leap.age == age) {
                flags |= Moved::FOLLOWS;
            } else {
                message.leaps.push(Leap { key_step, age });
            }
            message.moves.push(Moved(flags));
            sent.motion = Some(motion.clone());
        }
        match &mut self.definition {
            Some(transfer) if share.pieces > 0 => {
                let (age, count) =
                    (sequence - transfer.begun, transfer.packed.bytes.len().div_ceil(PIECE_SIZE) as u32);
                sent.pieces.extend(transfer.missing.range(..share.pieces));
                let piece = |&index| Piece {
                    name,
                    age,
                    index,
                    count,
                    bytes: transfer.packed.bytes[transfer.range(index)].to_vec(),
                };
                message.pieces.extend(sent.pieces.iter().map(piece));
                transfer.missing.rotate_left(share.pieces);
            }
            Some(_) => {}
            None => {
                message.gone.push(name);
                sent.is_farewell = true;
            }
        }
        self.priority = 0.0;
        sent
    }

    #[inline]
    pub fn acknowledge(&mut self, sent: &mut Sent, sequence: u64) {
        if sequence < self.begun {
            return;
        }
        self.is_gone |= sent.is_farewell;
        if let (Some(wanted), Some(motion)) = (&mut self.motion, sent.motion.take()) {
            wanted.acknowledge(sequence);
            (self.baseline, self.was_still) = (Some(motion), false);
        }
        if let Some(transfer) =
            self.definition.as_mut().filter(|it| !sent.pieces.is_empty() && sequence >= it.begun)
        {
            transfer.missing.retain(|index| !sent.pieces.contains(index));
        }
        if let (Some(exact), Some(bytes)) = (&mut self.exact, sent.exact.take()) {
            exact.bytes.acknowledge(sequence);
            exact.baseline = bytes;
        }
    }
}
