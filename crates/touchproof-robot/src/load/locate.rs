//! Finds the file that a URDF names.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::read_text;
use super::xml::Element;
use crate::{Error, Result};

/// A folder with more entries than this is not searched, lest a URDF at the top of a disk take hours to load.
const MOST_ENTRIES: usize = 200_000;
/// How far below an entry of `ROS_PACKAGE_PATH` a package is looked for.
const PACKAGE_DEPTH: usize = 6;

pub(super) enum Found {
    Exact(PathBuf),
    /// Only its file name matches.
    Guessed(PathBuf),
}

pub(super) struct Locator<'a> {
    folder: PathBuf,
    packages: &'a BTreeMap<String, PathBuf>,
    ros_packages: OnceCell<HashMap<String, Vec<PathBuf>>>,
    /// `None` where there are too many.
    files_below: OnceCell<Option<Vec<PathBuf>>>,
}

impl<'a> Locator<'a> {
    /// `folder` is the URDF's.
    pub fn new(folder: &Path, packages: &'a BTreeMap<String, PathBuf>) -> Self {
        // Its ancestors are searched, and those of a path with `..` are not all its own.
        let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned());
        let climbs = folder.components().any(|part| part == std::path::Component::ParentDir);
        let folder = if climbs { folder.canonicalize().unwrap_or(folder) } else { folder };
        Self { folder, packages, ros_packages: OnceCell::new(), files_below: OnceCell::new() }
    }

    pub fn find(&self, address: &str) -> Result<Found> {
        let Some(rest) = address.strip_prefix("package://").or_else(|| address.strip_prefix("model://")) else {
            return Ok(Found::Exact(self.folder.join(address.strip_prefix("file://").unwrap_or(address))));
        };
        let (package, path) = rest.split_once('/').unwrap_or((rest, ""));
        let path = Path::new(path.trim_start_matches('/'));
        if let Some(folder) = self.package(package, |folder| folder.join(path).is_file()) {
            return Ok(Found::Exact(folder.join(path)));
        }
        let cause = match self.files_named_like(path)[..] {
            [only] => return Ok(Found::Guessed(only.to_owned())),
            [] => format!("is neither on ROS_PACKAGE_PATH or AMENT_PREFIX_PATH nor near {}", self.folder.display()),
            [a, b, ..] => format!("could be {} or {}", a.display(), b.display()),
        };
        Err(Error::new(format_args!("{address} {cause}; give the folder of {package:?} in `packages`")))
    }

    /// The folder that the user gave for a package, or else the first of that name that suits.
    pub fn package(&self, name: &str, suits: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        if let Some(given) = self.packages.get(name) {
            return Some(given.clone());
        }
        let sourced = self.ros_packages().get(name).into_iter().flatten().cloned();
        let installed = variable("AMENT_PREFIX_PATH").into_iter().map(|prefix| prefix.join("share").join(name));
        let holding = self.folder.ancestors().filter(|folder| package_name(folder).is_some_and(|own| own == name));
        // A folder's name counts for less, since a checkout may be named anything.
        let beside = self.folder.ancestors().map(|folder| folder.join(name));
        sourced.chain(installed).chain(holding.map(Path::to_owned)).chain(beside).find(|folder| suits(folder))
    }

    fn ros_packages(&self) -> &HashMap<String, Vec<PathBuf>> {
        self.ros_packages.get_or_init(|| {
            let (mut declared, mut plain) = (Vec::new(), Vec::new());
            for root in variable("ROS_PACKAGE_PATH") {
                let entries = listed(WalkDir::new(root).max_depth(PACKAGE_DEPTH)).take(MOST_ENTRIES);
                for folder in entries.filter(|path| path.is_dir()) {
                    declared.extend(package_name(&folder).map(|name| (name, folder.clone())));
                    plain.extend(folder.file_name().map(|name| (name.to_string_lossy().into(), folder.clone())));
                }
            }
            let mut packages = HashMap::<_, Vec<_>>::new();
            declared.into_iter().chain(plain).for_each(|(name, folder)| packages.entry(name).or_default().push(folder));
            packages
        })
    }

    /// The files of this name under the URDF's folder. Of several, those whose paths end most like this one.
    fn files_named_like(&self, path: &Path) -> Vec<&Path> {
        let all = self.files_below.get_or_init(|| {
            let all: Vec<_> = listed(WalkDir::new(&self.folder)).take(MOST_ENTRIES + 1).collect();
            (all.len() <= MOST_ENTRIES).then_some(all)
        });
        let named = all.iter().flatten().map(PathBuf::as_path).filter(|file| file.file_name() == path.file_name());
        let likeness = |file: &Path| file.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
        let best = named.clone().map(likeness).max();
        named.filter(|file| Some(likeness(file)) == best).collect()
    }
}

/// What a folder's `package.xml` calls it.
fn package_name(folder: &Path) -> Option<String> {
    let text = read_text(&Some(folder.join("package.xml")).filter(|file| file.is_file())?).ok()?;
    Some(text.get(Element::parse(&text).ok()?.first("name")?.inside.clone())?.trim().to_owned())
}

fn variable(name: &str) -> Vec<PathBuf> {
    // WebAssembly has no variables, and panics if asked to split even an empty one.
    let Some(paths) = std::env::var_os(name) else { return Vec::new() };
    std::env::split_paths(&paths).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn listed(walk: WalkDir) -> impl Iterator<Item = PathBuf> {
    let entries = walk.follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.file_name() != ".git").flatten().map(walkdir::DirEntry::into_path)
}
