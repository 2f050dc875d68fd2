//! glTF 2.0 and GLB: the meshes of the default scene, in metres.

mod buffers;

use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

use super::instances::{Instances, Transform};
use super::{Facts, Input, Mesh, Meshes, Unit, UpAxis, bytes};
use crate::error::refuse;
use crate::json::fields::{self, Fields};
use crate::{Document, Error, Result, limits};
use buffers::Buffers;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

pub(super) fn read(input: &Input) -> Result<Meshes> {
    let (json, binary) = buffers::chunks(&input.bytes)?;
    let document = Document::parse(bytes::text(json).trim_end_matches('\0'))?;
    let root = document.value();
    if !root["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        refuse!("it is not glTF of version 2");
    }
    let is_compression = |name: &&str| name.ends_with("_mesh_compression") || name.ends_with("_meshopt_compression");
    if let Some(name) = items(&root["extensionsRequired"]).iter().filter_map(Value::as_str).find(is_compression) {
        refuse!("its meshes are compressed with {name}; export it without compression");
    }
    let mut walk = Walk {
        root,
        buffers: Buffers::new(root, binary, input),
        meshes: HashMap::default(),
        instances: Instances::default(),
        facts: Facts::in_unit(Some(Unit::METRE)),
    };
    walk.scene()?;
    (walk.facts.up, walk.facts.companions) = (UpAxis::Y, walk.buffers.files);
    Ok(Meshes { objects: walk.instances.objects, facts: walk.facts })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn whole(value: &Value) -> Result<usize> {
    fields::index_below(value, u32::MAX.into()).map(|index| index as usize)
}

/// Reads an entry of one of the root's lists, and names it in an error that has no place of its own yet.
fn entry<'a, T>(root: &'a Value, list: &str, index: usize, read: impl FnOnce(Fields<'a>) -> Result<T>) -> Result<T> {
    let Some(value) = root[list].get(index) else { refuse!("it names {list}[{index}], which is not there") };
    Fields::of(value, "an entry").and_then(read).map_err(|error: Error| error.in_item(index).in_field(list))
}

struct Walk<'a> {
    root: &'a Value,
    buffers: Buffers<'a>,
    meshes: HashMap<usize, Rc<Mesh>>,
    instances: Instances,
    facts: Facts,
}

impl<'a> Walk<'a> {
    fn scene(&mut self) -> Result<()> {
        let root = self.root;
        let nodes = items(&root["nodes"]);
        let tops = if let scenes @ 1.. = items(&root["scenes"]).len() {
            (1..scenes).for_each(|_| self.facts.skip("scenes other than the default one"));
            let chosen = Fields::of(root, "glTF")?.optional("scene", whole)?.unwrap_or(0);
            entry(root, "scenes", chosen, |scene| indices(scene, "nodes"))?
        } else {
            let inner: foldhash::HashSet<_> =
                nodes.iter().flat_map(|node| items(&node["children"])).flat_map(whole).collect();
            (0..nodes.len()).filter(|index| !inner.contains(index)).collect()
        };
        if nodes.is_empty() {
            for mesh in 0..items(&root["meshes"]).len() {
                self.place(mesh, name_of(&root["meshes"][mesh]).unwrap_or_default(), &Transform::IDENTITY)?;
            }
        }
        tops.into_iter().try_for_each(|node| self.visit(node, &Transform::IDENTITY, "", 0))
    }

    fn visit(&mut self, index: usize, outer: &Transform, outer_name: &'a str, depth: usize) -> Result<()> {
        self.instances.enter(depth)?;
        let root = self.root;
        let (here, mesh, children) = entry(root, "nodes", index, |node| {
            Ok((outer.after(&transform(node)?), node.optional("mesh", whole)?, indices(node, "children")?))
        })?;
        let node = &root["nodes"][index];
        let name = name_of(node).or_else(|| name_of(&root["meshes"][mesh?])).unwrap_or(outer_name);
        if let Some(mesh) = mesh {
            let weights = node.get("weights").unwrap_or(&root["meshes"][mesh]["weights"]);
            if node.get("skin").is_some() || items(weights).iter().any(|weight| weight.as_f64() != Some(0.0)) {
                self.facts.warn("skins and morphs are not applied: each such mesh has its rest shape");
            }
            for copy in self.copies(&node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"])? {
                self.place(mesh, name, &here.after(&copy))?;
            }
        }
        children.into_iter().try_for_each(|child| self.visit(child, &here, name, depth + 1))
    }

    /// Where the copies of a node's mesh stand in the node. Without instancing there is one.
    fn copies(&mut self, attributes: &Value) -> Result<Vec<Transform>> {
        let mut read = |name: &str, width| match attributes.get(name) {
            Some(accessor) => self.buffers.numbers(whole(accessor)?, width),
            None => Ok(Vec::new()),
        };
        let (shifts, turns, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
        let (shifts, turns, scales) = (shifts.as_chunks().0, turns.as_chunks().0, scales.as_chunks().0);
        let copy = |index: usize| {
            (index > 0).then(|| self.instances.enter(0)).transpose()?;
            composed(shifts.get(index).copied(), turns.get(index).copied(), scales.get(index).copied())
        };
        (0..shifts.len().max(turns.len()).max(scales.len()).max(1)).map(copy).collect()
    }

    fn place(&mut self, index: usize, name: &str, transform: &Transform) -> Result<()> {
        let mesh = match self.meshes.get(&index) {
            Some(known) => known.clone(),
            None => Rc::new(self.mesh(index)?),
        };
        self.meshes.insert(index, mesh.clone());
        self.instances.begin(name);
        self.instances.place(&mesh, transform)
    }

    /// All primitives are one mesh, since exporters make one for each material or face.
    fn mesh(&mut self, index: usize) -> Result<Mesh> {
        let primitive = |primitive| {
            let primitive = Fields::of(primitive, "a primitive")?;
            let positions = |all| Fields::of(all, "attributes")?.optional("POSITION", whole);
            let mode = primitive.optional("mode", whole)?.unwrap_or(TRIANGLES);
            Ok((primitive.required("attributes", positions)?, primitive.optional("indices", whole)?, mode))
        };
        let primitives =
            |mesh: Fields<'a>| mesh.required("primitives", |all| fields::list(all, limits::BODIES, primitive));
        let (mut mesh, mut ranges) = (Mesh::default(), HashMap::default());
        for (positions, indices, mode) in entry(self.root, "meshes", index, primitives)? {
            let Some(positions) = positions.filter(|_| (TRIANGLES..=TRIANGLE_FAN).contains(&mode)) else {
                self.facts.skip("sets of points or lines");
                continue;
            };
            let range = match ranges.get(&positions) {
                Some(known) => std::ops::Range::clone(known),
                None => {
                    let first = mesh.vertices.len() as u32;
                    mesh.vertices.extend(self.buffers.numbers(positions, 3)?.as_chunks::<3>().0);
                    first..mesh.vertices.len() as u32
                }
            };
            ranges.insert(positions, range.clone());
            let corners: Vec<u32> = match indices {
                Some(indices) => {
                    let indices = self.buffers.numbers(indices, 1)?;
                    if !indices.iter().all(|index| (0.0..range.len() as f64).contains(index)) {
                        refuse!("meshes[{index}]: a face names a vertex that the mesh does not have");
                    }
                    indices.iter().map(|&index| range.start + index as u32).collect()
                }
                None => range.collect(),
            };
            match mode {
                TRIANGLE_STRIP => mesh.add_strip(&corners),
                TRIANGLE_FAN => mesh.add_fan(&corners),
                _ => mesh.triangles.extend(corners.as_chunks::<3>().0),
            }
            limits::check_mesh(mesh.vertices.len(), mesh.triangles.len())?;
        }
        Ok(mesh.without_unused_vertices())
    }
}

fn indices(fields: Fields, name: &str) -> Result<Vec<usize>> {
    Ok(fields.optional(name, |list| fields::list(list, limits::BODIES, whole))?.unwrap_or_default())
}

/// OpenCASCADE calls an instance that has no name `=>[0:1:1:2]`.
fn name_of(entry: &Value) -> Option<&str> {
    entry["name"].as_str().filter(|name| !name.is_empty() && !name.starts_with("=>["))
}

fn transform(node: Fields) -> Result<Transform> {
    fn numbers<const N: usize>(node: Fields, name: &str) -> Result<Option<[f64; N]>> {
        node.optional(name, |list| fields::array(list, &format!("a list of {N} numbers"), fields::number))
    }
    match numbers::<16>(node, "matrix")? {
        Some(entries) => Ok(Transform::matrix(|row, column| entries[4 * column + row])),
        None => composed(numbers(node, "translation")?, numbers(node, "rotation")?, numbers(node, "scale")?),
    }
}

fn composed(shift: Option<[f64; 3]>, turn: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Result<Transform> {
    let steps =
        [shift.map(Transform::translation), turn.map(Transform::rotation).transpose()?, scale.map(Transform::scale)];
    Ok(steps.iter().flatten().fold(Transform::IDENTITY, |outer, step| outer.after(step)))
}
