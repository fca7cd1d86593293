//! Puts a whole range of layers to the finite test.

use mexly_check::layers::{LayerClaim, LayersProof, MOST_HEAPS};
use mexly_context::saved::with_resume_hint;
use mexly_context::{Cause, Context, Error, Result};

use super::journal::Journal;
use super::layer::FailedCondition;
use super::stack::{Layers, sorted_below};

/// The layers of `heaps` heaps whose fixed heaps are all at most `largest`.
#[derive(Debug, Clone, Copy)]
pub struct LayerRange {
    pub heaps: usize,
    pub largest: u32,
    /// A layer that has not passed the test when x gets here is unproved. `None` leaves it to the limits.
    pub last_row: Option<u64>,
}

/// Which layers of a range passed the finite test, and why the others did not.
#[derive(Debug)]
pub struct Survey {
    pub heaps: usize,
    /// In dictionary order of their fixed heaps, like `unproved`.
    pub proved: Vec<LayerClaim>,
    pub unproved: Vec<Unproved>,
    /// The limit that ended the work early.
    pub limit: Option<Error>,
}

#[derive(Debug)]
pub struct Unproved {
    pub fixed: Vec<u32>,
    /// `None` if a limit came before the layer was first tested, or before it was checked.
    pub failure: Option<FailedCondition>,
}

impl Survey {
    /// Keeps what it has proved when time or memory runs out. Resumes from the checkpoint of `context`.
    pub fn run(scope: LayerRange, context: &Context) -> Result<Self> {
        let LayerRange { heaps, largest, last_row } = scope;
        if !(3..=MOST_HEAPS).contains(&heaps) {
            return Err(Error::input(format!("layers need from 3 to {MOST_HEAPS} heaps, not {heaps}")));
        }
        let mut layers = Layers::up_to_row(last_row.unwrap_or(u64::MAX));
        let mut survey = Self { heaps, proved: Vec::new(), unproved: Vec::new(), limit: None };
        let all = sorted_below(&vec![largest; heaps - 2])?;
        let subject = format!("layers of N-heap Wythoff on {heaps} heaps");
        // The theorem on another number of heaps is about another game.
        let is_other = |part: &String| part.starts_with("layers of N-heap Wythoff") && *part != subject;
        if let Some(checkpoint) = context.checkpoint().filter(|checkpoint| checkpoint.subjects().iter().any(is_other)) {
            return Err(checkpoint.of_other_work());
        }
        layers.journal = Journal::open(subject, context)?;
        for fixed in all {
            if survey.limit.is_some() {
                let is_lower = |lower: &&Unproved| lower.fixed.iter().zip(&fixed).all(|(low, high)| low <= high);
                let lower = survey.unproved.iter().find(is_lower);
                let failure = lower.map(|lower| FailedCondition::LowerUnproved(lower.fixed.clone()));
                survey.unproved.push(Unproved { fixed, failure });
                continue;
            }
            match layers.prove(&fixed, context) {
                Ok(Ok(claim)) => survey.proved.push(claim),
                Ok(Err(failure)) => survey.unproved.push(Unproved { fixed, failure: Some(failure) }),
                Err(error) if error.cause().is_none_or(|cause| *cause == Cause::Cancelled) => {
                    layers.journal.save(context);
                    return Err(with_resume_hint(error, context));
                }
                Err(limit) => {
                    survey.unproved.push(Unproved { fixed, failure: layers.latest_failure.take() });
                    survey.limit = Some(limit);
                }
            }
        }
        layers.journal.save(context);
        Ok(survey)
    }

    /// Gives up the highest fifth of the layers, because checking them all met `limit`.
    pub fn withdraw_some(&mut self, limit: Error) {
        let withdrawn = self.proved.drain(self.proved.len() * 4 / 5..);
        self.unproved.extend(withdrawn.map(|claim| Unproved { fixed: claim.fixed, failure: None }));
        self.unproved.sort_by(|a, b| a.fixed.cmp(&b.fixed));
        self.limit = Some(limit);
    }

    /// For the checker. `None` if nothing was proved.
    pub fn proof(&self) -> Option<LayersProof> {
        (!self.proved.is_empty()).then(|| LayersProof { heaps: self.heaps, layers: self.proved.clone() })
    }
}
