//! Cancelled work stops, and the next attempt goes on from where it stopped.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use specprobe_formats::source::Loader;
use specprobe_indexer::embedder::{Builtin, EmbedError, Embedder, Hub, Role};
use specprobe_indexer::{Filter, IfBusy, Index, IndexError, Progress, Stage};
use specprobe_store::Library;
use specprobe_types::Cancel;
use tempfile::TempDir;

const SPECS: u64 = 150;

fn library() -> (TempDir, Library) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let specs: String = (0..SPECS).map(|n| format!("---\nid: s{n}\ngoal: Describe item{n}\n")).collect();
    fs::write(root.join("specs.yaml"), specs).unwrap();
    let loader = Loader { library: root.join(".specprobe"), root, ..Loader::default() };
    let library = Library::open(&loader.library).unwrap();
    library.add(&loader, std::slice::from_ref(&loader.root), false, &Cancel::default()).unwrap();
    (folder, library)
}

/// Runs `work`, and cancels it at the first report that `stops` accepts. Also returns the last size reported.
fn until<T>(stops: impl Fn(Stage, u64) -> bool + Sync, work: impl FnOnce(Progress) -> T) -> (T, u64) {
    let (cancel, size) = (Cancel::default(), AtomicU64::new(0));
    let on_progress = |stage, done, total| {
        size.store(total, Ordering::Relaxed);
        if stops(stage, done) {
            cancel.cancel();
        }
    };
    (work(Progress { on_progress: &on_progress, cancel: &cancel }), size.into_inner())
}

fn open(library: &Library, progress: Progress) -> Result<Index, IndexError> {
    Index::open(library, library.entries()?, progress)
}

struct ByLength;

impl Embedder for ByLength {
    fn identity(&self) -> String {
        "by length".into()
    }

    fn embed(&self, texts: &[&str], _: Role) -> Result<Vec<Vec<f32>>, EmbedError> {
        Ok(texts.iter().map(|text| vec![1.0, text.len() as f32]).collect())
    }
}

#[test]
fn indexing_keeps_what_it_finished() {
    let (_folder, library) = library();
    let (stopped, _) = until(|_, done| done > 0, |progress| open(&library, progress));
    assert!(matches!(stopped, Err(IndexError::Cancelled)));
    let (index, left) = until(|_, _| false, |progress| open(&library, progress).unwrap());
    assert!(0 < left && left < SPECS, "{left} specs were left to index");
    assert_eq!(index.left_out(), 0);
    let found = index.search(&library, &["item0", "item149"], &Filter::default(), 1).unwrap();
    assert_eq!([&found[0].hits[0].entry.id, &found[1].hits[0].entry.id], ["s0", "s149"]);
}

#[test]
fn embedding_keeps_what_it_finished() {
    // A batch grows with the number of threads, and there must be several batches.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (_folder, library) = library();
        let (mut index, _) = until(|_, _| false, |progress| open(&library, progress).unwrap());
        let mut embed = |progress: Progress| index.use_embedder(&library, Box::new(ByLength), IfBusy::Wait, progress);
        assert!(matches!(until(|_, done| done > 0, &mut embed).0, Err(IndexError::Cancelled)));
        let left = until(|_, _| false, embed).0.unwrap() as u64;
        assert!(0 < left && left < SPECS, "{left} texts were left to embed");
        assert_eq!(index.without_vectors(), 0);
    });
}

#[test]
fn the_wait_for_another_process_ends() {
    let (_folder, library) = library();
    until(|_, _| false, |progress| open(&library, progress).unwrap());
    let lock = File::open(library.folder().join("index/keywords.lock")).unwrap();
    lock.lock().unwrap();
    let (stopped, _) = until(|stage, _| stage == Stage::Wait, |progress| open(&library, progress));
    assert!(matches!(stopped, Err(IndexError::Cancelled)));
}

#[test]
fn a_stalled_download_ends() {
    let (home, listener) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        assert!(client.read(&mut [0; 4096]).unwrap() > 0);
        client.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 1000\r\n\r\nthe start").unwrap();
        client
    });
    let hub = Hub::new(home.path(), |name| (name == "HF_ENDPOINT").then(|| endpoint.clone()));
    let (stopped, _) = until(|stage, _| stage == Stage::Download, |progress| Builtin::open(&hub, progress));
    assert!(matches!(stopped.map_err(IndexError::from), Err(IndexError::Cancelled)));
    server.join().unwrap();
}

#[test]
fn the_search_for_duplicates_stops() {
    let ((_folder, library), cancel) = (library(), Cancel::default());
    let entries = library.entries().unwrap();
    cancel.cancel();
    assert!(matches!(specprobe_indexer::duplicates(&library, &entries, 0.8, &cancel), Err(IndexError::Cancelled)));
}
