//! Rigid-body dynamics: event-driven in flight, time-stepped in lasting contact.
//!
//! A *ballistic* body follows a closed-form trajectory from one impact to the next, as in event-driven molecular
//! dynamics. Once its bounces die down it becomes *stepped*, and a constraint solver sets its velocity at each step. A
//! jointed body always is. Either way it stores its state at its last event, so reading a world never changes it.
//!
//! [`World`] is made of parts that own their fields. No part sees the world: it borrows the parts that it needs, most
//! often the read-only ones as a `View`. Only `step`, `edit` and `snapshot` change several parts at once.
//!
//! | part | holds |
//! |---|---|
//! | `Settings`, `Clock` | gravity and default coefficients; the time |
//! | `BodySet` | each body's record and trajectory |
//! | `JointSet` | each joint's frames and latest forces |
//! | `BroadPhase` | fat spheres and neighbour lists |
//! | `MeshCaches` | what is known of the triangles of neighbouring meshes |
//! | `Schedule` | the event queue, and the time of the next step |
//! | `ImpactSolver` | the impact being solved |
//! | `ContactSolver` | the stepped bodies, and the step being solved |
//! | `Reports` | events for the user, and sensor overlaps |
//! | [`Ledger`] | where energy and momentum went |

mod body;
mod broad_phase;
mod clock;
mod constraint;
mod contact;
mod edit;
mod edit_joints;
mod event;
mod impact;
mod joint;
mod ledger;
mod queries;
mod reports;
mod schedule;
mod settings;
mod snapshot;
mod solver;
mod step;
mod view;
mod world;

pub use body::{Body, BodyBuilder, Mobility};
pub use event::{BodyId, Contact, Event, Impact, Overlap, Stall, StallCause};
pub use impact::{Bounce, bounce};
pub use joint::{Joint, JointId, JointKind};
pub use ledger::{Ledger, Totals};
pub use queries::QueryFilter;
pub use settings::WorldBuilder;
pub use world::World;
