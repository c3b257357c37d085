//! Passes and failures, in the form that the statistical tests use.

/// Whether each output of one case met one criterion. Each side has at least one mark.
#[derive(Clone, Debug)]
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

/// The marks of one case on one or more criteria. Each lists the outputs in the same order.
pub type Case<'a> = Vec<&'a Marks>;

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
