//! A world's hidden state as plain words, so that a saved run goes on bit for bit.
//!
//! One description serves both ways: each field is handed to the tape, which either records it or overwrites it.

use super::calendar::{Calendar, Entry, Task};
use super::flight::State;
use super::ledger::Totals;
use super::rest::{Link, Point};
use super::slot::Regime;
use super::state::World;
use super::time::Time;
use crate::error::{Error, check_range};
use crate::math::{Angular, Rotation, Vector};

/// Changes whenever the words or their meaning do. Words of another layout are refused, and a run then goes on from
/// its bodies alone.
const LAYOUT: u64 = 1;
const REGIMES: [Regime; 5] = [Regime::Fixed, Regime::Driven, Regime::Flying, Regime::Carried, Regime::Asleep];
const TASKS: [Task; 4] = [Task::Tumble, Task::Lease, Task::Check, Task::Depart];

struct Tape<'a> {
    /// What is left to read; `None` while recording.
    unread: Option<&'a [u64]>,
    recorded: Vec<u64>,
    /// The bodies' indices in order. Words hold places in this list, so vacant slots leave no trace.
    indices: Vec<u32>,
    is_sound: bool,
}

/// The 64-bit FNV-1a hash, a word at a time.
fn checksum(words: &[u64]) -> u64 {
    words.iter().fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(23))
}

impl Tape<'_> {
    fn word(&mut self, word: &mut u64) {
        match &mut self.unread {
            None => self.recorded.push(*word),
            Some(unread) => {
                self.is_sound &= !unread.is_empty();
                *word = unread.split_off_first().copied().unwrap_or_default();
            }
        }
    }

    /// A whole number below `limit`.
    fn below(&mut self, value: usize, limit: usize) -> usize {
        let mut word = value as u64;
        self.word(&mut word);
        self.is_sound &= word < limit as u64;
        if self.is_sound { word as usize } else { 0 }
    }

    fn length(&mut self, length: usize) -> usize {
        self.below(length, self.unread.map_or(usize::MAX, |unread| unread.len()))
    }

    fn flag(&mut self, flag: &mut bool) {
        *flag = self.below(usize::from(*flag), 2) == 1;
    }

    fn choice<T: Copy + PartialEq>(&mut self, value: &mut T, choices: &[T]) {
        *value = choices[self.below(choices.iter().position(|choice| choice == value).unwrap_or(0), choices.len())];
    }

    fn body(&mut self, index: &mut u32) {
        let place = self.below(self.indices.partition_point(|other| other < index), self.indices.len());
        *index = self.indices.get(place).copied().unwrap_or_default();
    }

    fn numbers<const N: usize>(&mut self, numbers: [&mut f64; N]) {
        for number in numbers {
            let mut word = number.to_bits();
            self.word(&mut word);
            *number = f64::from_bits(word);
            self.is_sound &= !number.is_nan();
        }
    }

    fn time(&mut self, time: &mut Time) {
        self.numbers([&mut time.0, &mut time.1]);
    }

    fn vectors<V: Vector, const N: usize>(&mut self, vectors: [&mut V; N]) {
        for vector in vectors {
            (0..V::DIM).for_each(|i| self.numbers([&mut vector[i]]));
            self.is_sound &= (0..V::DIM).all(|i| vector[i].is_finite());
        }
    }

    fn spin<V: Vector>(&mut self, spin: &mut V::Spin) {
        let mut axis = spin.to_axis();
        if V::DIM == 2 {
            self.numbers([&mut axis.z])
        } else {
            self.vectors([&mut axis])
        }
        *spin = V::Spin::from_axis(axis);
    }

    fn totals<V: Vector>(&mut self, totals: &mut Totals<V>) {
        self.numbers([&mut totals.energy]);
        self.vectors([&mut totals.momentum]);
        self.spin::<V>(&mut totals.angular_momentum);
    }

    fn link<V: Vector>(&mut self, link: &mut Link<V>) {
        self.body(&mut link.other);
        self.numbers([&mut link.clear, &mut link.travel]);
        self.flag(&mut link.is_touching);
        link.points.resize(self.length(link.points.len()), Point::default());
        for Point { arms: [own, theirs], normal, gap, force } in &mut link.points {
            self.vectors([own, theirs, normal, force]);
            self.numbers([gap]);
        }
    }

    fn entry(&mut self, entry: &mut Entry) {
        self.time(&mut entry.time);
        entry.bodies.iter_mut().for_each(|index| self.body(index));
        self.choice(&mut entry.task, &TASKS);
        let mut guess = crate::Vec3::from(entry.guess.map(f64::from));
        self.vectors([&mut guess]);
        entry.guess = <[f64; 3]>::from(guess).map(|x| x as i16);
    }
}

impl<V: Vector> World<V> {
    /// What a world keeps beyond its laws and [bodies](Self::bodies), for [`restore`](Self::restore).
    ///
    /// The words mean nothing else, and another version of the library may refuse them.
    pub fn snapshot(&self) -> Vec<u64> {
        let mut tape = Tape { unread: None, recorded: Vec::new(), indices: self.indices().collect(), is_sound: true };
        self.clone().transfer(&mut tape);
        tape.recorded.push(checksum(&tape.recorded));
        tape.recorded
    }

    /// Makes this world go on bit for bit as the one that the snapshot was taken of. It must have the same laws, and
    /// that world's bodies in the same order.
    ///
    /// # Errors
    /// If the words are damaged, or are of other bodies or another version. The world is then as it was.
    pub fn restore(&mut self, snapshot: &[u64]) -> Result<(), Error> {
        let sound = |holds| check_range(holds, "the snapshot", "whole, and of these bodies in this version");
        let (&sum, words) = snapshot.split_last().unwrap_or((&0, &[]));
        sound(sum == checksum(words))?;
        let mut tape =
            Tape { unread: Some(words), recorded: Vec::new(), indices: self.indices().collect(), is_sound: true };
        let mut world = self.clone();
        let entries = world.transfer(&mut tape);
        sound(tape.is_sound && tape.unread.is_some_and(<[u64]>::is_empty))?;

        (world.calendar, world.events) = (Calendar::default(), Vec::new());
        world.carried =
            world.indices().filter(|&index| world.paths[index as usize].regime == Regime::Carried).collect();
        tape.indices.iter().for_each(|&index| world.calendar.forget(index));
        entries.into_iter().for_each(|entry| world.calendar.add(entry));
        *self = world;
        Ok(())
    }

    /// Returns the calendar's entries.
    fn transfer(&mut self, tape: &mut Tape<'_>) -> Vec<Entry> {
        for expected in [LAYOUT, V::DIM as u64, tape.indices.len() as u64] {
            let mut word = expected;
            tape.word(&mut word);
            tape.is_sound &= word == expected;
        }
        tape.time(&mut self.now);
        tape.time(&mut self.next_tick);
        tape.flag(&mut self.has_started);
        tape.flag(&mut self.has_springy_body);
        let ledger = &mut self.ledger;
        tape.numbers([&mut self.time_owed, &mut ledger.restitution_loss, &mut ledger.friction_loss]);
        tape.word(&mut ledger.collisions);
        for totals in [
            &mut ledger.start,
            &mut ledger.edits,
            &mut ledger.gravity,
            &mut ledger.fixed,
            &mut ledger.drivers,
            &mut ledger.solver,
        ] {
            tape.totals(totals);
        }
        for place in 0..tape.indices.len() {
            self.transfer_body(tape.indices[place], tape);
        }
        let mut sensed: Vec<_> = self.sensed.iter().copied().collect();
        sensed.resize(tape.length(sensed.len()), [0; 2]);
        sensed.as_flattened_mut().iter_mut().for_each(|index| tape.body(index));
        self.sensed = sensed.into_iter().collect();
        let mut entries = self.calendar.current();
        entries.resize(tape.length(entries.len()), Entry::default());
        entries.iter_mut().for_each(|entry| tape.entry(entry));
        entries
    }

    fn transfer_body(&mut self, index: u32, tape: &mut Tape<'_>) {
        let (slot, path) = (&mut self.slots[index as usize], &mut self.paths[index as usize]);
        let was = path.regime;
        tape.choice(&mut path.regime, &REGIMES);
        tape.is_sound &= path.regime == was || (path.regime.is_free() && was.is_free());
        if was == Regime::Fixed {
            return;
        }
        tape.time(&mut path.start);
        tape.vectors([&mut path.center, &mut path.velocity, &mut path.acceleration]);
        slot.streak = tape.below(slot.streak as usize, u16::MAX.into()) as u32;

        let mut components = slot.body.pose.rotation.to_array();
        components.as_mut().iter_mut().for_each(|component| tape.numbers([component]));
        let mut state = State::<V> { spin: slot.body.spin, momentum: slot.momentum, ..State::default() };
        state.rotation = V::Rotation::from_array(components).inspect_err(|_| tape.is_sound = false).unwrap_or_default();
        tape.spin::<V>(&mut state.spin);
        tape.spin::<V>(&mut state.momentum);
        let mut tumbles = slot.tumble.is_some();
        tape.flag(&mut tumbles);
        let (mut start, mut wanted) =
            slot.tumble.as_ref().map_or((path.start, 0.0), |tumble| (tumble.start, tumble.wanted));
        if tumbles {
            tape.time(&mut start);
            tape.numbers([&mut wanted]);
        }

        if matches!(path.regime, Regime::Carried | Regime::Asleep) {
            let rest = slot.rest.get_or_insert_default();
            tape.time(&mut rest.solved_for);
            tape.numbers([&mut rest.pace, &mut rest.calm]);
            tape.flag(&mut rest.is_disturbed);
            tape.flag(&mut rest.is_buried);
            rest.links.resize(tape.length(rest.links.len()), Link::default());
            rest.links.iter_mut().for_each(|link| tape.link(link));
        } else {
            slot.rest = None;
        }
        let (mut center, mut roam) = (self.leases[index as usize].ball.center, self.leases[index as usize].roam);
        tape.vectors([&mut center]);
        tape.numbers([&mut roam]);
        tape.is_sound &= roam > 0.0 && roam.is_finite() && (V::DIM == 3 || !tumbles);
        if tape.unread.is_some() && tape.is_sound {
            slot.resume_turning(&state, tumbles.then_some((start, wanted)));
            self.take_lease(index, center, roam);
        }
    }
}
