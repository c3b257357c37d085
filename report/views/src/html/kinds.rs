//! The kinds of case that a reader can choose among, such as those that got worse.

use specprobe_messages::{UiText, tr};
use specprobe_types::record::Run;

/// Bit flags about one criterion of one case. Failures in the base run do not set any.
pub type Traits = u32;

pub const MUST: Traits = 1;
pub const WORSE: Traits = 1 << 1;
pub const BETTER: Traits = 1 << 2;
pub const FAILED: Traits = 1 << 3;
pub const UNSCORED: Traits = 1 << 4;
/// Its repeats disagree.
pub const UNSTEADY: Traits = 1 << 5;
pub const LABELLED: Traits = 1 << 6;
pub const PASSED: Traits = 1 << 7;
const FIRST_ALONE: usize = 8;
/// The page's script treats the bits as a signed 32-bit integer.
const LAST_BIT: usize = 30;

/// Returns the bit that says that this column's run fails and every other passes.
pub fn alone(column: usize) -> Traits {
    if FIRST_ALONE + column <= LAST_BIT { 1 << (FIRST_ALONE + column) } else { 0 }
}

/// The cases in which some criterion has one of the traits `any`, and no criterion has one of `none`.
pub struct Kind {
    /// The name that is used in addresses.
    pub name: String,
    pub title: UiText,
    pub any: Traits,
    pub none: Traits,
}

impl Kind {
    /// `columns` are the names of `runs`.
    pub fn all(runs: &[Run], columns: &[String]) -> Vec<Self> {
        let usual = [
            ("must", tr!(page_kind_must), MUST, 0),
            ("worse", tr!(page_kind_worse), WORSE, 0),
            ("better", tr!(page_kind_better), BETTER, 0),
            ("failed", tr!(page_kind_failed), FAILED, 0),
            ("unscored", tr!(page_kind_unscored), UNSCORED, 0),
            ("unsteady", tr!(page_kind_unsteady), UNSTEADY, 0),
            ("passed", tr!(page_kind_passed), PASSED, FAILED | UNSCORED),
            ("labelled", tr!(page_kind_labelled), LABELLED, 0),
        ];
        let usual = usual.map(|(name, title, any, none)| Self { name: name.into(), title, any, none });
        let only = |(column, (run, name)): (usize, (&Run, &String))| Self {
            name: Self::only(run),
            title: tr!(page_kind_only, run = name),
            any: alone(column),
            none: 0,
        };
        usual.into_iter().chain(runs.iter().zip(columns).enumerate().filter(|_| runs.len() > 2).map(only)).collect()
    }

    /// Names the kind of the cases that only this run fails.
    pub fn only(run: &Run) -> String {
        format!("only-{}", run.id)
    }

    pub fn has(&self, traits: Traits) -> bool {
        traits & self.any != 0 && traits & self.none == 0
    }
}
