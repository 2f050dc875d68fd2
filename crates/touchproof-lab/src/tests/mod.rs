//! Every test talks to a real server of its own, as the page does.

mod pair;
mod server;
mod world;

use std::net::{SocketAddr, TcpStream};
use std::thread;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::{Lab, Scene};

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
        self.exchange([name.as_bytes(), &[0], contents.as_ref()].concat().into()).0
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
