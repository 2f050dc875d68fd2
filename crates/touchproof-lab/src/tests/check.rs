use serde_json::{Value, json};
use touchproof::{Vec3, Vector};

use super::{Page, TETRAHEDRON, assert_near, assert_says, serve};

const BOOM: &str = r#"<robot name="boom"> <link name="base"/>
    <link name="arm">
      <visual> <geometry> <mesh filename="package://boom/visual/arm.obj"/> </geometry> </visual>
      <collision> <geometry> <mesh filename="package://boom/collision/arm.obj"/> </geometry> </collision>
    </link>
    <joint name="slide" type="prismatic">
      <parent link="base"/> <child link="arm"/> <axis xyz="1 0 0"/> <limit lower="0" upper="4"/>
    </joint> </robot>"#;

fn check(page: &mut Page, options: Value, files: &[(&str, &str)]) -> Value {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    page.send_files(json!({"type": "check", "options": options}), &files)
}

fn findings(page: &mut Page, configuration: &[f64]) -> Value {
    let request = json!({"type": "findings", "configuration": configuration});
    std::iter::repeat_with(|| page.ask(request.clone())).find(|reply| reply["progress"].is_null()).unwrap()
}

#[test]
fn the_region_of_two_boxes_encloses_what_they_share() {
    let mut page = Page::open(serve(None));
    let cube = |x: f64| json!({"type": "box", "half_extents": [1, 1, 1], "position": [x, 0.5, 0]});
    let scene = json!({"bodies": [cube(0.0), cube(-2.0), cube(1.75)]}).to_string();
    check(&mut page, json!({"mate": true}), &[("row.json", &scene)]);
    let found = findings(&mut page, &[]);
    assert_eq!(found["summary"], "Not clear: among 3 parts, 1 pair overlaps.");
    assert_eq!(found["pairs"][0]["parts"], json!([0, 2]));
    let (_, corners) = page.exchange(json!({"type": "region", "pair": 0}).to_string().into());
    let corners = Vec::from_iter(corners.as_chunks().0.iter().copied().map(Vec3::from));
    let volume: f64 = corners.as_chunks().0.iter().map(|[a, b, c]| a.cross(*b).dot(*c) / 6.0).sum();
    assert_near(&volume.into(), 1.0);
}

#[test]
fn a_mesh_that_a_scene_names_is_no_part_besides() {
    let mut page = Page::open(serve(None));
    let scene = r#"{"bodies": [{"name": "wedge", "type": "mesh", "file": "a.obj", "position": [3, 0, 0]}]}"#;
    let model = check(&mut page, json!({}), &[("s.json", scene), ("a.obj", TETRAHEDRON), ("b.obj", TETRAHEDRON)]);
    let names = Vec::from_iter(model["parts"].as_array().unwrap().iter().map(|part| &part["name"]));
    assert_eq!(names, ["b.obj", "s.json:wedge"]);
    assert_eq!(findings(&mut page, &[])["pairs"][0]["amount"], "gap 2");
}

#[test]
fn a_robot_finds_its_collision_mesh_and_meets_an_obstacle() {
    let mut page = Page::open(serve(None));
    let robot = json!({"robot": "boom/boom.urdf"});
    assert_says(
        &check(&mut page, robot.clone(), &[("boom/boom.urdf", BOOM)])["error"],
        "collision/arm.obj is not among",
    );
    let wall = r#"{"bodies": [{"name": "arm", "type": "box", "half_extents": [1, 9, 9], "position": [4, 0, 0]}]}"#;
    let meshes = [("boom/collision/arm.obj", TETRAHEDRON), ("boom/visual/arm.obj", "never read")];
    let model = check(&mut page, robot, &[&meshes[..], &[("boom/boom.urdf", BOOM), ("boom/cell.json", wall)]].concat());
    assert_eq!(model["joints"], json!([{"name": "slide", "limits": [0.0, 4.0]}]));
    assert_eq!(model["parts"][1]["name"], "arm#2");
    assert_eq!(findings(&mut page, &[1.5])["pairs"][0]["amount"], "gap 0.5");
    assert_eq!(findings(&mut page, &[2.25])["summary"], "Not clear: 1 pair collides.");
}

#[test]
fn files_from_the_page_name_none_on_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [mesh, buffer] = ["arm.obj", "points.bin"].map(|name| folder.path().join(name));
    std::fs::write(&mesh, TETRAHEDRON).and(std::fs::write(&buffer, [0; 36])).unwrap();
    let urdf = BOOM.replace("package://boom/collision/arm.obj", mesh.to_str().unwrap());
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": buffer, "byteLength": 36}],
    });
    let mut page = Page::open(serve(None));
    for (options, name, text, cause) in [
        (json!({"robot": "boom.urdf"}), "boom.urdf", urdf, "not among the files"),
        (json!({}), "part.gltf", gltf.to_string(), "not among the files"),
        (json!({}), "part.step", "ISO-10303-21;".to_owned(), "only from the disk"),
    ] {
        assert_says(&check(&mut page, options, &[(name, &text)])["error"], cause);
    }
}
