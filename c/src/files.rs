//! Shapes, scenes and worlds from files and from JSON.

use std::ffi::c_char;
use std::path::Path;

use touchproof_dynamic::{Pose, Result, Scene, Shape, World};
use touchproof_io::{AnySimulation, Document, FileOptions, Loader, Part};

use crate::edge::{axes, optional_output};
use crate::pose::tp_pose;
use crate::scene::tp_scene;
use crate::shape::tp_shape;
use crate::status::{call, tp_status};
use crate::world::tp_world;

pub(crate) unsafe fn set_warnings(out: *mut *mut c_char, lines: impl IntoIterator<Item = String>) -> Result<()> {
    let text = || lines.into_iter().map(|line| line + "\n").collect::<String>();
    optional_output(out).map_or(Ok(()), |out| out.set_text(&text()))
}

fn warnings_of(loader: &Loader) -> Vec<String> {
    loader.warnings().iter().map(|(file, warning)| format!("{}: {warning}", file.display())).collect()
}

type NamedShape = (String, Shape);

/// The parts, which stand at the origin, and the warnings.
fn read_parts(path: &str, scale: f64, whole: bool) -> Result<(Vec<NamedShape>, Vec<String>)> {
    let (mut loader, mut options) = (Loader::in_folder(""), FileOptions::default());
    options.whole = whole;
    let parts = loader.read(Path::new(path), scale, &options)?.parts;
    let mut warnings = warnings_of(&loader);
    let build = |part: Part| {
        let place = if whole { path.to_owned() } else { format!("{path}, part {:?}", part.name) };
        let built = part.shape.and_then(|spec| Shape::from_spec(&spec, part.dimension.axes()));
        let (shape, _) = built.map_err(|error| error.in_file(&place))?;
        if shape.open_edges() > 0 {
            warnings.push(format!("{place}: the mesh has {} open edges, so it is only a surface", shape.open_edges()));
        }
        Ok((part.name, shape))
    };
    Ok((parts.into_iter().map(build).collect::<Result<_>>()?, warnings))
}

fn loader_in(folder: Option<&str>) -> Loader {
    folder.map_or_else(Loader::without_files, Loader::in_folder)
}

/// All of a mesh or outline file as one shape, with its lengths times `scale`. The extension tells the format.
/// `warnings` is optional. It gets a line for each thing that was left out or is in doubt.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_read(
    path: *const c_char,
    scale: f64,
    shape: *mut *mut tp_shape,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let shape = take!(output(shape));
        let (mut parts, lines) = read_parts(take!(text(path)), scale, true)?;
        set_warnings(warnings, lines)?;
        shape.set_handle(tp_shape(parts.swap_remove(0).1))
    })
}

/// A shape of the scene format, which also has every option for reading a file, and where it stands.
/// `dimension` is that of a shape which does not tell its own. The files that it names start at `folder`, which is
/// optional: without it, none is read. `warnings` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_shape_parse(
    json: *const c_char,
    dimension: u32,
    folder: *const c_char,
    shape: *mut *mut tp_shape,
    pose: *mut tp_pose,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let (shape, pose, dimension) = (take!(output(shape)), take!(output(pose)), axes(dimension)?);
        let mut loader = loader_in(take!(optional_text(folder)));
        let read = Document::parse(take!(text(json)))?.read(|value| Shape::from_json(value, dimension, &mut loader))?;
        set_warnings(warnings, warnings_of(&loader))?;
        pose.set(read.1.into())?;
        shape.set_handle(tp_shape(read.0))
    })
}

/// A scene of the parts of an assembly or a nest, each under its name. Otherwise as tp_shape_read.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_read(
    path: *const c_char,
    scale: f64,
    scene: *mut *mut tp_scene,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let out = take!(output(scene));
        let (parts, lines) = read_parts(take!(text(path)), scale, false)?;
        let mut scene = Scene::new(parts[0].1.dimension())?;
        for (name, shape) in &parts {
            scene.add(shape, &Pose::identity(shape.dimension())?, Some(name))?;
        }
        set_warnings(warnings, lines)?;
        out.set_handle(tp_scene(scene))
    })
}

unsafe fn read_world(document: &Document, mut loader: Loader, warnings: *mut *mut c_char) -> Result<tp_world> {
    let simulation = AnySimulation::from_document(document, &mut loader)?;
    let own = match &simulation {
        AnySimulation::Two(run) => run.warnings(),
        AnySimulation::Three(run) => run.warnings(),
    };
    set_warnings(warnings, warnings_of(&loader).into_iter().chain(own))?;
    Ok(tp_world::of(World::from(&simulation), 1))
}

/// The world of a scene file, on one thread. Its bodies and joints are listed in the file's order.
/// `warnings` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_world_read(
    path: *const c_char,
    world: *mut *mut tp_world,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let (path, world) = (Path::new(take!(text(path))), take!(output(world)));
        world.set_handle(read_world(&Document::open(path)?, Loader::beside(path), warnings)?)
    })
}

/// The same from text. `folder` is as for tp_shape_parse.
#[no_mangle]
pub unsafe extern "C" fn tp_world_parse(
    json: *const c_char,
    folder: *const c_char,
    world: *mut *mut tp_world,
    warnings: *mut *mut c_char,
) -> tp_status {
    call(|| {
        let (loader, world) = (loader_in(take!(optional_text(folder))), take!(output(world)));
        world.set_handle(read_world(&Document::parse(take!(text(json)))?, loader, warnings)?)
    })
}
