//! An impact at many points: reflect those that close, together, and repeat (Smith et al., 2012).

use super::compression::Amounts;
use super::impulse::{Losses, Mover, Round, Touch};
use crate::math::Vector;

/// The bodies and points of one impact.
#[derive(Clone, Debug, Default)]
pub(super) struct Reflections<V: Vector> {
    pub movers: Vec<Mover<V>>,
    pub touches: Vec<Touch<V>>,
    pub losses: Losses,
    /// The touches of the latest round.
    pub active: Vec<usize>,
}

impl<V: Vector> Reflections<V> {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.touches.clear();
        self.losses = Losses::default();
    }

    /// After this many rounds the reflections are taken not to end. A wave needs a round for each touch that it
    /// crosses, and a light body between a heavy one and a wall needs π times the root of their masses' ratio.
    pub fn most_rounds(&self) -> usize {
        const ELASTIC_WORK: usize = 1 << 18;
        const LOSSY_ROUNDS: usize = 16;
        let elastic = self.touches.iter().all(Touch::is_elastic);
        4 * self.touches.len() + if elastic { ELASTIC_WORK / self.touches.len().max(1) } else { LOSSY_ROUNDS }
    }

    pub fn any_closing(&self) -> bool {
        self.touches.iter().any(|touch| touch.is_closing(&self.movers))
    }

    /// Reflects the touches that close. Returns whether there were any.
    #[inline]
    pub fn reflect(&mut self) -> bool {
        self.active.clear();
        self.active.extend((0..self.touches.len()).filter(|&i| self.touches[i].is_closing(&self.movers)));
        self.bounce_active();
        !self.active.is_empty()
    }

    /// Ends reflections that do not end by themselves, with one solve over all the touches.
    pub fn finish(&mut self) {
        self.active.clear();
        self.active.extend(0..self.touches.len());
        self.bounce_active();
        if self.any_closing() && !self.touches.iter().all(Touch::is_elastic) {
            self.losses +=
                Round { movers: &mut self.movers, touches: &mut self.touches, active: &self.active }.stop(1.0);
        }
    }

    #[inline]
    fn bounce_active(&mut self) {
        let Some(&first) = self.active.first() else { return };
        let restitution = self.touches[first].restitution;
        let plain =
            self.active.iter().all(|&i| self.touches[i].friction == 0.0 && self.touches[i].restitution == restitution);
        let mut round = Round { movers: &mut self.movers, touches: &mut self.touches, active: &self.active };
        let losses = if plain { round.stop(1.0 + restitution) } else { round.bounce_roughly() };
        // What an elastic bounce takes is round-off, and the ledger should show it as imbalance.
        if !plain || restitution < 1.0 {
            self.losses += losses;
        }
    }
}

impl<V: Vector> Touch<V> {
    #[inline]
    pub fn is_elastic(&self) -> bool {
        self.restitution == 1.0 && self.friction == 0.0
    }
}

impl<V: Vector> Round<'_, V> {
    /// Applies a multiple of the frictionless impulses that stop the touches.
    ///
    /// Their scale is worked out afresh from the energy, so twice them conserves it however well the solve converged.
    #[inline]
    fn stop(&mut self, multiple: f64) -> Losses {
        if self.active.len() == 1 {
            self.try_all(|_, touch| touch.normal);
        } else {
            let amounts = self.frictionless_compression();
            self.try_all(|i, touch| touch.normal * amounts[i]);
        }
        let (linear, square) = self.trial_energy();
        let scale = -multiple * linear / square;
        self.commit(if scale.is_finite() { scale.max(0.0) } else { 0.0 })
    }

    /// With friction or mixed restitution: stop, then give back no more than the energetic coefficients allow.
    fn bounce_roughly(&mut self) -> Losses {
        let rough = self.active.iter().any(|&i| self.touches[i].friction > 0.0);
        let amounts = self.frictionless_compression();
        self.try_all(|i, touch| touch.normal * amounts[i]);
        if rough {
            self.add_friction(true);
        }
        let (linear, square) = self.trial_energy();
        if !(linear < 0.0 && square > 0.0) {
            return self.stop(1.0);
        }
        let scale = (-2.0 * linear / square).min(1.0);
        let (mut pressures, mut stored) = (Amounts::new(), 0.0);
        for touch in self.active.iter().map(|&index| &self.touches[index]) {
            let mean_slip = touch.slip(self.movers) + touch.trial_slip(self.movers) * (scale / 2.0);
            pressures.push(touch.trial.dot(touch.normal) * scale);
            stored -= touch.restitution.powi(2) * touch.trial.dot(touch.normal) * scale * mean_slip.dot(touch.normal);
        }
        let mut losses = self.commit(scale);
        let allowed = stored.min(losses.restitution + losses.friction).max(0.0);

        self.try_all(|i, touch| touch.normal * (touch.restitution * pressures[i]));
        if rough {
            self.add_friction(false);
        }
        let (linear, square) = self.trial_energy();
        let most = ((linear * linear + 2.0 * square * allowed).sqrt() - linear) / square;
        losses += self.commit(if most.is_finite() { most.clamp(0.0, 1.0) } else { 0.0 });
        losses
    }
}
