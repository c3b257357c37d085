//! Specs that say nearly the same thing in nearly the same words.
//!
//! Two specs' similarity is the share of their two-word phrases that both have. MinHash proposes the pairs worth
//! comparing, so the time grows with the number of specs and not with its square.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rayon::prelude::*;
use specprobe_store::{Entry, Library};
use specprobe_types::{Cancel, Spec};

use crate::error::Result;
use crate::passage::fields;
use crate::terms::terms;

/// A pair with this similarity is proposed 99 times in 100, and one with 0.8 all but always.
pub const LEAST_THRESHOLD: f32 = 0.6;
const BANDS: usize = 34;
const ROWS: usize = 4;
const SPECS_AT_ONCE: usize = 256;

#[derive(Clone, Debug)]
pub struct Duplicate<'a> {
    pub entry: &'a Entry,
    /// To the nearest of the others in its group that it was compared with.
    pub similarity: f32,
}

/// Groups of specs, the most alike first. Each member is within `threshold` of another.
pub fn duplicates<'a>(
    library: &Library,
    entries: &'a [Entry],
    threshold: f32,
    cancel: &Cancel,
) -> Result<Vec<Vec<Duplicate<'a>>>> {
    let mut sketches = Vec::new();
    for batch in entries.chunks(SPECS_AT_ONCE) {
        cancel.check()?;
        let documents = batch.iter().map(|entry| library.document(entry.key)).collect::<Result<Vec<_>, _>>()?;
        sketches.par_extend(documents.into_par_iter().map(|document| Sketch::of(&document?.spec)));
    }

    let mut groups: Vec<_> = (0..entries.len()).collect();
    let mut nearest = vec![0f32; entries.len()];
    let mut compared_with = vec![usize::MAX; entries.len()];
    let mut buckets = HashMap::<(usize, [u32; ROWS]), Vec<(usize, &Sketch)>>::new();
    for (this, sketch) in sketches.iter().enumerate().filter_map(|(this, sketch)| Some((this, sketch.as_ref()?))) {
        cancel.check()?;
        for band in sketch.least.as_chunks().0.iter().copied().enumerate() {
            let (bucket, mut is_represented) = (buckets.entry(band).or_default(), false);
            for &(other, other_sketch) in bucket.iter() {
                if group_of(&mut groups, other) != group_of(&mut groups, this) && compared_with[other] != this {
                    compared_with[other] = this;
                    if let Some(similarity) = sketch.similarity(other_sketch, threshold) {
                        let joined = group_of(&mut groups, this);
                        groups[joined] = group_of(&mut groups, other);
                        [this, other].into_iter().for_each(|spec| nearest[spec] = nearest[spec].max(similarity));
                    }
                }
                is_represented |= group_of(&mut groups, other) == group_of(&mut groups, this);
            }
            // One member of a group stands for it in a bucket, or a thousand copies would cost a million comparisons.
            if !is_represented {
                bucket.push((this, sketch));
            }
        }
    }

    let mut members = HashMap::<usize, Vec<Duplicate>>::new();
    for (spec, (entry, &similarity)) in entries.iter().zip(&nearest).enumerate().filter(|(_, (_, near))| **near > 0.0) {
        members.entry(group_of(&mut groups, spec)).or_default().push(Duplicate { entry, similarity });
    }
    let mut groups: Vec<_> = members.into_values().collect();
    let closest = |group: &[Duplicate]| group.iter().map(|member| member.similarity).fold(0.0, f32::max);
    groups.sort_by(|a, b| closest(b).total_cmp(&closest(a)).then_with(|| a[0].entry.id.cmp(&b[0].entry.id)));
    Ok(groups)
}

fn group_of(groups: &mut [usize], mut spec: usize) -> usize {
    while groups[spec] != spec {
        groups[spec] = groups[groups[spec]];
        spec = groups[spec];
    }
    spec
}

struct Sketch {
    /// The phrases' hashes, sorted.
    phrases: Vec<u32>,
    /// The least of them under each of many shuffles. Two specs agree on one as often as they are similar.
    least: [u32; BANDS * ROWS],
}

impl Sketch {
    /// The title is left out, since it may come from the path.
    fn of(spec: &Spec) -> Option<Self> {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let mut phrases = Vec::new();
        for terms in fields(spec).map(|(text, _)| terms(&text)) {
            phrases.extend(terms.windows(terms.len().clamp(1, 2)).map(|phrase| hasher.hash_one(phrase) as u32));
        }
        phrases.sort_unstable();
        phrases.dedup();
        let least = std::array::from_fn(|shuffle| {
            let factor = hasher.hash_one(shuffle) as u32 | 1;
            phrases.iter().map(|phrase| phrase.wrapping_mul(factor)).min().unwrap_or_default()
        });
        (!phrases.is_empty()).then_some(Self { phrases, least })
    }

    /// Nothing if it is below the threshold.
    fn similarity(&self, other: &Self, threshold: f32) -> Option<f32> {
        let agreeing = self.least.iter().zip(&other.least).filter(|(a, b)| a == b).count();
        // Five standard errors of the estimate.
        if agreeing as f32 / self.least.len() as f32 + 0.2 < threshold {
            return None;
        }
        let shared = self.phrases.iter().filter(|phrase| other.phrases.binary_search(phrase).is_ok()).count();
        let similarity = shared as f32 / (self.phrases.len() + other.phrases.len() - shared) as f32;
        (similarity >= threshold).then_some(similarity)
    }
}
