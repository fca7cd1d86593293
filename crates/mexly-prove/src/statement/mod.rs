//! The printers of a [`Statement`]: in English, in LaTeX and in the rule language.

mod accepted;
mod family;
mod glossary;
mod math;
mod period_latex;
mod period_words;
mod prose;
mod quotient;
mod rising;
mod rule_language;
mod starters;
mod text;
mod typesetter;

use std::fmt;
use std::sync::Arc;

use mexly_check::automatic::family::FamilyStatement;
use mexly_check::automatic::{Description, PositionSet, StarterSet, State, ValueFormula};
use mexly_check::periodic::PeriodProof;
use mexly_check::{Claim, Formula, Proof, Statement, Theorem};
use mexly_context::{Player, Result};
use mexly_numbers::Int;
use mexly_rules::{Play, Rules, Ruleset};

pub(crate) use self::family::by_parameters;
pub(crate) use self::glossary::Glossary;
pub use self::period_words::write_periodicity;
pub(crate) use self::period_words::{either, function_name, number_name};
pub(crate) use self::prose::tuple;
use self::prose::{Notation, Plain, Prose, REQUIREMENTS, listing, repeats};
pub use self::quotient::Named as NamedQuotient;
pub use self::rule_language::with_values;
pub use self::text::Text;
use self::typesetter::{Setting, Typesetter};

/// The remark on a game of one heap in misere play.
pub const MISERE_HEAP: &str = "Play is misere, and this is about one heap, not about sums of heaps.";

const FOREIGN_NAMES: &str =
    "The list of positions uses none of the rules' own names: phi there is the golden ratio, and the index is free.";

const LONGEST_HEADLINE: usize = 105;
/// A larger automaton is left to the certificate.
const MOST_EXPLAINED_EDGES: usize = 20_000;

/// A statement with its hypotheses: all that it takes for granted about its game, and so must say.
#[derive(Clone)]
pub struct FullStatement {
    pub statement: Statement,
    glossary: Glossary,
    setting: Arc<Setting>,
    /// Plain words, which are LaTeX too.
    remarks: Vec<&'static str>,
    /// Whether mirrored families are known to have the smaller heap first. The search for formulas proves that of its
    /// own, but a certificate need not obey it.
    pub has_sorted_families: bool,
    /// The values of a family's parameters, if it was proved for the sake of that member.
    pub member: Option<Vec<Int>>,
    /// The lines of that member's rules in which the parameters stand for its numbers. LaTeX states all the rules.
    pub rewritten: Vec<String>,
}

/// A printed statement, and then its hypotheses.
pub struct Sentences {
    pub statement: String,
    /// What it is about, unless that is all heap sizes of one game: "all K >= 1 and all heap sizes", say.
    pub range: Option<String>,
    /// Which of them are the game's own, if it is one member.
    pub member: Option<String>,
    /// How many heaps it is about, if the game allows any number.
    pub heaps: Option<String>,
    /// The value of each parameter, and each set and helper that is named.
    pub definitions: Option<String>,
    pub remarks: Vec<&'static str>,
}

impl fmt::Display for Sentences {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.statement)?;
        self.range.iter().try_for_each(|range| write!(out, "\nThis is meant for {range}."))?;
        let hypotheses = self.heaps.iter().chain(&self.definitions).chain(&self.member).map(String::as_str);
        hypotheses.chain(self.remarks.iter().copied()).try_for_each(|line| write!(out, "\n{line}"))
    }
}

impl FullStatement {
    pub fn new(rules: &Rules, statement: Statement) -> Result<Self> {
        let has_formulas =
            matches!(statement, Statement::Claim(_) | Statement::LosesOnlyWhere(_) | Statement::Automatic { .. })
                || matches!(statement, Statement::Quotient(_) | Statement::Tame { .. })
                || !rules.unknowns.names.is_empty();
        let setting = Arc::new(Setting::of(rules)?);
        let is_plain = rules.parameters.is_empty() && !has_formulas && !setting.has_rules();
        let glossary = if is_plain { Glossary::without_definitions(rules) } else { Glossary::of(rules)? };
        let is_of_sums = matches!(statement, Statement::Quotient(_) | Statement::Tame { .. });
        let mut remarks = Vec::from_iter(remark_on_play(rules, is_of_sums));
        if (is_of_sums
            || matches!(statement, Statement::Claim(_) | Statement::Family(_) | Statement::FamilyPeriod { .. }))
            && glossary.has_requirements
        {
            remarks.push(REQUIREMENTS);
        } else if let Statement::Automatic { description: Description { losing, values, starters, .. }, .. } =
            &statement
        {
            let classes = if let Some(ValueFormula::Classes(classes)) = values { &classes[..] } else { &[] };
            let is_foreign =
                |set: &_| matches!(set, PositionSet::Families { families, .. } if glossary.clashes(families));
            let starters = starters.iter().flatten().filter_map(StarterSet::formula);
            remarks.extend(losing.iter().chain(classes).chain(starters).any(is_foreign).then_some(FOREIGN_NAMES));
        }
        Ok(Self {
            statement,
            glossary,
            setting,
            remarks,
            has_sorted_families: false,
            member: None,
            rewritten: Vec::new(),
        })
    }

    pub fn of_theorem(rules: &Rules, theorem: &Theorem) -> Result<Self> {
        let mut full = Self::new(rules, theorem.statement.clone())?;
        full.remarks.extend(theorem.is_vacuous.then_some("There is no such position, so this is true only vacuously."));
        Ok(full)
    }

    /// The statement, if it is in the form of a claim.
    pub fn claim(&self) -> Option<&Claim<Formula>> {
        match &self.statement {
            Statement::Claim(claim) | Statement::Family(FamilyStatement { claim, .. }) => Some(claim),
            _ => None,
        }
    }

    /// The conditions that pick out the members of a family which have formulas of their own.
    pub fn exceptional_members(&self) -> Option<Vec<String>> {
        let formulas = match &self.statement {
            Statement::Family(FamilyStatement { claim, starters, .. }) => {
                Vec::from_iter(claim.losing.iter().chain(&claim.value).chain(starters.iter().flatten()))
            }
            Statement::FamilyPeriod { period, preperiod, saltus, .. } => {
                [period].into_iter().chain(preperiod).chain(saltus).collect()
            }
            _ => return None,
        };
        let mut members = Vec::new();
        for (when, _) in formulas.into_iter().flat_map(|formula| by_parameters(formula, &self.glossary)) {
            members.extend(
                when.filter(|when| family::is_exception(when, &self.glossary))
                    .map(|when| when.text)
                    .filter(|text| !members.contains(text)),
            );
        }
        Some(members)
    }

    /// The condition that a family, or a claim, is restricted to.
    pub fn restriction(&self) -> Option<&Formula> {
        match &self.statement {
            Statement::FamilyPeriod { restriction, .. } => restriction.as_ref(),
            _ => self.claim()?.restriction.as_ref(),
        }
    }

    pub fn english(&self) -> Sentences {
        let mut sentences = self.in_notation(&Plain { glossary: &self.glossary, used: Default::default() });
        if let Some(member) = sentences.member.as_mut().filter(|_| !self.rewritten.is_empty()) {
            *member += &format!(" The family has `{}`.", self.rewritten.join("` and `"));
        }
        sentences
    }

    /// What a certificate of version 1 holds. Any new wording must keep the old here.
    pub fn sentence_of_version_1(&self) -> String {
        let notation = &Plain { glossary: &self.glossary, used: Default::default() };
        Prose { glossary: &self.glossary, notation, is_version_1: true }.statement(&self.statement)
    }

    /// The states and edges of the automaton, if the statement rests on one that is small enough to list.
    pub fn transitions(&self) -> Option<Vec<String>> {
        let Statement::Automatic { automaton, description, .. } = &self.statement else { return None };
        let starters = Player::BOTH.into_iter().zip(description.starters.iter().flatten());
        let starters = starters.filter_map(|(player, set)| match set {
            StarterSet::Automaton(automaton) => Some((format!("The automaton for {}", player.name()), automaton)),
            StarterSet::Formula(_) => None,
        });
        let all = automaton.iter().map(|automaton| ("The automaton".into(), automaton)).chain(starters);
        let is_small =
            |states: &[State]| states.iter().map(|state| state.edges.len()).sum::<usize>() <= MOST_EXPLAINED_EDGES;
        let listed = all.filter(|(_, own)| is_small(&own.states)).map(|(subject, own)| listing(&subject, &own.states));
        listed.reduce(|all, next| format!("{all}\n{next}")).map(|text| text.lines().map(str::to_owned).collect())
    }

    /// LaTeX that needs only amsmath, for a period, an automaton, a claim, a family or sums. Lines are ragged, so that any formula fits.
    pub fn latex(&self) -> Option<String> {
        let (Statement::Periodic(_)
        | Statement::ArithmeticPeriodic(_)
        | Statement::Automatic { .. }
        | Statement::Claim(_)
        | Statement::Family(_)
        | Statement::Quotient(_)
        | Statement::Tame { .. }) = self.statement
        else {
            return None;
        };
        let typesetter = Typesetter::new(&self.glossary);
        // The setting comes first, so that the definitions include those that it names.
        let (setting, mut sentences) = (typesetter.setting(&self.setting), self.in_notation(&typesetter));
        let heaps = sentences.heaps.take().map(|heaps| format!("\n{heaps}")).unwrap_or_default();
        let range =
            sentences.range.take().map(|range| format!("The following holds for {range}.\n")).unwrap_or_default();
        let all = range + &sentences.to_string();
        let lines = Vec::from_iter(all.lines().filter(|&line| line != REQUIREMENTS || !self.setting.has_rules()));
        let conclusion = lines.join("\n").trim_end().to_owned();
        Some(format!(
            "\\begin{{flushleft}}\n\\textbf{{Theorem.}}\n{setting}{heaps}\n\n{conclusion}\n\\end{{flushleft}}"
        ))
    }

    fn in_notation(&self, notation: &dyn Notation) -> Sentences {
        let prose = Prose { glossary: &self.glossary, notation, is_version_1: false };
        let (statement, heaps) = (prose.statement(&self.statement), prose.heaps());
        let range = match &self.statement {
            Statement::Quotient(partial) if partial.period.is_none() => {
                Some(format!("all sums of heaps up to {}", partial.pretension.len() - 1))
            }
            _ => (!self.glossary.unknowns.is_empty()).then(|| prose.family_range(self.restriction())),
        };
        let member = self.member.as_ref().map(|values| {
            format!("In this game, {} is {}.", notation.names(&self.glossary.unknowns), notation.numbers(values))
        });
        Sentences {
            statement,
            range,
            member,
            heaps,
            definitions: notation.definitions(),
            remarks: self.remarks.clone(),
        }
    }

    /// The statement in English if it fits on a line, and otherwise what kind of proof it has.
    pub fn headline(&self, proof: &Proof) -> String {
        let statement = || Vec::from_iter(self.english().statement.split_whitespace()).join(" ");
        match proof {
            Proof::Periodic(PeriodProof { preperiod, period, saltus: saltus @ 1.., .. }) => {
                format!("The values have period {period} and saltus {saltus} from heap {preperiod} on")
            }
            Proof::Periodic(proof) => repeats(proof.about, proof.preperiod, proof.period),
            Proof::Automatic(proof)
                if !proof.description.is_complete(proof.about) || statement().len() > LONGEST_HEADLINE =>
            {
                let (states, about, system) = (proof.automaton.states.len(), proof.about.name(), &proof.numeration);
                let plural = if states == 1 { "" } else { "s" };
                format!("The {about} are read from {system} digits by an automaton of {states} state{plural}")
            }
            Proof::Quotient(quotient) => {
                let reach = match quotient.period {
                    Some(period) => format!("period {period} from heap {} on", quotient.pretension.len() - period),
                    None => format!("covers the heaps up to {}", quotient.pretension.len() - 1),
                };
                format!("The misere quotient has order {}, and {reach}", quotient.order())
            }
            Proof::Tame(_) => "The game is tame, so sums are played as in misere Nim, by their Grundy values".into(),
            Proof::Family(_) => {
                let Sentences { range, member, .. } = self.english();
                let statement = Some(statement()).filter(|statement| statement.len() <= LONGEST_HEADLINE);
                let about = if self.value_formula().is_some() { "values" } else { "outcomes" };
                let fact = statement.unwrap_or(format!("The {about} follow a formula."));
                format!("{fact} This is proved for {}. {}", range.unwrap_or_default(), member.unwrap_or_default())
            }
            _ => statement(),
        }
    }
}

/// Without Grundy values, what is known of each heap does not decide a sum.
fn remark_on_play(rules: &Rules, is_of_sums: bool) -> Option<&'static str> {
    let is_one_heap = rules.coordinates.len() == 1 && rules.row.is_none();
    if rules.play == Play::Misere {
        return Some(if is_one_heap && !is_of_sums { MISERE_HEAP } else { "Play is misere." });
    }
    (is_one_heap && !rules.conventions().has_grundy_values())
        .then_some("This is about one heap, not about sums of heaps.")
}
