//! The lengths and frequencies of a joint, which set the length of its steps.

use super::{JointGeometry, JointKind, JointRecord, Placement};
use crate::dynamics::body::Twist;
use crate::dynamics::constraint::Row;
use crate::dynamics::view::View;
use crate::math::{Angular, Vector, larger};

/// Where no force sets a scale of time, bodies are moved into an unmet joint by this many steps in a unit of time.
const ASSEMBLY_RATE: f64 = 1000.0;
/// A joint at rest is met if its error is within this.
const MET: f64 = 1e-9;

impl<V: Vector> JointRecord<V> {
    fn dynamic_sides<'a>(&'a self, view: &'a View<'_, V>) -> impl Iterator<Item = (usize, u32)> + 'a {
        (0..2).filter_map(|side| Some((side, self.bodies[side].filter(|&index| view.bodies.mode(index).is_dynamic())?)))
    }

    /// The length that its errors and its swings are measured by.
    pub fn reach(&self, view: &View<'_, V>, geometry: &JointGeometry<V>) -> f64 {
        let lever = |(side, index): (usize, u32)| geometry.arms[side].length() + view.bodies.record(index).size / 2.0;
        let length = if self.joint.kind == JointKind::Distance { geometry.position } else { 0.0 };
        length + self.dynamic_sides(view).map(lever).fold(f64::INFINITY, f64::min)
    }

    /// About how fast it turns, at these velocities of its bodies.
    pub fn swing_rate(&self, reach: f64, [b, a]: [Twist<V>; 2]) -> f64 {
        let slides = self.joint.kind == JointKind::Slider;
        let orbit = if slides { 0.0 } else { (a.velocity - b.velocity).length() / reach };
        larger(orbit, larger(a.spin.magnitude(), b.spin.magnitude()))
    }

    /// About how fast gravity, its spring or its motor would set it going from rest, in radians in a unit of time.
    pub fn natural_frequency(&self, view: &View<'_, V>, reach: f64, arms: [V; 2]) -> f64 {
        let is_angular = matches!(self.joint.kind, JointKind::Hinge | JointKind::Ball);
        let (mut acceleration, mut mobility) = (0.0, 0.0);
        for (side, index) in self.dynamic_sides(view) {
            let record = view.bodies.record(index);
            acceleration = larger(acceleration, record.peak_acceleration(view.settings.gravity()));
            if self.joint.stiffness > 0.0 {
                let inverse = record.body.inertia.inverse(&record.body.pose.rotation);
                let (turning, lever) = (inverse.moments.magnitude(), arms[side].length());
                mobility += if is_angular { turning } else { inverse.mass + turning * lever * lever };
            }
        }
        let motor = if self.joint.motor_force > 0.0 { self.joint.motor_speed.abs() } else { 0.0 };
        let swinging = (acceleration / reach + self.joint.stiffness * mobility).sqrt();
        larger(swinging, if is_angular { motor } else { motor / reach })
    }

    /// The steps that it needs in a unit of time, as far as that can be told before one is taken.
    pub fn first_step_rate(&self, view: &View<'_, V>, is_conservative: bool) -> f64 {
        let geometry = self.geometry(&Placement::of_pair(view, self.bodies));
        let twists = self.bodies.map(|body| body.map_or_else(Twist::default, |index| view.state(index).twist()));
        let reach = self.reach(view, &geometry);
        let (natural, swing) = (self.natural_frequency(view, reach, geometry.arms), self.swing_rate(reach, twists));
        let rate = larger(natural, swing) / view.settings.swing_in_a_step(is_conservative && !self.is_lossy());
        // Between steps a joint is off by the square of the angle that it swings in one.
        let explained = if swing > 0.0 { view.settings.swing_in_a_step(false).powi(2) } else { MET };
        if natural == 0.0 && self.error(&geometry, reach) > explained { larger(rate, ASSEMBLY_RATE) } else { rate }
    }

    /// How far it is from being met, as an angle or a share of its reach.
    fn error(&self, geometry: &JointGeometry<V>, reach: f64) -> f64 {
        let mut worst = 0.0;
        self.rigid_rows(geometry, |_, row, value| {
            let error = if row.bounds == Row::<V>::PUSH { -value } else { value.abs() };
            worst = larger(worst, error / if row.linear == V::ZERO { 1.0 } else { reach });
        });
        worst
    }
}
