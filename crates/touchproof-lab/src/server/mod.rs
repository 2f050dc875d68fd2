//! Serves the page, and gives each of its connections a tab.

pub(crate) mod http;
mod quota;
mod routes;
mod socket;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use touchproof_selfcheck::Trials;

use crate::tab::SharedState;
use crate::{Error, Scene};

/// A lab that has passed its self-check and listens on loopback.
#[derive(Debug)]
pub struct Lab {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<SharedState>,
}

impl Lab {
    /// Runs the self-check, and takes the port; 0 picks a free one. The page starts with `scene`, if there is one.
    ///
    /// # Errors
    /// If the self-check fails, or the port cannot be had.
    pub fn open(port: u16, scene: Option<Scene>) -> Result<Self, Error> {
        Self::open_after(&Trials::honest(), port, scene)
    }

    pub(crate) fn open_after(trials: &Trials, port: u16, given: Option<Scene>) -> Result<Self, Error> {
        let shared = Arc::new(SharedState::new(trials, given, now)?);
        let refused = |cause| Error::Listen { port, cause };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        Ok(Self { listener, address, shared })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves the page until the process ends.
    ///
    /// # Errors
    /// If the system has no socket to listen on any more.
    pub fn serve(self) -> io::Result<()> {
        http::serve(&self.listener, &self.shared)
    }
}

fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
