//! Exact distributions of sums of integers.

use statrs::function::factorial::ln_binomial;

/// Smaller probabilities are dropped, which keeps a distribution within about ten standard deviations of its mean.
const NEGLIGIBLE: f64 = 1e-22;

#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// The sum whose probability is `chances[0]`.
    pub least: usize,
    pub chances: Vec<f64>,
}

impl Distribution {
    pub fn certain(sum: usize) -> Self {
        Self { least: sum, chances: vec![1.0] }
    }

    /// Returns the distribution of the sum of `draws` of the `sorted` scores, drawn without replacement.
    pub fn of_draws(sorted: &[usize], draws: usize) -> Self {
        // Equal scores are processed together. The index here is the number of draws still to be made.
        let mut by_draws_left = vec![Self::default(); draws + 1];
        by_draws_left[draws] = Self::certain(0);
        let mut undealt = sorted.len();
        for equals in sorted.chunk_by(|a, b| a == b) {
            let others = undealt - equals.len();
            let mut next = vec![Self::default(); draws + 1];
            for (left, sums) in by_draws_left.iter().enumerate().filter(|(_, sums)| !sums.chances.is_empty()) {
                for taken in left.saturating_sub(others)..=left.min(equals.len()) {
                    let ways = ln_choose(equals.len(), taken) + ln_choose(others, left - taken);
                    next[left - taken].add(sums, taken * equals[0], (ways - ln_choose(undealt, left)).exp());
                }
            }
            by_draws_left = next.into_iter().map(Self::trimmed).collect();
            undealt = others;
        }
        by_draws_left.swap_remove(0)
    }

    /// Returns the distribution of the sum of this and an independent `other`.
    pub fn convolve(&self, other: &Self) -> Self {
        let chances = vec![0.0; self.chances.len() + other.chances.len() - 1];
        let mut sum = Self { least: self.least + other.least, chances };
        for (value, &chance) in (other.least..).zip(&other.chances) {
            sum.add(self, value, chance);
        }
        sum.trimmed()
    }

    /// Adds `weight` times the probabilities of `part`, shifted up by `shift`.
    fn add(&mut self, part: &Self, shift: usize, weight: f64) {
        if weight < NEGLIGIBLE {
            return;
        }
        let least = part.least + shift;
        if self.chances.is_empty() {
            self.least = least;
        } else if least < self.least {
            self.chances.splice(..0, std::iter::repeat_n(0.0, self.least - least));
            self.least = least;
        }
        let start = least - self.least;
        self.chances.resize(self.chances.len().max(start + part.chances.len()), 0.0);
        for (total, chance) in self.chances[start..].iter_mut().zip(&part.chances) {
            *total += weight * chance;
        }
    }

    fn trimmed(mut self) -> Self {
        let matters = |chance: &f64| *chance >= NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(matters).map_or(0, |last| last + 1));
        self.least += self.chances.drain(..self.chances.iter().position(matters).unwrap_or(0)).count();
        self
    }
}

fn ln_choose(all: usize, some: usize) -> f64 {
    ln_binomial(all as u64, some as u64)
}
