//! The units that a check can count or iterate over.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Vars;
use specprobe_types::text::{Language, is_han};

use super::document::{Piece, Shape};
use super::finding::Found;
use super::outline::{Cell, Table};
use super::prose::{self, LineKind};
use super::sections::{headings, sections};
use super::{Pattern, Text, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// With spaces, without markup.
    Characters,
    /// 字: every character but white space and markup.
    VisibleCharacters,
    /// Letters, digits and Chinese characters.
    Alphanumerics,
    HanCharacters,
    /// Each Chinese character counts as one.
    Words,
    Sentences,
    Lines,
    Paragraphs,
    Sections,
    Subsections,
    Headings,
    /// The outermost list items, or else the elements of a JSON array, or else a table's rows.
    Items,
    Bullets,
    NumberedItems,
    /// List items inside another.
    NestedItems,
    Tables,
    MarkdownTables,
    /// Without the header and a total.
    Rows,
    Columns,
    Cells,
    Fields,
    /// The names of JSON fields, at any depth.
    Keys,
    Files,
    CodeBlocks,
    /// Bold or italic.
    Highlights,
    BoldSpans,
    ItalicSpans,
    /// `[name]`
    Placeholders,
    CapitalWords,
    Urls,
    Emails,
    PhoneNumbers,
    Dates,
    Numbers,
    Percentages,
    Emoji,
    Hashtags,
    Images,
    Blockquotes,
    HtmlTags,
    PunctuationMarks,
    /// The message with which the model ended each of its turns in a conversation.
    Replies,
    /// Those that the application retrieved.
    Passages,
    /// Each as its arguments.
    ToolCalls,
    /// Occurrences as whole words.
    Text(Text),
    /// Occurrences anywhere, also inside words.
    Letters(Text),
    Pattern(Pattern),
    /// The parts between occurrences of a divider.
    SplitBy(Text),
    HeadingLevel(u8),
}

macro_rules! pattern {
    ($source:expr) => {{
        static REGEX: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
        REGEX.get_or_init(|| regex::Regex::new($source).expect("a constant pattern"))
    }};
}
pub(super) use pattern;

static PUNCTUATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{P}--[*_#%&@/\\]]").expect("a constant pattern"));

impl Unit {
    pub(super) fn bind(&self, vars: &Vars) -> Self {
        match self {
            Self::Text(text) => Self::Text(text.bind(vars)),
            Self::Letters(text) => Self::Letters(text.bind(vars)),
            Self::SplitBy(text) => Self::SplitBy(text.bind(vars)),
            Self::Pattern(pattern) => Self::Pattern(pattern.bind(vars)),
            _ => self.clone(),
        }
    }

    /// Returns whether counting this unit measures a text's length.
    pub fn is_length(&self) -> bool {
        use Unit::*;
        matches!(
            self,
            Characters | VisibleCharacters | Alphanumerics | HanCharacters | Words | Sentences | Lines | Paragraphs
        )
    }

    pub(super) fn family(&self) -> &'static str {
        match self {
            Self::Text(_) | Self::Letters(_) | Self::Pattern(_) => "wording",
            _ if self.is_length() => "length",
            _ if self.shape().is_some() => "format",
            _ => "structure",
        }
    }

    /// Returns the regular expression for a unit that is recognized by a pattern.
    pub(super) fn shape(&self) -> Option<&'static Regex> {
        Some(match self {
            Self::Highlights | Self::BoldSpans | Self::ItalicSpans => {
                pattern!(r"\*{1,3}[^\s*][^*\n]*\*{1,3}|(?-u:\b)_{1,3}[^\s_][^_\n]*_{1,3}(?-u:\b)")
            }
            Self::Placeholders => pattern!(r"\[[^\[\]\n]+\]\(?|\{\{[^{}\n]+\}\}"),
            Self::Urls => pattern!(r"(?i-u:https?://|www\.)[[:alnum:]][!#-&*-;=?-Z_a-z~]*[[:alnum:]/]"),
            Self::Emails => pattern!(r"[[:alnum:]._%+-]+@[[:alnum:]-]+(?:\.[[:alnum:]-]+)*\.[[:alpha:]]{2,}"),
            Self::PhoneNumbers => pattern!(
                r"\+[0-9][0-9 ()-]{7,16}[0-9]|(?-u:\b)(?:1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}|0[0-9]{2,3}[ -][0-9]{3,4} ?[0-9]{4}|[0-9]{3}\)?[ .-][0-9]{3}[ .-][0-9]{4})(?-u:\b)"
            ),
            Self::Dates => pattern!(
                r"(?x-u:\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2} | [0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4} | [0-9]{1,2}/[0-9]{1,2}/[0-9]{2}\b
                | (?:[0-9]{1,2}(?:st|nd|rd|th)?\ (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*
                  | (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?\ [0-9]{1,2}(?:st|nd|rd|th)?)\b(?:,?\ [0-9]{4})?))|(?:[0-9]{4} ?年 ?)?[0-9]{1,2} ?月 ?[0-9]{1,2} ?[日号]"
            ),
            Self::Numbers => pattern!(r"[0-9０-９]+(?:[.,][0-9]+)*"),
            Self::Percentages => pattern!(
                r"[0-9０-９]+(?:[.,][0-9]+)* ?[%％]|[0-9A-Za-z]+ per ?cent(?-u:\b)|百分之[0-9零一二两三四五六七八九十百]+"
            ),
            Self::Emoji => pattern!(
                r"\p{Regional_Indicator}{2}|(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\x{fe0f}|[\x{2600}-\x{2604}\x{263a}\x{2764}])(?:\p{Emoji_Modifier}|\x{fe0f}|\x{200d}\p{Extended_Pictographic})*"
            ),
            Self::Hashtags => pattern!(r"(?-u:\B)#\p{L}[\p{L}0-9_]*#?"),
            Self::Images => pattern!(r"!\[[^\[\]\n]*\]\([^()\n]+\)|<img\s"),
            Self::Blockquotes => pattern!(r"(?m)(?:^ {0,3}>.*\n?)+"),
            Self::HtmlTags => pattern!(r"</[[:alpha:]][[:alnum:]]*>|<(?:br|hr|img|p|div|span|a)(?:\s[^<>]*)?/?>"),
            Self::PunctuationMarks => &PUNCTUATION,
            _ => return None,
        })
    }

    /// Returns the unit's occurrences in `text`, or `None` if finding them needs more than the raw text.
    pub(super) fn spans<'t>(&self, text: &'t str, language: Language) -> Found<Option<Vec<&'t str>>> {
        let items =
            |kind| prose::items(text).into_iter().filter(|(first, _)| first.kind == kind).map(|(_, own)| own).collect();
        let matches =
            |regex: &Regex, text: &'t str| regex.find_iter(text).map(|found| found.as_str()).collect::<Vec<_>>();
        let contents = || prose::lines(text).filter(|line| line.kind != LineKind::Gap).map(|line| line.content);
        Ok(Some(match self {
            Self::Characters | Self::VisibleCharacters | Self::Alphanumerics | Self::HanCharacters => {
                contents().flat_map(|line| line.matches(|c| self.counts(c))).collect()
            }
            Self::Words => prose::words(text).collect(),
            Self::CapitalWords => prose::words(text)
                .filter(|word| word.contains(char::is_uppercase) && !word.contains(char::is_lowercase))
                .collect(),
            Self::Sentences => prose::sentences(text),
            Self::Lines => {
                prose::lines(text).filter(|line| line.kind != LineKind::Gap).map(|line| line.whole).collect()
            }
            Self::Paragraphs => prose::paragraphs(text),
            Self::Bullets => items(LineKind::Bullet),
            Self::NumberedItems => items(LineKind::Numbered),
            Self::NestedItems => prose::items_by_depth(text).1,
            Self::PunctuationMarks => contents().flat_map(|line| matches(&PUNCTUATION, line)).collect(),
            Self::Pattern(pattern) => matches(pattern.regex(language)?, text),
            Self::SplitBy(divider) => {
                let divider = divider.filled(language)?;
                let parts = text.split(divider.text.as_str());
                parts.map(str::trim).filter(|part| part.contains(char::is_alphanumeric)).collect()
            }
            _ => match self.shape() {
                Some(regex) => matches(regex, text).into_iter().filter(|found| self.admits(found)).collect(),
                None => return Ok(None),
            },
        }))
    }

    /// Returns whether this unit can contain other units.
    pub fn is_container(&self) -> bool {
        use Unit::*;
        matches!(
            self,
            Sentences
                | Lines
                | Paragraphs
                | Sections
                | Subsections
                | Headings
                | HeadingLevel(_)
                | Items
                | Bullets
                | NumberedItems
                | Tables
                | MarkdownTables
                | Rows
                | CodeBlocks
                | SplitBy(_)
        )
    }

    fn counts(&self, c: char) -> bool {
        match self {
            Self::VisibleCharacters => !c.is_whitespace(),
            Self::Alphanumerics => c.is_alphanumeric(),
            Self::HanCharacters => is_han(c),
            _ => true,
        }
    }

    fn admits(&self, found: &str) -> bool {
        let marks = found.len() - found.trim_start_matches(['*', '_']).len();
        match self {
            Self::BoldSpans => marks >= 2,
            Self::ItalicSpans => marks != 2,
            // Exclude links and task list checkboxes.
            Self::Placeholders => !found.ends_with('(') && !matches!(found, "[ ]" | "[x]"),
            _ => true,
        }
    }

    /// Returns the number of occurrences in `piece`, and the first one if it is worth quoting.
    pub(super) fn count(&self, piece: Piece, language: Language) -> Found<(usize, Option<String>)> {
        Ok(match self {
            Self::Words => (prose::word_count(&piece.readable()), None),
            Self::Characters | Self::VisibleCharacters | Self::Alphanumerics | Self::HanCharacters => {
                (prose::characters(&piece.readable()).filter(|&c| self.counts(c)).count(), None)
            }
            Self::Text(text) | Self::Letters(text) => {
                let (count, first) =
                    piece.search(&text.filled(language)?.needle, matches!(self, Self::Text(_)), usize::MAX);
                (count, first.map(|(_, passage)| passage))
            }
            _ => match self.spans(&piece.marked_up(), language)? {
                Some(spans) => (spans.len(), spans.first().filter(|_| !self.is_length()).map(|&first| first.into())),
                None => (self.pieces(piece, language)?.len(), None),
            },
        })
    }

    pub(super) fn pieces<'d>(&self, piece: Piece<'d>, language: Language) -> Found<Vec<Piece<'d>>> {
        if let Some(spans) = self.spans(piece.text, language)? {
            return Ok(spans.into_iter().map(|span| piece.slice(span)).collect());
        }
        let tables = || piece.tables().into_iter();
        let rows = || {
            tables().flat_map(|(at, table)| table.rows.iter().map(move |row| at.row(table, row))).collect::<Vec<_>>()
        };
        let elements = || {
            let elements = piece.json(language).ok().and_then(json::elements)?;
            Some(elements.iter().enumerate().map(|(index, value)| piece.value(value, index)).collect::<Vec<_>>())
        };
        let heading =
            |section| Piece { label: piece.section(section).label, ..piece.slice(piece.section(section).label) };
        let marked = || piece.headings().iter().filter(|section| section.level <= 6);
        Ok(match self {
            Self::Sections => sections(piece),
            Self::Subsections if piece.is_whole() => sections(piece).into_iter().flat_map(sections).collect(),
            Self::Subsections => sections(piece),
            Self::Headings => headings(piece).into_iter().map(heading).collect(),
            Self::HeadingLevel(level) => marked().filter(|section| section.level == *level).map(heading).collect(),
            Self::Items => {
                let listed = prose::items_by_depth(piece.text).0.into_iter().map(|own| piece.slice(own));
                Some(listed.collect::<Vec<_>>())
                    .filter(|items| !items.is_empty())
                    .or_else(elements)
                    .unwrap_or_else(rows)
            }
            Self::Tables => tables().map(|(at, _)| at).collect(),
            Self::MarkdownTables => tables().filter(|(_, table)| table.is_markdown).map(|(at, _)| at).collect(),
            Self::Rows => Some(rows()).filter(|rows| !rows.is_empty()).or_else(elements).unwrap_or_default(),
            Self::Columns => {
                let columns = |(at, table): (Piece<'d>, &'d Table)| {
                    let column = move |(cell, index): (&'d Cell, _)| Piece {
                        shape: Shape::Column(table, index),
                        ..at.slice(&cell.text)
                    };
                    table.header.iter().zip(0..).map(column)
                };
                tables().flat_map(columns).collect()
            }
            Self::Cells => {
                let cells = |at: Piece<'d>| match at.shape {
                    Shape::Row(table, row) => (0..table.header.len().min(row.cells.len() + 1))
                        .map(|column| at.cell(table, row, column))
                        .collect(),
                    _ => Vec::new(),
                };
                match piece.shape {
                    Shape::Row(..) => cells(piece),
                    Shape::Column(table, column) => {
                        table.rows.iter().map(|row| piece.cell(table, row, column)).collect()
                    }
                    _ => rows().into_iter().flat_map(cells).collect(),
                }
            }
            Self::Fields => {
                let value = piece.json(language)?;
                let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let fields =
                    objects.iter().filter_map(|object| object.as_object()).flat_map(|object| object.iter().enumerate());
                fields.map(|(index, (label, value))| Piece { label, ..piece.value(value, index) }).collect()
            }
            Self::Keys => json::keys(piece.json(language)?).into_iter().map(|key| piece.slice(key)).collect(),
            Self::Files => piece.files().collect(),
            Self::Replies => piece.replies(),
            Self::Passages => piece.passages(language)?,
            Self::ToolCalls => piece.calls(language)?,
            Self::CodeBlocks => piece.code().iter().map(|code| piece.at(&code.range)).collect(),
            Self::Text(text) | Self::Letters(text) => {
                let needle = &text.filled(language)?.needle;
                let folded = super::fold::Folded::new(piece.text);
                let found = needle.find_in(&folded.text, matches!(self, Self::Text(_)));
                found.map(|range| piece.slice(folded.passage(piece.text, range))).collect()
            }
            _ => Vec::new(),
        })
    }

    /// Returns the unit's singular or plural name. Chinese names include their measure word.
    pub(super) fn name(&self, is_plural: bool, language: Language) -> String {
        let s = if is_plural { "s" } else { "" };
        let (english, chinese) = match self {
            Self::Characters => ("character~ (with spaces)", "个字符（含空格）"),
            Self::VisibleCharacters => ("character~ (without spaces)", "字（含标点，不含空白）"),
            Self::Alphanumerics => ("character~ (without spaces or punctuation)", "字（不含标点和空白）"),
            Self::HanCharacters => ("Chinese character~", "个汉字"),
            Self::Words => ("word~", "个词"),
            Self::Sentences => ("sentence~", "个句子"),
            Self::Lines => ("line~", "行"),
            Self::Paragraphs => ("paragraph~", "个段落"),
            Self::Sections => ("section~", "个章节"),
            Self::Subsections => ("subsection~", "个小节"),
            Self::Headings => ("heading~", "个标题"),
            Self::Items => ("item~", "个条目"),
            Self::Bullets => ("bullet point~", "个无序列表项"),
            Self::NumberedItems => ("numbered item~", "个编号列表项"),
            Self::NestedItems => ("nested item~", "个嵌套列表项"),
            Self::Keys => ("key~", "个键名"),
            Self::Tables => ("table~", "个表格"),
            Self::MarkdownTables => ("Markdown table~", "个 Markdown 表格"),
            Self::Rows => ("data row~", "个数据行"),
            Self::Columns => ("column~", "列"),
            Self::Cells => ("cell~", "个单元格"),
            Self::Fields => ("field~", "个字段"),
            Self::Files => ("file~", "个文件"),
            Self::CodeBlocks => ("code block~", "个代码块"),
            Self::Highlights => ("highlighted span~", "处强调"),
            Self::BoldSpans => ("bold span~", "处加粗"),
            Self::ItalicSpans => ("italic span~", "处斜体"),
            Self::Placeholders => ("placeholder~", "个占位符"),
            Self::CapitalWords => ("word~ in capitals", "个全大写单词"),
            Self::Urls => ("URL~", "个网址"),
            Self::Emails => (if is_plural { "e-mail addresses" } else { "e-mail address" }, "个邮箱地址"),
            Self::Percentages => ("percentage~", "个百分数"),
            Self::PhoneNumbers => ("phone number~", "个电话号码"),
            Self::Dates => ("date~", "个日期"),
            Self::Numbers => ("number~ in digits", "个阿拉伯数字"),
            Self::Emoji => ("emoji", "个表情符号"),
            Self::Hashtags => ("hashtag~", "个话题标签"),
            Self::Images => ("image~", "张图片"),
            Self::Blockquotes => ("block quote~", "个引用块"),
            Self::HtmlTags => ("HTML tag~", "个 HTML 标签"),
            Self::PunctuationMarks => ("punctuation mark~", "个标点符号"),
            Self::Replies => (if is_plural { "replies" } else { "reply" }, "轮回复"),
            Self::Passages => ("retrieved passage~", "条检索到的资料"),
            Self::ToolCalls => ("tool call~", "次工具调用"),
            Self::Text(text) | Self::Letters(text) => return say!(language, "occurrence{s} of {text}", "处{text}"),
            Self::SplitBy(text) => return say!(language, "part{s} divided by {text}", "个以{text}分隔的部分"),
            Self::HeadingLevel(level) => return say!(language, "level-{level} heading{s}", "个 {level} 级标题"),
            Self::Pattern(pattern) => {
                let pattern = pattern.as_str();
                return say!(language, "passage{s} matching /{pattern}/", "处匹配 /{pattern}/ 的文字");
            }
        };
        language.pick(english, chinese).replace('~', s)
    }

    /// Returns the singular name without a measure word, for use after "no" or an ordinal.
    pub(super) fn noun(&self, language: Language) -> String {
        self.name(false, language).trim_start_matches(['个', '处', '张', '轮', '条', '次']).into()
    }
}
