//! Who wins a partizan game, from the impartial game in which whose turn it is counts as one more coordinate.

use std::sync::Arc;

use mexly_check::ProvedQuantity::Outcomes;
use mexly_check::automatic::{AutomatonProof, Description, StarterSet};
use mexly_check::{Claim, Proof};
use mexly_context::{ByPlayer, Context, Error, Player, Result, Work};
use mexly_numbers::Int;
use mexly_rules::{Position, Rules, Sum};
use mexly_solve::table::Cell;
use mexly_solve::{Fate, Solution, WinningMove};

use super::UnsupportedSyntax::{self, Limit};
use super::claim::Claimed;
use super::proved::{ProvedAutomaton, stored};
use super::search::{AutomatonSearch, refuted};
use super::systems::TranslatedGoal;
use super::trial::{Passed, TestResult, Trust, test};
use super::{Candidate, GameLogic};
use crate::automata::{DfaBuilder, Linear, Logic};
use crate::fit::{Depth, Fitted, Needs, Tables, Vocabulary};
use crate::formula::{Known, candidate_for, describe};
use crate::limits::within_reach;
use crate::{CountQuery, Counts, Diagram, Finding, Pattern};

/// Fits a formula to where each player loses by moving first.
struct StarterFormulas<'a> {
    rules: &'a Rules,
    settings: &'a [TranslatedGoal<'a>],
    vocabulary: Vocabulary,
    tables: ByPlayer<Tables<'a>>,
    /// Those of the last attempt, if it passed.
    passed: Option<ByPlayer<Fitted>>,
    /// The work for the thorough search.
    thorough: Work,
    context: &'a Context,
}

/// A proved automaton of the game with turns.
struct ProvedStarters {
    turns: Rules,
    inner: ProvedAutomaton,
    /// Where both players lose by moving first.
    p_positions: Candidate,
}

impl<'a> AutomatonSearch<'a> {
    /// The search itself is about the game with turns, and has no claim.
    pub(super) fn find_starters(
        &mut self,
        rules: &Rules,
        claim: Option<&Claim>,
        settings: &[TranslatedGoal<'_>],
    ) -> Result<Option<Finding>> {
        let (context, systems) = (self.context, settings.iter().map(|each| each.model.engine.system).collect());
        let mut formulas = StarterFormulas {
            rules,
            settings,
            vocabulary: Vocabulary { systems, ..Vocabulary::of(rules)? },
            tables: ByPlayer::try_from_fn(|player| Tables::of_starter(rules, player, context))?,
            passed: None,
            thorough: self.persistence.fitting,
            context,
        };
        let Some(passed) = self.first_to_pass(settings, &[], &mut |depth| formulas.attempt(depth))? else {
            return Ok(None);
        };
        let (turns, engine) = (&passed.setting.model, passed.setting.model.engine);
        let model = positions(rules, engine)?;
        let loses = |player| (turns.is_losing(&passed.candidate) & is_turn_of(player, &model)).for_some(&[model.value]);
        let candidate =
            |logic: Logic| engine.compile_over(&logic, &model.here).map(|dfa| Candidate::new(Outcomes, dfa));
        let p_positions = candidate(Logic::all(Player::BOTH.map(loses)))?;
        // The rules keep the turn within its bound anyway.
        let mut proof = AutomatonProof { bounds: Vec::new(), ..self.proof(&passed)? };
        if let Some(claim) = claim {
            let claim = claim.compile(rules, context)?;
            let claimed = Claimed::new(&claim, &model).map_err(unreadable)?;
            if let Some(finding) = refuted(&claim, &claimed, &model, &p_positions, &proof)? {
                return Ok(Some(finding));
            }
        } else {
            let starters = ByPlayer::try_from_fn(|player| {
                let (candidate, formula) =
                    (candidate(loses(player))?, formulas.passed.as_ref().map(|all| &all[player]));
                let known = Known { formula, zeros: None, tables: Some(&formulas.tables[player]) };
                Result::<_>::Ok(match describe(&model, &candidate, self.persistence.wording, known)?.losing {
                    Some(formula) => StarterSet::Formula(formula),
                    None => StarterSet::Automaton(stored(engine, engine.automaton_of(&candidate.automaton)?)),
                })
            })?;
            proof.description = Description { starters: Some(starters.0), ..Description::default() };
        }
        let (system, has_claim) = (engine.system, claim.is_some());
        let inner = ProvedAutomaton { system, candidate: passed.candidate, proof: proof.clone(), has_claim };
        let pattern = Arc::new(ProvedStarters { turns: turns.rules.clone(), inner, p_positions });
        let checked_to = self.evidence.checked_to.unwrap_or(0);
        Ok(Some(Finding::Proof { proof: Proof::Automatic(proof.into()), pattern, checked_to }))
    }
}

impl<'a> StarterFormulas<'a> {
    /// Tests the two formulas together, in the first system that reads both.
    fn attempt(&mut self, depth: Depth) -> Result<Option<Passed<'a>>> {
        let (vocabulary, most) = (&self.vocabulary, if depth.is_thorough { self.thorough } else { Work::UNLIMITED });
        let fit = |player| {
            let budget = &self.context.share(1, 4).with_work_limit(most);
            let find = |data| Fitted::find(vocabulary, &data, Outcomes, depth, budget);
            within_reach(self.tables[player].data(vocabulary, depth, budget).and_then(find)).map(Option::flatten)
        };
        let ByPlayer([Some(left), Some(right)]) = ByPlayer::try_from_fn(fit)? else { return Ok(None) };
        let (needs, formulas) = (left.needs().and(right.needs()), ByPlayer([left, right]));
        let reads = |system| needs.and(Needs::System(system)) == Needs::System(system);
        let Some(setting) = self.settings.iter().find(|each| reads(each.model.engine.system)) else { return Ok(None) };
        let (turns, model, mut losing) = (&setting.model, positions(self.rules, setting.model.engine)?, Vec::new());
        for player in Player::BOTH {
            let Some(own) = candidate_for(&model, &vocabulary.description(&formulas[player]))? else { return Ok(None) };
            losing.push(model.is_losing(&own) & is_turn_of(player, &model));
        }
        let candidate = Candidate::new(Outcomes, turns.engine.compile_over(&Logic::any(losing), &turns.here)?);
        let trust = if depth.is_thorough { Trust::Full } else { Trust::Promising };
        let TestResult::Passed(lemmas) = test(turns, &candidate, trust)? else { return Ok(None) };
        self.passed = Some(formulas);
        Ok(Some(Passed { setting, candidate, lemmas, formula: None }))
    }
}

/// The positions of the partizan game. The variable that it keeps for a value is the turn in the game with turns.
fn positions<'a>(rules: &'a Rules, engine: DfaBuilder<'a>) -> Result<GameLogic<'a>> {
    GameLogic::without_moves(rules, engine).map_err(|(barrier, _)| unreadable(barrier))
}

fn is_turn_of(player: Player, positions: &GameLogic<'_>) -> Logic {
    Logic::equal(&Linear::var(positions.value), &Linear::int(player as u8))
}

fn unreadable(barrier: UnsupportedSyntax) -> Error {
    match barrier {
        Limit(error) => error,
        _ => Error::too_large("the claim cannot be read in the digits in which the game is proved"),
    }
}

fn with_turn(position: &[Int], player: Player) -> Position {
    position.iter().cloned().chain([Int::from(player as u8)]).collect()
}

impl Pattern for ProvedStarters {
    fn explain(&self, _: &Rules, context: &Context) -> Result<Vec<String>> {
        let opening = "Let the turn be part of the position, 0 for Left and 1 for Right. Each player's moves are open on \
                       their turn, and pass it on. That game is impartial, and its P-positions are where the player to \
                       move loses.";
        Ok([vec![opening.into()], self.inner.explain(&self.turns, context)?].concat())
    }

    fn has_sorted_families(&self) -> bool {
        true
    }

    fn solve(&self, _: &Rules, sum: &Sum, context: &Context) -> Result<Option<Solution>> {
        let (Some(position), mut solution) = (sum.single(), Solution::default()) else { return Ok(None) };
        let without_turn = |to: &Sum| Sum::from(Position::from(&to.parts[0].position[..position.len()]));
        let plain = |WinningMove { to, block }: &WinningMove| WinningMove {
            to: without_turn(to),
            block: block.iter().map(without_turn).collect(),
        };
        for player in Player::BOTH {
            let Some(own) = self.inner.solve(&self.turns, &with_turn(position, player).into(), context)? else {
                return Ok(None);
            };
            solution.first[player] = own.first[player];
            solution.moves[player] = own.moves[player].iter().map(plain).collect();
            solution.more_moves |= own.more_moves;
        }
        Ok(Some(solution))
    }

    fn cell(&self, position: &[Int], context: &Context) -> Result<Option<Cell>> {
        let engine = DfaBuilder::new(self.inner.system, context);
        let losing = engine.automaton_of(&self.inner.candidate.automaton)?;
        let fate = |player| Fate::from_win(!engine.accepts(losing, &with_turn(position, player)));
        Ok(Some(Cell::Fates(ByPlayer::from_fn(fate))))
    }

    fn count(&self, rules: &Rules, census: &CountQuery<'_>, context: &Context) -> Result<Option<Counts>> {
        positions(rules, DfaBuilder::new(self.inner.system, context))?.count(&self.p_positions, census)
    }

    fn diagram(&self, _: &Rules) -> Option<Diagram> {
        self.inner.diagram(&self.turns)
    }
}
