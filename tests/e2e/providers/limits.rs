//! Servers that limit concurrent calls. Pacing under a quota is tested with a simulated clock, next to its code.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use specprobe_tests::{FakeServer, Response};

use super::{RUN, served};
use crate::models::totals;

#[test]
fn a_rate_limit_that_names_no_wait_does_not_use_up_the_retries() {
    let server = FakeServer::start(|request| match request.index {
        4..7 => Response::raw(429, "Too many requests"),
        _ => Response::text("hello"),
    });
    let run = served(6, &server).run(&format!("{RUN} openai:m --retries 1 --concurrency 1")).exits(0);
    assert_eq!(run.json()["totals"], totals(6, 0, 0));
}

#[test]
fn a_server_whose_slots_share_a_cache_is_sent_fewer_calls_at_once() {
    let (in_flight, arrived) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let server = FakeServer::start(move |_| {
        let (others, number) = (in_flight.fetch_add(1, Ordering::SeqCst), arrived.fetch_add(1, Ordering::SeqCst));
        std::thread::sleep(Duration::from_millis(30));
        let was_alone = others == 0 && arrived.load(Ordering::SeqCst) == number + 1;
        in_flight.fetch_sub(1, Ordering::SeqCst);
        if was_alone { Response::text("hello") } else { Response::error(500, "Context size has been exceeded.") }
    });
    let run = served(12, &server).run(&format!("{RUN} llamacpp:m --retries 1")).exits(0);
    assert_eq!(run.json()["totals"], totals(12, 0, 0));
}
