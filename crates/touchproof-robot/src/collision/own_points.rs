//! The points of a sensor's cloud that are on the robot itself.
//!
//! Neighbours in a scan are near each other, so the distance of one point from a link settles most of the next few.

use touchproof::d3::{Placed, Pose, Shape, Vec3};
use touchproof::{MAX_MAGNITUDE, Vector};

use crate::collision::bounds::Sphere;
use crate::{Error, Result, Robot};

/// No measured distance is wrong by this share of the lengths involved, even that from a curved solid.
const DOUBT: f64 = 1e-6;

/// A link or held object, and what the last measurement showed.
struct Probe<'a> {
    placed: Placed<'a>,
    /// It holds all that is within the margin of the part.
    bounds: Sphere,
    /// All of it is within the margin.
    own: Sphere,
    /// None of it is.
    clear: Sphere,
}

fn holds(ball: &Sphere, point: Vec3) -> bool {
    let offset = point - ball.center;
    offset.dot(offset) < ball.radius * ball.radius.abs()
}

impl Probe<'_> {
    fn is_near(&mut self, point: Vec3, margin: f64, dot: &Shape) -> Result<bool> {
        let nearest = self.placed.nearest_point(point)?;
        let doubt = DOUBT * (self.bounds.radius + point.length());
        if nearest.distance > margin + doubt {
            self.clear = Sphere { center: point, radius: nearest.distance - margin - doubt };
            return Ok(false);
        }
        self.own = Sphere { center: nearest.point, radius: margin - doubt };
        Ok(nearest.distance < margin - doubt || self.placed.within(&dot.at(Pose::from_position(point)?), margin))
    }
}

impl Robot {
    /// Sets to NaN each point that is within `margin` of a link or a held object, and returns how many those were.
    ///
    /// The points are in the frame of a sensor that stands at `sensor`. Those that are left keep their indices, and
    /// [`Shape::point_cloud`] passes over the rest. A margin above the cloud's radius plus the [padding](Self::padding)
    /// leaves the robot free of the cloud at this configuration.
    ///
    /// # Errors
    /// If the margin is negative or not finite, and as for [`link_poses`](Self::link_poses).
    #[doc(alias("self_filter", "body_filter"))]
    pub fn remove_own_points(
        &self,
        configuration: &[f64],
        points: &mut [[f64; 3]],
        sensor: Pose,
        margin: f64,
    ) -> Result<usize> {
        if !(0.0..=MAX_MAGNITUDE).contains(&margin) {
            return Err(Error::new(format_args!("margin must be from 0 to 1e30, not {margin}")));
        }
        let (frames, dot) = (self.kinematics.place(&self.base(), configuration)?, Shape::ball(0.0)?);
        let (mut probes, nowhere) = (Vec::new(), Sphere { center: Vec3::ZERO, radius: 0.0 });
        for part in self.parts.iter() {
            let (solid, Sphere { center, radius }) = part.at(part.mount.pose(&self.base(), &frames)?);
            // The last term keeps the square of the radius from underflowing.
            let radius = (radius + margin) * (1.0 + DOUBT) + DOUBT * center.length() + f64::MIN_POSITIVE.sqrt();
            probes.push(Probe {
                placed: solid.placed(),
                bounds: Sphere { center, radius },
                own: nowhere,
                clear: nowhere,
            });
        }
        if probes.is_empty() {
            return Ok(0);
        }
        let whole = Sphere::holding(&Vec::from_iter(probes.iter().map(|probe| probe.bounds)));
        let turn = Pose::from_parts(Vec3::ZERO, sensor.rotation())?;
        let [x, y, z] = [0, 1, 2].map(|axis| turn.apply(Vec3::from_fn(|i| f64::from(i == axis))));
        let mut removed = 0;
        for given in points {
            let point = x * given[0] + y * given[1] + z * given[2] + sensor.position();
            if !holds(&whole, point) {
                continue;
            }
            for at in 0..probes.len() {
                let probe = &mut probes[at];
                let may_be_near = holds(&probe.bounds, point) && !holds(&probe.clear, point);
                if may_be_near && (holds(&probe.own, point) || probe.is_near(point, margin, &dot)?) {
                    (*given, removed) = ([f64::NAN; 3], removed + 1);
                    // The next point is most likely on the same part.
                    probes.swap(0, at);
                    break;
                }
            }
        }
        Ok(removed)
    }
}
