use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::style;
use specprobe_app::Status;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_indexer::{Filter, Found, Hit, Index, likeness};
use specprobe_store::Library;
use specprobe_types::text::Language;
use specprobe_types::{Format, Problem};

use crate::context::Context;
use crate::exit::Stop;
use crate::layout;
use crate::specs::searching;
use crate::terminal::{self, line, percent, say};

const FORMATS: [Format; 6] =
    [Format::Native, Format::SpecKit, Format::Kiro, Format::OpenSpec, Format::Gherkin, Format::Markdown];
/// Queries answered together. It bounds memory, and the wait for the first answer.
const QUERIES_AT_ONCE: usize = 256;

/// Find the nearest specs, by keyword and by meaning, in English or Chinese
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("query").required(true).args(["text", "queries", "like"]),
    after_help = "Examples:
  specprobe search answer a customer who wants a refund
  specprobe search 供应商对比 --format kiro --folder specs
  specprobe search --like refund-reply"
)]
pub struct Args {
    /// What the spec is about, in any words. Nothing in it is syntax; put -- before text that starts with a dash
    text: Vec<String>,
    /// A file with one query a line, or - for standard input
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Find the neighbours of this spec: a file or an id
    #[arg(long, value_name = "SPEC")]
    like: Option<String>,
    /// The number of hits
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// Only specs in this format; may be repeated
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = PossibleValuesParser::new(FORMATS.map(Format::name)).map(format_named))]
    format: Vec<Format>,
    /// Only specs in this language: en or zh
    #[arg(long, value_parser = crate::usage::language)]
    language: Option<Language>,
    /// Only specs below this folder; may be repeated
    #[arg(long, value_name = "DIR")]
    folder: Vec<PathBuf>,
    /// Search the passages of reference documents too
    #[arg(long)]
    reference: bool,
}

fn format_named(name: String) -> Format {
    FORMATS.into_iter().find(|format| format.name().eq_ignore_ascii_case(&name)).unwrap_or_default()
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let like = args.like.as_deref().map(|name| context.spec(name)).transpose()?;
    let queries = match (&args.queries, &like) {
        (Some(file), _) => {
            file::read(file, context.loader.encoding, DOCUMENT_LIMIT)?.lines().map(String::from).collect()
        }
        (_, Some(spec)) => vec![likeness(spec)],
        _ => vec![args.text.join(" ")],
    };
    let queries: Vec<_> = queries.iter().map(|query| query.trim()).filter(|query| !query.is_empty()).collect();
    if queries.is_empty() {
        return Err(Stop::nothing_to_do("there is nothing to search for", "say what the spec is about"));
    }
    let real =
        |folder: &PathBuf| folder.canonicalize().map_err(|why| Problem::new(folder, format!("cannot be read: {why}")));
    let folders = args.folder.iter().map(real).collect::<Result<_, _>>()?;
    let except = like.map(|spec| spec.id);
    let filter = Filter { formats: args.format, language: args.language, folders, except, confirmed: false };

    let library = context.library_to_read()?;
    let index = searching::open(context, &library)?;
    let mut searched = index.entries().iter().filter(|entry| args.reference || !entry.reference).peekable();
    if searched.peek().is_none() {
        return Err(Stop::nothing_to_do("the library holds no specs", "add some with `specprobe add PATH`"));
    }
    if !searched.any(|entry| filter.allows(entry)) {
        return Err(Stop::nothing_to_do("that leaves no spec to search", "`specprobe list` shows what there is"));
    }
    let find = if args.reference { Index::passages } else { Index::search };
    for batch in queries.chunks(QUERIES_AT_ONCE) {
        for (&query, found) in batch.iter().zip(find(&index, &library, batch, &filter, args.top as usize)?) {
            let query = args.like.as_deref().unwrap_or(query);
            if context.json {
                terminal::json(&searching::to_json(context, &library, &index, query, &found)?);
                continue;
            }
            if args.queries.is_some() {
                say(style(line(query, 200)).bold().underlined());
            }
            print(context, &library, &found)?;
        }
    }
    Ok(Status::Done)
}

fn print(context: &Context, library: &Library, found: &Found) -> Result<()> {
    if found.hits.is_empty() {
        say("No spec has any of those words.\n");
    } else if !found.is_close() {
        say(style("Nothing is close. These are the nearest:\n").yellow());
    }
    let width = console::Term::stdout().size_checked().map_or(100, |(_, columns)| usize::from(columns).clamp(40, 120));
    for (number, Hit { entry, score, passage, .. }) in (1..).zip(&found.hits) {
        let rate = library.latest_tally(&entry.id)?.pass_rate();
        let rate = rate.map_or(String::new(), |rate| format!("  {} passed in its latest run", percent(Some(rate))));
        let title = style(line(&entry.title, width - 12)).bold();
        say(format_args!("{number:>2}. {title}  {}{rate}", style(format!("{score:.2}")).dim()));
        say(format_args!(
            "    {}",
            style(format!("{}:{}", line(&context.display(&entry.path), 4096), passage.line)).cyan()
        ));
        say(layout::wrap(&format!("    {}", line(&passage.text, usize::from(u16::MAX))), width).join("\n"));
        say("");
    }
    Ok(())
}
