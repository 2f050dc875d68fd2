use std::path::Path;

use serde_json::{Value, json};
use touchproof::{Body, Groups, Mobility, Pose, Shape, StallCause, Vec2, Vec3, Vector};
use touchproof_io::{AnySimulation, Document, Loader, Result, Simulation, scene_schema, scenes, write_scene};

use crate::assert_refused;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

pub fn load(scene: &Value) -> Result<AnySimulation> {
    AnySimulation::from_json(scene, &mut Loader::in_folder(FIXTURES))
}

pub fn planar(scene: &Value) -> Simulation<Vec2> {
    let AnySimulation::Two(run) = load(scene).unwrap() else { panic!("not 2D") };
    run
}

fn spatial(scene: &Value) -> Simulation<Vec3> {
    let AnySimulation::Three(run) = load(scene).unwrap() else { panic!("not 3D") };
    run
}

pub fn after(scene: &Value, duration: f64) -> Value {
    fn advanced<V: Vector>(mut run: Simulation<V>, duration: f64) -> Value {
        run.world_mut().advance(duration).unwrap();
        run.to_json().unwrap()
    }
    let written = match load(scene).unwrap() {
        AnySimulation::Two(run) => advanced(run, duration),
        AnySimulation::Three(run) => advanced(run, duration),
    };
    Document::parse(&written.to_string()).unwrap().value().clone()
}

pub fn fixture(name: &str) -> Value {
    Document::open(&Path::new(FIXTURES).join(name)).unwrap().value().clone()
}

pub fn named<V: Vector>(run: &Simulation<V>, name: &str) -> Body<V> {
    run.world().bodies().map(|(_, body)| body).find(|body| body.name() == Some(name)).unwrap()
}

#[test]
fn shipped_scenes_start_clear_and_resume_bit_for_bit() {
    for name in scenes::names() {
        let scene = scenes::named(name).unwrap();
        let warnings = match load(&scene).unwrap() {
            AnySimulation::Two(run) => run.warnings(),
            AnySimulation::Three(run) => run.warnings(),
        };
        assert_eq!(warnings, [""; 0], "{name}");
        assert!(after(&after(&scene, 0.375), 0.375) == after(&scene, 0.75), "{name}");
    }
}

#[test]
fn a_body_at_a_time_reads_and_writes_the_same_as_all_at_once() {
    fn compare<V: Vector>(whole: &Simulation<V>, streamed: &Simulation<V>) {
        let (mut expected, mut written) = (Vec::new(), Vec::new());
        write_scene(&mut expected, &whole.to_json().unwrap()).unwrap();
        streamed.write_json(&mut written, None).unwrap();
        assert_eq!(String::from_utf8(written), String::from_utf8(expected));
        assert!(streamed.world().ledger().collisions > 0, "the saved state was not taken up");
    }
    for name in ["diamond-and-square", "gas-3d"] {
        let saved = after(&scenes::named(name).unwrap(), 2.0);
        let document = Document::parse(&saved.to_string()).unwrap();
        let streamed = AnySimulation::from_document(&document, &mut Loader::without_files()).unwrap();
        match streamed {
            AnySimulation::Two(streamed) => compare(&planar(&saved), &streamed),
            AnySimulation::Three(streamed) => compare(&spatial(&saved), &streamed),
        }
    }
}

#[test]
fn the_break_shot_stays_symmetric_and_the_cradle_hands_its_blow_on() {
    let (shot, cradle) =
        (after(&scenes::named("break-shot").unwrap(), 1.0), after(&scenes::named("newtons-cradle").unwrap(), 1.0));
    let velocity = |scene: &Value, body: usize, axis: usize| scene["bodies"][body]["velocity"][axis].as_f64().unwrap();
    assert!(velocity(&shot, 15, 1) > 1.0 && (velocity(&shot, 15, 1) + velocity(&shot, 11, 1)).abs() < 1e-9);
    assert!((0..5).all(|body| (velocity(&cradle, body, 0) - if body == 4 { 3.0 } else { 0.0 }).abs() < 1e-12));
}

#[test]
fn an_edit_discards_the_hidden_state_but_respelling_does_not() {
    let saved = after(&scenes::named("diamond-and-square").unwrap(), 2.0);
    let collisions = |change: fn(&mut Value)| {
        let mut scene = saved.clone();
        change(&mut scene);
        after(&scene, 0.0)["stats"]["collisions"].clone()
    };
    assert_eq!(collisions(|scene| scene["bodies"][0]["mass"] = json!(2.0)), 1);
    assert_eq!(collisions(|scene| scene.sort_all_objects()), 1);
    assert_eq!(collisions(|scene| scene["bodies"][0]["velocity"][0] = json!(-1)), 0);
    assert_eq!(collisions(|scene| scene["gravity"][1] = json!(-1)), 0);
    assert_eq!(collisions(|scene| scene["resume"]["state"] = json!("AAAA")), 0);
    assert_eq!(collisions(|scene| scene["resume"] = json!(7)), 0);
}

#[test]
fn bodies_changed_or_added_in_code_are_written_as_they_are() {
    let mut run = planar(&scenes::named("diamond-and-square").unwrap());
    let (square, body) = run.world().bodies().next().unwrap();
    let groups = Groups { member_of: 0b101, meets: 1 << 31 };
    run.world_mut().replace(square, body.to_builder().mass(5.0).friction(0.5).groups(groups).build().unwrap()).unwrap();
    let ball = Body::builder(Shape::ball(1.0).unwrap()).name("new").pose(Pose::from_position([0.0, 9.0]).unwrap());
    let ball = run.world_mut().add(ball.inertia(7.0).local_center_of_mass([0.25, 0.0]).build().unwrap());
    assert_refused(run.to_json(), "\"new\" has not been described");
    run.describe(ball, &json!({"type": "ball", "radius": 1}));
    let mut written = run.to_json().unwrap();
    written["resume"].take();
    let again = planar(&written);
    let (square, ball) = (named(&again, "square"), named(&again, "new"));
    assert_eq!((square.mass(), square.friction(), square.groups()), (5.0, Some(0.5), groups));
    assert_eq!((ball.inertia(), ball.center_of_mass()), (7.0, Vec2::new(0.25, 9.0)));
}

#[test]
fn faults_are_reported_by_name() {
    let ball =
        |name: &str, radius: f64| json!({"name": name, "type": "ball", "radius": radius, "position": [radius, 0]});
    assert_refused(load(&json!({"bodies": [ball("dot", 0.0)]})), "bodies[0]: \"dot\": a free body with no volume");
    let warnings = planar(&json!({"bodies": [ball("twin", 1.0), ball("twin", 2.0)]})).warnings();
    assert_eq!(warnings, ["\"twin\" and \"twin#2\" start overlapping, by 2.00e0"]);
}

/// The fixtures are never edited: every later release must read them as this one does.
#[test]
fn version_1_scenes_keep_their_meaning() {
    let (flat, solid) = (fixture("version-1-2d.json"), fixture("version-1-3d.json"));
    let with_files = fixture("version-1-files.json");
    let with_joints = fixture("version-1-joints.json");
    let with_sensors = fixture("version-1-sensors.json");
    let (schema, text) = (scene_schema(), format!("{flat}{solid}{with_files}{with_joints}{with_sensors}"));
    let fields = [&schema, &schema["definitions"]["body"], &schema["definitions"]["joint"]]
        .map(|object| object["properties"].as_object().unwrap().keys());
    for field in fields.into_iter().flatten() {
        assert!(text.contains(&format!("\"{field}\":")), "no fixture has the field {field:?}");
    }
    assert!((named(&planar(&with_files), "plate").mass() - 4.0).abs() < 1e-9);
    let [scan, ramp, step] = ["scan", "ramp", "step"].map(|name| named(&spatial(&with_sensors), name));
    let nearest = scan.placed().nearest_point([1.0, 0.0, 8.0]).unwrap();
    assert_eq!((nearest.distance, nearest.sub_shape.part()), (0.75, Some(2)));
    assert!((ramp.mass() - 6.0).abs() < 1e-12 && ramp.placed().contains([1.0, 3.0, 2.0]));
    assert!((step.center_of_mass() - Vec3::new(-0.75, 0.25, 0.5)).length() < 1e-12);
    let (flat, solid) = (planar(&flat), spatial(&solid));
    let world = flat.world();
    assert_eq!((world.gravity().y, world.restitution(), world.friction(), world.time()), (-2.0, 0.75, 0.25, 0.5));
    let (puck, crate_, piston) = (named(&flat, "puck"), named(&flat, "crate"), named(&flat, "piston"));
    assert_eq!((puck.mass(), puck.inertia(), puck.torque(), puck.force().x), (2.0, 0.5, 0.25, 1.0));
    assert_eq!((puck.restitution(), puck.friction(), puck.center_of_mass().x), (Some(0.5), Some(0.125), 0.125));
    assert_eq!(puck.groups(), Groups { member_of: 0b1001, meets: 0b11 });
    assert_eq!((crate_.mass(), crate_.inertia(), crate_.pose().apply([1.0, 0.0])), (24.0, 0.0, Vec2::new(10.0, 1.0)));
    assert_eq!(
        (piston.mobility(), piston.velocity().y, named(&flat, "gate").is_sensor()),
        (Mobility::Driven, 1.0, true)
    );
    assert!(
        (named(&flat, "frame").mass() - 12.0).abs() < 1e-12
            && (named(&solid, "from a file").mass() - 36.0).abs() < 1e-12
    );
    assert!((named(&solid, "drum").pose().apply([0.0, 0.0, 1.0]) - Vec3::new(0.0, -1.0, 0.0)).length() < 1e-15);
    assert!(flat.warnings().is_empty());
    assert!(matches!(&solid.warnings()[..], [only] if only.starts_with("\"sheet\" is an open mesh")));
}

#[test]
fn a_written_scene_finds_its_files_from_any_folder() {
    let part = json!({"type": "convex", "file": "corner.obj"});
    let written = after(&json!({"bodies": [part]}), 1.0);
    assert!(AnySimulation::from_json(&written, &mut Loader::in_folder("elsewhere")).is_ok());
}

#[test]
fn a_contact_that_round_off_swamps_leaves_the_numbers_finite() {
    let mut scene = fixture("version-1-2d.json");
    scene["bodies"][0]["radius"] = json!(5e28);
    scene["bodies"][4]["outer"][1][0] = json!(4e29);
    let mut run = planar(&scene);
    run.world_mut().set_event_limit(Some(1000));
    let stall = run.world_mut().advance(1.0).unwrap_err();
    assert_eq!(stall.cause, StallCause::OutOfRange);
    assert!(run.world().bodies().all(|(_, body)| body.velocity().length().is_finite() && body.spin().is_finite()));
    assert!(run.to_json().unwrap()["ledger"]["now"]["energy"].is_f64());
}
