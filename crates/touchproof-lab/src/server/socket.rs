//! One tab's connection. The tab asks and the server replies, so nothing queues up for a tab that is slow or hidden.

use std::net::TcpStream;

use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::protocol::MESSAGE_BYTES;
use crate::tab::Tab;

/// Answers the tab until it leaves. `already_read` is what came in behind its handshake.
pub fn converse(stream: &TcpStream, already_read: Vec<u8>, mut tab: Tab) {
    let limits = WebSocketConfig::default().max_message_size(Some(MESSAGE_BYTES)).max_frame_size(Some(MESSAGE_BYTES));
    let mut socket = WebSocket::from_partially_read(stream, already_read, Role::Server, Some(limits));
    loop {
        let reply = match socket.read() {
            Ok(Message::Text(text)) => tab.answer(text.as_bytes()),
            Ok(Message::Binary(bytes)) => tab.answer(&bytes),
            Ok(_) => continue,
            Err(_) => {
                let refusal = CloseFrame { code: CloseCode::Policy, reason: "an oversized or broken message".into() };
                // This fails where the tab has closed the connection itself.
                let _ = socket.close(Some(refusal));
                return;
            }
        };
        if socket.send(Message::binary(reply)).is_err() {
            return;
        }
    }
}
