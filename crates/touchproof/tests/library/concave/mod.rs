//! Polygons, meshes and compounds.

mod contact;
mod depth;
mod loose_boxes;
pub mod made;
mod meshes;
mod pairs;
mod polygons;
mod rays;
mod sensors;
