//! The client's end of a connection.

mod build;
mod record;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use build::Heard;
use record::{Records, Sample};
use surefoot_core::internal::check;
use surefoot_core::limits;
use surefoot_dynamics::BodyType;
use surefoot_journal::Moment;
use surefoot_math::{Pose, Vec3, clamp};
use surefoot_world::{View, World};

use crate::error::{MessageError, Result};
use crate::message::{Message, Name, Terms};
use crate::{Ack, Stream, decode};

/// Where to draw an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// Between two that were received.
    pub pose: Pose,
    /// Likewise.
    pub velocity: Vec3,
    /// The ticks of those two. Send it with a shot at this object, for the server's `History::between`.
    pub moment: Moment,
}

/// A client's part of a server's world, kept up to date by the messages of one [`Stream`].
///
/// An object is made anew when its definition changes, so hold on to keys, and not to ids.
pub struct Replica {
    /// It is never stepped.
    confirmed: World,
    predicted: World,
    /// Whether the confirmed world has changed since the prediction started from it.
    is_stale: bool,
    terms: Option<Terms>,
    ack: Ack,
    records: Records,
    own: BTreeSet<u64>,
    jumps: BTreeMap<u64, Vec3>,
}

impl Replica {
    /// The most ticks that one call [predicts](Self::predict).
    pub const MAX_LEAD: usize = 1024;

    /// A replica that starts with a level, or with a part of one. Of what has keys, it keeps only the static bodies.
    pub fn new(level: &View) -> Result<Self> {
        let mut confirmed = World::from(level.clone());
        for (id, _) in
            level.bodies().filter(|(_, body)| body.key().is_some() && body.body_type() != BodyType::Static)
        {
            confirmed.destroy_object(id)?;
        }
        let (predicted, (ack, records, own, jumps)) =
            (World::from(View::clone(&confirmed)), Default::default());
        Ok(Self { confirmed, predicted, is_stale: false, terms: None, ack, records, own, jumps })
    }

    /// Takes in a message, and tells whether it was new: one that a later one has overtaken is passed over.
    /// The bytes may be hostile.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<bool> {
        MessageError::check_size(bytes.len(), *Stream::BUDGETS.end())?;
        let message: Message = decode(bytes)?;
        let (sequence, ticks) = (message.sequence, [self.confirmed.tick(), message.tick]);
        if sequence <= self.ack.newest {
            return Ok(false);
        }
        let terms = message
            .terms
            .or(self.terms)
            .ok_or_else(|| MessageError::malformed("it does not start a stream"))?;
        let news = record::read(message, &self.records)?;
        check::count("objects", self.records.len() + news.len(), limits::MAX_OBJECTS)?;

        let heard = Heard {
            records: &self.records,
            news: &news,
            own: &self.own,
            precision: terms.precision.checked()?,
        };
        let (before, world) = (View::clone(&self.confirmed), &mut self.confirmed);
        let built = world.set_clock(ticks[1], terms.dt).and_then(|()| world.set_gravity(terms.gravity));
        built.and_then(|()| heard.build(world)).inspect_err(|_| world.restore(&before))?;

        for (name, news) in news {
            if news.is_gone {
                self.records.remove(&name);
            } else {
                self.records.entry(name).or_default().take_in(news, sequence, ticks);
            }
            if let Name::Object(key) = name {
                let is_own = self.records.get(&name).is_some_and(|record| record.exact.is_some());
                _ = if is_own { self.own.insert(key) } else { self.own.remove(&key) };
            }
        }
        (self.terms, self.ack, self.is_stale) = (Some(terms), self.ack.with(sequence), true);
        Ok(true)
    }

    /// What to tell the server's [`Stream::acknowledge`].
    pub fn ack(&self) -> Ack {
        self.ack
    }

    /// The world as the server last told it, at the server's tick.
    pub fn confirmed(&self) -> &View {
        &self.confirmed
    }

    /// That world, to load and unload the parts of the level that the client holds. Do not step it.
    pub fn confirmed_mut(&mut self) -> &mut World {
        self.is_stale = true;
        &mut self.confirmed
    }

    /// The world as far as it has been [predicted](Self::predict), with the last step's events and reports.
    pub fn predicted(&self) -> &World {
        &self.predicted
    }

    /// Brings the predicted world up to `tick`. If a message has come, it starts again from the confirmed one.
    ///
    /// `play` plays one tick as the server will: it sets the inputs for `world.tick()`, and steps.
    pub fn predict(
        &mut self,
        tick: u64,
        mut play: impl FnMut(&mut World) -> surefoot_core::Result<()>,
    ) -> surefoot_core::Result<()> {
        let reached = self.predicted.tick();
        let lead = tick.saturating_sub(if self.is_stale { self.confirmed.tick() } else { reached });
        check::count("ticks to predict", usize::try_from(lead).unwrap_or(usize::MAX), Self::MAX_LEAD)?;
        let mut play_until = |world: &mut World, tick| (world.tick()..tick).try_for_each(|_| play(world));
        self.jumps.clear();
        if std::mem::take(&mut self.is_stale) {
            let before = self.own_positions();
            self.predicted.restore(&self.confirmed);
            play_until(&mut self.predicted, reached.min(tick))?;
            let after = self.own_positions().into_iter();
            self.jumps.extend(after.filter_map(|(key, position)| Some((key, position - *before.get(&key)?))));
        }
        play_until(&mut self.predicted, tick)
    }

    /// How far the last [`predict`](Self::predict) found one of the client's own objects to be from where it had it.
    /// Draw it at minus this, and let that offset die away.
    pub fn jump(&self, key: u64) -> Vec3 {
        self.jumps.get(&key).copied().unwrap_or_default()
    }

    /// Where to draw an object at a time, in ticks, a little before the confirmed one. Before and after the last second
    /// or so that was received, it stands still.
    pub fn drawn(&self, key: u64, time: f64) -> Option<Drawn> {
        let (samples, precision) = (&self.records.get(&Name::Object(key))?.samples, self.terms?.precision);
        self.confirmed.find_body(key).filter(|_| time.is_finite())?;
        let later = samples.partition_point(|sample| sample.tick as f64 <= time);
        let from = *samples.get(later.saturating_sub(1))?;
        let to = samples.get(later).copied().unwrap_or(Sample { tick: self.confirmed.tick(), ..from });
        let span = to.tick as f64 - from.tick as f64;
        let share = if span > 0.0 { clamp((time - from.tick as f64) / span, 0.0, 1.0) } else { 0.0 };
        let moment = match from.motion == to.motion && share > 0.0 && share < 1.0 {
            // It may have stood there for longer than any history reaches.
            true => Moment::new(time as u64, (time as u64).saturating_add(1), time.fract()),
            false if share == 1.0 => Moment::new(to.tick, to.tick, 0.0),
            false => Moment::new(from.tick, to.tick, share),
        };
        let [start, end] = [from, to].map(|sample| sample.motion.state(precision));
        Some(Drawn {
            pose: start.pose.lerp(end.pose, share),
            velocity: start.velocity.lerp(end.velocity, share),
            moment,
        })
    }

    fn own_positions(&self) -> BTreeMap<u64, Vec3> {
        let position =
            |key| Some((key, self.predicted.body(self.predicted.find_body(key)?).ok()?.position()));
        self.own.iter().copied().filter_map(position).collect()
    }
}

impl fmt::Debug for Replica {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replica")
            .field("confirmed", self.confirmed())
            .field("ack", &self.ack)
            .finish_non_exhaustive()
    }
}
