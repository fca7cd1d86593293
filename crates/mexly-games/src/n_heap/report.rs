//! The result of `analyze --layers`, in words and in JSON.

use std::fmt;
use std::sync::Arc;

use mexly_check::layers::{self, LayerClaim, layer_name};
use mexly_check::{Checked, Failure, Proof, ProvedQuantity};
use mexly_context::{Cause, Context, Error, Message, Result, message};
use mexly_prove::layers::{LayerRange, Survey, Unproved};
use mexly_prove::statement::FullStatement;
use mexly_rules::Rules;
use serde_json::{Value, json};

use mexly_engine::{Analysis, Report};

/// Every layer that it calls proved has been through the checker.
struct LayerReport {
    survey: Survey,
    statement: Option<Arc<FullStatement>>,
    /// What to do about a limit.
    advice: Message,
}

/// Proves Fraenkel's conjectures for a range of layers. What is proved before a limit is kept.
/// The prover resumes from the checkpoint of `context`. The checker never reads it.
pub fn analyze_layers(rules: &Rules, scope: LayerRange, context: &Context) -> Result<Analysis> {
    // The checker goes over the same ground afterwards, and needs somewhat more of both.
    let mut survey = Survey::run(scope, &context.share(1, 4).with_memory_limit(context.memory_limit() / 10 * 7))?;
    let shares = "the prover may use 70% of {MemoryLimit} and 25% of {TimeLimit}, which leaves room to check its \
                  work; raise them, or ask for fewer layers";
    let mut advice = message!(shares);
    if let Some(checkpoint) = context.checkpoint() {
        advice.push_str(&format!("; the next run resumes from {}", checkpoint.name()));
    }
    let checked = loop {
        match survey.proof().map(|proof| certify(rules, proof, context)).transpose() {
            Err(limit) if matches!(limit.cause(), Some(Cause::Memory { .. })) => survey.withdraw_some(limit),
            checked => break checked?,
        }
    };
    let nothing = Analysis::nothing(ProvedQuantity::Outcomes, None, None);
    let mut analysis = checked.map_or(Ok(nothing), |checked| Analysis::proved(rules, checked, None))?;
    analysis.report = Some(Arc::new(LayerReport { survey, statement: analysis.statement.clone(), advice }));
    Ok(analysis)
}

pub(super) fn certify(rules: &Rules, proof: layers::LayersProof, context: &Context) -> Result<Checked> {
    let checkpoint = context.checkpoint().map(|checkpoint| checkpoint.name());
    Checked::new(rules, None, Proof::Layers(proof), context).map_err(|failure| match (failure, checkpoint) {
        (Failure::Error(error), None) => error,
        (Failure::Error(error), Some(name)) => {
            error.help(format!("the layers are kept in {name}, but their check starts from nothing in every run"))
        }
        (Failure::Rejected(reason), checkpoint) => {
            let unless = checkpoint.map(|name| format!("unless {name} was altered, ")).unwrap_or_default();
            Error::too_large(format!("the checker refused the layers: {reason}"))
                .help(format!("{unless}this is a fault in mexly; please report it"))
        }
    })
}

impl Report for LayerReport {
    fn limit(&self) -> Option<Error> {
        let Some(Error::Limit(limit)) = &self.survey.limit else { return None };
        let count = self.survey.proved.len();
        Some(Error::Limit(limit.clone()).reached(format!("{count} layers proved")).help(self.advice.clone()))
    }

    fn to_json(&self) -> Value {
        let Survey { proved, unproved, .. } = &self.survey;
        let proved = proved.iter().map(|claim| (&claim.fixed, layer_json(&claim.fixed, Some(claim), None)));
        let unproved = unproved.iter().map(|layer| (&layer.fixed, layer_json(&layer.fixed, None, Some(layer))));
        let mut layers: Vec<_> = proved.chain(unproved).collect();
        layers.sort_by_key(|&(fixed, _)| fixed);
        json!({
            "status": if self.survey.unproved.is_empty() { "proved" } else { "none" },
            "about": "outcomes",
            "kind": "layers",
            "statement": self.statement.as_ref().map(|full| full.english().statement),
            "period": null,
            "preperiod": null,
            "saltus": null,
            "checked_to": null,
            "counterexample": null,
            "heaps": self.survey.heaps.to_string(),
            "layers": layers.into_iter().map(|(_, layer)| layer).collect::<Vec<_>>(),
        })
    }
}

fn texts<T: ToString>(numbers: &[T]) -> Vec<String> {
    numbers.iter().map(T::to_string).collect()
}

fn layer_json(fixed: &[u32], claim: Option<&LayerClaim>, unproved: Option<&Unproved>) -> Value {
    json!({
        "m": fixed.last().map(u32::to_string),
        "fixed": texts(fixed),
        "proved": claim.is_some(),
        "T": claim.map(|claim| texts(&claim.missing_heaps)),
        "S": claim.map(|claim| texts(&claim.missing_differences)),
        "alpha": claim.map(|claim| claim.alpha.to_string()),
        "N1": claim.map(|claim| claim.in_order_from.to_string()),
        "N2": claim.map(|claim| claim.within_one_from.to_string()),
        "failed": unproved.and_then(|layer| layer.failure.as_ref()).map(|failure| failure.condition()),
        "reason": unproved.map(reason),
    })
}

fn reason(layer: &Unproved) -> String {
    layer.failure.as_ref().map_or("a limit came before it could be tested and checked".into(), ToString::to_string)
}

impl fmt::Display for LayerReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(statement) = &self.statement else { return write!(out, "No layer was proved.") };
        write!(out, "Proved for all sizes of the two largest heaps:")?;
        statement.english().statement.lines().try_for_each(|line| write!(out, "\n  {line}"))?;

        let label = if self.survey.heaps == 3 { "m" } else { "fixed" };
        let mut rows = vec![([label, "alpha", "N1", "N2"].map(str::to_owned), "T; S".to_owned())];
        rows.extend(self.survey.proved.iter().map(|claim| {
            let [n1, n2] = [claim.in_order_from, claim.within_one_from].map(|index| index.to_string());
            let [t, s] = [&claim.missing_heaps, &claim.missing_differences].map(|set| texts(set).join(","));
            ([layer_name(&claim.fixed), claim.alpha.to_string(), n1, n2], format!("{{{t}}}; {{{s}}}"))
        }));
        let widths = [0, 1, 2, 3].map(|column| rows.iter().map(|(cells, _)| cells[column].len()).max().unwrap_or(0));
        writeln!(out)?;
        for (cells, sets) in rows {
            writeln!(out)?;
            cells.iter().zip(widths).try_for_each(|(cell, width)| write!(out, "{cell:>width$}  "))?;
            write!(out, "{sets}")?;
        }
        for layer in &self.survey.unproved {
            write!(out, "\nLayer {} is unproved: {}.", layer_name(&layer.fixed), reason(layer))?;
        }
        Ok(())
    }
}
