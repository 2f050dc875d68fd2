use touchproof_witness::{Flaw, Form, Pair, Proof, Ruling, Shape};

use crate::{cubes, mesh, solid};

const CYLINDER: Form<3> = Form::Cylinder { half_height: 2.0, radius: 1.0 };
const CONE: Form<3> = Form::Cone { half_height: 2.0, radius: 3.0 };
const EGG: Form<3> = Form::Ellipsoid { radii: [1.0, 2.0, 3.0] };

#[test]
fn a_round_ellipsoid_is_decided_as_the_ball_that_it_is() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let mut numbers = || [(); 4].map(|()| rng.f64() * 2.0 - 1.0);
        let ([x, y, z, _], turn, spin) = (numbers(), numbers(), numbers());
        let other = solid(Shape::cuboid([0.3, 0.5, 0.2]).turned(turn).at([2.5 + x, y, z]));
        let round = solid(Shape::from(Form::Ellipsoid { radii: [0.7; 3] }).turned(spin));
        let gap = solid(Shape::ball(0.7)).distance(&other).unwrap();
        assert_eq!((round.within(&other, gap + 1e-12), other.within(&round, gap - 1e-12)), (Ok(true), Ok(false)));
    }
}

#[test]
fn curved_pairs_are_decided_a_hair_from_tangency() {
    let lying = Shape::from(CYLINDER).turned([0.0, 1.0, 0.0, 1.0]);
    // Each pair is tangent when the second shape stands at the position; it then moves along y.
    let tangent: [(Shape<3>, Shape<3>, [f64; 3]); 5] = [
        (CYLINDER.into(), lying, [0.3, 2.0, 0.4]),
        (CYLINDER.into(), CYLINDER.into(), [1.2, 1.6, 1.0]),
        (EGG.into(), EGG.into(), [1.2, 3.2, 0.0]),
        (CONE.into(), Shape::ball(2.5), [0.0, 3.5, 1.5]),
        (CONE.into(), mesh(cubes(&[1.0])), [0.1, 4.0, -2.2]),
    ];
    for (a, b, [x, y, z]) in tangent {
        for (step, touching) in [(-1e-12, true), (1e-12, false)] {
            let pair = Pair::new("", a.clone(), b.clone().at([x, y + step, z]));
            assert_eq!(pair.touches(), Ok(touching), "{pair}");
        }
    }
}

#[test]
fn a_curved_solid_may_lie_in_a_mesh_or_in_its_cavity() {
    assert_eq!(solid(EGG).touches(&solid(mesh(cubes(&[9.0])))), Ok(true));
    let hollow = solid(mesh(cubes(&[9.0, -4.0])));
    assert_eq!(hollow.touches(&solid(EGG)), Ok(false));
    let by = |time| hollow.touches_by(&solid(EGG), [0.0, 1.0, 0.0], time);
    assert_eq!((by(1.999), by(2.001), by(100.0)), (Ok(false), Ok(true), Ok(true)));
}

#[test]
fn only_a_curved_solid_at_tangency_may_be_called_touching_when_it_is_not() {
    let beside = |a: Shape<3>, gap: f64| Pair::new("", a, Shape::ball(1.0).at([2.0 + gap, 0.0, 0.0]));
    assert_eq!(beside(EGG.into(), 1e-10).judge(true, None), Ok(Ruling::Tangent));
    assert_eq!(beside(EGG.into(), 0.0).judge(true, None), Ok(Ruling::Tangent));
    assert_eq!(beside(EGG.into(), 1e-8).judge(true, None), Ok(Ruling::Refuted));
    assert_eq!(beside(EGG.into(), -1e-10).judge(false, None), Ok(Ruling::Refuted));
    let flat = beside(Shape::cuboid([1.0; 3]), 1e-10);
    assert_eq!((flat.judge(true, None), flat.judge(false, None)), (Ok(Ruling::Refuted), Ok(Ruling::Confirmed)));
    let (along, across) = (Proof::axis([1.0, 0.0, 0.0]), Proof::axis([0.0, 1.0, 0.0]));
    assert_eq!(flat.judge(false, Some(&along)), Ok(Ruling::Proved));
    assert_eq!(flat.judge(true, Some(&along)), Ok(Ruling::Contradicted));
    assert_eq!(flat.judge(false, Some(&across)), Ok(Ruling::Flawed(Flaw::ShadowsMeet)));
}
