//! A hash of every kind of query's answers. They are the same bits on every processor, and a refactoring keeps them.

use std::collections::BTreeMap;

use fastrand::Rng;
use touchproof::{
    Batch, Groups, Motion, Number, PairCache, Placed, Pose, Proof, ProofStep, Ray, Scene, Separation, Shape, Vec2,
    Vec3, Vector,
};

use crate::catalogue::{Kind, pose};
use crate::support::{index_below, random_spin, random_vector};

/// An FNV-1a hash for each query.
#[derive(Default)]
struct Hashes(BTreeMap<&'static str, u64>);

impl Hashes {
    /// The debug text of a float has all of its bits.
    fn add(&mut self, query: &'static str, answer: impl std::fmt::Debug) {
        let hash = self.0.entry(query).or_insert(0xcbf2_9ce4_8422_2325);
        format!("{answer:?}").bytes().for_each(|byte| *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn one_shape<V: Vector>(&mut self, rng: &mut Rng, shape: &Shape<V>, placed: &Placed<'_, V>, size: f64) {
        self.add("mass", shape.mass_properties());
        self.add("drawing", shape.drawing());
        self.add("bounds", (shape.reach(), placed.bounding_box(), placed.bounding_sphere()));
        let [start, target] = [2.0, 0.5].map(|spread| placed.pose().position() + random_vector(rng, spread * size));
        self.add("contains", placed.contains(target));
        self.add(
            "nearest_point",
            placed.nearest_point(target).map(|found| (found.point, found.distance, found.normal)),
        );
        let hit = placed.cast_ray(&Ray::new(start, target - start).unwrap());
        self.add("cast_ray", hit.map(|hit| (hit.time, hit.point, hit.normal)));
    }

    fn pair<V: Vector>(&mut self, a: &Placed<'_, V>, b: &Placed<'_, V>, size: f64) {
        self.add("touches", (a.touches(b), a.within(b, size / 8.0)));
        self.add("separation", numbers(&a.separation(b)));
        self.add("clearance", a.clearance(b).as_ref().map(numbers));
        self.add("proof", a.proof(b).as_ref().map(in_full));
        self.add("patch", Vec::from_iter(a.patch(b, size / 16.0).iter().map(numbers)));
        self.add("axes", a.axes(b));
    }

    fn cast<V: Vector>(&mut self, rng: &mut Rng, a: &Placed<'_, V>, b: &Placed<'_, V>, size: f64) {
        let velocity = b.pose().position() - a.pose().position() + random_vector(rng, size);
        for (query, spin) in [("straight cast", Default::default()), ("spinning cast", random_spin::<V>(rng, 1.0))] {
            let hit = a.time_of_impact(Motion::new(velocity, spin).unwrap(), b, Motion::still(), 1.0);
            self.add(query, hit.map(|hit| hit.map(|hit| (hit.time, hit.point, hit.normal))));
        }
    }

    fn dimension<V: Vector>(&mut self, rng: &mut Rng) {
        for (first, second) in Kind::ALL.into_iter().flat_map(|first| Kind::ALL.map(|second| (first, second))) {
            for size in [1.0, 1.0, [1e-3, 1e12, 1e-20, 1e-45][index_below(rng, 4)]] {
                let (a, b) = (first.shape::<V>(rng, size), second.shape::<V>(rng, size));
                let (pose_a, pose_b) = (pose(rng, size), pose(rng, size));
                let (placed_a, placed_b) = (a.at(pose_a), b.at(pose_b));
                self.one_shape(rng, &a, &placed_a, size);
                self.pair(&placed_a, &placed_b, size);
                self.cast(rng, &placed_a, &placed_b, size);

                // The same pair within round-off of contact, where exact arithmetic decides.
                let Separation { distance, normal, .. } = placed_a.separation(&placed_b);
                let grazing = Pose::from_parts(pose_b.position() - normal * distance, pose_b.rotation()).unwrap();
                self.pair(&placed_a, &b.at(grazing), size);
                let mut cache = PairCache::new(&a, &b);
                self.add("cache", [pose_b, pose_b, grazing].map(|pose_b| cache.touches(pose_a, pose_b)));
            }
        }
        self.scene::<V>(rng);
    }

    fn scene<V: Vector>(&mut self, rng: &mut Rng) {
        let mut scene = Scene::<V>::new();
        for kind in Kind::ALL.into_iter().cycle().filter(|&kind| kind != Kind::HalfSpace).take(72) {
            scene.add(kind.shape(rng, 1.0), pose(rng, 5.0));
        }
        self.add("scene", (scene.touching_pairs(), scene.pairs_within(0.5)));
        self.add("scene", scene.clearance().map(|closest| (closest.shapes, numbers(&closest.separation))));
        let probe = Kind::Box.shape::<V>(rng, 0.5);
        for _ in 0..20 {
            let (start, velocity) = (pose::<V>(rng, 7.0), random_vector::<V>(rng, 5.0));
            let ray = scene.cast_ray(&Ray::new(start.position(), velocity).unwrap(), Groups::ALL);
            let cast = scene.cast_shape(&probe.at(start), Motion::straight(velocity).unwrap(), 1.0, Groups::ALL);
            self.add("scene", (ray.map(|(id, hit)| (id, hit.time)), cast.unwrap().map(|(id, hit)| (id, hit.time))));
        }
        let placed = Vec::from_iter(scene.ids().map(|id| scene.get(id).unwrap()));
        let pairs = Vec::from_iter(placed.iter().flat_map(|&a| placed.iter().step_by(5).map(move |&b| (a, b))));
        let mut verdicts = vec![false; pairs.len()];
        Batch::new().touches(&pairs, &mut verdicts).unwrap();
        self.add("batch", verdicts);
    }
}

fn numbers<V: Vector>(found: &Separation<V>) -> (f64, V, V, V) {
    (found.distance, found.normal, found.point_a, found.point_b)
}

/// The debug text of a fraction keeps only as many digits as a machine word holds.
fn in_full(proof: &Proof) -> Vec<String> {
    let text = |numbers: &Vec<Number>| Vec::from_iter(numbers.iter().map(Number::to_string)).join(" ");
    let step = |step: &ProofStep| if let ProofStep::Axis(axis) = step { text(axis) } else { format!("{step:?}") };
    match proof {
        Proof::Axis(numbers) | Proof::Point(numbers) => vec![text(numbers)],
        Proof::Simplex(pairs) => pairs.as_flattened().iter().map(text).collect(),
        Proof::Tree(steps) => steps.iter().map(step).collect(),
        other => panic!("{other:?} is a new kind of proof"),
    }
}

#[test]
fn every_query_gives_the_recorded_bits() {
    let (mut hashes, rng) = (Hashes::default(), &mut Rng::with_seed(12));
    hashes.dimension::<Vec2>(rng);
    hashes.dimension::<Vec3>(rng);
    let found: String = hashes.0.iter().map(|(query, hash)| format!("{hash:016x} {query}\n")).collect();
    assert!(found == include_str!("golden_queries.txt"), "the hashes are now:\n{found}");
}
