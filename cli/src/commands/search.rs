use std::path::PathBuf;

use clap::ArgGroup;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::style;
use specprobe_app::library::{Query, SearchHit, SearchRequest, SearchResult};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::{line, percent};
use specprobe_types::Format;
use specprobe_types::text::Language;

use crate::context::Context;
use crate::layout;
use crate::terminal::{self, say};

const FORMATS: [Format; 6] =
    [Format::Native, Format::SpecKit, Format::Kiro, Format::OpenSpec, Format::Gherkin, Format::Markdown];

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
    let has_headings = args.queries.is_some();
    let request = SearchRequest {
        query: args.queries.map(Query::File).or(args.like.map(Query::Like)).unwrap_or(Query::Text(args.text.join(" "))),
        top: args.top as usize,
        formats: args.format,
        language: args.language,
        folders: args.folder,
        reference: args.reference,
        allow_empty: false,
    };
    for result in context.search(request)? {
        let result = result?;
        if context.json {
            terminal::json(&result);
            continue;
        }
        if has_headings {
            say(style(line(&result.query, 200)).bold().underlined());
        }
        print(&result);
    }
    Ok(Status::Done)
}

fn print(result: &SearchResult) {
    if result.hits.is_empty() {
        say(format_args!("{}\n", tr!(search_no_hits)));
    } else if !result.close {
        say(style(format!("{}\n", tr!(search_nothing_close))).yellow());
    }
    let width = console::Term::stdout().size_checked().map_or(100, |(_, columns)| usize::from(columns).clamp(40, 120));
    for (number, SearchHit { title, path, score, passage, pass_rate, .. }) in (1..).zip(&result.hits) {
        let rate = pass_rate.map(|rate| format!("  {}", tr!(search_hit_pass_rate, rate = percent(Some(rate)))));
        let title = style(line(title, width - 12)).bold();
        say(format_args!("{number:>2}. {title}  {}{}", style(format!("{score:.2}")).dim(), rate.unwrap_or_default()));
        say(format_args!("    {}", style(format!("{}:{}", line(path, 4096), passage.line)).cyan()));
        say(layout::wrap(&format!("    {}", line(&passage.text, usize::from(u16::MAX))), width).join("\n"));
        say("");
    }
}
