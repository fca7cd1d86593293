//! Says what an automaton accepts as a person would.
//!
//! Formulas are fitted to small positions, and kept only once they are proved equal to the automaton.

mod cases;
mod families;
mod meaning;
mod terms;
mod values;

use hashbrown::HashSet;
use mexly_check::ProvedQuantity;
use mexly_check::automatic::{Description, PositionSet, ValueFormula};
use mexly_context::{Cause, Error, Result};

use self::terms::Point;
use crate::automata::{Dfa, DfaBuilder, Logic};
use crate::automatic::{Candidate, GameLogic, Translation, UnsupportedSyntax};
use crate::limits::for_wording;
use crate::statement::Glossary;

/// About how many positions formulas are fitted to.
const SAMPLE_SIZE: u64 = 4096;
const LONGEST_SIDE: u64 = 1024;
const MOST_CORRECTIONS: usize = 8;
/// The bytes that one construction may take to test a formula.
const ALLOWANCE: usize = 64 << 20;

/// Fits formulas to a sample of positions, and tests them against the automaton.
struct Fitter<'a> {
    model: &'a GameLogic<'a>,
    engine: DfaBuilder<'a>,
    glossary: Glossary,
    /// The digits of the sampled positions.
    length: usize,
    positions: Vec<Point>,
}

/// Leaves out whatever it cannot find within the limits, since the automaton says it all anyway.
pub(crate) fn describe(model: &GameLogic<'_>, candidate: &Candidate) -> Result<Description> {
    let context = for_wording(model.engine.context);
    let engine = DfaBuilder { context: &context, allowance: ALLOWANCE, ..model.engine };
    let mut description = Description::default();
    let mut fill = || {
        let fitter = Fitter::new(model, engine)?;
        if candidate.about == ProvedQuantity::Values {
            description.period = fitter.period(candidate)?;
            description.values = fitter.values(candidate, description.period.is_some())?;
        }
        if !matches!(description.values, Some(ValueFormula::Classes(_))) {
            description.losing = fitter.formula(&model.is_losing(candidate))?;
        }
        Result::<()>::Ok(())
    };
    match fill() {
        Err(error) if error.cause() == Some(&Cause::Cancelled) => Err(error),
        _ => Ok(description),
    }
}

/// The same set of positions in the system of `to`, if a formula describes it there too.
pub(crate) fn carry_over(losing: Dfa, from: &GameLogic<'_>, to: &GameLogic<'_>) -> Result<Option<Dfa>> {
    let formula = describe(from, &Candidate::new(ProvedQuantity::Outcomes, losing))?.losing;
    let Some(Ok(stated)) = formula.map(|formula| to.members(&formula)) else { return Ok(None) };
    within_reach(DfaBuilder { allowance: ALLOWANCE, ..to.engine }.compile_over(&stated, &to.here))
}

fn within_reach(compiled: Result<Dfa>) -> Result<Option<Dfa>> {
    if compiled.as_ref().is_err_and(Error::is_out_of_reach) { Ok(None) } else { compiled.map(Some) }
}

impl<'a> Fitter<'a> {
    fn new(model: &'a GameLogic<'a>, engine: DfaBuilder<'a>) -> Result<Self> {
        let longest = (1..=LONGEST_SIDE).take_while(|side| side.pow(model.here.len() as u32) <= SAMPLE_SIZE).count();
        let length = engine.system.places().skip(1).take_while(|place| *place <= longest.into()).count().max(1);
        let mut fitter = Self { model, engine, glossary: Glossary::of(model.rules)?, length, positions: Vec::new() };
        fitter.positions =
            fitter.points(&engine.compile_over(&model.domain, &model.here)?, length, 4 * SAMPLE_SIZE as usize)?;
        Ok(fitter)
    }

    /// Up to `most` members with at most `length` digits, which must fit in 62 bits.
    fn points(&self, dfa: &Dfa, length: usize, most: usize) -> Result<Vec<Point>> {
        let small = |numbers: Vec<_>| numbers.iter().map(|n| i64::try_from(n).ok()).collect::<Option<Point>>();
        Ok(self.engine.members(dfa, length, most)?.into_iter().filter_map(small).collect())
    }

    /// `None` if `errors` is out of reach.
    fn automaton(&self, errors: Translation<Logic>) -> Result<Option<Dfa>> {
        match errors {
            Ok(errors) => within_reach(self.engine.compile_over(&errors, &self.model.here)),
            Err(UnsupportedSyntax::Limit(error)) if error.cause().is_some() => within_reach(Err(error)),
            // The rules may have given a name such as `phi` another meaning.
            Err(_) => Ok(None),
        }
    }

    /// Whether nothing satisfies `errors`.
    fn is_right(&self, errors: Translation<Logic>) -> Result<bool> {
        Ok(self.automaton(errors)?.is_some_and(|errors| errors.is_empty()))
    }

    /// Families or cases that describe `set`.
    fn formula(&self, set: &Logic) -> Result<Option<PositionSet>> {
        let dfa = self.engine.compile_over(set, &self.model.here)?;
        let mut families = None;
        for (formula, is_plainest) in self.families(&dfa)? {
            if self.is_right(self.model.differences(set, &formula))? {
                if is_plainest {
                    return Ok(Some(formula));
                }
                families = Some(formula);
                break;
            }
        }
        let cases = self.cases(&dfa, set)?;
        let is_plainer =
            matches!(&cases, Some(PositionSet::Cases(cases)) if cases.len() == 1 || self.model.here.len() == 1);
        Ok(if is_plainer { cases } else { families.or(cases) })
    }

    /// Each counterexample joins the sample, and the fit is made again.
    fn cases(&self, dfa: &Dfa, set: &Logic) -> Result<Option<PositionSet>> {
        let mut members: HashSet<Point> = self.points(dfa, self.length, usize::MAX)?.into_iter().collect();
        let mut sample = self.positions.clone();
        for _ in 0..MOST_CORRECTIONS {
            let Some(formula) = self.fit(&sample, &members)?.map(PositionSet::Cases) else { break };
            let Some(errors) = self.automaton(self.model.differences(set, &formula))? else { break };
            let Some(example) = self.engine.example(&errors) else { return Ok(Some(formula)) };
            let position = &example[..self.model.here.len()];
            let point = position.iter().map(|n| i32::try_from(n).ok().map(i64::from));
            let Some(point) = point.collect::<Option<Point>>() else { break };
            members.extend(self.engine.accepts(dfa, position).then(|| point.clone()));
            sample.push(point);
        }
        Ok(None)
    }
}
