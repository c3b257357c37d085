//! The parts of a sample that a judge may be shown, and which of them a question needs.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use specprobe_checks::Basis;
use specprobe_types::text::Language;
use specprobe_types::{Message, Sample, without_reasoning};

/// Words that suggest that a question compares the output with some other part.
static COMPARES: LazyLock<Regex> = LazyLock::new(|| {
    cue(
        r"source|support|ground|faithful|fact|accura|correct|true|truth|wrong|invent|fabricat|hallucinat|ma[dk]es? (?:\w+ )?up|claim|match|agree|consisten|contradict|evidence|provided|given|based on",
        "来源|依据|根据|基于|事实|属实|真实|准确|正确|错误|编造|捏造|虚构|杜撰|幻觉|一致|相符|矛盾|忠实|提供的|给定",
    )
});
static NAMES_TOOLS: LazyLock<Regex> = LazyLock::new(|| {
    cue(
        r"tool|function|call|invok|argument|parameter|look(?:s|ed)? (?:\w+ )?up|lookup|search|quer",
        "工具|函数|调用|参数|查询|搜索",
    )
});
static NAMES_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    cue("context|retriev|document|passage|knowledge|polic|cit[aei]", "上下文|检索|文档|资料|材料|原文|知识库|政策|引用")
});
static NAMES_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    cue("reference|expected|gold|ideal|target|label|answer key|right answer", "参考|答案|预期|期望|标签")
});

/// What a judge may be shown.
pub struct Material<'a> {
    pub goal: &'a str,
    pub sample: &'a Sample,
    /// The case's answer keys, or an empty string.
    pub reference: &'a str,
}

/// A part of the material. A judge sees the parts in this order, which puts first those that vary least between
/// samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Goal,
    Turns,
    Task,
    Reference,
    Context,
    Tools,
    Output,
}

/// Builds a pattern that matches the English words at the start of a word, or the Chinese words anywhere.
pub(super) fn cue(english: &str, chinese: &str) -> Regex {
    Regex::new(&format!(r"(?i-u:\b(?:{english}))|{chinese}")).expect("the pattern is valid")
}

impl From<Basis> for Part {
    fn from(basis: Basis) -> Self {
        match basis {
            Basis::Context => Self::Context,
            Basis::Reference => Self::Reference,
        }
    }
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Turns => "turns",
            Self::Task => "task",
            Self::Reference => "reference",
            Self::Context => "context",
            Self::Tools => "tools",
            Self::Output => "output",
        }
    }

    /// Formats a quote with this part as its source.
    pub fn citing(self, quote: &str, language: Language) -> String {
        let (english, chinese) = match self {
            Self::Goal => ("the goal", "目标"),
            Self::Turns => ("the conversation", "此前的对话"),
            Self::Task => ("the task", "任务"),
            Self::Reference => ("the reference", "参考答案"),
            Self::Context => ("the context", "检索到的资料"),
            Self::Tools => ("the tool calls", "工具调用记录"),
            Self::Output => ("the output", "输出"),
        };
        language.pick(format!(" (from {english}: “{quote}”)"), format!("（引自{chinese}：“{quote}”）"))
    }

    /// Returns whether a question mentions this part.
    pub fn is_named_in(self, question: &str) -> bool {
        match self {
            Self::Reference => NAMES_REFERENCE.is_match(question),
            Self::Context => NAMES_CONTEXT.is_match(question),
            Self::Tools => NAMES_TOOLS.is_match(question),
            Self::Goal | Self::Turns | Self::Task | Self::Output => true,
        }
    }

    /// Guesses whether a question needs this part. A wrong guess costs only tokens, since the judge can ask for more.
    pub fn may_bear_on(self, question: &str) -> bool {
        self.is_named_in(question) || COMPARES.is_match(question)
    }
}

impl<'a> Material<'a> {
    /// Returns the available parts in order. The output is always included.
    pub(super) fn parts(&self) -> Vec<(Part, Cow<'a, str>)> {
        let Self { goal, sample, reference } = *self;
        let written = |text: Cow<'a, str>| Some(text).filter(|text| !text.trim().is_empty());
        let tools = written(tools(sample).into()).or(sample.records_tools.then(|| "(no tool was called)".into()));
        let context = sample.context.as_ref().map(|passages| written(passages.join("\n\n").into()));
        let parts = [
            (Part::Goal, written(goal.into()).filter(|_| !sample.prompt().starts_with(goal))),
            (Part::Turns, written(turns(sample).into())),
            (Part::Task, written(sample.prompt().into())),
            (Part::Reference, written(reference.into())),
            (Part::Context, context.map(|text| text.unwrap_or("(nothing was retrieved)".into()))),
            (Part::Tools, tools),
            (Part::Output, Some(output(sample))),
        ];
        parts.into_iter().filter_map(|(part, text)| Some((part, text?))).collect()
    }
}

/// Returns the conversation without the task and the output. If messages followed the task, its position is marked.
fn turns(sample: &Sample) -> String {
    let mut messages: Vec<_> = sample.input.iter().chain(&sample.turns).collect();
    if let Some(answer) = sample.turns.iter().rposition(|message| matches!(message, Message::Assistant { .. })) {
        messages.remove(sample.input.len() + answer);
    }
    let line = |message: &Message| {
        let (speaker, text) = match message {
            Message::System(text) => ("system", text.as_str()),
            Message::User(text) => ("user", text.as_str()),
            Message::Assistant { text, .. } => ("assistant", without_reasoning(text)),
            Message::ToolResult { .. } => return None,
        };
        (!text.is_empty()).then(|| format!("[{speaker}] {text}"))
    };
    let task = messages.iter().rposition(|message| matches!(message, Message::User(_)));
    let (earlier, rest) = messages.split_at(task.unwrap_or(messages.len()));
    let remarks: Vec<_> = rest.iter().skip(1).copied().filter_map(line).collect();
    let place = (!remarks.is_empty()).then(|| "[user] (the task)".to_owned());
    earlier.iter().copied().filter_map(line).chain(place).chain(remarks).collect::<Vec<_>>().join("\n")
}

fn tools(sample: &Sample) -> String {
    let lines = |message: &Message| match message {
        Message::Assistant { tool_calls, .. } => {
            tool_calls.iter().map(|call| format!("[call] {} {}", call.name, call.arguments)).collect()
        }
        Message::ToolResult { text, .. } => vec![format!("[result] {text}")],
        Message::System(_) | Message::User(_) => Vec::new(),
    };
    sample.input.iter().chain(&sample.turns).flat_map(lines).collect::<Vec<_>>().join("\n")
}

/// Returns the final answer without its reasoning, and each file under its name.
fn output(sample: &Sample) -> Cow<'_, str> {
    let text = without_reasoning(sample.answer());
    if sample.files.is_empty() {
        return text.into();
    }
    let unreadable = sample.files.iter().filter(|file| file.text.is_none());
    let unreadable = unreadable.map(|file| format!("[file {}, which is not text]", file.name));
    let readable =
        sample.files.iter().filter_map(|file| Some(format!("[file {}]\n{}", file.name, file.text.as_ref()?)));
    let parts = unreadable.chain((!text.is_empty()).then(|| text.into())).chain(readable);
    parts.collect::<Vec<_>>().join("\n\n").into()
}
