use serde_json::json;
use touchproof_io::{Document, Loader, scenes};

use super::{Page, TETRAHEDRON, assert_near, assert_says, serve};
use crate::Scene;

const TWO_BALLS: &str = r#"{"bodies": [
    {"name": "cue", "type": "ball", "radius": 1, "position": [-4, 0], "velocity": [1, 0]},
    {"name": "still", "type": "ball", "radius": 1}]}"#;

#[test]
fn every_shipped_scene_loads_and_runs() {
    let mut page = Page::open(serve(None));
    assert_eq!(page.ask(json!({"type": "hello"}))["scenes"].as_array().unwrap().len(), scenes::names().count());
    for name in scenes::names() {
        let scene = page.ask(json!({"type": "load", "name": name}));
        let (frame, numbers) = page.run_world(0.01, false);
        let row = if scene["dimension"] == 2 { 5 } else { 8 };
        assert_eq!(numbers.len(), row * scene["bodies"].as_array().unwrap().len(), "{name}");
        assert!(frame["progress"]["halt"].is_null() && scene["warning"].is_null(), "{name}: {frame}");
    }
}

#[test]
fn each_tab_has_its_own_world_and_can_reset_it() {
    let given = Scene::read("mine", &Document::parse(TWO_BALLS).unwrap(), &mut Loader::without_files()).unwrap();
    let address = serve(Some(given));
    let mut tabs = [Page::open(address), Page::open(address)];
    for tab in &mut tabs {
        assert_eq!(tab.ask(json!({"type": "load_given"}))["drawings"], json!([{"ball": 1.0}]));
    }
    let (struck, _) = tabs[0].run_world(60.0, true);
    assert_near(&struck["progress"]["events"][0]["time"], 2.0);
    assert_eq!(tabs[1].run_world(1.0, false).1[0], -3.0);
    tabs[0].ask(json!({"type": "load_given"}));
    assert_eq!(tabs[0].run_world(0.0, false).1[0], -4.0);
}

#[test]
fn a_bad_scene_names_its_place_and_leaves_the_running_one() {
    let mut page = Page::open(serve(None));
    page.drop_file("good.json", TWO_BALLS);
    page.run_world(1.0, false);
    assert_says(&page.drop_file("bad.json", TWO_BALLS.replace("velocity", "velocty"))["error"], "bad.json, line 2");
    assert_says(&page.drop_file("empty.json", "")["error"], "empty.json");
    let crowd = json!({"bodies": vec![json!({}); 20_001]});
    assert_says(&page.drop_file("crowd.json", crowd.to_string())["error"], "at most 20000 bodies");
    assert_eq!(page.run_world(0.5, false).1[0], -2.5);
}

#[test]
fn a_scene_from_the_page_reads_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (mesh, path) = (folder.path().join("shape.obj"), folder.path().join("scene.json"));
    std::fs::write(&mesh, TETRAHEDRON).unwrap();
    let part = json!({"type": "mesh", "file": mesh});
    let mut page = Page::open(serve(None));
    for body in [json!({"type": "compound", "parts": [part]}), part] {
        let text = json!({"bodies": [body]}).to_string();
        Scene::read("", &Document::parse(&text).unwrap(), &mut Loader::in_folder(folder.path())).unwrap();
        assert_says(&page.drop_file("scene.json", &text)["error"], "not among the files");
    }
    std::fs::write(&path, TWO_BALLS).unwrap();
    assert_says(&page.ask(json!({"type": "load", "name": path}))["error"], "no shipped scene");
}

#[test]
fn a_download_goes_on_bit_for_bit() {
    let address = serve(None);
    let [mut first, mut second] = [Page::open(address), Page::open(address)];
    first.ask(json!({"type": "load", "name": "diamond-and-square"}));
    first.run_world(60.0, true);
    let text = first.ask(json!({"type": "save"}))["text"].take();
    let utf16 =
        ["\u{feff}", text.as_str().unwrap()].concat().encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    second.drop_file("state.json", utf16);
    assert_eq!(first.run_world(1.0, false).1, second.run_world(1.0, false).1);
}

#[test]
fn a_click_goes_through_walls_to_the_nearest_body() {
    let mut page = Page::open(serve(None));
    let ball = |x: f64| json!({"type": "ball", "radius": 1, "position": [x, 0, 0]});
    let wall = json!({"type": "box", "half_extents": [1, 9, 9], "position": [-6, 0, 0], "fixed": true});
    page.drop_file("room.json", json!({"bodies": [wall, ball(3.0), ball(0.0)]}).to_string());
    let mut pick =
        |y: f64| page.ask(json!({"type": "pick", "from": [-20, y, 0], "to": [20, y, 0], "radius": 0}))["body"].take();
    assert_eq!([pick(0.0), pick(5.0), pick(10.0)], [json!(2), json!(0), json!(null)]);
}

#[test]
fn a_run_without_end_comes_back_behind() {
    let mut page = Page::open(serve(None));
    page.ask(json!({"type": "load", "name": "gas"}));
    let (frame, _) = page.run_world(1e6, false);
    assert_eq!(frame["progress"]["behind"], true);
    assert!(page.run_world(-1.0, false).0["progress"]["halt"].is_string());
}

#[test]
fn a_joint_is_sketched_until_it_breaks() {
    let mut page = Page::open(serve(None));
    let lamp = json!({"name": "lamp", "type": "ball", "radius": 1, "mass": 1});
    let hook = json!({"name": "hook", "type": "hinge", "a": "lamp", "anchor": [0, 3], "break_force": 5});
    let scene = json!({"gravity": [0, -10], "bodies": [lamp], "joints": [hook]});
    assert_eq!(page.drop_file("lamp.json", scene.to_string())["joints"], json!(["hook"]));
    let (start, _) = page.run_world(0.0, false);
    assert_eq!(start["joints"][0]["points"], json!([[0.0, 1.0], [0.0, 3.0], [0.0, 3.0], [0.0, 3.0]]));
    assert_near(&start["bounds"]["max"][1], 3.0);
    let (end, _) = page.run_world(0.1, false);
    assert_eq!((&end["joints"], &end["progress"]["events"][0]["kind"]), (&json!([]), &json!("joint_broke")));
}

#[test]
fn a_checkpoint_goes_on_bit_for_bit_in_a_new_tab() {
    let address = serve(None);
    let lamp = |name: &str, x: f64| json!({"name": name, "type": "ball", "radius": 1, "mass": 1, "position": [x, 0]});
    let hook = |a: &str, most: f64| json!({"type": "hinge", "a": a, "anchor": [0, 3], "break_force": most});
    let lamps = json!({
        "gravity": [0, -10], "bodies": [lamp("left", -3.0), lamp("right", 3.0)],
        "joints": [hook("left", 12.0), hook("right", 1e3)],
    });
    for (scene, joints) in [(lamps, 1), (scenes::named("diamond-and-square").unwrap(), 0)] {
        let [mut first, mut second] = [Page::open(address), Page::open(address)];
        let loaded = [&mut first, &mut second].map(|tab| tab.drop_file("scene.json", scene.to_string()));
        assert_eq!(loaded[0]["fingerprint"], loaded[1]["fingerprint"]);
        first.run_until(2.0);
        let checkpoint = first.ask(json!({"type": "checkpoint"}));
        assert_eq!(second.ask(json!({"type": "restore", "checkpoint": checkpoint})), json!({}));
        let [ahead, restored] = [&mut first, &mut second].map(|tab| tab.run_until(3.0));
        assert_eq!((&ahead.0["ledger"], &ahead.1), (&restored.0["ledger"], &restored.1));
        assert_eq!(restored.0["joints"].as_array().unwrap().len(), joints);
    }
}

#[test]
fn a_download_holds_the_meshes_that_its_scene_named() {
    let address = serve(None);
    let [mut first, mut second] = [Page::open(address), Page::open(address)];
    let part = json!({"type": "convex", "file": "shape.obj", "scale": 0.7, "position": [0.1, 0, 0]});
    let scene = json!({"bodies": [
        {"type": "mesh", "file": "meshes/shape.obj", "scale": 1.1, "velocity": [1, 0, 0], "spin": [0, 1, 2]},
        {"type": "point_cloud", "file": "shape.obj", "radius": 0.2, "position": [-3, 0, 0], "fixed": true},
        {"type": "compound", "parts": [part], "scale": 3, "position": [2, -0.5, -0.5], "fixed": true}]})
    .to_string();
    let files = [("scene.json", scene.as_bytes()), ("shape.obj", TETRAHEDRON.as_bytes())];
    first.send_files(json!({"type": "load_files"}), &files);
    first.run_until(0.5);
    let text = first.ask(json!({"type": "save"}))["text"].take();
    assert_eq!(second.drop_file("state.json", text.as_str().unwrap())["error"], json!(null));
    let [ahead, opened] = [&mut first, &mut second].map(|tab| tab.run_until(3.0));
    assert_ne!(ahead.0["ledger"]["collisions"], 0);
    assert_eq!(ahead.1, opened.1);
}

#[test]
fn the_inspector_finds_a_fixed_polygon_where_it_is_drawn() {
    let mut page = Page::open(serve(None));
    let plot = json!({"type": "polygon", "outer": [[10, 20], [12, 20], [12, 24], [10, 24]], "fixed": true});
    page.drop_file("plot.json", json!({"bodies": [plot]}).to_string());
    let frame = page.ask(json!({"type": "world", "selected": {"kind": "body", "index": 0}}));
    assert_near(&frame["inspection"]["center"][0], 11.0);
    assert_near(&frame["inspection"]["center"][1], 22.0);
}
