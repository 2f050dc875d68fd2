use serde_json::json;
use touchproof_io::{
    AnswerSpec, Coordinate, Dimension, Document, Geometry, Loader, PairSpec, ProofSpec, Result, Rotation, SceneSpec,
    ShapeSpec,
};

use crate::assert_refused;

fn scene(text: &str) -> Result<SceneSpec> {
    Document::from_reader(text.as_bytes(), "scene.json")?
        .read(|value| SceneSpec::from_json(value, &mut Loader::without_files()))
}

fn body(fields: &str) -> Result<ShapeSpec> {
    scene(&format!("{{bodies: [\n{{type: 'box', half_extents: [1, 1]}},\n{{{fields}}}]}}"))
        .map(|mut scene| scene.bodies.remove(1).shape)
}

#[test]
fn scenes_may_be_typed_loosely() {
    let read =
        scene("\u{feff}// a remark\n{bodies: [{type: 'Circle', radius: .5, position: [+1, 2,], name: 7},],}").unwrap();
    assert_eq!((read.dimension, read.restitution, read.label(0)), (Dimension::Two, 1.0, "7".to_owned()));
    assert_eq!((read.bodies[0].shape.radius, read.bodies[0].shape.position), (0.5, [1.0, 2.0, 0.0]));
}

#[test]
fn a_number_is_the_nearest_float_to_its_text() {
    for text in ["0.1", "5e-324", "2.2250738585072011e-308", "9007199254740993", "123456789012345678901234567890"] {
        assert_eq!(body(&format!("type: 'ball', radius: {text}")).unwrap().radius, text.parse::<f64>().unwrap());
    }
}

#[test]
fn errors_name_the_file_line_field_and_cause() {
    for (fields, expected) in [
        (
            "type: 'ball', raduis: 1",
            "scene.json, line 3: bodies[1].raduis: unknown field in a shape of type ball; did you mean \"radius\"?",
        ),
        ("tpye: 'ball', radius: 1", "did you mean \"type\"?"),
        ("type: 'capsul'", "did you mean \"capsule\"?"),
        ("type: 'ball'", "bodies[1]: the field \"radius\" is missing"),
        ("type: 'ball',\nradius: NaN", "line 4: bad JSON at column 9: NaN is not a finite number, in `radius: NaN`"),
        ("type: 'ball', radius: 1e999", "1e999 is not a finite number"),
        ("type: 'ball', radius: 2e30", "past the limit of 1e30"),
        ("type: 'ball', radius: 1e30, scale: 2", "past the limit of 1e30"),
        ("type: 'ball', radius: 1, radius: 2", "\"radius\" is given twice"),
        ("type: 'box', half_extents: [1, -1]", "half_extents[1]: expected a number that is not negative, found -1"),
        ("type: 'box', half_extents: [1 -1]", "line 3: bad JSON"),
        ("type: 'box', half_extents: [1, 1, 1]", "half_extents: this is 3D, but what comes before it is 2D"),
        ("type: 'ball', radius: 1, rotation: [0, 0]", "rotation: a rotation cannot be zero"),
        ("type: 'ball', radius: 1, rotation: 45", "an angle goes in \"degrees\""),
        ("type: 'ball', radius: 1, scale: [1, 2]", "single factor"),
        ("type: 'ball', radius: 1, mass: 1, density: 1", "not both"),
        ("type: 'ball', radius: 1, restitution: 1.5", "from 0 to 1"),
        ("type: 'half_space', normal: [0, 1], velocity: [1, 0]", "a fixed body cannot move"),
        ("type: 'ball', radius: 1, fixed: true, driven: true", "both fixed and driven"),
        ("type: 'ball', radius: 1, driven: true, force: [1, 0]", "force: this has no effect"),
        ("type: 'ball', radius: 1, rotation_locked: true, spin: 1", "cannot spin"),
        ("type: 'ball', radius: 1, meets: [32]", "meets[0]: expected a whole number from 0 to 31"),
        ("type: 'convex', vertices: []", "at least one point"),
    ] {
        assert_refused(body(fields), expected);
    }
    assert_refused(scene("{version: 2, bodies: []}"), "version 1");
    assert_refused(scene("{bodies: [{type: 'ball', radius: 1}]}"), "\"dimension\"");
    assert_refused(scene("{bodies: [{type: 'ball'"), "cut off");
}

#[test]
fn degrees_are_exact_at_quarter_turns() {
    let planar =
        |degrees: i32| body(&format!("type: 'ball', radius: 1, degrees: {degrees}")).unwrap().rotation.unwrap();
    assert_eq!([90, -180, 630].map(planar), [[0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].map(Rotation::Planar));
    assert!((planar(150).numbers()[1] - 0.5).abs() < 1e-15 && planar(150).numbers()[0] < 0.0);
    for (degrees, sign) in [(90, 1.0), (270, -1.0), (-90, -1.0)] {
        let turned = json!({"type": "ball", "radius": 1, "degrees": degrees, "axis": [0, 0, 3]});
        let rotation = ShapeSpec::from_json(&turned, &mut Loader::without_files()).unwrap().0.rotation;
        assert!(matches!(rotation, Some(Rotation::Quaternion([0.0, 0.0, z, w])) if z == sign * w && w != 0.0));
    }
}

#[test]
fn scale_reaches_into_compounds_but_leaves_their_place() {
    let shape =
        body("type: 'compound', scale: 2, position: [1, 1], parts: [{type: 'ball', radius: 3, position: [4, 5]}]")
            .unwrap();
    let Geometry::Compound { parts } = shape.geometry() else { panic!("not a compound") };
    assert_eq!((shape.position, parts[0].radius, parts[0].position), ([1.0, 1.0, 0.0], 6.0, [8.0, 10.0, 0.0]));
}

#[test]
fn nesting_without_end_is_refused() {
    let nested =
        |depth| format!("{}type: 'ball', radius: 1{}", "type: 'compound', parts: [{".repeat(depth), "}]".repeat(depth));
    assert!(body(&nested(32)).is_ok());
    assert_refused(body(&nested(33)), "nested past the limit");
    assert_refused(body(&nested(100_000)), "nesting depth");
}

#[test]
fn two_half_spaces_are_no_pair() {
    let floor = json!({"type": "half_space", "normal": [0, 1]});
    assert_refused(PairSpec::from_json(&json!({"a": floor, "b": floor}), &mut Loader::without_files()), "not a pair");
}

#[test]
fn proofs_are_read_with_their_ratios() {
    let answer = |x| AnswerSpec::from_json(&json!({"touching": false, "proof": {"axis": [x, 1e300]}}), Dimension::Two);
    let axis = vec![Coordinate::Ratio("-1/3".into()), Coordinate::Float(1e300)];
    assert_eq!(answer("-1/3").unwrap().proof, Some(ProofSpec::Axis(axis)));
    assert_refused(answer("1/00"), "proof.axis[0]: expected a number or \"p/q\"");
}
