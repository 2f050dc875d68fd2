use std::net::TcpStream;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use race::Timing;
use serde_json::{Value, json};
use touchproof_lab::Lab;
use tungstenite::{Message, WebSocket};

use super::Group;
use crate::report::Row;
use crate::run::Run;

pub const GROUP: Group =
    Group { name: "lab", about: "a frame of 1/60 s from the lab's server, asked for and decoded", run };

const FRAME_SECONDS: f64 = 1.0 / 60.0;
const FRAMES: usize = 600;
const DISC_RADIUS: f64 = 0.3;
const FASTEST: f64 = 3.0;
const WALL: f64 = 0.5;
/// The share of its energy that an elastic gas may have gained or lost, by its own ledger.
const DRIFT: f64 = 1e-12;
const NANOSECONDS: f64 = 1e9;

/// A disc in each cell of a grid, between four walls.
fn gas([columns, rows]: [u32; 2]) -> Value {
    let mut rng = fastrand::Rng::with_seed(1);
    let [x, y] = [columns, rows].map(|count| f64::from(count) / 2.0);
    let disc = |cell: u32| {
        let velocity = [(); 2].map(|()| FASTEST * (2.0 * rng.f64() - 1.0));
        let position = [f64::from(cell % columns) + 0.5 - x, f64::from(cell / columns) + 0.5 - y];
        json!({"type": "ball", "radius": DISC_RADIUS, "position": position, "velocity": velocity})
    };
    let wall =
        |half: [f64; 2], at: [f64; 2]| json!({"type": "box", "half_extents": half, "position": at, "fixed": true});
    let walls =
        [-1.0, 1.0].map(|side| [wall([WALL, y], [side * (x + WALL), 0.0]), wall([x, WALL], [0.0, side * (y + WALL)])]);
    json!({"bodies": (0..columns * rows).map(disc).chain(walls.into_iter().flatten()).collect::<Value>()})
}

fn ask(socket: &mut WebSocket<TcpStream>, message: Message) -> Result<Value> {
    socket.send(message)?;
    let reply = socket.read()?.into_data();
    let (length, rest) = reply.split_first_chunk().context("a reply is cut short")?;
    Ok(serde_json::from_slice(&rest[..u64::from_le_bytes(*length) as usize])?)
}

/// Asks for each frame as soon as the last has come. A frame is wrong if it is short of its time, or has drifted.
fn row(case: &str, socket: &mut WebSocket<TcpStream>, mut request: Value) -> Result<Row> {
    request["run"] = json!({"seconds": FRAME_SECONDS, "to_impact": false});
    let (mut times, mut wrong) = (Vec::new(), 0);
    for number in 1..=FRAMES {
        let began = Instant::now();
        let frame = ask(socket, request.to_string().into())?;
        times.push(began.elapsed().as_nanos() as f64);
        let [time, energy, imbalance] = ["/progress/time", "/ledger/now/energy", "/ledger/imbalance/energy"]
            .map(|path| frame.pointer(path).and_then(Value::as_f64).unwrap_or(f64::NAN));
        let is_right = (time / FRAME_SECONDS).round() == number as f64 && imbalance.abs() <= DRIFT * energy;
        wrong += usize::from(!is_right);
    }
    times.sort_by(f64::total_cmp);
    let rate = FRAMES as f64 * NANOSECONDS / times.iter().sum::<f64>();
    let notes = vec![("frames_a_second", rate), ("slowest_ns", times[FRAMES - 1])];
    let ours = Timing { best: times[0], median: times[FRAMES / 2] };
    Ok(Row { case: case.to_owned(), count: FRAMES, ours, peers: Vec::new(), wrong, notes })
}

fn run(run: &mut Run) -> Result<()> {
    let lab = Lab::open(0, None)?;
    let (address, stream) = (lab.address(), TcpStream::connect(lab.address())?);
    thread::spawn(|| lab.serve());
    stream.set_nodelay(true)?;
    let (mut socket, _) = tungstenite::client(format!("ws://{address}/socket"), stream)?;
    for (case, grid) in [("1,000 discs", [40, 25]), ("10,000 discs", [125, 80])] {
        if run.wants(case) {
            let scene = gas(grid).to_string();
            let request = json!({"type": "load_files", "files": [{"name": "gas", "size": scene.len()}]});
            ask(&mut socket, format!("{request}\0{scene}").into_bytes().into())?;
            run.report(row(case, &mut socket, json!({"type": "world"}))?)?;
        }
    }
    let case = "the pair, witnessed";
    if run.wants(case) {
        let piece = |vertices: Value, position: [f64; 2], speed: f64| {
            json!({
                "vertices": vertices, "position": position, "velocity": [speed, 0],
                "angle": 0, "spin": 0, "mass": 1, "pinned": false,
            })
        };
        let square = piece(json!([[-1, -1], [1, -1], [1, 1], [-1, 1]]), [-4.0, 0.5], 1.0);
        let diamond = piece(json!([[1, 0], [0, 1], [-1, 0], [0, -1]]), [0.0, 0.0], 0.0);
        let setup =
            json!({"type": "pair", "tampered": false, "setup": {"restitution": 1, "bodies": [square, diamond]}});
        ask(&mut socket, setup.to_string().into())?;
        run.report(row(case, &mut socket, json!({"type": "pair", "tampered": false}))?)?;
    }
    Ok(())
}
