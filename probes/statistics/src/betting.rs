//! A sequential test for a drop, which may be checked after every case.
//!
//! Each case multiplies a stake by a factor whose mean is 1 if the case's outputs are exchangeable between the runs. By
//! Ville's inequality, the probability that the stake ever reaches 1/alpha is then at most alpha.

use super::distribution::Distribution;
use super::marks::Case;
use super::permutation::exchangeable;

/// The drops in the log odds of a pass that are bet on. Each gets an equal stake.
const TILTS: [f64; 4] = [0.4, 0.8, 1.4, 2.2];

#[derive(Clone, Debug, Default)]
pub struct Bet {
    /// The logarithm of each stake's growth factor.
    growth: [f64; TILTS.len()],
}

impl Bet {
    /// Multiplies each stake by the likelihood ratio of the case's new outputs under that stake's tilt.
    pub fn add(&mut self, case: &Case) {
        for (_, [base, new]) in exchangeable(case) {
            let mut scores = [base.as_slice(), &new].concat();
            scores.sort_unstable();
            let null = Distribution::of_draws(&scores, new.len());
            let excess = new.iter().sum::<usize>() as f64 - null.least as f64;
            for (growth, tilt) in self.growth.iter_mut().zip(TILTS) {
                let weighed = (0u32..).zip(&null.chances).map(|(sum, chance)| chance * (-tilt * f64::from(sum)).exp());
                *growth -= tilt * excess + weighed.sum::<f64>().ln();
            }
        }
    }

    /// Returns what a stake of 1 is now worth.
    pub fn wealth(&self) -> f64 {
        self.growth.iter().map(|growth| growth.exp()).sum::<f64>() / TILTS.len() as f64
    }
}
