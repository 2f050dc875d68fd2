//! The page's files, and who may ask for them.

use include_dir::{Dir, include_dir};
use tungstenite::http::uri::Authority;
use tungstenite::http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode, header};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

const OWN_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub type Page = Response<&'static [u8]>;

pub enum Route {
    Socket,
    Page(Page),
}

pub fn route(request: &Request<()>) -> Route {
    Route::Page(if !is_own(request.headers()) {
        refusal(StatusCode::FORBIDDEN, "The lab answers only its own page, at the address that it printed.\n")
    } else if ![Method::GET, Method::HEAD].contains(request.method()) {
        let mut page = refusal(StatusCode::METHOD_NOT_ALLOWED, "");
        page.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET,HEAD"));
        page
    } else if request.uri().path() == "/socket" {
        return Route::Socket;
    } else {
        file(request.uri().path())
    })
}

pub fn refusal(status: StatusCode, text: &'static str) -> Page {
    let mut page = page("text/plain; charset=utf-8", text.as_bytes());
    *page.status_mut() = status;
    page
}

/// Another site can make a browser call here: by a name of its own that leads to loopback, which shows in `Host`, or
/// from a page of its own, which shows in `Origin`. Any port will do, so that the lab works through a tunnel.
fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
        return false;
    };
    OWN_NAMES.iter().any(|name| name.eq_ignore_ascii_case(host.host()))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

fn file(path: &str) -> Page {
    let path = path.strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(file) = PAGE.get_file(path) else { return refusal(StatusCode::NOT_FOUND, "") };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("html") => "text/html",
        _ => "application/octet-stream",
    };
    page(kind, file.contents())
}

fn page(kind: &'static str, body: &'static [u8]) -> Page {
    let mut page = Response::new(body);
    page.headers_mut().insert(header::CONTENT_LENGTH, body.len().into());
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONNECTION, "close"),
    ] {
        page.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    page
}
