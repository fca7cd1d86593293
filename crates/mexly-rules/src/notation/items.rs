//! Splits a typed position into components and numbers, and refuses what has two readings.

use mexly_context::{Error, Result, Span};
use mexly_numbers::Int;

use crate::check::number;
use crate::syntax::{Name, Parser, Term, TermKind, TokenKind};

/// What was typed for one component of a sum.
#[derive(Default)]
pub(super) struct Component {
    pub copies: u64,
    pub bare: Vec<Int>,
    pub named: Vec<(Name, Int)>,
    /// A row in square brackets.
    pub row: Option<Vec<Int>>,
    /// Numbers that could also be the digit groups of one number, such as `1,500`.
    pub digit_groups: Option<Span>,
    pub span: Span,
}

impl Parser<'_> {
    pub(super) fn components(&mut self) -> Result<Vec<Component>> {
        let mut components = vec![self.component()?];
        while self.peek().is("+") {
            self.plus()?;
            components.push(self.component()?);
        }
        Ok(components)
    }

    fn plus(&mut self) -> Result<()> {
        let (before, plus, after) = (self.previous(), self.peek().span, self.ahead(1));
        let is_spaced = before.span.end < plus.start && plus.end < after.span.start;
        let joins_brackets = (before.is(")") || before.is("]")) && (after.is("(") || after.is("["));
        if after.ends_statement() || after.is("+") || self.at == 0 {
            return Err(Error::input("`+` needs a position on each side").at(plus));
        } else if !is_spaced && !joins_brackets {
            let a = self.text[..plus.start].split_whitespace().next_back().unwrap_or_default();
            let b = self.text[plus.end..].split_whitespace().next().unwrap_or_default();
            let help = format!("write `{a} + {b}` for a sum of positions, or `({a}+{b})` for one number");
            return Err(Error::input(format!("`{a}+{b}` has two readings")).at(plus).help(help));
        }
        self.at += 1;
        Ok(())
    }

    fn component(&mut self) -> Result<Component> {
        let span = self.peek().span;
        let mut component = Component { copies: 1, span, ..Component::default() };
        let length = if self.ahead(1).is("^") || self.ahead(1).is("**") { 3 } else { 1 };
        if self.ahead(length).is("copies") && self.ahead(length + 1).is("of") {
            let copies = u64::try_from(self.number()?).ok().filter(|&copies| copies > 0);
            component.copies = copies.ok_or_else(|| Error::input("there can be from 1 to 2^64 - 1 copies").at(span))?;
            self.at += 2;
        }
        let first = self.at;
        self.items(&mut component, false)?;
        if self.at > first {
            component.span = self.since(span);
        }
        Ok(component)
    }

    fn items(&mut self, component: &mut Component, is_bracketed: bool) -> Result<()> {
        loop {
            self.skip_while(|token| token.kind == TokenKind::Break && token.span.start == token.span.end);
            if self.peek().ends_statement() || self.peek().is("+") || self.peek().is(")") {
                return Ok(());
            }
            self.item(component, is_bracketed)?;
            self.accept(",");
        }
    }

    fn item(&mut self, component: &mut Component, is_bracketed: bool) -> Result<()> {
        let (start, opener) = (self.at, self.peek().span);
        if self.at_name() {
            let name = self.name()?;
            let example = "a position is numbers, as in `4 6` or `17 limit=4`; arithmetic goes in parentheses";
            self.expect("=")
                .map_err(|_| Error::input(format!("`{}` is not a number", name.text)).at(name.span).help(example))?;
            component.named.push((name, self.number()?));
        } else if component.row.is_none() && self.accept("[") {
            let mut heaps = Vec::new();
            while !self.peek().is("]") && !self.peek().ends_statement() {
                heaps.push(self.number()?);
                self.accept(",");
            }
            self.close(opener, "]")?;
            component.row = Some(heaps);
        } else if self.peek().is("(") {
            match self.power() {
                Ok(Term { form: TermKind::Tuple(terms), .. }) => {
                    for (index, term) in terms.iter().enumerate() {
                        let before = index.checked_sub(1).map(|before| terms[before].span);
                        self.note_digit_groups(component, before, term.span)?;
                        component.bare.push(self.value(term)?);
                    }
                }
                Ok(term) => component.bare.push(self.value(&term)?),
                Err(error) if is_bracketed => return Err(error),
                // Not arithmetic, so perhaps a position in parentheses, such as (4 6).
                Err(error) => {
                    self.at = start + 1;
                    self.items(component, true).and_then(|()| self.expect(")")).map_err(|_| error)?;
                }
            }
        } else {
            // The number just read, if at most a comma has been read since.
            let before = self.at.checked_sub(1 + usize::from(self.previous().is(","))).map(|at| &self.tokens[at]);
            let before = before.filter(|token| matches!(token.kind, TokenKind::Number(_))).map(|token| token.span);
            component.bare.push(self.number()?);
            self.note_digit_groups(component, before, self.since(opener))?;
        }
        Ok(())
    }

    fn note_digit_groups(&self, component: &mut Component, before: Option<Span>, number: Span) -> Result<()> {
        let Some(before) = before else { return Ok(()) };
        let is_digits = |span: Span| self.text_of(span).bytes().all(|byte| byte.is_ascii_digit());
        let is_group =
            is_digits(before) && is_digits(number) && before.end - before.start <= 3 && number.end - number.start == 3;
        if is_group && self.text_of(number).starts_with('0') {
            return Err(two_readings(self.text_of(before.to(number))).at(before.to(number)));
        } else if is_group && self.text_of(Span::new(before.end, number.start)) == "," {
            component.digit_groups =
                Some(component.digit_groups.filter(|run| run.end == before.end).unwrap_or(before).to(number));
        }
        Ok(())
    }

    fn number(&mut self) -> Result<Int> {
        let start = self.peek().span;
        if self.peek().is("-") && matches!(self.ahead(1).kind, TokenKind::Number(_)) {
            return Err(negative().at(start.to(self.ahead(1).span)));
        }
        let term = match self.peek().kind.clone() {
            // Read here, since the parser would take `3[` for an index.
            TokenKind::Number(value) if !self.ahead(1).is("^") && !self.ahead(1).is("**") => {
                self.at += 1;
                Term { form: TermKind::Number(value), span: start }
            }
            _ => self.power()?,
        };
        let next = self.peek();
        let touches = next.span.start == term.span.end;
        if ["*", "/", "%", "xor"].iter().any(|operator| next.is(operator))
            || next.is("-") && (touches || self.ahead(1).span.start > next.span.end)
        {
            let help = "as in (10^100-1)";
            return Err(Error::input("arithmetic in a position goes in parentheses").at(next.span).help(help));
        } else if touches && (next.is("(") || matches!(next.kind, TokenKind::Word(_))) {
            let help = "a position is numbers, as in `4 6`, `10^100` or `17 limit=4`";
            return Err(self.unexpected("a space").help(help));
        }
        self.value(&term)
    }

    fn value(&self, term: &Term) -> Result<Int> {
        let value = number(term, self.context)?;
        if value < Int::ZERO { Err(negative().at(term.span)) } else { Ok(value) }
    }
}

fn negative() -> Error {
    Error::input("a position has no negative numbers").help("heaps start at 0")
}

pub(super) fn two_readings(groups: &str) -> Error {
    let groups = Vec::from_iter(groups.split(|next: char| !next.is_ascii_digit()).filter(|group| !group.is_empty()));
    let apart = Vec::from_iter(groups.iter().filter_map(|group| group.parse::<u16>().ok()).map(|n| n.to_string()));
    let help = format!("write `{}` for one number, or `{}` for several", groups.concat(), apart.join(" "));
    Error::input("this could be one number or several").help(help)
}
