//! The games that are written without their options.

use mexly_context::Player;
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::integer::is_negative;
use mexly_numbers::ops::Abs;
use mexly_numbers::{Int, Rational};

use crate::as_seen_by;
use crate::normal::Simple;

/// How values are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// What the calculator reads back.
    Text,
    /// For math mode, with the package amsmath.
    Latex,
}

/// A game that is written without its options.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Name {
    Simple(Simple),
    /// `+-x`, which is `{x|-x}`.
    Switch(Dyadic),
    /// A number plus an infinitesimal for Left, or minus it for Right.
    Near(Dyadic, Player, Infinitesimal),
    /// The scoring game that is over, with this score.
    Score(Rational),
    /// `E^r`, which stands for the options of a player who has none in a scoring game.
    Atom(Rational),
}

/// The infinitesimals that have names, besides ups and nimbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Infinitesimal {
    /// `^<n>`, the nth power of up.
    Power(usize),
    /// `^[n]`, the sum of the first n powers, and perhaps a star.
    Powers { count: usize, starred: bool },
    /// `Tiny(x)`, which is `{0||0|-x}`.
    Tiny(Dyadic),
}

impl Style {
    pub(crate) fn pick<T>(self, text: T, latex: T) -> T {
        if self == Self::Text { text } else { latex }
    }

    pub(crate) fn dyadic(self, number: &Dyadic) -> String {
        if self == Self::Text { number.to_string() } else { self.number(&number.to_rational()) }
    }

    fn number(self, number: &Rational) -> String {
        if self == Self::Text || number.is_int() {
            return number.to_string();
        }
        let sign = if is_negative(number.numerator()) { "-" } else { "" };
        format!("{sign}\\frac{{{}}}{{{}}}", number.numerator().abs(), number.denominator())
    }
}

impl Name {
    pub fn write(&self, style: Style) -> String {
        let arrow = |player| as_seen_by(player, style.pick("^", "{\\uparrow}"), style.pick("v", "{\\downarrow}")).0;
        let counted = |sign: &str, count: &Int| match u8::try_from(count) {
            Ok(0) => String::new(),
            Ok(1) => sign.to_owned(),
            _ => format!("{sign}{count}"),
        };
        let nimber = |star: &Int| counted(style.pick("*", "{\\ast}"), star);
        let (number, infinitesimal) = match self {
            Self::Switch(stop) => return format!("{}{}", style.pick("+-", "\\pm "), style.dyadic(stop)),
            Self::Score(score) => return style.number(score),
            Self::Atom(score) if style == Style::Text => return format!("E^{score}"),
            Self::Atom(score) => return format!("\\emptyset^{{{}}}", style.number(score)),
            Self::Simple(Simple { number, ups, star }) => {
                let (arrow, count) = (arrow(if is_negative(ups) { Player::Right } else { Player::Left }), ups.abs());
                (number, if count == Int::from(2) { arrow.repeat(2) } else { counted(arrow, &count) } + &nimber(star))
            }
            Self::Near(number, player, Infinitesimal::Power(exponent)) => {
                (number, arrow(*player).to_owned() + &style.pick(format!("<{exponent}>"), format!("^{{{exponent}}}")))
            }
            Self::Near(number, player, Infinitesimal::Powers { count, starred }) => {
                let count = style.pick(format!("[{count}]"), format!("^{{[{count}]}}"));
                (number, format!("{}{count}{}", arrow(*player), nimber(&u8::from(*starred).into())))
            }
            Self::Near(number, player, Infinitesimal::Tiny(size)) => {
                let (((word, sign), _), size) = (as_seen_by(*player, ("Tiny", '+'), ("Miny", '-')), style.dyadic(size));
                (number, style.pick(format!("{word}({size})"), format!("{{\\boldsymbol{{{sign}}}}}_{{{size}}}")))
            }
        };
        let omits_number = number.is_zero() && !infinitesimal.is_empty();
        if omits_number { infinitesimal } else { style.dyadic(number) + &infinitesimal }
    }
}
