//! Shapes standing still, with numbered marks and a legend.

use std::io::{self, Write};

use touchproof::{Pose, Shape, Vector, World};

use crate::svg::{FIXED_COLOUR, STYLE, colour, escaped, ring, short};
use crate::view::View;
use crate::{Figure, JointSketch, facets, half_space, joints, planar, spatial};

const MARK_COLOUR: &str = "#e0202c";
const MARK_RADIUS: f64 = 9.0;
/// Further marks are dots, with their captions only as tooltips.
const NUMBERED: usize = 12;
const LINE_HEIGHT: f64 = 22.0;
const INDENT: f64 = 20.0;
const NARROWEST: f64 = 900.0;
/// What fits on a line.
const LONGEST_CAPTION: usize = 116;
/// One frame can afford far more triangles than an animation.
const DETAIL: facets::Detail = facets::Detail { few_triangles: 20_000, cells_across: 120.0 };

/// A still SVG of shapes, some of them highlighted, with places marked. In 3D, z is up and shapes are translucent.
#[derive(Clone, Debug)]
pub struct Picture<V: Vector> {
    title: String,
    notes: Vec<String>,
    figures: Vec<Figure<V>>,
    highlighted: Vec<bool>,
    joints: Vec<JointSketch<V>>,
    marks: Vec<([V; 2], String)>,
    regions: Vec<(Vec<Vec<V>>, String)>,
}

impl<V: Vector> Picture<V> {
    /// An empty picture, with a line of text to go below it.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            notes: Vec::new(),
            figures: Vec::new(),
            highlighted: Vec::new(),
            joints: Vec::new(),
            marks: Vec::new(),
            regions: Vec::new(),
        }
    }

    /// Adds a shape, which is grey unless it is highlighted.
    pub fn add(&mut self, name: &str, shape: &Shape<V>, pose: Pose<V>, highlighted: bool) {
        let mut figure = Figure { poses: vec![pose], ..Figure::new(name, shape, true) };
        facets::simplify(&mut figure.drawing, DETAIL);
        self.figures.push(figure);
        self.highlighted.push(highlighted);
    }

    /// Adds a world's joints, as they stand.
    pub fn add_joints(&mut self, world: &World<V>) {
        self.joints.extend(world.joints().map(|(_, joint)| JointSketch::new(world, &joint)));
    }

    /// Marks the stretch between two points, which may be one. The first few marks get a number and a line of legend.
    pub fn mark(&mut self, ends: [V; 2], caption: &str) {
        self.marks.push((ends, caption.to_owned()));
    }

    /// Fills a region, given by facets as [`Placed::shared_boundary`](touchproof::Placed::shared_boundary) gives them.
    #[doc(hidden)]
    pub fn region(&mut self, boundary: Vec<Vec<V>>, caption: &str) {
        self.regions.push((boundary, caption.to_owned()));
    }

    /// Adds a line to the legend that marks no place. Only the first few are shown.
    pub fn note(&mut self, text: &str) {
        self.notes.push(text.to_owned());
    }

    /// Writes the picture.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut figures = self.figures.clone();
        half_space::anchor(&mut figures);
        let view = View::around(&figures, self.joints.iter(), V::ZERO);
        half_space::cut(&mut figures, view.size[0].max(view.size[1]) / view.scale);
        let ([shown, top], legend) = (view.size, self.legend());
        let (width, height) = (shown.max(NARROWEST), top + LINE_HEIGHT * (legend.len() + 1) as f64);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round" font-family="sans-serif" font-size="13">
{STYLE}
<clipPath id="view"><rect width="{shown}" height="{top}"/></clipPath>
<rect class="paper" width="{width}" height="{height}"/>
<g transform="translate({})" clip-path="url(#view)">"#,
            (width - shown) / 2.0
        )?;
        self.write_figures(out, &figures, &view)?;
        self.write_regions(out, &view)?;
        write!(out, "{}", joints::stills(self.joints.iter(), &view))?;
        self.write_marks(out, &view)?;
        writeln!(out, r#"</g><g fill="currentColor">"#)?;
        for (index, line) in legend.iter().enumerate() {
            let (y, weight) = (top + LINE_HEIGHT * (index + 1) as f64, if index == 0 { "bold" } else { "normal" });
            let cut: String = line.chars().take(LONGEST_CAPTION).collect();
            let more = if cut.len() < line.len() { "..." } else { "" };
            writeln!(out, r#"<text x="{INDENT}" y="{y}" font-weight="{weight}">{}{more}</text>"#, escaped(&cut))?;
        }
        writeln!(out, "</g></svg>")
    }

    fn legend(&self) -> Vec<String> {
        let numbered = (1..).zip(&self.marks).take(NUMBERED).map(|(number, (_, text))| format!("{number}. {text}"));
        let rest = self.marks.len().saturating_sub(NUMBERED);
        let dots = (rest > 0).then(|| format!("Dots mark {rest} more."));
        [self.title.clone()]
            .into_iter()
            .chain(numbered)
            .chain(dots)
            .chain(self.notes.iter().take(NUMBERED).cloned())
            .collect()
    }

    fn write_figures(&self, out: &mut dyn Write, figures: &[Figure<V>], view: &View) -> io::Result<()> {
        let with = |wanted| figures.iter().zip(&self.highlighted).filter(move |(_, is)| **is == wanted);
        if V::DIM == 3 {
            spatial::write_gradients(out)?;
        }
        for is_highlighted in [false, true] {
            // Small shapes go on top, where large ones would bury them.
            let mut layer: Vec<_> =
                with(is_highlighted).map(|(figure, _)| (breadth(figure), figure)).enumerate().collect();
            layer.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
            for (index, (_, figure)) in layer {
                let pose = &figure.poses[0];
                let fill = if is_highlighted { colour(index, 1.0) } else { FIXED_COLOUR.to_owned() };
                let (opacity, body) = if V::DIM == 2 {
                    let outline = planar::outline(figure, view, |point| view.pixel(pose.apply(point)));
                    (if is_highlighted { 0.6 } else { 0.25 }, outline)
                } else if is_highlighted {
                    let solid = spatial::solid(figure, pose, index, view);
                    (
                        0.0,
                        format!(
                            r#"<g opacity=".55" fill-opacity="1" stroke="none">{solid}</g>{}"#,
                            spatial::translucent(figure, view)
                        ),
                    )
                } else {
                    (0.2, spatial::translucent(figure, view))
                };
                let paint =
                    format!(r#"fill="{fill}" fill-opacity="{opacity}" stroke="currentColor" stroke-width=".6""#);
                writeln!(out, "<g {paint}><title>{}</title>{body}</g>", escaped(&figure.name))?;
            }
        }
        Ok(())
    }

    /// Regions show through all that is before them. Their edges are stroked, so that a thin one can be seen.
    fn write_regions(&self, out: &mut dyn Write, view: &View) -> io::Result<()> {
        for (boundary, caption) in &self.regions {
            let Some(&apex) = boundary.iter().flatten().next() else { continue };
            let path = |corners: &mut dyn Iterator<Item = &V>| ring(corners.map(|&corner| view.pixel(corner)));
            let faces_eye = |facet: &&Vec<V>| {
                let arm = |index: usize| (facet[index] - facet[0]).to_3d();
                (2..facet.len()).map(|index| view.nearness(arm(index - 1).cross(arm(index)))).sum::<f64>() >= 0.0
            };
            let shown = || boundary.iter().filter(faces_eye);
            let edges: String = shown().map(|facet| path(&mut facet.iter())).collect();
            // In the plane, triangles from one apex to every segment add up to the region by their winding numbers.
            let fill = match V::DIM {
                2 => shown().map(|facet| path(&mut facet.iter().chain([&apex]))).collect(),
                _ => edges.clone(),
            };
            writeln!(
                out,
                r#"<g><title>{}</title><path fill="{MARK_COLOUR}" fill-opacity=".7" d="{fill}"/><path fill="none" stroke="{MARK_COLOUR}" d="{edges}"/></g>"#,
                escaped(caption)
            )?;
        }
        Ok(())
    }

    /// A number stands beside its place, so as not to hide it.
    fn write_marks(&self, out: &mut dyn Write, view: &View) -> io::Result<()> {
        writeln!(out, r#"<g fill="{MARK_COLOUR}" stroke="{MARK_COLOUR}" text-anchor="middle" font-size="11">"#)?;
        let mut labels = Vec::new();
        let mut groups = Vec::new();
        for (index, (ends, caption)) in self.marks.iter().enumerate() {
            let [[x1, y1], [x2, y2]] = ends.map(|end| view.pixel(end).map(short));
            let [x, y] = [x1.midpoint(x2), y1.midpoint(y2)].map(short);
            let mut group = format!(
                r#"<g><title>{}</title><path stroke-width="2" d="M{x1} {y1}L{x2} {y2}"/><circle cx="{x}" cy="{y}" r="2.5"/>"#,
                escaped(caption)
            );
            if index < NUMBERED {
                let [left, top] = free_spot([x, y], &labels, view);
                labels.push([left, top]);
                group += &format!(
                    r##"<path d="M{x} {y}L{left} {top}"/><circle cx="{left}" cy="{top}" r="{MARK_RADIUS}"/><text x="{left}" y="{top}" dy="4" fill="#fff" stroke="none">{}</text>"##,
                    index + 1
                );
            }
            groups.push(group);
        }
        // The first marks matter most, so they go on top.
        groups.iter().rev().try_for_each(|group| writeln!(out, "{group}</g>"))?;
        writeln!(out, "</g>")
    }
}

/// Roughly how far across a figure is.
fn breadth<V: Vector>(figure: &Figure<V>) -> f64 {
    let vertices = &figure.drawing.vertices;
    vertices.iter().map(|&vertex| (vertex - vertices[0]).length()).fold(0.0, f64::max)
}

/// The first spot on a spiral around a pixel that is in the picture and clear of the labels so far.
fn free_spot([x, y]: [f64; 2], taken: &[[f64; 2]], view: &View) -> [f64; 2] {
    const TRIES: u8 = 100;
    const NEAREST: f64 = 2.5 * MARK_RADIUS;
    const ROOM: f64 = 2.3 * MARK_RADIUS;
    let spot = |step: u8| {
        let ((sin, cos), radius) = (libm::sincos(f64::from(step) + 1.0), NEAREST + f64::from(step));
        [x + radius * cos, y - radius * sin].map(short)
    };
    let is_free = |spot: &[f64; 2]| {
        (0..2).all(|axis| (MARK_RADIUS..view.size[axis] - MARK_RADIUS).contains(&spot[axis]))
            && taken.iter().all(|other| libm::hypot(other[0] - spot[0], other[1] - spot[1]) > ROOM)
    };
    (0..TRIES).map(spot).find(is_free).unwrap_or([x, y])
}
