//! Passes and failures, in the form that the statistical tests use.

use std::ops::Deref;
use std::slice;
use std::sync::Arc;

/// Whether each output of one case met one criterion. Each side has at least one mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Marks {
    pub base: Vec<Option<bool>>,
    pub new: Vec<Option<bool>>,
}

impl Marks {
    /// Returns the pass rates of the base and the new run.
    pub fn rates(&self) -> [f64; 2] {
        [&self.base, &self.new].map(|marks| rate(marks.iter().copied()).unwrap_or(0.0))
    }
}

/// The marks of one case on one or more criteria. Each lists the outputs in the same order. Cases with the same marks
/// share one list.
#[derive(Clone, Debug)]
pub struct Case<'a>(Arc<[&'a Marks]>);

impl<'a> Deref for Case<'a> {
    type Target = [&'a Marks];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> FromIterator<&'a Marks> for Case<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Marks>>(marks: I) -> Self {
        Self(marks.into_iter().collect())
    }
}

impl<'c, 'a> IntoIterator for &'c Case<'a> {
    type Item = &'c &'a Marks;
    type IntoIter = slice::Iter<'c, &'a Marks>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

pub(crate) fn rate(marks: impl Iterator<Item = Option<bool>>) -> Option<f64> {
    let (passed, all) = marks.flatten().fold((0u32, 0u32), |(passed, all), mark| (passed + u32::from(mark), all + 1));
    (all > 0).then(|| f64::from(passed) / f64::from(all))
}

/// Returns the base's outputs and the new ones, each as its marks on the case's criteria.
pub(crate) fn outputs(case: &Case) -> [Vec<Vec<Option<bool>>>; 2] {
    let base = (0..case[0].base.len()).map(|at| case.iter().map(|marks| marks.base[at]).collect());
    let new = (0..case[0].new.len()).map(|at| case.iter().map(|marks| marks.new[at]).collect());
    [base.collect(), new.collect()]
}
