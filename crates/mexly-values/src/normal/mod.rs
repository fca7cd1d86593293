//! Short games under normal play, in canonical form.

mod arithmetic;
mod atomic_weight;
mod cuts;
mod measures;
mod names;
mod order;
mod simple;
mod simplify;
mod temperature;
mod thermograph;

use std::sync::Arc;

use foldhash::HashMap;
use mexly_context::{ByPlayer, Result};
use mexly_numbers::integer::bit_length;

use crate::Style;
use crate::store::{Id, Options, Question, Slack, Store, Theory};
use cuts::Cut;
pub(crate) use simple::Simple;
pub use simplify::Reduction;
pub use thermograph::{Corner, Thermograph};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Normal;

/// A game in canonical form: two values of one store are equal exactly when their ids are.
pub type Value = Id<Normal>;
pub type Values = Store<Normal>;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    cuts: ByPlayer<Cut>,
    /// From this nimber up, all compare alike with the game, whatever numbers and ups they carry. It is even, or
    /// `u32::MAX` where it would be more.
    remote_star: u32,
}

impl Theory for Normal {
    type Leaf = Simple;
    type Facts = Facts;
    type Cache = HashMap<Value, Arc<Thermograph>>;

    /// Only games that are not numbers are stored by their options, so both players have some.
    fn facts(values: &Values, options: &Options<Self>) -> Facts {
        let best = |player| values.best_cut(player, options[player].iter().map(|&option| values.facts(option).cuts));
        Facts {
            cuts: ByPlayer::from_fn(|player| best(player).unwrap_or_default()),
            remote_star: options.0.iter().flatten().map(|&option| values.facts(option).remote_star).max().unwrap_or(0),
        }
    }

    #[inline]
    fn at_sight(values: &Values, question: Question<Self>) -> Option<bool> {
        values.at_sight(question)
    }

    /// Games of like height have few subpositions to compare, since their options have been compared before.
    #[inline]
    fn promise(values: &Values, question: Question<Self>) -> i64 {
        -i64::from(values.height(question.first).abs_diff(values.height(question.second)))
    }

    #[inline]
    fn before_play(values: &mut Values, Question { first, second, slack }: Question<Self>) -> Result<Question<Self>> {
        let slack = match slack {
            Slack::Positive => Slack::Negative,
            Slack::Negative => Slack::Positive,
            other => other,
        };
        Ok(Question { first: values.stand_in(first, second)?, second: values.stand_in(second, first)?, slack })
    }

    fn leaf_bytes(leaf: &Simple) -> usize {
        [leaf.number.numerator(), &leaf.ups, &leaf.star].into_iter().map(bit_length).sum::<usize>() / 8
    }

    fn name(values: &Values, game: Value, style: Style) -> Option<String> {
        values.name(game, style)
    }

    fn brackets(style: Style) -> [&'static str; 2] {
        style.pick(["{", "}"], ["\\{", "\\}"])
    }
}
