//! A world's joints.

use touchproof::{BodyId, Vector};

use super::World;
use crate::either::each;
use crate::ids::Ids;
use crate::numbers::{axis, point};
use crate::{Error, Id, JointKind, Point, Result};

macro_rules! joint {
    ($($setting:ident: $type:ty),+) => {
        /// See [`touchproof::Joint`].
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[expect(missing_docs, reason = "the fields are the library's")]
        pub struct Joint {
            pub kind: JointKind,
            pub a: Id,
            pub b: Option<Id>,
            pub anchors: [Point; 2],
            pub axes: [Point; 2],
            $(pub $setting: $type,)+
            pub force: Point,
            pub torque: Point,
        }

        impl Joint {
            fn of<V: Vector>(joint: &touchproof::Joint<V>, bodies: &Ids<BodyId>) -> Self {
                Self {
                    kind: joint.kind,
                    a: bodies.id(joint.a),
                    b: joint.b.map(|b| bodies.id(b)),
                    anchors: joint.anchors.map(point),
                    axes: joint.axes.map(point),
                    $($setting: joint.$setting,)+
                    force: point(joint.force),
                    torque: axis(joint.torque),
                }
            }

            fn typed<V: Vector>(&self, bodies: &Ids<BodyId>) -> Result<touchproof::Joint<V>> {
                let (a, b) = (bodies.handle(self.a)?, self.b.map(|b| bodies.handle(b)).transpose()?);
                let mut joint = touchproof::Joint::new(self.kind, a, b, V::ZERO);
                (joint.anchors, joint.axes) = (vectors("an anchor", self.anchors)?, vectors("an axis", self.axes)?);
                $(joint.$setting = self.$setting;)+
                Ok(joint)
            }
        }
    };
}

joint! {
    position: f64, limits: [f64; 2], motor_speed: f64, motor_force: f64, friction: f64, stiffness: f64, damping: f64,
    rest: f64, break_force: f64, break_torque: f64, collide: bool
}

fn vectors<V: Vector>(what: &str, points: [Point; 2]) -> Result<[V; 2]> {
    if V::DIM == 2 && points.iter().any(|point| point[2] != 0.0) {
        return Err(Error::argument(format_args!("{what} has a z, and the world is 2D")));
    }
    Ok(points.map(|point| V::from_fn(|i| point[i])))
}

impl World {
    /// A joint with the library's defaults, to be adjusted and then added. A distance joint is a rod between its anchors.
    pub fn new_joint(&self, kind: JointKind, a: Id, b: Option<Id>, anchors: [Point; 2]) -> Result<Joint> {
        fn typed<V: Vector>(
            _: &touchproof::World<V>,
            kind: JointKind,
            (a, b): (BodyId, Option<BodyId>),
            anchors: [Point; 2],
        ) -> Result<touchproof::Joint<V>> {
            let anchors = vectors::<V>("an anchor", anchors)?;
            let mut joint = match kind {
                JointKind::Distance => touchproof::Joint::distance(a, b, anchors[0], anchors[1]),
                _ => touchproof::Joint::new(kind, a, b, V::ZERO),
            };
            joint.anchors = anchors;
            Ok(joint)
        }
        let bodies = self.joint_bodies(a, b)?;
        each!(&self.inner, world => Ok(Joint::of(&typed(world, kind, bodies, anchors)?, &self.bodies)))
    }

    pub(crate) fn joint_bodies(&self, a: Id, b: Option<Id>) -> Result<(BodyId, Option<BodyId>)> {
        Ok((self.bodies.handle(a)?, b.map(|b| self.bodies.handle(b)).transpose()?))
    }

    /// Adds a joint.
    pub fn add_joint(&mut self, joint: &Joint) -> Result<Id> {
        Ok(self.joints.insert(each!(&mut self.inner, world => world.add_joint(joint.typed(&self.bodies)?))?))
    }

    /// Puts another joint under an id.
    pub fn replace_joint(&mut self, id: Id, joint: &Joint) -> Result<()> {
        Ok(each!(&mut self.inner, world => world.replace_joint(self.joints.handle(id)?, joint.typed(&self.bodies)?))?)
    }

    /// Takes a joint out.
    pub fn remove_joint(&mut self, id: Id) -> Result<()> {
        Ok(each!(&mut self.inner, world => world.remove_joint(self.joints.handle(id)?).map(drop))?)
    }

    /// A joint as it stands now. One that broke, or lost a body, is not found.
    pub fn joint(&self, id: Id) -> Result<Joint> {
        each!(&self.inner, world => Ok(Joint::of(&world.joint(self.joints.handle(id)?)?, &self.bodies)))
    }

    /// The latest id of a joint that had this index.
    pub fn joint_at(&self, index: usize) -> Result<Id> {
        self.joints.at(index)
    }

    /// Every joint, by index.
    pub fn joint_ids(&self) -> Vec<Id> {
        each!(&self.inner, world => self.joints.ids(world.joints().map(|(handle, _)| handle)))
    }
}
