//! Limits on the rate, tokens and cost of calls, shared by all the models of one job.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Call;
use specprobe_types::{Cancel, Cancelled};

use crate::{CallError, Model, Price, Reply, Request, estimate_tokens};

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The minimum time between the starts of two calls.
    pub interval: Option<Duration>,
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
}

#[derive(Clone)]
pub struct Budget {
    limits: Limits,
    spent: Arc<Mutex<Spent>>,
}

struct Spent {
    tokens: u64,
    cost: f64,
    next_start: Instant,
}

struct Metered {
    model: Arc<dyn Model>,
    price: Option<Price>,
    budget: Budget,
    cancel: Cancel,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, spent: Arc::new(Mutex::new(Spent { tokens: 0, cost: 0.0, next_start: Instant::now() })) }
    }

    /// Wraps a model so that its calls are paced and counted against this budget.
    pub fn meter(&self, model: Arc<dyn Model>, price: Option<Price>, cancel: &Cancel) -> Box<dyn Model> {
        Box::new(Metered { model, price, budget: self.clone(), cancel: cancel.clone() })
    }

    /// Returns a message if the token or cost limit has been reached. The caller must then stop making calls.
    pub fn exhausted(&self) -> Option<UiText> {
        let spent = self.spent();
        let tokens = self.limits.tokens.filter(|&limit| spent.tokens >= limit);
        let cost = self.limits.cost.filter(|&limit| spent.cost >= limit);
        let tokens = tokens.map(|tokens| tr!(token_budget_spent, tokens));
        tokens.or(cost.map(|cost| tr!(cost_budget_spent, cost)))
    }

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for_turn(&self, cancel: &Cancel) -> Result<(), Cancelled> {
        let Some(interval) = self.limits.interval else { return Ok(()) };
        let now = Instant::now();
        let mut spent = self.spent();
        let turn = spent.next_start.max(now);
        spent.next_start = turn + interval;
        drop(spent);
        cancel.sleep(turn - now)
    }
}

impl Model for Metered {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn identity(&self) -> String {
        self.model.identity()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        self.budget.wait_for_turn(&self.cancel).map_err(|Cancelled| {
            CallError::cancelled(Call {
                requested_model: self.name().into(),
                started: Timestamp::now(),
                ..Call::default()
            })
        })?;
        let reply = self.model.chat(request)?;
        // Estimate the usage if the server reports none, so that the budget still runs out.
        let input = reply.call.input_tokens.unwrap_or_else(|| request.texts(None).map(estimate_tokens).sum());
        let output = reply.call.output_tokens.unwrap_or_else(|| estimate_tokens(&reply.text));
        let mut spent = self.budget.spent();
        spent.tokens = spent.tokens.saturating_add(input).saturating_add(output);
        spent.cost += reply.call.cost.or(self.price.map(|price| price.of(input, output))).unwrap_or(0.0);
        Ok(reply)
    }

    fn max_tokens(&self) -> Option<u32> {
        self.model.max_tokens()
    }
}
