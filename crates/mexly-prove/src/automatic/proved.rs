//! A proved automaton, and its uses.

use std::collections::BTreeMap;

use mexly_check::automatic::{Automaton, AutomatonProof, Description, State, ValueCoding};
use mexly_check::{ProvedQuantity, Statement};
use mexly_context::{Context, Error, Result, message};
use mexly_numbers::Int;
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Play, Rules, Sum};
use mexly_solve::Solution;
use mexly_solve::table::Cell;

use super::lemma_words::{factor_words, lemma_clauses};
use super::{Candidate, GameLogic, UnsupportedSyntax, walnut};
use crate::automata::{Dfa, DfaBuilder};
use crate::statement::tuple;
use crate::{CountQuery, Counts, Diagram, Pattern, Period};

/// An automaton that has passed the test, with its proof.
pub struct ProvedAutomaton {
    pub system: Numeration,
    pub candidate: Candidate,
    pub proof: AutomatonProof,
    pub has_claim: bool,
}

/// An automaton as a certificate holds it.
pub fn stored(engine: DfaBuilder<'_>, dfa: &Dfa) -> Automaton {
    let tracks = dfa.vars.len();
    let digits = |letter| (0..tracks).map(|track| format!("{:x}", engine.digit(letter, track))).collect();
    let state = |state| {
        let mut edges = Vec::from_iter(dfa.edges(state).iter().map(|edge| (digits(edge.letter), edge.to)));
        edges.sort_unstable();
        State { accepts: dfa.accepts_at(state), edges }
    };
    Automaton { tracks, states: dfa.states().map(state).collect() }
}

impl ProvedAutomaton {
    fn model<'a>(&self, rules: &'a Rules, context: &'a Context) -> Result<GameLogic<'a>> {
        let model = GameLogic::bounded(
            rules,
            DfaBuilder::new(self.system, context),
            &self.proof.bounds,
            self.proof.move_bounds.as_ref(),
        );
        model.map_err(|(barrier, _)| match barrier {
            UnsupportedSyntax::Limit(error) => error,
            _ => Error::input("the proof is about other rules"),
        })
    }

    /// What the automaton reads.
    fn tracks(&self, rules: &Rules) -> String {
        let position = tuple(rules.coordinates.iter().map(|coordinate| &coordinate.name));
        match self.proof.coding {
            _ if self.proof.about == ProvedQuantity::Outcomes => position,
            ValueCoding::Numeral => format!("{position} and the Grundy value"),
            ValueCoding::Ones(width) => {
                let base = Int::from(self.system.digits()).pow(width as usize);
                format!("{position} and the Grundy value (as that many terms of 1 + {base} + {base}^2 + ...)")
            }
            ValueCoding::Capped(cap) => format!("{position} and the lesser of {cap} and the Grundy value"),
        }
    }

    fn number_theory(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        let Some(bounds) = &self.proof.move_bounds else { return Ok(Vec::new()) };
        let lemmas = self.model(rules, context)?.lemmas();
        let opening = "No automaton has just the moves. So what no move does was decided for a larger set of moves, and \
                       what some move does for a smaller one. Beyond small cases, those rest on these facts:";
        let exists = bounds.factors.iter().map(|factor| factor_words(rules, factor));
        let exists = exists.map(|[when, which, why]| format!("if {when}, there is {which}, since {why}"));
        let facts = lemma_clauses(bounds, &lemmas).into_iter().chain(exists).map(|clause| format!("  - {clause}"));
        Ok(lemmas.first().map(|_| [opening.into()].into_iter().chain(facts).collect()).unwrap_or_default())
    }

    fn conditions(&self, rules: &Rules) -> Vec<String> {
        if self.proof.about == ProvedQuantity::Values {
            let differs = match self.proof.coding {
                ValueCoding::Capped(cap) => format!("No move keeps a value below {cap}."),
                _ => "No move keeps the value. The value of a split is the xor of its parts' values.".into(),
            };
            return vec![
                "It gives every position a value.".into(),
                differs,
                "Every smaller value can be reached in one move.".into(),
            ];
        }
        let mut conditions = vec!["Where play is over, it accepts exactly if the player to move has lost.".to_owned()];
        let no_move = if rules.play == Play::Misere { ", or has none to a rejected position" } else { "" };
        conditions.extend(match rules.block {
            0 => [
                "No move joins two accepted positions.".into(),
                format!("Every other position has a move to an accepted one{no_move}."),
            ],
            block => [
                format!("An accepted position has moves to at most {block} accepted ones."),
                format!("Every other position has moves to more than {block}{no_move}."),
            ],
        });
        if rules.play == Play::Misere {
            conditions.push("An accepted position where play goes on has a move to a rejected one.".into());
        }
        if let last @ 1.. = self.proof.multiples {
            conditions.push(format!(
                "For x - k*y, each k below {last} is tested. For larger k, no amount of {last}*y or more joins two \
                 accepted positions; and whatever the remainder r may be, some r + j*y with j below {last} is a good target."
            ));
        }
        conditions
    }
}

impl Pattern for ProvedAutomaton {
    fn explain(&self, rules: &Rules, context: &Context) -> Result<Vec<String>> {
        let (count, tracks) = (self.proof.automaton.states.len(), self.tracks(rules));
        let (plural, system) = (if count == 1 { "" } else { "s" }, self.system);
        let mut lines = vec![
            format!("An automaton with {count} state{plural} reads {tracks} in {system} digits."),
            "The rules are automata in those digits too, so each of these was decided for all positions at once:"
                .into(),
        ];
        lines.extend((1..).zip(self.conditions(rules)).map(|(number, condition)| format!("  {number}. {condition}")));
        lines.extend(self.number_theory(rules, context)?);
        lines.push(match &self.proof.rank[..] {
            [] => "There are no moves, so play ends at once.".into(),
            [only] => format!("Every move lowers {only}, so play ends."),
            several => format!("Every move lowers ({}) in dictionary order, so play ends.", several.join(", ")),
        });
        lines.push("By induction from the end of play, the automaton is right everywhere.".into());
        if self.has_claim || self.proof.description != Description::default() {
            lines.push("The statement was made into an automaton too, and agrees with it.".into());
        }
        Ok(lines)
    }

    fn has_sorted_families(&self) -> bool {
        true
    }

    fn period(&self) -> Option<Period> {
        self.proof.description.period.as_ref().map(Period::from)
    }

    fn solve(&self, rules: &Rules, position: &Sum, context: &Context) -> Result<Option<Solution>> {
        self.model(rules, context)?.answer(&self.candidate, self.proof.multiples, position)
    }

    fn cell(&self, position: &[Int], context: &Context) -> Result<Option<Cell>> {
        if self.proof.bounds.iter().any(|&(axis, bound)| position[axis] > bound.into()) {
            return Ok(None);
        }
        let engine = DfaBuilder::new(self.system, context);
        let dfa = engine.automaton_of(&self.candidate.automaton)?;
        if self.proof.about == ProvedQuantity::Outcomes {
            return Ok(Some(Cell::from_losing(engine.accepts(dfa, position))));
        }
        let value = self.candidate.value_at(engine, position)?.and_then(|value| u64::try_from(value).ok());
        let is_cap = |value: u64| matches!(self.proof.coding, ValueCoding::Capped(cap) if value == u64::from(cap));
        Ok(value.map(|value| if is_cap(value) { Cell::from_losing(false) } else { Cell::Grundy(value) }))
    }

    fn count(&self, rules: &Rules, census: &CountQuery<'_>, context: &Context) -> Result<Option<Counts>> {
        self.model(rules, context)?.count(&self.candidate, census)
    }

    fn walnut(&self, rules: &Rules, statement: &Statement, context: &Context) -> Result<Option<Vec<(String, String)>>> {
        let model = self.model(rules, context)?;
        if !model.lemmas().is_empty() {
            let error =
                Error::input("Walnut cannot check this proof: it rests on number theory that no automaton states");
            return Err(error.help(message!("save it with {Certify}")));
        }
        walnut::export(&model, &self.candidate, &self.proof, statement).map(Some)
    }

    fn diagram(&self, rules: &Rules) -> Option<Diagram> {
        let states = &self.proof.automaton.states;
        let mut letters: BTreeMap<(usize, usize), Vec<&str>> = BTreeMap::new();
        for (from, state) in states.iter().enumerate() {
            state.edges.iter().for_each(|(digits, to)| letters.entry((from, *to as usize)).or_default().push(digits));
        }
        let (tracks, system) = (self.tracks(rules), self.system);
        let accepted =
            if self.proof.about == ProvedQuantity::Values { "the right value" } else { "the losing positions" };
        Some(Diagram {
            states: (0..states.len()).map(|state| state.to_string()).collect(),
            accepting: states.iter().map(|state| state.accepts).collect(),
            start: 0,
            edges: letters.into_iter().map(|((from, to), letters)| (from, to, letters.join(", "))).collect(),
            caption: format!("Reads {tracks} in {system} digits, the most significant first, and accepts {accepted}"),
        })
    }
}
