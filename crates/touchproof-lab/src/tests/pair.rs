use serde_json::{Value, json};

use super::{Page, assert_near, assert_says, run, serve};

fn setup(square_at: [f64; 2]) -> Value {
    let piece = |vertices: Value, position: [f64; 2], speed: f64| {
        json!({
            "vertices": vertices, "position": position, "velocity": [speed, 0],
            "angle": 0, "spin": 0, "mass": 1, "pinned": false,
        })
    };
    let square = piece(json!([[-1, -1], [1, -1], [1, 1], [-1, 1]]), square_at, 2.0);
    json!({"restitution": 1, "bodies": [square, piece(json!([[1, 0], [0, 1], [-1, 0], [0, -1]]), [0.0; 2], 0.0)]})
}

fn frame(page: &mut Page, setup: Option<Value>, run: Option<Value>, tampered: bool) -> Value {
    page.ask(json!({"type": "pair", "setup": setup, "run": run, "tampered": tampered}))
}

#[test]
fn the_three_tests_differ_where_they_should() {
    let mut page = Page::open(serve(None));
    for (place, expected) in [
        ([-4.0, 0.0], [false, false, false]),
        ([-2.25, 0.0], [false, true, false]),
        ([-1.9, 1.9], [true, false, false]),
        ([-1.6, 1.6], [true, true, false]),
        ([-1.5, 1.5], [true, true, true]),
    ] {
        let frame = frame(&mut page, Some(setup(place)), None, false);
        let tests = &frame["tests"];
        assert_eq!(["boxes", "circles", "plain_axes"].map(|test| tests[test] == true), expected, "{place:?}");
        assert_eq!(tests["touching"], expected[2]);
        assert_eq!(tests["axes"][tests["best_axis"].as_u64().unwrap() as usize]["separates"], !expected[2]);
        assert_eq!(frame["witness"]["wrong"], 0);
    }
}

#[test]
fn a_shape_in_a_notch_fools_only_the_plain_test() {
    let mut page = Page::open(serve(None));
    for (x, touching) in [(0.0, false), (0.5, true)] {
        let mut notched = setup([x, 0.0]);
        notched["bodies"][1]["vertices"] =
            json!([[-2, -3], [3, -3], [3, 3], [-2, 3], [-2, 2], [1.5, 2], [1.5, -2], [-2, -2]]);
        let frame = frame(&mut page, Some(notched), None, false);
        let said = ["plain_axes", "by_pieces", "touching"].map(|test| frame["tests"][test].clone());
        assert_eq!(said, [true, touching, touching]);
        assert_eq!(frame["witness"]["wrong"], 0);
    }
}

#[test]
fn tampering_shows_on_the_same_frame_and_leaves_no_trace() {
    let mut page = Page::open(serve(None));
    // First with a pair in view that the wrong test gets wrong, then with one that it gets right.
    for (place, offender) in [([-2.25, 0.0], "the pair in view"), ([0.0, 0.0], "two diamonds")] {
        let witness = frame(&mut page, Some(setup(place)), None, true)["witness"].take();
        assert_says(&witness["offender"]["name"], offender);
        assert_says(&witness["offender"]["finding"], "any axis overlaps");
        assert_eq!(witness["offender"]["outlines"].as_array().unwrap().len(), 2);
        assert_eq!(frame(&mut page, None, None, false)["witness"]["wrong"], 0);
    }
}

#[test]
fn the_pin_takes_the_momentum_of_a_square_that_is_too_fast_for_any_frame() {
    let mut page = Page::open(serve(None));
    let mut pinned = setup([-4.0, 0.0]);
    (pinned["bodies"][0]["velocity"], pinned["bodies"][1]["pinned"]) = (json!([1000, 0]), json!(true));
    let frame = frame(&mut page, Some(pinned), Some(run(1.0, false)), false);
    assert_near(&frame["setup"]["bodies"][0]["velocity"][0], -1000.0);
    assert_near(&frame["ledger"]["fixed"]["momentum"][0], -2000.0);
}

#[test]
fn a_step_stops_at_the_impact_or_stays_put() {
    let mut page = Page::open(serve(None));
    let struck = frame(&mut page, Some(setup([-4.0, 0.0])), Some(run(60.0, true)), false);
    assert_near(&struck["progress"]["time"], 1.0);
    assert_near(&struck["tests"]["contacts"][0][0], -1.0);
    let after = frame(&mut page, None, Some(run(60.0, true)), false);
    assert_says(&after["progress"]["halt"], "no impact");
    assert_eq!(after["progress"]["time"], struck["progress"]["time"]);
}

#[test]
fn a_bad_set_up_is_refused_and_the_pair_stays() {
    let mut page = Page::open(serve(None));
    let before = frame(&mut page, Some(setup([-4.0, 0.0])), None, false)["setup"].take();
    let many: Vec<_> = (0..40).map(|x| [x, x * x]).collect();
    for (field, value, cause) in [
        ("vertices", json!([[0, 0], [1, 1], [1, 0], [0, 1]]), "cross"),
        ("vertices", json!([[0, 0], [1, 1], [2, 2]]), "area"),
        ("vertices", json!(many), "at most 32"),
        ("mass", json!(0), "mass"),
        ("velocity", json!([1e300, 0]), "velocity"),
    ] {
        let mut bad = before.clone();
        bad["bodies"][1][field] = value;
        let error = frame(&mut page, Some(bad), None, false)["error"].take();
        assert_says(&error, "diamond");
        assert_says(&error, cause);
        assert_eq!(frame(&mut page, None, None, false)["setup"], before);
    }
}

#[test]
fn every_step_moves_the_clock_at_any_restitution() {
    let mut page = Page::open(serve(None));
    let step = json!({"seconds": 60, "to_impact": true, "or_parting": true});
    for (restitution, height, flat) in [(0.0, 0.6, false), (0.0, 0.0, true), (0.05, 0.9, true), (1.0, 0.0, true)] {
        let mut start = setup([-4.0, height]);
        start["restitution"] = restitution.into();
        if flat {
            start["bodies"][1]["vertices"] = start["bodies"][0]["vertices"].clone();
        }
        frame(&mut page, Some(start), None, false);
        let steps = (0..20).map(|_| frame(&mut page, None, Some(step.clone()), false)["progress"].take());
        let times = Vec::from_iter(steps.take_while(|step| step["halt"].is_null()).map(|step| step["time"].as_f64()));
        assert!((1..20).contains(&times.len()) && times.is_sorted_by(|a, b| a < b), "{restitution}: {times:?}");
    }
}

#[test]
fn a_pinned_shape_has_no_velocity() {
    let mut start = setup([-4.0, 0.0]);
    start["bodies"][0]["pinned"] = true.into();
    let frame = frame(&mut Page::open(serve(None)), Some(start), None, false);
    assert_eq!(frame["setup"]["bodies"][0]["velocity"], json!([0.0, 0.0]));
}
