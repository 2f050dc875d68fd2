//! Cut files, nests and offsets.

use std::f64::consts::PI;

use serde_json::json;
use touchproof::d2::{Pose, Shape};
use touchproof_io::{FileOptions, FileParts, Polygon};

use crate::outlines::{area_of, contains};
use crate::{assert_refused, names, parts_of, read, read_with};

/// Each entity is its type and its pairs, as words.
fn dxf(blocks: &[&str], entities: &[&str]) -> String {
    let section = |name, records: &[&str]| {
        format!(
            "0 SECTION 2 {name} {} 0 ENDSEC ",
            records.iter().map(|record| format!("0 {record} ")).collect::<String>()
        )
    };
    let head = "0 SECTION 2 HEADER 9 $INSUNITS 70 1 0 ENDSEC ".to_owned() + &section("TABLES", &["LAYER 2 Off 62 -7"]);
    let words = [head, section("BLOCKS", blocks), section("ENTITIES", entities), "0 EOF".into()].concat();
    words.split_whitespace().flat_map(|word| [word, "\n"]).collect()
}

fn lines(layer: &str, points: &[[f64; 2]]) -> Vec<String> {
    points
        .windows(2)
        .map(|ends| format!("LINE 8 {layer} 10 {} 20 {} 11 {} 21 {}", ends[0][0], ends[0][1], ends[1][0], ends[1][1]))
        .collect()
}

fn square(layer: &str, x: f64, y: f64, side: f64) -> Vec<String> {
    lines(layer, &[[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]])
}

fn drawing(entities: &[String], options: &FileOptions) -> FileParts {
    read_with("a.dxf", dxf(&[], &entities.iter().map(String::as_str).collect::<Vec<_>>()), options).unwrap()
}

fn areas(file: &FileParts) -> Vec<f64> {
    let mut areas: Vec<_> = file.parts.iter().map(|part| (area_of(part) * 1e3).round() / 1e3).collect();
    areas.sort_by(f64::total_cmp);
    areas
}

#[test]
fn every_curve_of_dxf_is_followed_to_within_its_stated_error() {
    let weight = 0.5_f64.sqrt();
    let quarter =
        format!("SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 2 20 0 41 1 10 2 20 2 41 {weight} 10 0 20 2 41 1");
    let cases: [(&[&str], f64, [f64; 2]); 7] = [
        (&["CIRCLE 10 5 20 0 40 2 230 -1"], 4.0 * PI, [-5.0, 0.0]),
        (&["ARC 10 0 20 0 40 2 50 270 51 90", "LINE 10 0 20 -2 11 0 21 2"], 2.0 * PI, [1.0, 0.0]),
        (&["ELLIPSE 10 0 20 0 11 0 21 4 40 0.5 41 0 42 6.283185"], 8.0 * PI, [0.0, 3.9]),
        (&["LWPOLYLINE 70 1 10 0 20 0 10 2 20 0 42 1 10 2 20 2 10 0 20 2"], 4.0 + PI / 2.0, [2.9, 1.0]),
        (&["POLYLINE 70 1", "VERTEX 10 0 20 0 42 -1", "VERTEX 10 2 20 0", "SEQEND"], PI / 2.0, [1.0, 0.9]),
        (&[&quarter, "LWPOLYLINE 10 0 20 2 10 0 20 0 10 2 20 0"], PI, [1.4, 1.4]),
        // Its four arcs are cubics with handles half a radius long.
        (&["SPLINE 70 1 11 1 21 0 11 0 21 1 11 -1 21 0 11 0 21 -1"], 3.05, [0.68, 0.68]),
    ];
    for (entities, area, inside) in cases {
        let file = read("a.dxf", dxf(&[], entities)).unwrap();
        let [part] = &file.parts[..] else { panic!("{entities:?}") };
        assert!(part.faceting > 0.0 && part.faceting < 1e-3 && contains(part, inside), "{entities:?}");
        assert!((area_of(part) - area).abs() < 4.0 * area.sqrt() * part.faceting, "{entities:?}: {}", area_of(part));
        assert_eq!((file.unit, file.warnings), ("in".parse().ok(), vec![]));
    }
}

#[test]
fn strokes_are_joined_in_any_order_and_direction() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let mut strokes = Vec::new();
        for (corner, side) in [(0.0, 10.0), (1.0, 8.0), (2.0, 3.0), (9.5, 2.0)] {
            let mut corners =
                [[0., 0.], [1., 0.], [1., 1.], [0., 1.], [0., 0.]].map(|at| at.map(|share| corner + share * side));
            corners[4][0] += 1e-6;
            for ends in corners.windows(2) {
                strokes.extend(lines("cut", &if random.bool() { [ends[0], ends[1]] } else { [ends[1], ends[0]] }));
            }
        }
        strokes.extend(
            [lines("cut", &[[0., 0.], [-1., -1.]]), lines("bend", &[[0., 0.], [10., 10.]]), vec![strokes[5].clone()]]
                .concat(),
        );
        random.shuffle(&mut strokes);
        let file = drawing(&strokes, &FileOptions::default());
        assert_eq!(areas(&file), [4.0, 9.0, 36.0]);
        assert_eq!(file.warnings[0], "skipped: strokes drawn twice (1), strokes that close no outline (2)");
    }
}

#[test]
fn parts_that_share_a_cut_or_lie_on_each_other_stay_apart() {
    let common = [square("0", 0., 0., 2.), lines("0", &[[2., 0.], [5., 0.], [5., 2.], [2., 2.]])].concat();
    assert_eq!(areas(&drawing(&common, &FileOptions::default())), [4.0, 6.0]);
    let stacked = [square("0", 0., 0., 2.), square("0", 0., 0., 2.)].concat();
    assert_eq!(areas(&drawing(&stacked, &FileOptions::default())), [4.0, 4.0]);
}

#[test]
fn a_hole_is_dropped_only_if_it_is_drawn_twice() {
    let halves =
        [lines("a", &[[1., 1.], [3., 1.], [1., 3.], [1., 1.]]), lines("b", &[[3., 3.], [3., 1.], [1., 3.], [3., 3.]])];
    for (second, area, warnings) in [(0, 23.0, 1), (1, 21.0, 0)] {
        let file =
            drawing(&[&square("0", 0., 0., 5.)[..], &halves[0], &halves[second]].concat(), &FileOptions::default());
        assert_eq!((areas(&file), file.warnings.len()), (vec![area], warnings));
    }
}

#[test]
fn a_gap_is_located_and_closed_on_request() {
    let strokes = [square("0", 5., 5., 1.), lines("0", &[[0., 0.], [2., 0.], [2., 2.], [0., 2.], [0., 0.01]])].concat();
    let mut options = FileOptions::default();
    assert!(drawing(&strokes, &options).warnings[1].contains("loose end at (0, 0)"));
    options.join = Some(0.02);
    let file = drawing(&strokes, &options);
    assert_eq!((areas(&file), file.parts[1].rounding), (vec![1.0, 4.0], 0.01));
}

#[test]
fn a_sheet_has_no_holes_and_layers_can_be_chosen() {
    let strokes = |sheet| {
        [square("a", 1., 1., 4.), square("b", 2., 2., 1.), square(sheet, 0., 0., 9.), square("off", 6., 6., 1.)]
            .concat()
    };
    let mut options = FileOptions::default();
    let file = drawing(&strokes("SHEET"), &options);
    assert_eq!(
        (names(&file.parts), areas(&file), file.parts[0].is_sheet),
        (vec!["SHEET", "a"], vec![15.0, 81.0], true)
    );
    assert_eq!(file.warnings, ["skipped: hidden entities (4)"]);
    assert_eq!(areas(&drawing(&strokes("plate"), &options)), [1.0, 65.0]);
    options.sheet = Some("plate".into());
    assert_eq!(areas(&drawing(&strokes("plate"), &options)), [15.0, 81.0]);
    options.layers = vec!["A".into(), "Off".into()];
    assert_eq!(areas(&drawing(&strokes("plate"), &options)), [1.0, 16.0]);
    assert_refused(read_with("a.dxf", dxf(&[], &["CIRCLE 8 aa 40 1"]), &options), "nothing is on a layer \"A\"");
    let crossing = [square("0", 0., 0., 9.), square("0", 1., 1., 3.), square("0", 2., 2., 3.)].concat();
    assert_refused(drawing(&crossing, &FileOptions::default()).parts.remove(0).shape, "if this outline is the sheet");
}

#[test]
fn blocks_are_placed_and_one_is_never_the_hole_of_another() {
    let blocks = ["BLOCK 2 tab\\U+00e9 10 1 20 1", "LWPOLYLINE 70 1 10 1 20 1 10 3 20 1 10 1 20 2", "TEXT", "ENDBLK"];
    let inserts = ["INSERT 2 TAB\\U+00e9 10 0 20 0 41 -9 42 9 50 90", "INSERT 2 tab\\U+00e9 10 -4 20 -3 71 2 45 10"];
    let file = read("a.dxf", dxf(&blocks, &inserts)).unwrap();
    assert_eq!((names(&file.parts), areas(&file)), (vec!["tabé", "tabé#2", "tabé#3"], vec![1.0, 1.0, 81.0]));
    assert!(contains(&file.parts[0], [0.0, -18.0]) && contains(&file.parts[2], [-2.0, 7.0]));
    assert_eq!(file.warnings, ["skipped: TEXT (3)"]);
}

#[test]
fn a_broken_or_endless_dxf_is_refused() {
    assert_refused(
        parts_of("a.dxf", dxf(&["BLOCK 2 a", "INSERT 2 a", "ENDBLK"], &["INSERT 2 a"])),
        "contain themselves",
    );
    assert_refused(
        parts_of("a.dxf", dxf(&["BLOCK 2 a", "ENDBLK"], &["INSERT 2 a 70 30000 71 30000"])),
        "limit of 1000000",
    );
    assert_refused(parts_of("a.dxf", dxf(&[], &["CIRCLE 40 x"])), "line 34: CIRCLE: \"x\" is not a number");
    assert_refused(parts_of("a.dxf", dxf(&[], &["SPLINE 71 3 10 0 20 0 10 1 20 1"])), "do not agree");
    assert_refused(parts_of("a.dxf", dxf(&[], &["CIRCLE 40 5e-324"])), "holds no shape");
    let whole = dxf(&[], &["CIRCLE 40 1", "CIRCLE 40 2"]);
    assert_refused(parts_of("a.dxf", &whole[..whole.len() - 18]), "cut off");
}

#[test]
fn a_solution_of_jagua_is_a_sheet_and_its_placed_items() {
    let item = json!({"id": 7, "shape": {"type": "simple_polygon", "data": [[0, 0], [2, 0], [0, 1]]}});
    let mut problem = json!({"items": [item], "strip_height": 5});
    assert_eq!(names(&parts_of("a.json", problem.to_string()).unwrap()), ["7"]);
    let placed = |reflected| json!({"item_id": 7, "transformation": {"reflected": reflected, "rotation": 90, "translation": [3, 1]}});
    problem["solution"] = json!({"strip_width": 4, "layout": {"placed_items": [placed(false), placed(true)]}});
    let file = read("a.json", problem.to_string()).unwrap();
    assert_eq!((names(&file.parts), areas(&file)), (vec!["sheet", "7", "7#2"], vec![1.0, 1.0, 20.0]));
    assert!(file.parts[0].is_sheet && contains(&file.parts[1], [2.0, 1.0]) && contains(&file.parts[2], [4.0, 1.0]));
    problem["solution"]["layout"]["placed_items"][1]["item_id"] = json!(8);
    assert_refused(parts_of("a.json", problem.to_string()), "solution.layout.placed_items[1].item_id");
}

#[test]
fn each_solution_of_esicup_is_a_layout() {
    let text = r#"<nesting><problem><boards><piece id="b"><component idPolygon="p"/></piece></boards>
        <lot><piece id="x"><component idPolygon="p" xOffset="1"/></piece></lot></problem>
        <polygons><polygon id="p"><lines><segment x0=" 0" y0="0"/><segment x0="2" y0="0"/><segment x0="0" y0="1"/></lines></polygon></polygons>
        <solutions><solution><placement idBoard="b" idPiece="x" x="0" y="0"/></solution>
        <solution><placement idBoard="b" idPiece="x" angle="180" x="10" y="5"/></solution></solutions></nesting>"#;
    assert!(read("a.xml", text).unwrap().warnings[0].contains("2 layouts"));
    let mut options = FileOptions::default();
    options.layout = Some(2);
    let file = read_with("a.xml", text, &options).unwrap();
    assert!(names(&file.parts) == ["b", "x"] && file.parts[0].is_sheet && contains(&file.parts[1], [7.0, 5.0]));
    options.layout = Some(3);
    assert_refused(read_with("a.xml", text, &options), "no layout 3");
}

#[test]
fn an_offset_rounds_corners_closes_holes_and_splits_necks() {
    let ring = |low: f64, high: f64| vec![[low, low], [high, low], [high, high], [low, high]];
    let frame = Polygon { outer: ring(0., 10.), holes: vec![ring(3., 7.)] };
    let area = |distance: f64| {
        let shape = crate::outlines::shape_of(&frame.offset(distance).unwrap()[0]);
        shape.mass_properties().volume
    };
    assert!((area(1.0) - (140.0 + PI - 4.0)).abs() < 1e-3 && (area(3.0) - (220.0 + 9.0 * PI)).abs() < 1e-2);
    assert!((area(-1.0) - (64.0 - 32.0 - PI)).abs() < 1e-3);
    assert_eq!([-1.6, -2.0].map(|distance| frame.offset(distance).unwrap().len()), [4, 0]);
    assert_refused(frame.offset(f64::NAN), "finite");
}

fn ellipse(corners: u32, [width, height]: [f64; 2]) -> Vec<[f64; 2]> {
    let angles = (0..corners).map(|index| 2.0 * PI * f64::from(index) / f64::from(corners));
    angles.map(|angle| [width * angle.cos(), height * angle.sin()]).collect()
}

#[test]
fn an_offset_holds_the_points_within_its_distance() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let (speck, mut judged) = (Shape::ball(0.0).unwrap(), [0, 0]);
    for round in 0..300 {
        // Stars with a hole, from smooth to spiky, and every third with round numbers that make edges meet.
        let mut star = |size: f64| {
            let roughness = 0.6 * 1e-3f64.powf(rng.f64().powi(3));
            let corners = ellipse(rng.u32(4..40), [size; 2]).into_iter();
            let grain = if round % 3 == 0 { 0.125 } else { f64::EPSILON };
            let corner = |point: [f64; 2], share: f64| point.map(|x| (x * share / grain).round() * grain);
            corners.map(|point| corner(point, 1.0 - roughness * rng.f64())).collect()
        };
        let polygon = Polygon { outer: star(4.0), holes: vec![star(1.0)] };
        let distance = f64::from(rng.i32(-12..12) | 1) / if round % 2 == 0 { 8.0 } else { 61.0 };
        let Ok(shape) = Shape::polygon_with_holes(&polygon.outer, &polygon.holes) else { continue };
        let moved = Vec::from_iter(polygon.offset(distance).unwrap().iter().map(crate::outlines::shape_of));
        let rings = [&polygon.outer, &polygon.holes[0]];
        let edges = rings.into_iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let edges = Vec::from_iter(edges.map(|(&from, &to)| Shape::convex(&[from, to]).unwrap()));
        for _ in 0..100 {
            let place = [0; 2].map(|_| 11.0 * rng.f64() - 5.5);
            let (point, still) = (speck.at(Pose::from_position(place).unwrap()), Pose::IDENTITY);
            let gap = edges.iter().map(|edge| edge.at(still).separation(&point).distance).fold(f64::MAX, f64::min);
            let signed = if shape.at(still).touches(&point) { -gap } else { gap };
            if (signed - distance).abs() > 1e-4 * distance.abs() {
                let is_held = moved.iter().any(|part| part.at(still).touches(&point));
                assert_eq!(is_held, signed < distance, "{place:?} in {polygon:?} moved by {distance}");
                judged[usize::from(is_held)] += 1;
            }
        }
    }
    assert!(judged.iter().all(|&count| count > 5000), "{judged:?}");
}

#[test]
fn an_offset_rounds_the_tip_of_a_spike() {
    for [x, y] in [[1.0, 0.0], [0.75, 0.5], [0.625, -0.375]] {
        let spiked =
            Polygon { outer: vec![[0., 0.], [4. * x, 4. * y], [0., 0.], [-1., 1.], [-1., -1.]], holes: vec![] };
        let reach = spiked.offset(0.5).unwrap()[0].outer.iter().map(|[a, b]| a.hypot(*b)).fold(0.0, f64::max);
        assert!((reach - 4.0 * f64::hypot(x, y) - 0.5).abs() < 1e-4, "{reach}");
    }
}

#[test]
fn an_offset_closes_a_fine_hole_and_refuses_a_tangle() {
    let plate = |hole| Polygon { outer: ellipse(4, [9.0; 2]), holes: vec![hole] };
    let holes = |distance| plate(ellipse(20_000, [1.0; 2])).offset(distance).unwrap()[0].holes.len();
    assert_eq!([0.25, 1.0, 1.5].map(holes), [1, 0, 0]);
    let slanted = ellipse(4000, [2.0, 1.0]).into_iter().map(|[x, y]| [x - y, x + y]).collect();
    assert_refused(plate(slanted).offset(2.0), "crossings");
}
