//! The typed form of a criterion: clauses, each of which makes a demand.

use std::ops::Range;

use specprobe_checks::{Allowance, Bounds, Calls, Check, Form, Period, Step, Test, Text, Unit};

/// What a criterion requires, clause by clause.
pub type Requirement = Vec<Clause>;

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// The clause's byte range in the sentence.
    pub span: Range<usize>,
    pub role: Role,
    pub demand: Demand,
}

/// How a clause relates to the clauses around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A clause with a verb. If it has no subject, it is about the output: "Use a table".
    Statement,
    /// A clause with no verb, or with "it" as its subject. It is about the last thing mentioned: "under 50 words".
    Fragment,
    /// A clause about the output that the grammar does not understand: "Explains the refund".
    Remark,
    /// A request for something that may be only part of the output: "Give a reason".
    Task,
    /// A clause whose subject is unknown.
    Digression,
    /// A digression that may make an exception to earlier clauses: "Under 100 words. Go into detail on hard cases."
    Afterthought,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// Only a judge can decide this.
    Open,
    Test(Test),
    /// The text must occur. When negated, it also bans inflected forms such as the plural.
    Mention(Text),
    /// The number of units that match the filter must be within the bounds.
    Count {
        unit: Unit,
        bounds: Bounds,
        filter: Option<Box<Demand>>,
    },
    /// A check on tool calls. `unsure` lists the names that may not be literal tool names.
    Tools {
        check: Check,
        unsure: Vec<Text>,
    },
    /// The demand holds at a place. With no steps, the place is the whole output.
    At(Vec<Step>, Box<Demand>),
    Not(Box<Demand>),
    All(Vec<Demand>),
    /// Items listed with commas or "and". Negating the list bans each item.
    Each(Vec<Demand>),
    Any(Vec<Demand>),
    AtLeast(usize, Vec<Demand>),
}

impl Demand {
    pub fn count(unit: Unit, bounds: Bounds) -> Self {
        Self::Count { unit, bounds, filter: None }
    }

    /// Returns the negation of this demand, or `None` if the negation would be ambiguous.
    pub fn negated(self) -> Option<Self> {
        let each = |demands: Vec<Self>| demands.into_iter().map(Self::negated).collect::<Option<_>>().map(Self::All);
        match self {
            Self::Open => Some(Self::Open),
            Self::Count { unit, bounds, filter } => {
                let bounds = if bounds == Bounds::at_least(1.0) { Bounds::at_most(0.0) } else { opposite(&bounds)? };
                Some(Self::Count { unit, bounds, filter })
            }
            Self::Test(Test::Value(bounds)) => Some(Self::Test(Test::Value(Box::new(opposite(&bounds)?)))),
            Self::Test(Test::Sum(bounds)) => Some(Self::Test(Test::Sum(Box::new(opposite(&bounds)?)))),
            Self::Test(Test::Usage(limit)) => {
                Some(Self::Test(Test::Usage(Box::new(Allowance { of: limit.of, bounds: opposite(&limit.bounds)? }))))
            }
            Self::Tools { check, unsure } => {
                let Test::Calls(calls) = &check.test else { return None };
                let test = match calls.bounds.is_open() {
                    true if calls.tool.is_none() => Test::Calls(Box::new(Calls::none())),
                    true => Test::Not(Box::new(check)),
                    false => Test::Calls(Box::new(Calls { bounds: opposite(&calls.bounds)?, ..(**calls).clone() })),
                };
                Some(Self::Tools { check: test.into(), unsure })
            }
            Self::Test(Test::Dated(period)) => Some(Self::Test(Test::Dated(outside(period)?))),
            Self::Test(Test::Has(places)) if places.len() > 1 => {
                each(places.into_iter().map(|place| Self::Test(Test::Has(vec![place]))).collect())
            }
            // These tests are lenient, so passing one does not prove that the text has the forbidden property.
            Self::Test(
                Test::Is(Form::Unique | Form::Totalled | Form::Csv)
                | Test::Sorted(_)
                | Test::DateFormat(_)
                | Test::Label(_),
            ) => None,
            Self::Test(_) | Self::Mention(_) => Some(Self::Not(Box::new(self))),
            Self::Not(demand) if matches!(*demand, Self::Test(Test::Is(_))) => Some(*demand),
            // In "no emoji, at most 50 words", the ban ends at the comma.
            Self::Each(demands) if demands.iter().any(Self::sets_a_number) => None,
            Self::Each(demands) | Self::Any(demands) => each(demands),
            Self::At(..) | Self::Not(_) | Self::All(_) | Self::AtLeast(..) => None,
        }
    }

    /// Returns whether `is_wanted` accepts this demand or any demand that it joins or scopes.
    pub fn has_part(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::All(parts) | Self::Each(parts) | Self::Any(parts) => {
                parts.iter().any(|part| part.has_part(is_wanted))
            }
            Self::At(_, inner) => is_wanted(self) || inner.has_part(is_wanted),
            _ => is_wanted(self),
        }
    }

    /// Returns whether any part of the demand is left to a judge.
    pub fn is_open(&self) -> bool {
        self.has_part(&|part| *part == Self::Open)
    }

    /// Returns whether the demand has a count other than "at least one" or "none".
    pub fn sets_a_number(&self) -> bool {
        self.has_part(&|part| {
            matches!(part, Self::Count { bounds, .. } if *bounds != Bounds::at_least(1.0) && *bounds != Bounds::at_most(0.0))
        })
    }

    /// Returns whether the whole text meets the demand whenever any part of the text does.
    pub fn carries_to_the_whole(&self) -> bool {
        !self.has_part(&|part| match part {
            Self::Open | Self::Mention(_) | Self::Test(Test::Contains(_)) => false,
            Self::Count { bounds, .. } => !is_lower_limit(bounds),
            _ => true,
        })
    }

    /// Returns whether the demand only forbids or limits, without requiring anything to be present.
    pub fn is_ban(&self) -> bool {
        !self.has_part(&|part| match part {
            Self::Not(_) | Self::Test(Test::HasOnly(_)) => false,
            Self::Count { bounds, .. } => !is_upper_limit(bounds),
            _ => true,
        })
    }
}

fn is_lower_limit(bounds: &Bounds) -> bool {
    matches!(bounds, Bounds { max: None, below: None, exactly: None, about: None, .. })
}

fn is_upper_limit(bounds: &Bounds) -> bool {
    matches!(bounds, Bounds { min: None, above: None, exactly: None, about: None, .. })
}

/// Negates a strict bound: not "more than 3" is "at most 3". Returns `None` for other bounds, since nobody forbids "at
/// most 3".
fn opposite(bounds: &Bounds) -> Option<Bounds> {
    let Bounds { above, below, in_full, .. } = bounds.clone();
    let is_strict = *bounds == Bounds { above: above.clone(), below: below.clone(), in_full, ..Bounds::default() };
    (is_strict && above.is_some() != below.is_some()).then(|| Bounds {
        max: above,
        min: below,
        in_full,
        ..<_>::default()
    })
}

/// Returns the complement of a period with one open end, or `None` for any other period.
pub fn outside(period: Period) -> Option<Period> {
    match (period.from, period.to) {
        (Some(first), None) => Some(Period { from: None, to: Some(first.yesterday().ok()?) }),
        (None, Some(last)) => Some(Period { from: Some(last.tomorrow().ok()?), to: None }),
        _ => None,
    }
}
