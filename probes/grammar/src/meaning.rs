//! The meanings that a phrase can have, from a number up to a clause.

use serde_json::Value;
use specprobe_checks::{Bounds, Calls, Number, Period, Step, Text, Unit};

use crate::requirement::{Clause, Demand};

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// A function word with no meaning of its own, such as "the" or "must".
    Nothing,
    Number(Quantity),
    Percent(Number),
    Relation(Relation),
    Amount(Amount),
    Period(Period),
    /// Words taken from the sentence.
    Text(String),
    /// Text supplied by a rule. In a regular expression it is syntax, whereas a [`Meaning::Text`] is escaped.
    Constant(&'static str),
    Unit(Unit),
    Place(Vec<Step>),
    Tool(Box<Tool>),
    /// The values of named tool arguments, or a single value that any argument may hold.
    Json(Value),
    Demand(Demand),
    Clause(Clause),
    /// Several meanings, with the word that joins them if there is one.
    List(Vec<Meaning>, Option<Joint>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub number: Number,
    /// Whether the number had a currency or a scale, as in $1.2M.
    pub in_full: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Min,
    Above,
    Max,
    Below,
    Exactly,
    About,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub bounds: Bounds,
    /// Whether the number had no qualifier such as "exactly" or "at most".
    pub is_bare: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub calls: Calls,
    /// The words that refer to the tool, if they may be a description rather than its exact name.
    pub unsure: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    And,
    Or,
}

impl Meaning {
    /// Combines the meanings of adjacent phrases. Returns `None` for a list that mixes "and" with "or".
    pub fn gather(meanings: impl Iterator<Item = Self>) -> Option<Self> {
        let (mut items, mut joint) = (Vec::new(), None);
        for meaning in meanings {
            match meaning {
                Self::Nothing => {}
                Self::List(_, Some(inner)) if joint.is_some_and(|outer| outer != inner) => return None,
                Self::List(more, inner) => {
                    items.extend(more);
                    joint = joint.or(inner);
                }
                _ => items.push(meaning),
            }
        }
        Some(match (items.len(), joint) {
            (0, None) => Self::Nothing,
            (1, None) => items.remove(0),
            _ => Self::List(items, joint),
        })
    }

    /// Returns the items of a list. `Nothing` has no items, and any other meaning is a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Nothing => &[],
            Self::List(items, _) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Applies `change` to each item, keeping the list's "and" or "or".
    pub fn map(&self, change: impl Fn(&Self) -> Option<Self>) -> Option<Self> {
        match self {
            Self::List(items, joint) => Some(Self::List(items.iter().map(change).collect::<Option<_>>()?, *joint)),
            _ => change(self),
        }
    }

    pub fn is_choice(&self) -> bool {
        matches!(self, Self::List(_, Some(Joint::Or)))
    }

    pub fn quantity(&self) -> Option<&Quantity> {
        if let Self::Number(quantity) = self { Some(quantity) } else { None }
    }

    /// Returns the number, or `None` if the meaning is a variable or not a number.
    pub fn fixed(&self) -> Option<f64> {
        self.quantity()?.number.fixed()
    }

    pub fn amount(&self) -> Option<&Amount> {
        if let Self::Amount(amount) = self { Some(amount) } else { None }
    }

    pub fn period(&self) -> Option<Period> {
        if let Self::Period(period) = self { Some(*period) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Constant(text) => Some(text),
            _ => None,
        }
    }

    pub fn unit(&self) -> Option<Unit> {
        if let Self::Unit(unit) = self { Some(unit.clone()) } else { None }
    }

    pub fn place(&self) -> Option<&[Step]> {
        if let Self::Place(steps) = self { Some(steps) } else { None }
    }

    pub fn tool(&self) -> Option<&Tool> {
        if let Self::Tool(tool) = self { Some(tool) } else { None }
    }

    /// Returns the demand. A list of demands is combined into one.
    pub fn demand(&self) -> Option<Demand> {
        match self {
            Self::Demand(demand) => Some(demand.clone()),
            Self::List(items, _) => {
                let join = if self.is_choice() { Demand::Any } else { Demand::Each };
                items.iter().map(Self::demand).collect::<Option<_>>().map(join)
            }
            _ => None,
        }
    }
}

impl From<f64> for Meaning {
    fn from(number: f64) -> Self {
        Self::Number(Quantity { number: Number::Fixed(number), in_full: false })
    }
}
