//! Says what an automaton accepts as a person would.
//!
//! Formulas are fitted to small positions, and kept only once they are proved equal to the automaton.

mod families;
mod meaning;
mod shifts;
mod values;

use mexly_check::ProvedQuantity;
use mexly_check::automatic::{Case, Description, PositionSet, ValueFormula};
use mexly_context::{Cause, Context, Result, Work};
use mexly_numbers::Int;

pub(crate) use self::shifts::shifted_numerals;
use crate::automata::{Dfa, DfaBuilder, Logic};
use crate::automatic::{Candidate, GameLogic, Translation, UnsupportedSyntax};
use crate::fit::{self, Condition, Data, Depth, Fitted, Tables, Vocabulary};
use crate::limits::{for_wording, within_reach};

/// How often a formula that the automaton refutes is fitted again.
const MOST_CORRECTIONS: usize = 3;
/// Cases with no more letters than this are plainer than any families.
const SHORT_CASES: usize = 32;
/// For one formula: in a system of irrationals, where families say most of what can be said, and in a base.
const FITTING: [Work; 2] = [Work::millis(300), Work::seconds(1)];
/// The bytes that one construction may take to test a formula.
const ALLOWANCE: usize = 16 << 20;
/// So many members, with up to so many digits, show in which orders the heaps are shifts of one another.
const SHIFTED_POINTS: usize = 1000;
const SHIFTED_DIGITS: usize = 6;

/// A position, and perhaps its value.
type Point = Vec<i64>;

/// Fits formulas to a table, and tests them against the automaton.
struct Fitter<'a> {
    model: &'a GameLogic<'a>,
    engine: DfaBuilder<'a>,
    vocabulary: Vocabulary,
    tables: &'a Tables<'a>,
    depth: Depth,
}

/// What need not be worked out again to describe a candidate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known<'a> {
    /// The one that the candidate was made from, for which no plainer one has been found.
    pub formula: Option<&'a Fitted>,
    /// The P-positions as another proof gives them, perhaps in another system.
    pub zeros: Option<&'a PositionSet>,
    pub tables: Option<&'a Tables<'a>>,
}

/// Leaves out whatever it cannot find within the limits, since the automaton says it all anyway.
pub(crate) fn describe(
    model: &GameLogic<'_>,
    candidate: &Candidate,
    depth: Depth,
    known: Known<'_>,
) -> Result<Description> {
    let context = for_wording(model.engine.context);
    let engine = DfaBuilder { context: &context, allowance: ALLOWANCE, ..model.engine };
    let vocabulary = Vocabulary { systems: vec![engine.system], ..Vocabulary::of(model.rules)? };
    let mut description = known.formula.map_or_else(Description::default, |formula| vocabulary.description(formula));
    let fill = || {
        let tables = match known.tables {
            Some(tables) => tables,
            None => &Tables::new(model.rules, candidate.about, None, &context)?,
        };
        let (fitter, zeros) = (Fitter { model, engine, vocabulary, tables, depth }, model.is_losing(candidate));
        let has_values = candidate.about == ProvedQuantity::Values;
        description.losing = match known.zeros {
            Some(set)
                if fitter.is_right(model.differences(&zeros, set))? && fitter.is_right(model.unsorted(set))? =>
            {
                Some(set.clone())
            }
            _ => fitter.formula(&zeros, None, description.losing.clone())?,
        };
        if has_values {
            description.period = fitter.period(candidate)?;
            // With an irrational, an expression mostly hides a few Beatty sequences.
            let wants_classes =
                |description: &Description| description.values.is_none() || engine.system.base().is_none();
            if description.values.is_none()
                && let Some(text) = fitter.expression(candidate)?
            {
                description.values = Some(ValueFormula::Expression(text));
            }
            if let (true, None, Some(zeros)) = (wants_classes(&description), &description.period, &description.losing)
                && let Some(classes) = (Fitter { depth: Depth::QUICK, ..fitter }).classes(candidate, zeros)?
            {
                (description.losing, description.values) = (None, Some(classes));
            }
        }
        Result::<()>::Ok(())
    };
    match fill() {
        Err(error) if error.cause() == Some(&Cause::Cancelled) => Err(error),
        _ => Ok(description),
    }
}

/// The candidate that a formula stands for, unless this system cannot read it within the limits.
pub(crate) fn candidate_for(model: &GameLogic<'_>, formula: &Description) -> Result<Option<Candidate>> {
    if let Some(ValueFormula::Expression(text)) = &formula.values {
        let expr = model.expression(model.rules, text)?;
        return Ok(within_reach(model.translator.assuming(&model.domain, || model.value_candidate(&expr)))?.flatten());
    }
    let Some(Ok(stated)) = formula.losing.as_ref().map(|set| model.members(set)) else { return Ok(None) };
    let dfa = within_reach(DfaBuilder { allowance: ALLOWANCE, ..model.engine }.compile_over(&stated, &model.here))?;
    Ok(dfa.map(|dfa| Candidate::new(ProvedQuantity::Outcomes, dfa)))
}

impl Fitter<'_> {
    /// Up to `most` members with at most `length` digits, which must fit in 62 bits.
    fn points(&self, dfa: &Dfa, length: usize, most: usize) -> Result<Vec<Point>> {
        let small = |numbers: Vec<_>| numbers.iter().map(|n| i64::try_from(n).ok()).collect::<Option<Point>>();
        Ok(self.engine.members(dfa, length, most)?.into_iter().filter_map(small).collect())
    }

    /// `None` if `errors` is out of reach.
    fn automaton(&self, errors: Translation<Logic>) -> Result<Option<Dfa>> {
        match errors {
            Ok(errors) => within_reach(self.engine.compile(&errors)),
            Err(UnsupportedSyntax::Limit(error)) if error.cause().is_some() => within_reach(Err(error)),
            // The rules may have given a name such as `phi` another meaning.
            Err(_) => Ok(None),
        }
    }

    /// Whether nothing satisfies `errors`.
    fn is_right(&self, errors: Translation<Logic>) -> Result<bool> {
        Ok(self.automaton(errors)?.is_some_and(|errors| errors.is_empty()))
    }

    fn table(&self, about: ProvedQuantity) -> Result<Data> {
        self.tables.data_about(about, &self.vocabulary, self.depth, self.engine.context)
    }

    /// Families or cases that describe `set`: the positions of that `value`, or without one, the P-positions. `known`
    /// does so already.
    fn formula(&self, set: &Logic, value: Option<i32>, known: Option<PositionSet>) -> Result<Option<PositionSet>> {
        let dfa = self.engine.compile_over(set, &self.model.here)?;
        let system = self.engine.system;
        if !system.is_classical()
            && let Some(shifts) =
                shifted_numerals(self.model.rules, system, &self.points(&dfa, SHIFTED_DIGITS, SHIFTED_POINTS)?)
            && self.is_right(self.model.differences(set, &shifts))?
        {
            return Ok(Some(shifts));
        }
        let mut families = None;
        for (formula, is_plainest) in self.families(&dfa)? {
            if self.is_right(self.model.differences(set, &formula))? && self.is_right(self.model.unsorted(&formula))? {
                if is_plainest {
                    return Ok(Some(formula));
                }
                families = Some(formula);
                break;
            }
        }
        let table = || {
            let Some(value) = value else { return self.table(ProvedQuantity::Outcomes) };
            self.table(ProvedQuantity::Values).map(|data| data.relabelled(|at| (data.labels[at] == value).into()))
        };
        let fit = |data: &Data, depth, budget: &Context| {
            let spelled = |condition: Condition| self.vocabulary.cases(&condition);
            Ok(fit::set(&self.vocabulary, data, depth, budget)?.map(spelled))
        };
        let label = |position: &[Int]| Ok(Some(self.engine.accepts(&dfa, position).into()));
        let cases = if known.is_some() {
            known
        } else {
            self.corrected(table, fit, |cases| self.model.differences(set, cases), label)?
        };
        let is_short = |cases: &[Case]| {
            cases.iter().flat_map(|case| &case.condition).map(String::len).sum::<usize>() <= SHORT_CASES
        };
        let is_plainer = matches!(&cases, Some(PositionSet::Cases(cases)) if cases.len() == 1 || self.model.here.len() == 1 || is_short(cases));
        Ok(if is_plainer { cases } else { families.or(cases) })
    }

    /// Each counterexample joins the table, and the fit is made again.
    fn corrected<T>(
        &self,
        table: impl FnOnce() -> Result<Data>,
        fit: impl Fn(&Data, Depth, &Context) -> Result<Option<T>>,
        errors: impl Fn(&T) -> Translation<Logic>,
        label: impl Fn(&[Int]) -> Result<Option<Int>>,
    ) -> Result<Option<T>> {
        let Some(mut data) = within_reach(table())? else { return Ok(None) };
        let (here, context) = (&self.model.here, self.engine.context);
        let usual = FITTING[usize::from(self.engine.system.base().is_some())];
        let budget = &context.clone().with_work_limit(if context.is_patient() { Work::UNLIMITED } else { usual });
        for _ in 0..=MOST_CORRECTIONS {
            let Some(formula) = within_reach(fit(&data, self.depth, budget))?.flatten() else { break };
            let Some(errors) = self.automaton(errors(&formula))? else { break };
            if errors.is_empty() {
                return Ok(Some(formula));
            }
            let positions = self.engine.compile_over(&Logic::from(errors).hiding(&|var| !here.contains(&var)), here)?;
            let Some(position) = self.engine.example(&positions) else { break };
            let Some(larger) = label(&position)?.and_then(|label| data.with(&position, &label)) else { break };
            data = larger;
        }
        Ok(None)
    }
}
