//! Polygons, meshes and compounds.

mod contact;
mod depth;
mod made;
mod meshes;
mod pairs;
mod polygons;
