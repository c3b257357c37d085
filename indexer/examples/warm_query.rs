//! Times searches in a large generated library: `cargo run --release --example warm_query [SPECS]`.
//!
//! The specs get random vectors. The queries go through the real model, and the hits are read in full.

#![expect(clippy::disallowed_methods, clippy::print_stdout, reason = "this program is its own front end")]

use std::error::Error;
use std::fmt::Write;
use std::time::Instant;

use fastrand::Rng;
use specprobe_encoder::WIDTH;
use specprobe_formats::source::Loader;
use specprobe_indexer::embedder::{Builtin, EmbedError, Embedder, Hub, Role, Translation};
use specprobe_indexer::{Filter, IfBusy, Index, Progress};
use specprobe_store::Library;
use specprobe_types::Cancel;

const SPECS_A_FILE: usize = 500;
const VOCABULARY: f64 = 50_000.0;
const QUERIES: usize = 300;
/// The commonest words of the specs, and the words of the queries.
const COMMON: &str = "user report export table file error list order price search page account message date total \
                      invoice customer review plan week travel refund summary source chart email delete password";

fn main() -> Result<(), Box<dyn Error>> {
    let specs: usize = std::env::args().nth(1).map_or(Ok(100_000), |count| count.parse())?;
    let (scratch, mut random) = (tempfile::tempdir()?, Rng::with_seed(1));
    let root = scratch.path().canonicalize()?;
    let common: Vec<_> = COMMON.split_whitespace().collect();
    for first in (0..specs).step_by(SPECS_A_FILE) {
        let mut file = String::new();
        for number in first..specs.min(first + SPECS_A_FILE) {
            writeln!(file, "---\nid: s{number}\ngoal: {}\nacceptance:", sentence(&mut random, &common))?;
            (0..8).try_for_each(|_| writeln!(file, "- {}", sentence(&mut random, &common)))?;
        }
        std::fs::write(root.join(format!("{first}.yaml")), file)?;
    }

    let loader = Loader { library: root.join(".specprobe"), root, ..Loader::default() };
    let library = Library::open(&loader.library)?;
    let silent = Progress { on_progress: &|_, _, _| (), cancel: &Cancel::default() };
    library.add(&loader, std::slice::from_ref(&loader.root), false, &Default::default())?;
    let hub = Hub::new(&std::env::home_dir().ok_or("no home folder")?, |name| std::env::var(name).ok());
    let mut index = Index::open(&library, library.entries()?, silent)?;
    index.use_embedder(&library, Box::new(RandomForSpecs(Builtin::open(&hub, silent)?)), IfBusy::Wait, silent)?;

    let (mut whole, mut embedding) = (Vec::new(), Vec::new());
    for _ in 0..QUERIES {
        let query: Vec<_> = (0..6).map(|_| common[random.usize(..common.len())]).collect();
        let (query, start) = (query.join(" "), Instant::now());
        let found = index.search(&library, &[&query], &Filter::default(), 10)?;
        whole.push(start.elapsed());
        assert_eq!(found[0].hits.len(), specs.min(10));
        let start = Instant::now();
        index.embedder().ok_or("no embedder")?.embed(&[&query], Role::Query)?;
        embedding.push(start.elapsed());
    }
    println!("{} specs, {QUERIES} queries of six of their commonest words", index.entries().len());
    for (name, mut times) in [("a search", whole), ("of which embedding the query", embedding)] {
        times.sort();
        let [fastest, median, slow] = [0, QUERIES / 2, QUERIES * 95 / 100].map(|rank| times[rank]);
        println!("{name}: median {median:.1?}, fastest {fastest:.1?}, 95th percentile {slow:.1?}");
    }
    Ok(())
}

/// Sixteen words whose frequencies follow Zipf's law.
fn sentence(random: &mut Rng, common: &[&str]) -> String {
    let word = |_| {
        let rank = VOCABULARY.powf(random.f64()) as usize - 1;
        common.get(rank).map_or_else(|| format!("w{rank}"), |word| (*word).into())
    };
    (0..16).map(word).collect::<Vec<_>>().join(" ")
}

struct RandomForSpecs(Builtin);

impl Embedder for RandomForSpecs {
    fn identity(&self) -> String {
        "random".into()
    }

    /// Specs come in batches, and queries one by one.
    fn embed(&self, texts: &[&str], role: Role) -> Result<Vec<Vec<f32>>, EmbedError> {
        let random = |_| (0..WIDTH).map(|_| fastrand::f32() - 0.5).collect();
        if role == Role::Query { self.0.embed(texts, role) } else { Ok(texts.iter().map(random).collect()) }
    }

    fn translate(&self, texts: &[&str]) -> Result<Vec<Vec<Vec<Translation>>>, EmbedError> {
        self.0.translate(texts)
    }
}
