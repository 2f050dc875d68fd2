//! Moves a world's clock for one frame, within a budget of real time.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use touchproof::{BodyId, Event, StallCause, Vector, World};

use crate::protocol::point;

/// A scene that needs longer for a frame runs slower instead, and skips nothing.
pub const FRAME_BUDGET: Duration = Duration::from_millis(40);
const SEARCH_BUDGET: Duration = Duration::from_secs(1);
/// A frame reports only the latest events.
const MOST_EVENTS: usize = 24;

/// The wall clock, as the time since any fixed moment. WebAssembly has none of its own.
pub type Now = fn() -> Duration;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    seconds: f64,
    to_impact: bool,
    /// Where no impact comes, it stops when a lasting contact ends.
    #[serde(default)]
    or_parting: bool,
}

#[derive(Default)]
struct Progress<V> {
    events: VecDeque<Event<V>>,
    has_stopped: bool,
    has_parted: bool,
    is_behind: bool,
    halt: Option<String>,
}

/// Runs the world, if there is a run, and reports what happened.
pub fn advance<V: Vector>(world: &mut World<V>, run: Option<Run>, now: Now) -> Value {
    let progress = match run {
        None => Progress::default(),
        Some(run) if run.to_impact => to_next_impact(world, run, now),
        Some(run) => within(FRAME_BUDGET, world, run, now, |_| false),
    };
    let events: Value = progress.events.iter().filter_map(event_json).collect();
    json!({"time": world.time(), "events": events, "behind": progress.is_behind, "halt": progress.halt})
}

/// The search runs on a copy, so that where there is no impact the bodies have not flown out of sight.
fn to_next_impact<V: Vector>(world: &mut World<V>, run: Run, now: Now) -> Progress<V> {
    let search = |stops: fn(&Event<V>) -> bool| {
        let mut ahead = world.clone();
        let mut progress = within(SEARCH_BUDGET, &mut ahead, run, now, stops);
        if progress.has_stopped {
            // Whatever else happens in that instant is part of this step, so that the next one moves the clock.
            let rest = within(FRAME_BUDGET, &mut ahead, Run { seconds: 0.0, ..run }, now, |_| false);
            progress.events.extend(rest.events);
        }
        (progress, ahead)
    };
    let (mut progress, mut ahead) = search(|event| matches!(event, Event::Impact(_)));
    if run.or_parting && progress.has_parted && !progress.has_stopped {
        (progress, ahead) = search(|event| matches!(event, Event::ContactEnded { .. }));
    }
    if progress.has_stopped || progress.halt.is_some() {
        *world = ahead;
        return progress;
    }
    if progress.is_behind {
        *world = ahead;
        let halt = "No impact has come yet, and this scene is slow. Step again to look further.".to_owned();
        return Progress { halt: Some(halt), ..progress };
    }
    let halt = format!("There is no impact in the next {:.0} seconds.", run.seconds);
    Progress { halt: Some(halt), ..Progress::default() }
}

fn within<V: Vector>(
    budget: Duration,
    world: &mut World<V>,
    run: Run,
    now: Now,
    stops: fn(&Event<V>) -> bool,
) -> Progress<V> {
    let (began, end, mut progress) = (now(), world.time() + run.seconds, Progress::default());
    let report = |event: &Event<V>| {
        if progress.events.len() == MOST_EVENTS {
            progress.events.pop_front();
        }
        progress.events.push_back(*event);
        progress.has_stopped |= stops(event);
        progress.has_parted |= matches!(event, Event::ContactEnded { .. });
        if progress.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match world.advance_while(end, report, || now() < began + budget) {
        Err(stall) if stall.cause == StallCause::Interrupted => progress.is_behind = true,
        Err(stall) => progress.halt = Some(format!("The world {stall}.")),
        Ok(()) => {}
    }
    progress
}

fn event_json<V: Vector>(event: &Event<V>) -> Option<Value> {
    let (kind, time, bodies) = match *event {
        Event::Impact(impact) => ("impact", impact.time, impact.bodies),
        Event::ContactBegan { time, bodies, .. } => ("contact_began", time, bodies),
        Event::ContactEnded { time, bodies, .. } => ("contact_ended", time, bodies),
        Event::SensorEntered { time, sensor, body, .. } => ("sensor_entered", time, [sensor, body]),
        Event::SensorLeft { time, sensor, body, .. } => ("sensor_left", time, [sensor, body]),
        Event::JointBroke { time, joint, .. } => {
            return Some(json!({"kind": "joint_broke", "time": time, "bodies": [], "joint": joint.index()}));
        }
        _ => return None,
    };
    let mut fields = json!({"kind": kind, "time": time, "bodies": bodies.map(BodyId::index)});
    if let Event::Impact(impact) = event {
        fields["point"] = point(impact.point);
    }
    Some(fields)
}
