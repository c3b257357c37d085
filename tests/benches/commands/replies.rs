//! What a model says to the commands that write something.

use serde_json::{Map, Value, json};
use specprobe_tests::{Received, Response};

use crate::inputs::Writer;

/// Returns the reply that has the most of the fields in the request's schema, and no others.
pub fn fitting(request: &Received) -> Option<Response> {
    let fields = request.body["response_format"]["json_schema"]["schema"]["properties"].as_object()?;
    let mut writer = Writer::new(request.index as u64);
    let replies =
        spec(&mut writer).into_iter().chain(scenarios(&mut writer)).chain([proposal(), steps(), revision(), summary()]);
    let fits = |reply: &Map<_, _>| reply.keys().all(|field| fields.contains_key(field));
    let fitting = replies.filter(|reply| reply.as_object().is_some_and(fits));
    fitting.max_by_key(|reply| reply.as_object().map(Map::len)).map(Response::text)
}

/// For `new`: its questions, then its draft.
fn spec(writer: &mut Writer) -> [Value; 2] {
    let mut question = || json!({"question": writer.sentence(0, 8), "options": writer.sentences(0, 3)});
    let signs = ["more_than_five_turns", "three_or_more_subtasks", "fixed_output_format", "errors_cascade"];
    let interview = json!({
        "restatement": "A report on late parcels.",
        "questions": [question(), question(), question()],
        "signs": Value::from_iter(signs.map(|sign| (sign, true))),
    });
    let lists = ["inputs", "outputs", "constraints", "acceptance", "risks", "tasks"].map(|list| {
        (list, Value::from_iter(writer.sentences(0, 4).iter().map(|text| json!({"text": text, "quote": ""}))))
    });
    let mut draft = Value::from_iter(lists);
    draft["goal"] = "Report on the parcels that were late last month".into();
    [interview, draft]
}

/// For `scenarios`: the story, the scenarios, then the review.
fn scenarios(writer: &mut Writer) -> [Value; 3] {
    let story = json!({"story": writer.sentence(0, 30), "rules": writer.sentences(0, 3), "features": ["Refund"]});
    let mut path = || {
        let [name, given, when, then, verify] = std::array::from_fn(|_| writer.sentence(0, 8));
        json!({"name": name, "given": [given], "when": [when], "then": [then], "verify": verify})
    };
    let features = json!([{"name": "Refund", "happy": path(), "failing": [path(), path()]}]);
    [story, json!({"features": features}), json!({"findings": [], "features": features})]
}

/// For `revise`.
fn revision() -> Value {
    let (text, quote) = ("At most 500 words", "Allow 500 words");
    json!({"edits": [{"action": "add", "field": "acceptance", "number": 0, "text": text, "quote": quote}]})
}

/// For `chat`, when it summarises its earlier turns.
fn summary() -> Value {
    json!({"summary": "The deliveries are being collected."})
}

/// For `probes --model`.
fn proposal() -> Value {
    let question = |n| json!({"ask": format!("Does paragraph {n} keep to the subject?"), "expect": "yes", "fail": {"text": "No."}});
    let (loophole, questions) = (json!({"text": "No."}), Value::from_iter((1..=4).map(question)));
    json!({"values": [], "pass": [], "audits": [], "checks": [], "loophole": loophole, "questions": questions})
}

/// For `steps`, on the parking example.
fn steps() -> Value {
    let code = "import behave
from carpark import fees

@behave.given('a car that was parked for {stay:d} minutes')
def arrive(context, stay):
    context.stay = stay

@behave.when('the driver pays')
def pay(context):
    context.paid = fees.fee(context.stay)

@behave.then('the fee is {due:d} euros')
def compare(context, due):
    assert context.paid == due
";
    json!({"code": code})
}
