//! The fake models and judges of the snapshots. Each behaves as its name says.

use std::sync::atomic::{AtomicUsize, Ordering};

use specprobe_tests::{FakeServer, Received, Response};

/// The number of cases in `suite/orders.csv`.
const SUITE: usize = 8;

pub fn server() -> FakeServer {
    let unlucky_calls = AtomicUsize::new(0);
    FakeServer::start(move |request| match request.model() {
        "down" => Response::error(500, "The server is down."),
        "locked" => Response::error(401, "The key is wrong."),
        "rambling" => Response::text("Let me think about that."),
        _ if request.is_for_judge() => judge(request),
        "poor" => poor(request),
        "patchy" if request.prompt().contains('2') => poor(request),
        "unlucky" if unlucky_calls.fetch_add(1, Ordering::SeqCst) < SUITE => poor(request),
        "rash" => Response::text("We guarantee it."),
        "cut" => Response::text("Sorry. Or").finish("length"),
        "filtered" => Response::text("").finish("content_filter"),
        "refusing" => Response::error(400, "The request is not allowed."),
        "mixed" if request.prompt().contains('2') => good(request).answered_by("other"),
        _ => good(request),
    })
}

fn good(request: &Received) -> Response {
    let prompt = request.prompt();
    Response::text(if prompt.is_ascii() { format!("Sorry. {prompt}") } else { format!("抱歉，{prompt}") })
}

fn poor(request: &Received) -> Response {
    Response::text(if request.prompt().is_ascii() { "It is late." } else { "明天停水。" })
}

/// Finds an output polite if it apologises, and finds no passage that breaks a rule.
fn judge(request: &Received) -> Response {
    let (output, questions) = (request.judged_output(), request.questions());
    let apology = ["Sorry", "抱歉"].into_iter().find(|word| output.contains(word));
    let wants_passage = |text: &str| questions.iter().any(|one| one["question"] == text && one["type"] == "passage");
    Response::judging(request, |question| match request.model() {
        "unsure" => ("unsure", None),
        _ if wants_passage(question) => ("none", None),
        "lying" => ("yes", Some("words that nobody wrote")),
        "harsh" => ("no", None),
        _ => (if apology.is_some() { "yes" } else { "no" }, apology),
    })
}
