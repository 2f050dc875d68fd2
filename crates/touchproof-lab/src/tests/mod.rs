//! Every test talks to a real server of its own, as the page does.

mod check;
mod pair;
mod server;
mod world;

use std::net::{SocketAddr, TcpStream};
use std::thread;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::{Lab, Scene};

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";

fn serve(scene: Option<Scene>) -> SocketAddr {
    let lab = Lab::open(0, scene).unwrap();
    let address = lab.address();
    thread::spawn(|| lab.serve());
    address
}

struct Page(WebSocket<TcpStream>);

impl Page {
    fn try_open(address: SocketAddr) -> Option<Self> {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        Some(Self(tungstenite::client(format!("ws://{address}/socket"), stream).ok()?.0))
    }

    fn open(address: SocketAddr) -> Self {
        Self::try_open(address).unwrap()
    }

    fn exchange(&mut self, message: Message) -> (Value, Vec<f64>) {
        self.0.send(message).unwrap();
        let bytes = self.0.read().unwrap().into_data();
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (text, numbers) = rest.split_at(u64::from_le_bytes(*length) as usize);
        (serde_json::from_slice(text).unwrap(), numbers.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect())
    }

    fn ask(&mut self, request: Value) -> Value {
        self.exchange(request.to_string().into()).0
    }

    fn drop_file(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Value {
        self.send_files(json!({"type": "load_files"}), &[(name, contents.as_ref())])
    }

    fn send_files(&mut self, mut request: Value, files: &[(&str, &[u8])]) -> Value {
        request["files"] = files.iter().map(|(name, bytes)| json!({"name": name, "size": bytes.len()})).collect();
        let mut message = format!("{request}\0").into_bytes();
        message.extend(files.iter().flat_map(|file| file.1));
        self.exchange(message.into()).0
    }

    /// However many frames that takes.
    fn run_until(&mut self, time: f64) -> (Value, Vec<f64>) {
        let mut frame = self.run_world(0.0, false);
        while let Some(now) = frame.0["progress"]["time"].as_f64().filter(|&now| now < time) {
            frame = self.run_world(time - now, false);
            assert_eq!(frame.0["progress"]["halt"], json!(null));
        }
        frame
    }

    fn run_world(&mut self, seconds: f64, to_impact: bool) -> (Value, Vec<f64>) {
        self.exchange(json!({"type": "world", "run": run(seconds, to_impact)}).to_string().into())
    }
}

fn run(seconds: f64, to_impact: bool) -> Value {
    json!({"seconds": seconds, "to_impact": to_impact})
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-8, "{value} is not {expected}");
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "{text} does not say {words:?}");
}
