//! Picks the numeration systems in which a game's rules can be stated, or says why there is none.

use hashbrown::HashSet;
use mexly_check::automatic::{MoveBounds, ValueCoding, needs_bounds};
use mexly_check::{Conjecture, ProvedQuantity};
use mexly_context::{Context, Result, Span};
use mexly_numbers::ostrowski::Numeration;
use mexly_rules::{Play, Rules, Ruleset};

use super::bounding::LOOSEST;
use super::claim::Claimed;
use super::model::GameLogic;
use super::translate::UnsupportedSyntax::{Always, InThisSystem, Limit};
use crate::automata::DfaBuilder;
use crate::limits::within_reach;

const MOST_COORDINATES: usize = 8;
const MOST_STATEMENTS: usize = 1000;
const MOST_BLOCKING_MOVES: usize = 64;
const MOST_BLOCKED: u64 = 100;
/// Bounded moves are read in no more systems than this.
const BOUNDED_SYSTEMS: usize = 4;
const LONGEST_QUOTE: usize = 100;

/// The rules, and the claim if there is one, in one system.
pub struct TranslatedGoal<'a> {
    pub model: GameLogic<'a>,
    pub claimed: Option<Claimed>,
    /// If the moves are only bounded, a sentence that says why.
    pub unread: Option<String>,
}

impl TranslatedGoal<'_> {
    pub fn is_exact(&self) -> bool {
        self.unread.is_none()
    }

    /// How a learned automaton must write values.
    pub fn coding(&self) -> ValueCoding {
        self.claimed.as_ref().map(|claimed| claimed.coding).unwrap_or_default()
    }
}

/// Those with few digits first. A power of a base, or a second system for a field, would add nothing.
pub fn distinct_systems() -> impl Iterator<Item = Numeration> {
    let mut fields = HashSet::new();
    Numeration::all().filter(move |system| match system.base() {
        Some(base) => (2..base).all(|root| root.pow(base.ilog(root)) != base),
        None => system.root().is_some_and(|root| fields.insert(root.parts()[2].clone())),
    })
}

/// Why no automaton could describe this game, whatever its moves are.
pub fn unsuitable(rules: &Rules, about: ProvedQuantity) -> Option<String> {
    let conventions = rules.conventions();
    let most_statements = if rules.block == 0 { MOST_STATEMENTS } else { MOST_BLOCKING_MOVES };
    Some(if rules.play == Play::Scoring {
        "Automata are used only for games without scores.".into()
    } else if rules.row.is_some() {
        "The position has any number of heaps, and an automaton reads a fixed number.".into()
    } else if rules.coordinates.len() > MOST_COORDINATES {
        format!("The position has more than {MOST_COORDINATES} coordinates, too many for automata.")
    } else if rules.block > MOST_BLOCKED {
        format!("More than {MOST_BLOCKED} options may be blocked, too many for automata to count.")
    } else if rules.moves.len() + rules.endings.len() > most_statements {
        "The rules have too many moves and endings for automata.".into()
    } else if about == ProvedQuantity::Values && !conventions.has_grundy_values() {
        let needs = if conventions.splits { "A move splits the position" } else { "Values are asked for" };
        format!("{needs}, and this game has no Grundy values to add up.")
    } else {
        return None;
    })
}

/// The settings to try, or a sentence that names what stands in the way.
pub fn settings<'a>(
    rules: &'a Rules,
    about: ProvedQuantity,
    claim: Option<&Conjecture>,
    bounds: &[(usize, u32)],
    context: &'a Context,
) -> Result<Result<Vec<TranslatedGoal<'a>>, String>> {
    let settings = match translated(rules, claim, (bounds, None), context)? {
        Ok(settings) => settings,
        Err(obstacle) => {
            let may_help = distinct_systems().any(|system| rules.moves.iter().any(|rule| needs_bounds(rule, system)));
            let bounded = may_help.then(|| within_reach(translated(rules, claim, (bounds, Some(&LOOSEST)), context)));
            let Some(Some(Ok(mut settings))) = bounded.transpose()? else { return Ok(Err(obstacle)) };
            for setting in settings.iter_mut().filter(|setting| !setting.model.lemmas().is_empty()) {
                setting.unread = Some(obstacle.clone());
            }
            settings
        }
    };
    let multiplying = rules.moves.iter().zip(&settings[0].model.moves).find(|(_, moves)| moves.multiple.is_some());
    Ok(match multiplying {
        Some((rule, _)) if about == ProvedQuantity::Values || rules.block > 0 => Err(format!(
            "Automata cannot express the product of two variables in {}, and the lemma that avoids it gives only \
             outcomes, without blocking.",
            quote(rules, rule.span)
        )),
        _ => Ok(settings),
    })
}

/// At least one setting, or the sentence.
fn translated<'a>(
    rules: &'a Rules,
    claim: Option<&Conjecture>,
    (bounds, move_bounds): (&[(usize, u32)], Option<&MoveBounds>),
    context: &'a Context,
) -> Result<Result<Vec<TranslatedGoal<'a>>, String>> {
    let (mut settings, mut needs) = (Vec::new(), Vec::new());
    for system in distinct_systems() {
        context.check()?;
        if move_bounds.is_some() && settings.len() == BOUNDED_SYSTEMS {
            break;
        }
        let read = if settings.is_empty() { GameLogic::bounded } else { GameLogic::known_safe };
        let setting = read(rules, DfaBuilder::new(system, context), bounds, move_bounds).and_then(|model| {
            let claimed = claim.map(|claim| Claimed::new(claim, &model)).transpose();
            model.translator.is_known_safe.set(false);
            Ok(TranslatedGoal { claimed: claimed.map_err(|barrier| (barrier, None))?, model, unread: None })
        });
        let place = |span: Option<Span>| span.map_or("the claim".into(), |span| quote(rules, span));
        match setting {
            Ok(setting) => settings.push(setting),
            Err((Limit(error), _)) => return Err(error),
            Err((Always(_), _)) if !settings.is_empty() => {}
            Err((Always(what), span)) => {
                return Ok(Err(format!("Automata cannot express {what}, in {}.", place(span))));
            }
            Err((InThisSystem(what), span)) => needs.push(format!("{what}, in {}", place(span))),
        }
    }
    if settings.is_empty() {
        let (first, mut others) = (&needs[0], needs.iter().filter(|&need| *need != needs[0]));
        let other = others.next().map(|need| format!(", together with {need}")).unwrap_or_default();
        return Ok(Err(format!("No numeration system of mexly's can express {first}{other}.")));
    }
    Ok(Ok(settings))
}

fn quote(rules: &Rules, span: Span) -> String {
    let words = Vec::from_iter(rules.text_of(span).split_whitespace()).join(" ");
    let shown = &words[..words.floor_char_boundary(LONGEST_QUOTE)];
    format!("line {} (`{shown}{}`)", rules.line_of(span), if shown.len() < words.len() { "..." } else { "" })
}
