//! The words and literals of a line. What a character means depends on where it stands, so the reader asks.

use mexly_context::{Error, LINE_ENDS, Player, Result, Span};
use mexly_numbers::ops::BitTest;
use mexly_numbers::{Int, Natural, Rational};

use super::Action;
use crate::favouring;

pub const MINUS: &[&str] = &["-", "−", "–"];
pub const PLUS_MINUS: &[&str] = &["+-", "±"];
/// Putting a fraction in lowest terms takes quadratic time, and cannot be interrupted.
const MOST_DENOMINATOR_DIGITS: usize = 1_000_000;
pub const STAR: &[&str] = &["*", "∗"];

#[derive(Clone, Copy, Default)]
pub struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a name is that of a tiny or a miny, which may be joined to the parts around it.
pub fn is_tiny(name: &str) -> bool {
    ["tiny", "miny"].iter().any(|word| name.eq_ignore_ascii_case(word))
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The last character before here that is no space.
    pub fn previous(&self) -> Option<char> {
        self.text[..self.at].trim_end().chars().next_back()
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// The next character.
    pub fn here(&self) -> Span {
        Span::new(self.at, self.at + self.rest().chars().next().map_or(0, char::len_utf8))
    }

    /// Skips spaces and comments.
    pub fn skip_blank(&mut self) {
        self.take_while(|character| character.is_whitespace() || character == '\u{feff}');
        while self.eat(&["#", "//"]) {
            self.take_while(|character| !LINE_ENDS.contains(&character));
            self.take_while(char::is_whitespace);
        }
    }

    pub fn sees(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.rest().starts_with(spelling))
    }

    pub fn eat(&mut self, spellings: &[&str]) -> bool {
        let found = spellings.iter().find(|&spelling| self.rest().starts_with(spelling));
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Runs `read`, and moves on only if it finds something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        let is_name = self.rest().starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        is_name.then(|| self.take_while(is_word_character))
    }

    /// A game and its position: `wythoff(3, 5)`, `golden-nugget(9)`, `subtraction:1,3(9)` or `"0.77"(9)`.
    pub fn position(&mut self, is_game: &dyn Fn(&str) -> bool) -> Result<Option<(&'a str, &'a str)>> {
        let mut ahead = *self;
        let game = if let Some(quote) = ["\"", "'"].into_iter().find(|&quote| ahead.eat(&[quote])) {
            let game = ahead.take_while(|character| !quote.starts_with(character));
            if !ahead.eat(&[quote]) || !ahead.sees(&["("]) {
                let help = "write the game in quotes and then its position, as in \"0.77\"(12)";
                let message = "a quoted game needs a closing quote and a position";
                return Err(Error::input(message).at(self.here()).help(help));
            }
            game
        } else {
            // Catalog names are short, which keeps this look ahead from crossing a long difference of variables.
            let length = ahead.rest().chars().take(64).take_while(|&c| is_word_character(c) || c == '-').count();
            let name = &ahead.rest()[..length];
            ahead.at += name.len();
            if !ahead.sees(&["(", ":"]) || ahead.sees(&[":="]) || !is_game(name) {
                return Ok(None);
            }
            // Parameters may have parentheses of their own. The position is in the last pair.
            loop {
                ahead.take_while(|character| character != '(');
                let mut after = ahead;
                after.parenthesized()?;
                if !after.sees(&["(", ":"]) || self.at + name.len() == ahead.at {
                    break &self.text[self.at..ahead.at];
                }
                ahead = after;
            }
        };
        let position = ahead.parenthesized()?;
        *self = ahead;
        Ok(Some((game, position)))
    }

    fn parenthesized(&mut self) -> Result<&'a str> {
        let mut depth = 0usize;
        let end = self.rest().bytes().position(|byte| {
            depth = (depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
            depth == 0
        });
        let end = end.ok_or_else(|| Error::input("a position in parentheses is expected").at(self.here()))?;
        let inside = &self.rest()[1..end];
        self.at += end + 1;
        Ok(inside)
    }

    pub fn literal(&mut self) -> Result<Option<Action<'a>>> {
        if !self.eat(&["E^", "∅^"]) {
            return match self.number()? {
                Some(number) => Ok(Some(Action::Number(number))),
                None => self.infinitesimal(),
            };
        }
        let closing = [("(", ")"), ("{", "}")].into_iter().find(|(opening, _)| self.eat(&[opening]));
        let score = self.number()?.filter(|_| closing.is_none_or(|(_, closing)| self.eat(&[closing])));
        let expected = || Error::input("an atom needs a score").at(self.here()).help("write it as in E^3 or E^-1/2");
        score.map(|score| Some(Action::Atom(score))).ok_or_else(expected)
    }

    /// The part that starts here, if it can be joined to the one before. Of a tiny, that is only its name.
    pub fn joined_part(&self) -> Result<Option<Span>> {
        let mut ahead = *self;
        let is_part = ahead.infinitesimal()?.is_some() || ahead.name().is_some_and(is_tiny);
        Ok(is_part.then(|| ahead.since(self.at)))
    }

    fn digits(&mut self) -> Option<Natural> {
        self.attempt(|scanner| scanner.take_while(|character| character.is_ascii_digit()).parse().ok())
    }

    /// An integer, a fraction or a decimal. A minus belongs to the number alone, not to what is joined to it.
    fn number(&mut self) -> Result<Option<Rational>> {
        let (start, mut ahead) = (self.at, *self);
        let negative = ahead.eat(MINUS);
        ahead.take_while(char::is_whitespace);
        let starts_with_point = ahead.clone().decimals().map(|_| Natural::ZERO);
        let Some(mut numerator) = ahead.digits().or(starts_with_point) else { return Ok(None) };
        *self = ahead;
        let mut denominator = Natural::ONE;
        if let Some((decimals, count)) = self.decimals() {
            denominator = Natural::from(10u8).pow(count);
            numerator = numerator * &denominator + decimals;
        } else if let Some(below) = self.attempt(|scanner| {
            scanner.take_while(char::is_whitespace);
            scanner.eat(&["/"]).then(|| scanner.take_while(char::is_whitespace))?;
            scanner.digits()
        }) {
            denominator = below;
        }
        if denominator.is_zero() {
            return Err(Error::input("this fraction divides by zero").at(self.since(start)));
        }
        if denominator.bit_len() > MOST_DENOMINATOR_DIGITS / 3 * 10 {
            let message = format!("a denominator or a decimal part can have {MOST_DENOMINATOR_DIGITS} digits");
            return Err(Error::too_large(message).at(self.since(start)));
        }
        let number = Rational::from_parts(numerator.into(), denominator);
        Ok(Some(if negative { -number } else { number }))
    }

    /// The digits after a decimal point, and how many there are.
    fn decimals(&mut self) -> Option<(Natural, usize)> {
        let start = self.at;
        self.attempt(|scanner| scanner.eat(&["."]).then(|| scanner.digits())?)
            .map(|digits| (digits, self.at - start - 1))
    }

    fn infinitesimal(&mut self) -> Result<Option<Action<'a>>> {
        let start = self.at;
        if self.eat(STAR) {
            if self.eat(STAR) {
                let help = "a power is written pow(2, 10), and a sum of stars * + *";
                return Err(Error::input("two stars in a row have no meaning").at(self.since(start)).help(help));
            }
            return Ok(Some(Action::Star(self.digits().map_or(Int::ONE, Int::from))));
        }
        let Some((player, arrows)) = self.attempt(Self::arrows) else { return Ok(None) };
        let power = [("<", ">", false), ("[", "]", true)].into_iter().find_map(|(opening, closing, summed)| {
            self.attempt(|scanner| {
                let exponent = scanner.eat(&[opening]).then(|| scanner.digits())??;
                scanner.eat(&[closing]).then(|| (usize::try_from(exponent).unwrap_or(usize::MAX), summed))
            })
        });
        let count = if power.is_none() { self.digits() } else { None };
        let refusal = |message| Err(Error::input(message).at(self.since(start)).help("write ^3, v3, ^<3> or ^[3]"));
        match (power, count) {
            (None, None) => Ok(Some(Action::Ups(favouring(player, arrows.into())))),
            _ if arrows > 1 => refusal("only a single arrow can have a count or a power"),
            (Some((0, _)), _) => refusal("the powers of up start at 1"),
            (Some((exponent, summed)), _) => Ok(Some(Action::Power(player, exponent, summed))),
            (None, Some(count)) => Ok(Some(Action::Ups(favouring(player, count.into())))),
        }
    }

    /// A run of arrows that all point one way, and how many ups or downs they make.
    fn arrows(&mut self) -> Option<(Player, usize)> {
        // A word such as `value` or `v2x` is a name. One such as `v2` or `vTiny` is not.
        let mut word = *self;
        if !word.take_while(|character| character == 'v').is_empty() {
            word.take_while(|character| character.is_ascii_digit());
            word.name().is_none_or(is_tiny).then_some(())?;
        }
        [(Player::Left, "^↑", '⇑'), (Player::Right, "v↓", '⇓')].into_iter().find_map(|(player, singles, double)| {
            let run = self.take_while(|character| singles.contains(character) || character == double);
            let count = run.chars().map(|character| 1 + usize::from(character == double)).sum();
            (count > 0).then_some((player, count))
        })
    }
}
