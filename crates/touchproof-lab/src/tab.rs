//! What one tab has: its own pair, world and check.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use touchproof_io::{Dimension, Document, Error, Loader, Result, SceneSpec, scenes};
use touchproof_selfcheck::{Selfcheck, Trials};

use crate::check::{self, Inspector};
use crate::clock::Now;
use crate::pair::{PairLab, Witness};
use crate::protocol::{MESSAGE_BYTES, Reply, Request, attached};
use crate::world::{RunningScene, Scene};

/// Small enough that nobody waits for it. It covers every constructed pair too.
const START_UP_CHECK: Selfcheck = Selfcheck { pairs: 200, seed: 1 };

/// What all tabs share. It never changes.
#[derive(Debug)]
pub struct SharedState {
    given: Option<Scene>,
    hello: Value,
    now: Now,
}

impl SharedState {
    /// Runs the self-check.
    pub fn new(trials: &Trials, given: Option<Scene>, now: Now) -> Result<Self, crate::Error> {
        let report = START_UP_CHECK.run(trials, &|_| ());
        if let Some(fault) = report.faults.into_iter().next() {
            return Err(crate::Error::Selfcheck(fault));
        }
        let listed = |name| {
            let scene = scenes::named(name)?;
            let is_flat = SceneSpec::from_json(&scene, &mut Loader::without_files()).ok()?.dimension == Dimension::Two;
            Some(json!({"name": name, "title": scene["name"], "dimension": if is_flat { 2 } else { 3 }}))
        };
        let hello = json!({
            "scenes": Value::from_iter(scenes::names().filter_map(listed)),
            "given": given.as_ref().map(Scene::name),
            "checked": report.constructed + report.seeded,
            "message_bytes": MESSAGE_BYTES,
        });
        Ok(Self { given, hello, now })
    }
}

/// All of the lab's logic, as bytes in and bytes out. It opens no socket, and no file that the page names.
pub struct Tab {
    shared: Arc<SharedState>,
    pair: Option<PairLab>,
    witness: Witness,
    world: Option<Box<dyn RunningScene>>,
    check: Option<Box<dyn Inspector>>,
}

impl Tab {
    /// Runs the self-check, for a tab that has no server. `now` is the time since any fixed moment.
    ///
    /// # Errors
    /// If the self-check fails.
    pub fn open(now: fn() -> Duration) -> Result<Self, crate::Error> {
        Ok(Self::sharing(Arc::new(SharedState::new(&Trials::honest(), None, now)?)))
    }

    pub(crate) fn sharing(shared: Arc<SharedState>) -> Self {
        Self { shared, pair: None, witness: Witness::new(), world: None, check: None }
    }

    /// The reply to a message from the page. A refusal is a reply like any other, and has changed nothing.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let mut halves = message.splitn(2, |&byte| byte == 0);
        let request = serde_json::from_slice(halves.next().unwrap_or_default()).map_err(Error::new);
        let outcome = request.and_then(|request| self.reply(request, halves.next().unwrap_or_default()));
        outcome.unwrap_or_else(|error| json!({"error": error.to_string()}).into()).into_bytes()
    }

    fn read(&mut self, name: &str, contents: &[u8], mut loader: Loader) -> Result<Reply> {
        let scene = Scene::read(name, &Document::from_reader(contents, name)?, &mut loader)?;
        Ok(self.load(&scene))
    }

    fn load(&mut self, scene: &Scene) -> Reply {
        self.world = Some(scene.show());
        scene.description().clone().into()
    }

    fn world(&mut self) -> Result<&mut Box<dyn RunningScene>> {
        self.world.as_mut().ok_or_else(|| Error::new("no scene is loaded"))
    }

    fn check(&mut self) -> Result<&mut Box<dyn Inspector>> {
        self.check.as_mut().ok_or_else(|| Error::new("no files are being checked"))
    }

    fn reply(&mut self, request: Request, attachments: &[u8]) -> Result<Reply> {
        let now = self.shared.now;
        Ok(match request {
            Request::Hello => self.shared.hello.clone().into(),
            Request::Pair { setup, checkpoint, run, tampered } => {
                if let Some(setup) = setup {
                    self.pair = Some(PairLab::new(setup, checkpoint)?);
                }
                let pair = self.pair.as_mut().ok_or_else(|| Error::new("no pair is set up"))?;
                pair.frame(run, now, &mut self.witness, tampered).into()
            }
            Request::Load { name } => {
                let scene = scenes::named(&name).ok_or_else(|| Error::new("no shipped scene has this name"))?;
                self.read(&name, scene.to_string().as_bytes(), Loader::without_files())?
            }
            Request::LoadGiven => {
                let shared = self.shared.clone();
                let given = shared.given.as_ref().ok_or_else(|| Error::new("the command line names no scene"))?;
                self.load(given.read_again()?.as_ref().unwrap_or(given))
            }
            Request::LoadFiles { files } => {
                let memory = attached(&files, attachments)?;
                let path = &files.first().ok_or_else(|| Error::new("there is no file"))?.name;
                self.read(&path.to_string_lossy(), memory.find(path)?.1, Loader::beside(path).within(Some(&memory)))?
            }
            Request::Checkpoint => json!(self.world()?.checkpoint()).into(),
            Request::Restore { checkpoint } => {
                self.world()?.restore(&checkpoint)?;
                json!({}).into()
            }
            Request::World { run, selected } => self.world()?.frame(run, now, selected),
            Request::Pick { from, to, radius } => json!({"body": self.world()?.pick(&from, &to, radius)}).into(),
            Request::Save => json!({"text": self.world()?.save()?}).into(),
            Request::Check { files, options } => {
                let (check, model) = check::read(&attached(&files, attachments)?, &options).map_err(Error::new)?;
                self.check = Some(check);
                model
            }
            Request::Findings { configuration } => self.check()?.findings(&configuration, now).map_err(Error::new)?,
            Request::Region { pair } => {
                Reply { value: json!({}), numbers: self.check()?.region(pair).map_err(Error::new)? }
            }
        })
    }
}
