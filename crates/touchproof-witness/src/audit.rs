//! Holds overlap tests to the oracle. The tests come in as values, so a wrong one needs no switch in any real code.
//!
//! ```
//! use touchproof_witness::audit::{Trial, audit};
//! use touchproof_witness::cases;
//!
//! let optimist = Trial::<2>::new("always a hit", |_| Some(true));
//! let caught = cases::constructed().iter().find_map(|case| audit(&case.pair, [&optimist]).unwrap());
//! assert!(!caught.unwrap().touching);
//! ```

use std::fmt;

use crate::{Error, Pair, cases};

type Test<const D: usize> = dyn Fn(&Pair<D>) -> Option<bool> + Send + Sync;

/// An overlap test under trial.
pub struct Trial<const D: usize> {
    name: String,
    test: Box<Test<D>>,
}

impl<const D: usize> Trial<D> {
    /// `test` says whether a pair touches, or `None` for shapes that it does not cover.
    pub fn new(name: impl Into<String>, test: impl Fn(&Pair<D>) -> Option<bool> + Send + Sync + 'static) -> Self {
        Self { name: name.into(), test: Box::new(test) }
    }

    /// The name that findings use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the test says of a pair.
    pub fn verdict(&self, pair: &Pair<D>) -> Option<bool> {
        (self.test)(pair)
    }

    /// A simpler pair that this test also gets wrong.
    pub fn shrink(&self, finding: &Finding<D>) -> Finding<D> {
        let fails = |pair: &Pair<D>| audit(pair, [self]).ok().flatten();
        fails(&cases::shrink(&finding.pair, |pair| fails(pair).is_some())).unwrap_or_else(|| finding.clone())
    }
}

impl<const D: usize> fmt::Debug for Trial<D> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Trial").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A pair on which a test and the oracle disagree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding<const D: usize> {
    /// The name of the test.
    pub test: String,
    /// The offending pair.
    pub pair: Pair<D>,
    /// The oracle's verdict. The test said the opposite.
    pub touching: bool,
}

impl<const D: usize> fmt::Display for Finding<D> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (said, truth) = if self.touching { ("apart", "touch") } else { ("touching", "are apart") };
        write!(out, "{} says {said}, but the shapes {truth}", self.test)
    }
}

/// The first of the tests that gets the pair wrong, if any does.
pub fn audit<'a, const D: usize>(
    pair: &Pair<D>,
    trials: impl IntoIterator<Item = &'a Trial<D>>,
) -> Result<Option<Finding<D>>, Error> {
    let touching = pair.touches()?;
    let wrong = trials.into_iter().find(|trial| trial.verdict(pair) == Some(!touching));
    Ok(wrong.map(|trial| Finding { test: trial.name.clone(), pair: pair.clone(), touching }))
}
