//! The pair view: two polygons in a world of their own.

mod polygon;
mod verdicts;
mod witness;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use touchproof::{Body, Vec2, World};
use touchproof_io::{Error, Result};

use crate::checkpoint::Checkpoint;
use crate::clock::{self, Now, Run};
use crate::protocol;
use polygon::{Piece, Polygon};
use verdicts::Verdicts;
pub use witness::Witness;

const NAMES: [&str; 2] = ["square", "diamond"];

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    restitution: f64,
    bodies: [Piece; 2],
}

pub struct PairLab {
    polygons: [Polygon; 2],
    world: World<Vec2>,
}

impl PairLab {
    pub fn new(Setup { restitution, bodies: [first, second] }: Setup, checkpoint: Option<Checkpoint>) -> Result<Self> {
        let mut world = World::builder().restitution(restitution).build()?;
        let mut add = |piece: Piece, name: &str| -> Result<Polygon> {
            let blamed = |error: Error| Error::new(format_args!("The {name} stays as it was: {error}"));
            let polygon = Polygon::new(piece).map_err(blamed)?;
            world.add(polygon.body(name).map_err(blamed)?);
            Ok(polygon)
        };
        let polygons = [add(first, NAMES[0])?, add(second, NAMES[1])?];
        if let Some(checkpoint) = checkpoint {
            world = checkpoint.restore(&world)?;
        }
        Ok(Self { polygons, world })
    }

    pub fn frame(&mut self, run: Option<Run>, now: Now, witness: &mut Witness, is_tampered: bool) -> Value {
        let progress = clock::advance(&mut self.world, run, now);
        let bodies: Vec<Body<Vec2>> = self.world.bodies().map(|(_, body)| body).collect();
        let both = [0, 1].map(|index| (&self.polygons[index], &bodies[index]));
        let posed = both.map(|(polygon, body)| (polygon, body.pose()));
        let verdicts = Verdicts::of(posed);
        let pieces = both.map(|(polygon, body)| polygon.piece_of(body));
        let is_in_contact = |(id, _)| self.world.contacts(id).is_ok_and(|contacts| !contacts.is_empty());
        json!({
            "progress": progress,
            "checkpoint": Checkpoint::of(&self.world),
            "in_contact": self.world.bodies().any(is_in_contact),
            "setup": Setup { restitution: self.world.restitution(), bodies: pieces },
            "figures": both.map(|(polygon, body)| polygon.figure(body)),
            "witness": witness.audit_frame(posed, &verdicts, is_tampered),
            "tests": verdicts.to_json(),
            "ledger": protocol::ledger(&self.world),
        })
    }
}
