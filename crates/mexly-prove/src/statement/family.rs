//! The sentences about a family: its range, and its formulas case by case.

use mexly_check::automatic::family::FamilyStatement;
use mexly_check::{Claim, Formula, ProvedQuantity};
use mexly_context::Player;
use mexly_rules::syntax::{Term, TermKind};
use mexly_rules::{Operator, Relation};

use super::glossary::Glossary;
use super::prose::Prose;
use super::starters::starter_loses;

/// The branches of a formula that begins by choosing on the parameters, each with its condition. The last has none.
pub fn by_parameters(formula: &Formula, glossary: &Glossary) -> Vec<(Option<Formula>, Formula)> {
    let part = |whole: &Formula, term: &Term| Formula::parse(whole.text.get(term.span.start..term.span.end)?).ok();
    let split = |whole: &Formula| {
        let TermKind::If(terms) = &whole.term.form else { return None };
        let [when, then, otherwise] = terms.each_ref().map(|term| part(whole, term));
        Some((when.filter(|when| !glossary.may_read_position(when))?, then?, otherwise?))
    };
    let (mut branches, mut rest) = (Vec::new(), formula.clone());
    while let Some((when, then, otherwise)) = split(&rest) {
        branches.push((Some(when), then));
        rest = otherwise;
    }
    branches.push((None, rest));
    branches
}

fn conjuncts(term: &Term) -> &[Term] {
    if let TermKind::And(all) = &term.form { all } else { std::slice::from_ref(term) }
}

/// Whether the condition gives each parameter its value.
pub fn is_exception(when: &Formula, glossary: &Glossary) -> bool {
    let fixes = |name: &String, term: &Term| match &term.form {
        TermKind::Chain(sides, relations) if *relations == [Relation::Equal] => {
            matches!((&sides[0].form, &sides[1].form), (TermKind::Name(own), TermKind::Number(_)) if own == name)
        }
        _ => false,
    };
    glossary.unknowns.iter().all(|name| conjuncts(&when.term).iter().any(|term| fixes(name, term)))
}

/// If it only compares parameters and numbers: those that it does not keep from being negative.
fn unbounded<'a>(range: &Formula, unknowns: &'a [String]) -> Option<Vec<&'a String>> {
    let mut rises = Vec::new();
    for term in conjuncts(&range.term) {
        let TermKind::Chain(sides, relations) = &term.form else { return None };
        let index = |side: &Term| match &side.form {
            TermKind::Number(_) => Some(None),
            TermKind::Binary(Operator::Power, a, b)
                if matches!((&a.form, &b.form), (TermKind::Number(_), TermKind::Number(_))) =>
            {
                Some(None)
            }
            TermKind::Name(name) => unknowns.iter().position(|own| own == name).map(Some),
            _ => None,
        };
        let sides = sides.iter().map(index).collect::<Option<Vec<_>>>()?;
        for (pair, relation) in sides.windows(2).zip(relations) {
            match relation {
                Relation::Less | Relation::LessOrEqual => rises.push((pair[0], pair[1])),
                Relation::Greater | Relation::GreaterOrEqual => rises.push((pair[1], pair[0])),
                Relation::Equal | Relation::NotEqual => return None,
            }
        }
    }
    let mut natural = vec![None];
    while let Some(&(_, next)) = rises.iter().find(|(low, high)| natural.contains(low) && !natural.contains(high)) {
        natural.push(next);
    }
    Some((0..).zip(unknowns).filter(|&(index, _)| !natural.contains(&Some(index))).map(|pair| pair.1).collect())
}

impl Prose<'_> {
    /// Such as "all K >= 1 and all heap sizes".
    pub fn family_range(self, restriction: Option<&Formula>) -> String {
        let (unknowns, natural) = (&self.glossary.unknowns, |name: &String| self.notation.bound(name, 0, true));
        let all = |bounds: Vec<String>| format!("all {} and all heap sizes", bounds.join(", "));
        match restriction.map(|range| (self.notation.formula(range), unbounded(range, unknowns))) {
            None => all(unknowns.iter().map(natural).collect()),
            Some((range, Some(others))) => all(others.into_iter().map(natural).chain([range]).collect()),
            Some((range, None)) => format!("{} with {range}", all(unknowns.iter().map(natural).collect())),
        }
    }

    /// One sentence for each case, which goes on with `fact` and the formula.
    fn case_by_case(self, fact: &str, formula: &Formula, is_value: bool) -> Vec<String> {
        let branches = by_parameters(formula, self.glossary);
        let sentence = |(index, (when, formula)): (usize, &(Option<Formula>, Formula))| {
            let ending = self.notation.last_formula(formula, is_value, ".");
            match (when, index) {
                (None, 0) => format!("{}{}{ending}", fact[..1].to_uppercase(), &fact[1..]),
                (None, _) => format!("Otherwise, {fact}{ending}"),
                (Some(when), _)
                    if branches[..=index]
                        .iter()
                        .flat_map(|each| &each.0)
                        .all(|own| is_exception(own, self.glossary)) =>
                {
                    format!("For the exception {}, {fact}{ending}", self.notation.formula(when))
                }
                (Some(when), 0) => format!("If {}, {fact}{ending}", self.notation.formula(when)),
                (Some(when), _) => format!("Otherwise, if {}, {fact}{ending}", self.notation.formula(when)),
            }
        };
        branches.iter().enumerate().map(sentence).collect()
    }

    pub fn family(
        self,
        FamilyStatement { claim: Claim { losing, value, grundy, .. }, starters, .. }: &FamilyStatement,
    ) -> String {
        let (noun, position) = (self.glossary.values.noun(), self.notation.names(&self.glossary.coordinates));
        let fact = grundy.map_or("the player to move loses".into(), |value| format!("the {noun} is {value}"));
        let starters = starters.iter().flat_map(|both| Player::BOTH.into_iter().zip(both));
        let starters = starters.map(|(player, loses)| (starter_loses(player) + " exactly when", loses, false));
        let losing = losing.iter().map(|condition| (format!("{fact} exactly when"), condition, false));
        let value = value.iter().map(|value| (format!("the {noun} of {position} is"), value, true));
        let facts = starters.chain(losing).chain(value);
        Vec::from_iter(facts.flat_map(|(fact, formula, is_value)| self.case_by_case(&fact, formula, is_value)))
            .join("\n")
    }

    pub fn family_period(
        self,
        about: ProvedQuantity,
        period: &Formula,
        preperiod: Option<&Formula>,
        saltus: Option<&Formula>,
    ) -> String {
        let facts = [
            (format!("the {} have the least period", about.name()), Some(period)),
            ("in each period they rise by".into(), saltus),
            ("the period holds from the heap".into(), preperiod),
        ];
        let known = facts.iter().filter_map(|(fact, formula)| Some(self.case_by_case(fact, (*formula)?, true)));
        Vec::from_iter(known.flatten()).join("\n")
    }
}
