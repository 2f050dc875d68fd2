use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::json;
use touchproof_selfcheck::Trials;
use tungstenite::Message;

use super::{Page, assert_says, serve};
use crate::protocol::MESSAGE_BYTES;
use crate::server::http::{HEAD_BYTES, MOST_TABS};
use crate::{Error, Lab};

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\n\
    Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

fn status(address: SocketAddr, path: &str, headers: &str) -> u16 {
    let (mut stream, mut line) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
    BufReader::new(stream).read_line(&mut line).unwrap();
    line.split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_failed_self_check_stops_the_lab() {
    let error = Lab::open_after(&Trials::tampered(), 0, None).unwrap_err();
    assert!(matches!(error, Error::Selfcheck(_)) && error.to_string().contains("two diamonds"), "{error}");
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let address = serve(None);
    assert!(address.ip().is_loopback());
    let own = format!("Host: {address}\r\n");
    for (headers, is_let_in) in [
        (own.clone(), true),
        (format!("{own}Origin: http://{address}\r\n"), true),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n".to_owned(), true),
        (String::new(), false),
        ("Host: foreign.invalid\r\n".to_owned(), false),
        ("Host: localhost.invalid\r\nOrigin: http://localhost.invalid\r\n".to_owned(), false),
        (format!("{own}Origin: http://foreign.invalid\r\n"), false),
        (format!("{own}Origin: http://127.0.0.1:9\r\n"), false),
        (format!("{own}Origin: null\r\n"), false),
    ] {
        let statuses = [status(address, "/", &headers), status(address, "/socket", &format!("{headers}{UPGRADE}"))];
        assert_eq!(statuses, if is_let_in { [200, 101] } else { [403, 403] }, "{headers}");
    }
    assert_eq!(["/main.js", "/../Cargo.toml", "/pair"].map(|path| status(address, path, &own)), [200, 404, 404]);
}

#[test]
fn each_request_gets_its_status_while_another_peer_says_nothing() {
    let address = serve(None);
    let _silent = TcpStream::connect(address).unwrap();
    let exchange = |start: &str, rest: &str| {
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "{start} HTTP/1.1\r\nHost: {address}\r\n{rest}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let (whole, head) = (exchange("GET /main.js?v=1", "\r\n"), exchange("HEAD /main.js", "\r\n"));
    assert_eq!(whole.strip_prefix(&head), Some(include_str!("../../page/main.js")));
    assert!(head.contains(&format!("content-length: {}\r\n", whole.len() - head.len())), "{head}");
    let endless = format!("Cookie: {}", "x".repeat(HEAD_BYTES as usize));
    for (start, rest, status) in [
        ("POST /", "Content-Length: 2\r\n\r\n{}", "405"),
        ("GET /socket", "\r\n", "400"),
        ("not a request", "\r\n", "400"),
        ("GET /", &endless, "400"),
    ] {
        assert_eq!(exchange(start, rest).split(' ').nth(1), Some(status), "{start}");
    }
}

#[test]
fn nonsense_gets_an_error_and_an_oversized_message_ends_only_its_own_tab() {
    let address = serve(None);
    let [mut page, mut other] = [Page::open(address), Page::open(address)];
    assert!(page.exchange("{".into()).0["error"].is_string());
    assert_says(&page.ask(json!({"type": "save"}))["error"], "no scene");
    let outcome = page.0.send(vec![b' '; MESSAGE_BYTES + 1].into()).and_then(|()| page.0.read());
    assert!(matches!(outcome, Err(_) | Ok(Message::Close(_))), "{outcome:?}");
    assert!(other.ask(json!({"type": "hello"}))["scenes"].is_array());
}

#[test]
fn a_tab_that_never_reads_holds_up_no_other() {
    let address = serve(None);
    let [mut deaf, mut other] = [Page::open(address), Page::open(address)];
    deaf.ask(json!({"type": "load", "name": "gas"}));
    // These replies come to far more than a socket holds.
    for _ in 0..2000 {
        deaf.0.send(json!({"type": "world"}).to_string().into()).unwrap();
    }
    other.0.get_ref().set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    other.ask(json!({"type": "load", "name": "gas"}));
    assert!((0..2000).all(|_| other.run_world(0.0, false).0["ledger"].is_object()));
}

#[test]
fn a_closed_tab_gives_up_all_that_it_had() {
    let address = serve(None);
    let mut tabs: Vec<Page> = (0..MOST_TABS).map(|_| Page::open(address)).collect();
    assert!(Page::try_open(address).is_none());
    tabs.pop();
    let retry = |_| {
        std::thread::sleep(Duration::from_millis(50));
        Page::try_open(address)
    };
    assert!((0..100).find_map(retry).is_some());
}
