//! One trace's spans → one output: what the user asked, what the application did, and what it answered.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::reply::{Finish, items, string};
use specprobe_types::{Message, Sample, Usage};

use super::gathering::SPAN_LIMIT;
use super::span::{Kind, Span};
use super::tools::Calls;
use crate::ending::Ending;
use crate::log::envelope;
use crate::log::identity::user_words;
use crate::log::json::{embedded, first};
use crate::log::reply::Reply;
use crate::log::request::{self, Request};
use crate::log::row::{Fault, Places};
use crate::output::SavedOutput;
use crate::table::cell_text;

/// One call to a model.
struct Call<'a> {
    span: &'a Span,
    /// The request, whose turns are the rounds of tool calls that came before.
    asked: Sample,
    is_partial: bool,
    reply: Option<Reply>,
}

/// Makes the output of a trace, or says why it has none. Returns `None` for a trace in which no model and no part of an
/// application had anything to say, such as a health check.
pub(in crate::log) fn output(
    records: &[String],
    places: &Places,
    needs_reply: bool,
) -> Option<Result<SavedOutput, Fault>> {
    if records.len() > SPAN_LIMIT {
        return Some(Err(tr!(trace_too_large, limit = SPAN_LIMIT).into()));
    }
    let spans = match merged(records) {
        Ok(spans) => spans,
        Err(error) => return Some(Err(UiText::verbatim(error).into())),
    };
    let is_active = |span: &Span| {
        span.kind == Kind::Model
            || (span.kind == Kind::Step && span.is_root && !(span.input.is_null() && span.output.is_null()))
    };
    spans.iter().any(is_active).then(|| assemble(&spans, places, needs_reply))
}

/// Returns each span once, with what its events add, in the order of their starts.
fn merged(records: &[String]) -> serde_json::Result<Vec<Span>> {
    let mut parts: Vec<Span> = records.iter().map(|record| serde_json::from_str(record)).collect::<Result<_, _>>()?;
    // Events have no period. They come after their span, and stay in their order.
    parts.sort_by_key(|part| {
        (part.period.is_none() && !part.is_root, part.period.map(|[start, end]| (start, std::cmp::Reverse(end))))
    });
    let (mut spans, mut positions) = (Vec::<Span>::new(), HashMap::new());
    for part in parts {
        let position = *positions.entry(part.id.clone()).or_insert(spans.len());
        match spans.get_mut(position) {
            Some(span) => span.merge(part),
            None => spans.push(part),
        }
    }
    Ok(spans)
}

fn assemble(spans: &[Span], places: &Places, needs_reply: bool) -> Result<SavedOutput, Fault> {
    let calls = model_calls(spans).map(Call::read).collect::<Result<Vec<_>, _>>()?;
    let is_whole = |span: &&Span| {
        span.kind == Kind::Step
            && calls.iter().all(|call| {
                span.encloses(call.span) || (span.is_root && (span.period.is_none() || call.span.parent.is_some()))
            })
    };
    let outer = || spans.iter().filter(is_whole);
    let [input, output] = [
        outer().map(|span| &span.input).find(|it| !it.is_null()),
        outer().map(|span| &span.output).find(|it| !it.is_null()),
    ];

    let whole = || json!({"input": input.map(embedded), "output": output.map(embedded)});
    let found =
        if places.reply.is_some() || places.input.is_some() { places.find(&whole())? } else { Default::default() };
    let failure = spans.iter().filter(|span| span.is_root || is_whole(span)).find_map(|span| span.error.clone());
    let own = match (found.reply, found.lack) {
        (None, Some(lack)) if failure.is_none() => return Err(lack.into()),
        (None, _) => output
            .filter(|output| calls.is_empty() || !output.as_str().is_some_and(envelope::is_printed))
            .map(|output| own_reply(output, &calls))
            .transpose()
            .or_else(|fault| if needs_reply { Err(fault) } else { Ok(None) })?,
        (given, _) => given,
    };
    let is_source =
        |call: &&Call| own.as_ref().is_some_and(|own| !call.text().is_empty() && own.text().contains(call.text()));
    let answering = calls.iter().rev().filter(is_source).max_by_key(|call| call.text().len()).or(calls.last());

    let input = found.input.as_ref().or(input);
    let (mut sample, question, is_partial) = asked(input, answering)?;
    let mut ending = Ending { finish: answering.map_or(Finish::Complete, Call::finish), error: failure };
    let is_guessed = own.is_none() && calls.iter().any(|call| !call.leads_to(answering));
    let last = answering.and_then(|call| call.reply.as_ref());
    if own.is_none() {
        ending.error = ending
            .error
            .or(answering.and_then(|call| call.span.error.clone()))
            .or(last.and_then(|last| last.error.clone()));
    }
    let reply = own.as_ref().or(last);
    if reply.is_none() && ending.error.is_none() && needs_reply {
        return Err(Fault::Other(tr!(trace_has_no_reply), Some(tr!(trace_has_no_reply_help))));
    }
    match reply.filter(|_| needs_reply && places.reply.is_none()).map(|reply| Value::from(reply.text())) {
        Some(Value::String(text)) if envelope::is_printed(&text) => return Err(Fault::printed_reply(&text)),
        Some(text) if envelope::is_certain(&embedded(&text)) => return Err(Fault::unknown_reply(&embedded(&text))),
        _ => {}
    }
    let tools = tool_calls(spans, &calls, own.as_ref());
    sample.records_tools = !tools.is_empty()
        || (!calls.is_empty() && calls.iter().all(|call| call.reply.is_some() || call.span.error.is_some()));
    sample.turns = tools.into_turns();
    let ends_in_call = reply.and_then(|reply| reply.messages.last()).is_some_and(|last| !last.tool_calls().is_empty());
    if !ends_in_call {
        sample.turns.extend(reply.map(|reply| Message::assistant(reply.text())));
    } else if !spans.iter().any(|span| span.is_root) {
        ending.error.get_or_insert_with(|| tr!(trace_is_incomplete).into());
    }
    if let Some(own) = own.filter(|own| own.finish != Finish::Complete) {
        ending.finish = own.finish;
    }
    (sample.context, sample.usage) = (context(spans), usage(spans, &calls));
    let (spec, case) =
        (spans.iter().find_map(|span| span.spec.clone()), spans.iter().find_map(|span| span.case.clone()));
    Ok(SavedOutput {
        spec,
        case,
        question,
        sample,
        ending,
        is_logged: true,
        is_partial,
        is_guessed,
        ..SavedOutput::default()
    })
}

/// Returns one span for each call. Where a framework's span wraps the SDK's, the inner one counts if it has the reply.
fn model_calls(spans: &[Span]) -> impl Iterator<Item = &Span> {
    let models = || spans.iter().filter(|span| span.kind == Kind::Model);
    let ids: HashSet<_> = models().map(|span| &span.id).collect();
    let wrappers: HashSet<_> =
        models().filter(|span| !span.output.is_null()).filter_map(|span| span.parent.as_ref()).collect();
    let is_silent_part =
        move |span: &Span| span.output.is_null() && span.parent.as_ref().is_some_and(|id| ids.contains(id));
    models().filter(move |span| !wrappers.contains(&span.id) && !is_silent_part(span))
}

impl<'a> Call<'a> {
    fn read(span: &'a Span) -> Result<Self, UiText> {
        let (input, output) = (embedded(&span.input), embedded(&span.output));
        let (system, tools) = (embedded(&span.system), embedded(&span.tools));
        let request = match &*input {
            Value::Null => Request::of_parts(&system, &span.events.clone().into(), &tools)?,
            Value::Array(_) => Request::of_parts(&system, &input, &tools)?,
            Value::String(text) => Some(Request { messages: vec![Message::User(text.clone())], ..Request::default() }),
            body => Request::read(body)?,
        };
        let request = request.unwrap_or_default();
        let as_text = || (!span.output.is_null()).then(|| Reply::of_text(cell_text(span.output.clone())));
        // Content that was switched off leaves an empty list.
        let reply = Reply::of_any(&output)?.or_else(|| as_text().filter(|_| *output != json!([])));
        Ok(Self { span, is_partial: request.is_partial, asked: request.into_sample(), reply })
    }

    fn text(&self) -> &str {
        self.reply.as_ref().map_or("", Reply::text).trim()
    }

    fn finish(&self) -> Finish {
        let own = self.reply.as_ref().map(|reply| reply.finish).filter(|finish| *finish != Finish::Complete);
        own.unwrap_or(Finish::of(self.span.finish_reason.as_deref()))
    }

    /// Tells whether it is an earlier part of the conversation that `last` ends.
    fn leads_to(&self, last: Option<&Self>) -> bool {
        let words = |call: &'_ Self| user_words(&call.asked.input).map(String::from).collect::<Vec<_>>();
        last.is_some_and(|last| words(last).starts_with(&words(self)))
    }
}

/// Reads what the application returned. An object is its answer only where it is plain which part is.
fn own_reply(output: &Value, calls: &[Call]) -> Result<Reply, Fault> {
    let value = embedded(output);
    let is_models = |call: &Call| *embedded(&call.text().into()) == *value;
    if !value.is_object() && !value.is_array() {
        return Ok(Reply::of_text(cell_text(output.clone())));
    } else if let Some(reply) = Reply::of_any(value.get("messages").unwrap_or(&value))? {
        return Ok(reply);
    } else if let Some(call) = calls.iter().rfind(|call| is_models(call)) {
        return Ok(Reply::of_text(call.text().into()));
    }
    let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
    let texts: Vec<_> = fields.clone().filter_map(Value::as_str).collect();
    let repeated =
        calls.last().and_then(|last| texts.iter().find(|text| !last.text().is_empty() && text.trim() == last.text()));
    let only = texts.first().filter(|_| fields.count() == 1);
    repeated.or(only).map(|text| Reply::of_text((*text).into())).ok_or_else(|| Fault::unknown_reply(&value))
}

/// Returns the input, the user's own words where they are known apart from it, and whether it is partial.
///
/// The answering call's messages are the input, unless they are about something else than what the user asked.
fn asked(input: Option<&Value>, answering: Option<&Call>) -> Result<(Sample, Option<String>, bool), UiText> {
    let given = input.map(|input| Request::read(&embedded(input))).transpose()?.flatten();
    let question = input.filter(|_| given.is_none()).and_then(request::question);
    let of_question =
        || Request { messages: question.iter().cloned().map(Message::User).collect(), ..Request::default() };
    let given = given.unwrap_or_else(of_question);
    let (is_partial, given) = (given.is_partial, given.into_sample());
    let is_about_it =
        |call: &&Call| !call.asked.input.is_empty() && call.asked.prompt().contains(given.prompt().trim());
    Ok(match answering.filter(is_about_it) {
        Some(call) => {
            let question =
                question.or_else(|| Some(given.prompt().to_owned()).filter(|_| user_words(&given.input).count() == 1));
            // A question names a case only where it is all that the user has said.
            let question = question.filter(|_| user_words(&call.asked.input).count() == 1);
            (
                Sample { input: call.asked.input.clone(), extras: call.asked.extras.clone(), ..Sample::default() },
                question,
                call.is_partial,
            )
        }
        None => (given, question, is_partial),
    })
}

fn tool_calls(spans: &[Span], calls: &[Call], own: Option<&Reply>) -> Calls {
    let (mut tools, mut calls) = (Calls::default(), calls.iter().peekable());
    for span in spans {
        if span.kind == Kind::Tool {
            tools.add_span(span);
        } else if let Some(call) = calls.next_if(|call| std::ptr::eq(call.span, span)) {
            tools.add_history(&call.asked.turns);
            tools.add_reply(call.reply.as_ref().map_or(&[], |reply| &reply.messages));
        }
    }
    tools.add_history(own.map_or(&[], |own| &own.messages));
    tools
}

/// Returns the passages that were retrieved, or those that a reranker kept. It is `None` unless all have their text.
fn context(spans: &[Span]) -> Option<Vec<String>> {
    let kind =
        [Kind::Reranker, Kind::Retriever].into_iter().find(|kind| spans.iter().any(|span| span.kind == *kind))?;
    let (mut passages, mut seen, mut is_recorded) = (Vec::new(), HashSet::new(), false);
    for span in spans.iter().filter(|span| span.kind == kind && !span.output.is_null()) {
        let output = embedded(&span.output);
        let listed =
            Some(first(&output, &["documents", "context", "results"])).filter(|it| it.is_array()).unwrap_or(&output);
        for document in items(listed).chain((!listed.is_array()).then_some(listed)) {
            let holder = document.get("kwargs").or(document.get("node")).unwrap_or(document);
            let text = string(holder)
                .or_else(|| string(first(holder, &["content", "page_content", "pageContent", "text"])))?;
            passages.extend(seen.insert(text.clone()).then_some(text));
        }
        is_recorded = true;
    }
    is_recorded.then_some(passages)
}

/// Adds up the calls' tokens and cost. The time is that of the whole trace.
fn usage(spans: &[Span], calls: &[Call]) -> Usage {
    let periods = || spans.iter().filter_map(|span| span.period);
    let extent = periods().map(|[start, _]| start).min().zip(periods().map(|[_, end]| end).max());
    let seconds = extent.filter(|(start, end)| start < end).map(|(start, end)| end.saturating_sub(start) as f64 / 1e6);
    let answered = calls.iter().filter(|call| call.span.error.is_none());
    let total = answered.map(|call| call.span.usage).reduce(|sum, more| sum.plus(more, false)).unwrap_or_default();
    Usage { seconds: seconds.or(spans.iter().find_map(|span| span.usage.seconds)), ..total }
}
