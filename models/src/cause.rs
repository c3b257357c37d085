//! The table that classifies a server's error as temporary, specific to the request, a spent quota or a wrong set-up.

use std::ops::RangeInclusive;

use crate::Failure;

/// Why one attempt at a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Try again, more slowly.
    RateLimit,
    /// Try again, with fewer calls at once.
    Crowded,
    /// Try again: the server or the connection failed temporarily.
    Fault,
    Unreachable,
    TimedOut,
    /// The reply is not in the API's format.
    Garbled,
    /// This request does not fit the model's context.
    TooLong,
    /// The server refused this particular request.
    Rejected,
    /// The provider's filter stopped this request.
    Moderated,
    /// Either this request or the whole account is forbidden. Only another request can show which.
    Forbidden,
    QuotaSpent,
    Setup,
    Cancelled,
}

/// A rule matches an error whose status is in `statuses` and that contains one of `words`, if any are given.
struct Rule {
    cause: Cause,
    statuses: RangeInclusive<u16>,
    /// Lower-case text to look for in the error's message and codes.
    words: &'static [&'static str],
    provider: Option<&'static str>,
}

const fn rule(cause: Cause, statuses: RangeInclusive<u16>, words: &'static [&'static str]) -> Rule {
    Rule { cause, statuses, words, provider: None }
}

const ANY: RangeInclusive<u16> = 0..=u16::MAX;
/// An error inside a stream, or one relayed by a gateway, arrives with a success status.
const SUCCESS: RangeInclusive<u16> = 200..=299;

const UNPAID: &[&str] = &[
    "insufficient_quota",
    "exceeded_current_quota",
    "insufficient balance",
    "insufficient credits",
    "credit balance",
    "arrearage",
    "freetieronly",
    "billing_hard_limit",
    "billing_not_active",
    "api usage limits",
    "spend limit",
    "spend_limit",
    "budget_exceeded",
    "key limit exceeded",
    "余额不足",
];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "input is too long",
    "range of input length",
    "maximum number of tokens allowed",
    "request too large",
];
const FILTERED: &[&str] = &[
    "flagged",
    "moderation",
    "content_filter",
    "content_policy",
    "bio_policy",
    "invalid_prompt",
    "data_inspection_failed",
];
const WRONG_SETUP: &[&str] = &[
    "api key not valid",
    "invalid_api_key",
    "model_not_found",
    "model not exist",
    "not a valid model",
    "unsupported_",
];
const CACHE_FULL: &[&str] = &["context size has been exceeded"];

/// The first matching rule decides. An error that matches none is `Rejected`.
const RULES: &[Rule] = &[
    // DashScope and OpenRouter describe a temporary limit in the way that others describe an empty account.
    Rule { provider: Some("qwen"), ..rule(Cause::RateLimit, ANY, &["insufficient_quota"]) },
    rule(Cause::RateLimit, 402..=402, &["in_flight"]),
    rule(Cause::QuotaSpent, ANY, UNPAID),
    rule(Cause::QuotaSpent, 402..=402, &[]),
    // Gemini and OpenRouter have daily quotas, which are too long to wait for.
    rule(Cause::QuotaSpent, 429..=429, &["perday", "per-day"]),
    // At OpenAI, this means that the request alone exceeds the limit on tokens per minute.
    rule(Cause::TooLong, 429..=429, &["request too large"]),
    rule(Cause::RateLimit, 429..=429, &[]),
    rule(Cause::RateLimit, SUCCESS, &["rate_limit", "throttling"]),
    rule(Cause::Fault, 408..=409, &[]),
    // llama.cpp's parallel requests share one cache, and all fail when it fills.
    rule(Cause::Crowded, 500..=599, CACHE_FULL),
    rule(Cause::Crowded, SUCCESS, CACHE_FULL),
    rule(Cause::TooLong, 413..=413, &[]),
    rule(Cause::TooLong, ANY, TOO_LONG),
    rule(Cause::Moderated, SUCCESS, FILTERED),
    rule(Cause::Moderated, 403..=403, FILTERED),
    rule(Cause::Rejected, SUCCESS, &["invalid_request_error"]),
    // Some servers answer with a server error when they cannot stream.
    rule(Cause::Rejected, 500..=501, &["with stream", "streaming is not", "streaming not", "stream is not"]),
    rule(Cause::Fault, SUCCESS, &[]),
    rule(Cause::Fault, 500..=u16::MAX, &[]),
    rule(Cause::Setup, ANY, WRONG_SETUP),
    rule(Cause::Moderated, 400..=400, FILTERED),
    rule(Cause::Forbidden, 403..=403, &[]),
    rule(Cause::Setup, 300..=399, &[]),
    rule(Cause::Setup, 401..=407, &[]),
];

impl Cause {
    /// Classifies an error. `said` is its message and codes, in lower case.
    pub fn of(status: u16, said: &str, provider: &str) -> Self {
        let matches = |rule: &&Rule| {
            rule.statuses.contains(&status)
                && rule.provider.is_none_or(|only| only == provider)
                && (rule.words.is_empty() || rule.words.iter().any(|words| said.contains(words)))
        };
        RULES.iter().find(matches).map_or(Self::Rejected, |rule| rule.cause)
    }

    /// Returns the most retries that this cause is worth.
    pub fn retries(self) -> u32 {
        match self {
            Self::RateLimit | Self::Crowded | Self::Fault => u32::MAX,
            Self::Unreachable => 2,
            Self::TimedOut | Self::Garbled => 1,
            Self::TooLong
            | Self::Rejected
            | Self::Moderated
            | Self::Forbidden
            | Self::QuotaSpent
            | Self::Setup
            | Self::Cancelled => 0,
        }
    }

    /// Returns how the call fails if retries do not help.
    pub fn failure(self) -> Failure {
        match self {
            Self::RateLimit | Self::Crowded | Self::Fault | Self::Unreachable | Self::TimedOut | Self::Garbled => {
                Failure::Unavailable
            }
            Self::TooLong => Failure::TooLong,
            Self::Rejected => Failure::Rejected,
            Self::Moderated => Failure::Moderated,
            Self::QuotaSpent => Failure::QuotaSpent,
            Self::Forbidden | Self::Setup => Failure::Setup,
            Self::Cancelled => Failure::Cancelled,
        }
    }
}
