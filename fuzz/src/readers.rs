//! Reads text and files, and uses whatever is accepted.

use std::io::Write;
use std::ops::ControlFlow;

use serde_json::Value;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_io::{AnySimulation, Dimension, Document, Loader, Records, Result, Simulation};
use touchproof_robot::{Description, Meshes, Robot};

const SECONDS: f64 = 1.0;
const EVENTS: u64 = 200;
/// A file's format is told by how it starts, so that real files serve as seeds.
const FORMATS: [(&[u8], &str); 15] = [
    (b"ply", "ply"),
    (b"# .PCD", "pcd"),
    (b"FIELDS", "pcd"),
    (b"OFF", "off"),
    (b"PK", "3mf"),
    (b"glTF", "glb"),
    (b"{\"asset", "gltf"),
    (b"<COLLADA", "dae"),
    (b"<nesting", "xml"),
    (b"<", "svg"),
    (b"{", "json"),
    (b"0", "dxf"),
    (b" ", "dxf"),
    (b"#", "obj"),
    (b"v", "obj"),
];

/// JSON has no NaN or infinity, so one that is written turns into `null`.
fn assert_finite(value: &Value, whole: &Value) {
    match value {
        Value::Null => panic!("a number is not finite in {whole}"),
        Value::Array(items) => items.iter().for_each(|item| assert_finite(item, whole)),
        Value::Object(fields) => fields.values().for_each(|field| assert_finite(field, whole)),
        _ => {}
    }
}

pub fn pairs(data: &[u8]) {
    for document in Records::from_reader(std::io::Cursor::new(data.to_vec()), "input").flatten() {
        if let Ok(answer) = document.read(|pair| touchproof_io::answer(pair, &mut Loader::without_files())) {
            let may_be_null = ["id", "proof", "overlapping", "a_covers_b", "b_covers_a", "overlap", "overlap_bounds"];
            let fields = answer.as_object().unwrap().iter().filter(|(name, _)| !may_be_null.contains(&name.as_str()));
            fields.for_each(|(_, field)| assert_finite(field, &answer));
        }
    }
}

fn run<V: Vector>(mut run: Simulation<V>) -> Result<()> {
    let _ = run.warnings();
    let world = run.world_mut();
    world.set_event_limit(Some(EVENTS));
    // A stall is a proper answer, and the scene is written all the same.
    let _ = world.advance_to(world.time() + SECONDS, |_| ControlFlow::Continue(()));
    let scene = run.to_json()?;
    assert_finite(&scene["ledger"], &scene);
    AnySimulation::from_json(&scene, &mut Loader::without_files()).map(drop)
}

pub fn scene(data: &[u8]) -> Result<()> {
    let document = Document::from_reader(data, "input")?;
    match document.read(|scene| AnySimulation::from_json(scene, &mut Loader::without_files()))? {
        AnySimulation::Two(simulation) => run(simulation),
        AnySimulation::Three(simulation) => run(simulation),
    }
}

pub fn file(data: &[u8]) -> Result<()> {
    if data.starts_with(b"<model") {
        return three_mf(data);
    }
    let extension = FORMATS.iter().find(|(start, _)| data.starts_with(start)).map_or("stl", |format| format.1);
    read(extension, data)
}

/// A model is packed here, since a fuzzer would hardly ever get an archive's checksum right.
fn three_mf(model: &[u8]) -> Result<()> {
    let mut packed = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut packed);
    let (mut entry, config) = archive.new_file("3D/3dmodel.model").start().unwrap();
    let mut writer = config.wrap(&mut entry);
    writer.write_all(model).unwrap();
    let (_, descriptor) = writer.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    read("3mf", &packed)
}

fn read(extension: &str, data: &[u8]) -> Result<()> {
    let file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile().unwrap();
    std::fs::write(&file, data).unwrap();
    for part in Loader::in_folder("").parts(file.path(), 1.0)? {
        assert!(part.shells() > 0);
        let volume = part.shape.and_then(|shape| match part.dimension {
            Dimension::Two => Ok(shape.shape::<Vec2>()?.mass_properties().volume),
            Dimension::Three => Ok(shape.shape::<Vec3>()?.mass_properties().volume),
        });
        assert!(!volume.is_ok_and(f64::is_nan));
    }
    Ok(())
}

pub fn urdf(text: &str) -> Result<()> {
    let robot = Robot::new(&Description::new(text), Meshes::Solid)?;
    let configuration = vec![0.5; robot.joints().len()];
    let touching = robot.clearance(&configuration)?.is_some_and(|nearest| nearest.separation.distance <= 0.0);
    assert_eq!(robot.collides(&configuration)?, touching);
    Ok(())
}
