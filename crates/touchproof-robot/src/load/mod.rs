//! From files to a robot.

mod geometry;
mod locate;
mod srdf;
mod tree;
mod urdf;
mod xml;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use touchproof_io::{FileSet, Geometry, Loader, ShapeSpec};

use self::locate::{Found, Locator};
use self::srdf::Srdf;
use self::urdf::Urdf;
use self::xml::MOST_BYTES;
use crate::collision::pairs::PairRules;
use crate::robot::About;
use crate::{Error, Mesh, Result, Robot};

/// What becomes of a link's mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meshes {
    /// The solid that it encloses, or just its surface where it is open.
    #[default]
    Solid,
    /// Its convex hull, which is quicker to check and never smaller.
    Hulls,
}

/// All that a [`Robot`] is built from, as plain data that needs no file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The text of the URDF.
    pub urdf: String,
    /// The text of the SRDF, if there is one.
    pub srdf: Option<String>,
    /// Each collision mesh before scaling, under its `filename` in the URDF.
    pub meshes: BTreeMap<String, Mesh>,
    /// Joints that stay at a value, and are no part of a configuration. The same pairs are checked as without this.
    pub locked: BTreeMap<String, f64>,
    /// Whether the SRDF's planar or floating virtual joint moves the robot, with the first values of a configuration.
    /// Unless this is set, it does not, and a warning says so.
    pub virtual_joint: Option<bool>,
    /// What messages call the URDF and the SRDF.
    files: [Option<String>; 2],
    /// The addresses that no package had, and the file that was taken for each.
    guesses: BTreeMap<String, PathBuf>,
    mesh_warnings: Vec<String>,
}

impl Description {
    /// The text of a URDF, with no SRDF and no meshes yet.
    pub fn new(urdf: impl Into<String>) -> Self {
        Self { urdf: urdf.into(), ..Self::default() }
    }

    /// Reads a URDF, [its collision meshes](Self::read_meshes) and perhaps an SRDF.
    ///
    /// # Errors
    /// If a file cannot be found, read or understood. The error names the file, and the line where there is one.
    pub fn read(urdf: &Path, srdf: Option<&Path>, packages: &BTreeMap<String, PathBuf>) -> Result<Self> {
        Ok(Self::read_listing_files(urdf, srdf, packages)?.0)
    }

    /// Also the mesh files, which the program must not write over.
    #[doc(hidden)]
    pub fn read_listing_files(
        urdf: &Path,
        srdf: Option<&Path>,
        packages: &BTreeMap<String, PathBuf>,
    ) -> Result<(Self, Vec<PathBuf>)> {
        let mut read = Self { files: [Some(urdf.display().to_string()), None], ..Self::new(read_text(urdf)?) };
        srdf.map(|srdf| read.read_srdf(srdf)).transpose()?;
        let locator = Locator::new(urdf.parent().unwrap_or(urdf), packages);
        let mesh_files = read.add_meshes(&|address| locator.find(address), None);
        Ok((read, mesh_files.map_err(|error| error.in_file(urdf.display()))?))
    }

    /// As [`read`](Self::read), from files in memory.
    #[doc(hidden)]
    pub fn read_within(urdf: &Path, srdf: Option<&Path>, memory: &Arc<FileSet>) -> Result<Self> {
        let text = |path| memory.find(path).map(|(_, bytes)| encoding_rs::UTF_8.decode(bytes).0.into_owned());
        let files = [Some(urdf), srdf].map(|path| Some(path?.display().to_string()));
        let mut read = Self { files, srdf: srdf.map(text).transpose()?, ..Self::new(text(urdf)?) };
        let find = |address: &str| Ok(Found::Exact(memory.find(&urdf.with_file_name(address))?.0.to_owned()));
        read.add_meshes(&find, Some(memory)).map_err(|error| error.in_file(urdf.display()))?;
        Ok(read)
    }

    /// Takes the SRDF from a file.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn read_srdf(&mut self, path: &Path) -> Result<()> {
        (self.srdf, self.files[1]) = (Some(read_text(path)?), Some(path.display().to_string()));
        Ok(())
    }

    /// Reads the collision meshes that the description lacks. Visual meshes are never opened.
    ///
    /// A relative path starts at `folder`, which stands for the URDF's. `package://name/path` is looked for in turn:
    /// 1. in the folder that `packages` gives for the name;
    /// 2. along `ROS_PACKAGE_PATH`, by the name in `package.xml` and then by the folder's;
    /// 3. along `AMENT_PREFIX_PATH`;
    /// 4. in a package of that name that holds `folder`, or lies beside a folder that does;
    /// 5. under `folder` by its file name. That is a guess, and the robot [warns](Robot::warnings) of it.
    ///
    /// # Errors
    /// If the URDF is malformed, or a mesh cannot be found, read or understood.
    pub fn read_meshes(&mut self, folder: &Path, packages: &BTreeMap<String, PathBuf>) -> Result<()> {
        let locator = Locator::new(folder, packages);
        self.add_meshes(&|address| locator.find(address), None).map(drop)
    }

    /// The folder of a package, for xacro's `$(find)`.
    #[doc(hidden)]
    pub fn find_package(name: &str, folder: &Path, packages: &BTreeMap<String, PathBuf>) -> Option<PathBuf> {
        Locator::new(folder, packages).package(name, Path::is_dir)
    }

    fn add_meshes(
        &mut self,
        find: &dyn Fn(&str) -> Result<Found>,
        memory: Option<&Arc<FileSet>>,
    ) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for link in &Urdf::parse(&self.urdf)?.links {
            for collision in &link.item {
                let urdf::Geometry::Mesh { filename, .. } = &collision.geometry else { continue };
                if self.meshes.contains_key(filename) {
                    continue;
                }
                let path = match find(filename).map_err(|error| link.blame(error))? {
                    Found::Exact(path) => path,
                    Found::Guessed(path) => self.guesses.entry(filename.clone()).or_insert(path).clone(),
                };
                let request = json!({"type": "mesh", "file": path.to_string_lossy()});
                let mut loader = Loader::in_folder("").within(memory);
                let read = ShapeSpec::from_json(&request, &mut loader).map_err(|error| link.blame(error.cause()))?;
                if let Geometry::Mesh(mesh) = read.0.geometry() {
                    self.meshes.insert(filename.clone(), mesh.clone());
                }
                let warnings = loader.warnings().into_iter();
                self.mesh_warnings.extend(warnings.map(|(file, warning)| format!("{}: {warning}", file.display())));
                files.extend(loader.files_read().map(Path::to_owned));
            }
        }
        Ok(files)
    }

    fn warning_of_guesses(&self) -> Option<String> {
        let (address, file) = self.guesses.first_key_value()?;
        let others = match self.guesses.len() - 1 {
            0 => String::new(),
            more => format!(", and likewise for {more} more"),
        };
        Some(format!(
            "no package has {address}, so {} was taken for its file name{others}; give the package's folder in `packages`",
            file.display()
        ))
    }

    /// What each link that has any geometry is made of, in the link's frame and under its name.
    ///
    /// # Errors
    /// If the URDF is malformed, or a mesh is missing.
    pub fn link_shapes(&self, meshes: Meshes) -> Result<BTreeMap<String, ShapeSpec>> {
        geometry::described(&Urdf::parse(&self.urdf)?, &self.meshes, meshes)
    }
}

impl Robot {
    /// Builds the robot, at the origin and with no obstacles.
    ///
    /// # Errors
    /// If the URDF or SRDF is malformed, the joints do not make one tree, a mesh is missing from the description, or
    /// a locked or virtual joint is not there.
    pub fn new(description: &Description, meshes: Meshes) -> Result<Self> {
        let [urdf_name, srdf_name] = &description.files;
        let in_urdf = |error: Error| error.in_file(urdf_name.as_deref().unwrap_or("the URDF"));
        let in_srdf = |error: Error| error.in_file(srdf_name.as_deref().unwrap_or("the SRDF"));
        let urdf = Urdf::parse(&description.urdf).map_err(in_urdf)?;
        let srdf = description.srdf.as_deref().map(Srdf::parse).transpose().map_err(in_srdf)?;
        let mut about = About { name: urdf.name.clone(), ..About::default() };
        about.warnings.extend(description.warning_of_guesses().into_iter().chain(description.mesh_warnings.clone()));
        let virtual_joint = match (srdf.as_ref().and_then(Srdf::virtual_joint), description.virtual_joint) {
            (None, Some(true)) => return Err(Error::new("there is no SRDF with a planar or floating <virtual_joint>")),
            (Some((name, _)), None) => {
                let advice = "set `virtual_joint` to say whether it moves";
                about.warnings.push(format!("the SRDF's virtual joint {name:?} is held still; {advice}"));
                None
            }
            (joint, moves) => joint.filter(|_| moves == Some(true)),
        };
        let mut kinematics = tree::kinematics(&urdf, virtual_joint, &mut about.warnings).map_err(in_urdf)?;
        kinematics.lock(&description.locked).map_err(|error| error.in_field("locked"))?;
        let shapes = geometry::described(&urdf, &description.meshes, meshes).map_err(in_urdf)?;
        let parts = geometry::parts(&urdf, &kinematics, &shapes).map_err(in_urdf)?;
        about.warnings.extend(geometry::warnings(&parts));
        let mut rules = PairRules::default();
        rules.skips_adjacent.push(srdf.is_none());
        if let Some((srdf, text)) = srdf.as_ref().zip(description.srdf.as_deref()) {
            srdf.apply(&kinematics, &mut rules, &mut about.warnings).map_err(in_srdf)?;
            about.groups = srdf.groups(&urdf, &kinematics).map_err(in_srdf)?;
            about.states = srdf.states(&kinematics, &mut about.warnings);
            (about.srdf_elements, about.reasons) = (srdf.other_elements(text), srdf.reasons());
        }
        let mut robot = Self::of(about, kinematics, parts, rules);
        robot.warn_if_never_free();
        Ok(robot)
    }
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let cause = match File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length <= MOST_BYTES => return Ok(encoding_rs::UTF_8.decode(&bytes).0.into()),
        Ok(_) => format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20),
        Err(error) => format!("cannot read it: {error}"),
    };
    Err(Error::new(cause).in_file(path.display()))
}
