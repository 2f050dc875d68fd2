//! The lab: a live page that shows why shapes touch and is checked as it runs, and the server behind it.
//!
//! ```no_run
//! let lab = touchproof_lab::Lab::open(0, None)?;
//! println!("http://{}/", lab.address());
//! lab.serve()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The messages between the page and the server are private to the two, which always come from the same build.

mod check;
mod checkpoint;
mod clock;
mod pair;
mod protocol;
#[cfg(feature = "server")]
mod server;
mod tab;
#[cfg(all(test, feature = "server"))]
mod tests;
mod world;

use std::io;

use touchproof_selfcheck::Fault;

#[cfg(feature = "server")]
pub use server::Lab;
#[doc(hidden)]
pub use tab::Tab;
pub use world::Scene;

/// Why the lab did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This build of the engine disagrees with the witness.
    #[error("the self-check failed: {}\nOn this pair, {}:\n{}", .0.promise, .0.detail, .0.pair)]
    Selfcheck(Fault),
    /// The port cannot be had.
    #[error("cannot listen on port {port}: {cause}")]
    Listen {
        /// The port that was asked for.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
}
