//! The genus and the misere canonical form of a position.
//!
//! A genus follows from those of the options, and for a tame sum from those of its parts. Only a sum with a wild part
//! needs canonical forms, which grow quickly.

mod compiled;
mod tame;

use mexly_context::{ByPlayer, Context, Error, Player, Result, message};
use mexly_numbers::Int;
use mexly_rules::{Play, Ruleset};
use mexly_values::{Genus, MisereForm, MisereForms};

pub use self::compiled::CompiledGenera;
pub use self::tame::TameSearch;
use crate::search::{DepthFirst, Ends, Theory, ValueStore};

/// Remembers what it has found, so it must always be used with the same game and the same store.
#[derive(Default)]
pub struct GenusSearch {
    genera: DepthFirst<Genera>,
    forms: DepthFirst<Forms>,
}

/// Refuses a game whose positions are more than trees of moves. It makes no difference who wins at their ends.
pub fn check_genus(ruleset: &dyn Ruleset) -> Result<()> {
    let conventions = ruleset.conventions();
    let obstacle = match () {
        () if conventions.play == Play::Scoring => "is played for points",
        () if conventions.partizan => "is partizan",
        () if conventions.block > 0 => "has blocking",
        () if conventions.ends_whole_sum => "has an ending that stops a whole sum",
        () => return Ok(()),
    };
    Err(Error::input(format!("this game {obstacle}, so it has no genus and no misere form"))
        .help(message!("{Solve} tells who wins")))
}

impl GenusSearch {
    /// `compiled` is tried first.
    pub fn genus(
        &mut self,
        compiled: &mut CompiledGenera<'_>,
        position: &[Int],
        forms: &mut MisereForms,
    ) -> Result<Genus> {
        let (ruleset, context) = (compiled.ruleset, forms.context());
        if let Some(genus) = compiled.genus(position, context)? {
            return Ok(genus);
        }
        match self.genera.value(ruleset, position, &mut (), context)?.ok_or_else(|| endless(ruleset, position))? {
            Some(genus) => Ok(genus),
            None => self.form(ruleset, position, forms).and_then(|form| forms.genus(form)),
        }
    }

    pub fn form(&mut self, ruleset: &dyn Ruleset, position: &[Int], forms: &mut MisereForms) -> Result<MisereForm> {
        let context: Context = forms.context().clone();
        self.forms.value(ruleset, position, forms, &context)?.ok_or_else(|| endless(ruleset, position))
    }
}

fn endless(ruleset: &dyn Ruleset, position: &[Int]) -> Error {
    let position = ruleset.format_position(&mexly_rules::Position::from(position).into());
    Error::input(format!("play from {position} may go on for ever, so it has no genus and no misere form"))
        .help(message!("{Solve} tells who wins"))
}

/// `None` where play reaches a sum with a wild part.
struct Genera;

impl Theory for Genera {
    type Value = Option<Genus>;
    type Store = ();

    fn of_options((): &mut (), options: ByPlayer<&[Self::Value]>, _: Ends<'_>) -> Result<Self::Value> {
        let options = options[Player::Left];
        Ok(options.iter().all(Option::is_some).then(|| Genus::of_options(options.iter().flatten())))
    }

    fn of_sum((): &mut (), parts: impl Iterator<Item = (Self::Value, u64)>) -> Result<Self::Value> {
        let parts: Option<Vec<_>> = parts.map(|(genus, copies)| Some((genus?, copies % 2 == 1))).collect();
        Ok(parts.and_then(|parts| Genus::of_tame_sum(parts.iter().map(|(genus, is_odd)| (genus, *is_odd)))))
    }

    /// No checkpoint holds this search.
    fn to_numbers(_: &Self::Value) -> impl AsRef<[Int]> {
        [Int::ZERO]
    }

    fn from_numbers((): &(), _: &[Int]) -> Option<Self::Value> {
        None
    }
}

struct Forms;

impl ValueStore for MisereForms {
    const HAS_FORMS: bool = true;
}

impl Theory for Forms {
    type Value = MisereForm;
    type Store = MisereForms;

    fn of_options(forms: &mut MisereForms, options: ByPlayer<&[MisereForm]>, _: Ends<'_>) -> Result<MisereForm> {
        forms.game(options[Player::Left])
    }

    fn of_sum(forms: &mut MisereForms, mut parts: impl Iterator<Item = (MisereForm, u64)>) -> Result<MisereForm> {
        parts.try_fold(MisereForm::ZERO, |total, (form, copies)| {
            forms.multiple(form, &copies.into()).and_then(|all| forms.sum(total, all))
        })
    }

    /// No checkpoint holds this search.
    fn to_numbers(_: &MisereForm) -> impl AsRef<[Int]> {
        [Int::ZERO]
    }

    fn from_numbers(_: &MisereForms, _: &[Int]) -> Option<MisereForm> {
        None
    }
}
