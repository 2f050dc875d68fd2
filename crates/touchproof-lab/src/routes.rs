//! The page's files, and who may ask for them.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

use crate::socket;
use crate::tab::Commons;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

const OWN_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn router(commons: Arc<Commons>) -> Router {
    let routes = Router::new().route("/socket", get(socket::upgrade)).fallback(get(file));
    routes.layer(middleware::from_fn(guard)).with_state(commons)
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

async fn guard(request: Request, next: Next) -> Response {
    if is_own(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "The lab answers only its own page, at the address that it printed.\n").into_response()
    }
}

async fn file(uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(file) = PAGE.get_file(path) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.contents()).into_response()
}
