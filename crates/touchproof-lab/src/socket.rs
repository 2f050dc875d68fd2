//! One tab's connection. The tab asks and the server replies, so nothing queues up for a tab that is slow or hidden.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::protocol::MESSAGE_BYTES;
use crate::tab::{Commons, Tab};

/// A tab that does not take its reply within this time is dropped. If it is still there, it reconnects.
const PATIENCE: Duration = Duration::from_secs(30);

pub async fn upgrade(State(commons): State<Arc<Commons>>, request: WebSocketUpgrade) -> Response {
    let Some(tab) = Tab::open(commons) else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The lab is open in too many tabs.\n").into_response();
    };
    request.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES).on_upgrade(|socket| converse(socket, tab))
}

async fn converse(mut socket: WebSocket, mut tab: Tab) {
    while let Some(received) = socket.recv().await {
        // The engine runs on another thread, so that one tab's heavy scene holds up no other tab.
        let work = match received {
            Ok(Message::Text(text)) => spawn_blocking(move || (tab.answer(&text), tab)),
            Ok(Message::Binary(file)) => spawn_blocking(move || (tab.open_file(&file), tab)),
            Ok(_) => continue,
            Err(_) => {
                let refusal = CloseFrame { code: close_code::POLICY, reason: "an oversized or broken message".into() };
                let _ = timeout(PATIENCE, socket.send(Message::Close(Some(refusal)))).await;
                return;
            }
        };
        let Ok((reply, returned)) = work.await else { return };
        tab = returned;
        if !matches!(timeout(PATIENCE, socket.send(Message::binary(reply))).await, Ok(Ok(()))) {
            return;
        }
    }
}
