//! Splits a typed position into components and numbers, and refuses what has two readings.

use mexly_context::{Context, Error, Result, Span};
use mexly_numbers::Int;

use crate::check::number;
use crate::syntax::{Name, Parser, Term, TermKind, TokenKind};

/// What was typed for one component of a sum.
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

pub(super) fn components(text: &str, context: &Context) -> Result<Vec<Component>> {
    let mut reader = PositionReader { parser: Parser::new(text, context)?, context };
    let mut components = vec![reader.component()?];
    while reader.parser.peek().is("+") {
        reader.plus()?;
        components.push(reader.component()?);
    }
    reader.parser.expect_end().map(|()| components)
}

struct PositionReader<'a> {
    parser: Parser<'a>,
    context: &'a Context,
}

impl PositionReader<'_> {
    fn plus(&mut self) -> Result<()> {
        let (before, plus, after) = (self.parser.previous(), self.parser.peek().span, self.parser.ahead(1));
        let is_spaced = before.span.end < plus.start && plus.end < after.span.start;
        let joins_brackets = (before.is(")") || before.is("]")) && (after.is("(") || after.is("["));
        if matches!(after.kind, TokenKind::End | TokenKind::Break) || after.is("+") || self.parser.at == 0 {
            return Err(Error::input("`+` needs a position on each side").at(plus));
        } else if !is_spaced && !joins_brackets {
            let [a, b] = self.parser.words_around(plus);
            let help = format!("write `{a} + {b}` for a sum of positions, or `({a}+{b})` for one number");
            return Err(Error::input(format!("`{a}+{b}` has two readings")).at(plus).help(help));
        }
        self.parser.at += 1;
        Ok(())
    }

    fn component(&mut self) -> Result<Component> {
        let span = self.parser.peek().span;
        let mut component =
            Component { copies: 1, bare: Vec::new(), named: Vec::new(), row: None, digit_groups: None, span };
        let length = if self.parser.ahead(1).is("^") || self.parser.ahead(1).is("**") { 3 } else { 1 };
        if self.parser.ahead(length).is("copies") && self.parser.ahead(length + 1).is("of") {
            let copies = u64::try_from(self.number()?).ok().filter(|&copies| copies > 0);
            component.copies = copies.ok_or_else(|| Error::input("there can be from 1 to 2^64 - 1 copies").at(span))?;
            self.parser.at += 2;
        }
        let first = self.parser.at;
        self.items(&mut component, false)?;
        if self.parser.at > first {
            component.span = self.parser.since(span);
        }
        Ok(component)
    }

    fn items(&mut self, component: &mut Component, is_bracketed: bool) -> Result<()> {
        loop {
            while self.parser.peek().kind == TokenKind::Break
                && self.parser.peek().span.start == self.parser.peek().span.end
            {
                self.parser.at += 1;
            }
            if self.parser.at_break() || self.parser.peek().is("+") || self.parser.peek().is(")") {
                return Ok(());
            }
            self.item(component, is_bracketed)?;
            self.parser.accept(",");
        }
    }

    fn item(&mut self, component: &mut Component, is_bracketed: bool) -> Result<()> {
        let (start, opener) = (self.parser.at, self.parser.peek().span);
        if self.parser.at_name() {
            let name = self.parser.name()?;
            let example = "a position is numbers, as in `4 6` or `17 limit=4`; arithmetic goes in parentheses";
            self.parser
                .expect("=")
                .map_err(|_| Error::input(format!("`{}` is not a number", name.text)).at(name.span).help(example))?;
            component.named.push((name, self.number()?));
        } else if component.row.is_none() && self.parser.accept("[") {
            let mut heaps = Vec::new();
            while !self.parser.peek().is("]") && !self.parser.at_break() {
                heaps.push(self.number()?);
                self.parser.accept(",");
            }
            self.parser.close(opener, "]")?;
            component.row = Some(heaps);
        } else if self.parser.peek().is("(") {
            match self.parser.power() {
                Ok(Term { form: TermKind::Tuple(terms), .. }) => {
                    for (index, term) in terms.iter().enumerate() {
                        self.note_digit_groups(
                            component,
                            index.checked_sub(1).map(|before| terms[before].span),
                            term.span,
                        )?;
                        component.bare.push(self.value(term)?);
                    }
                }
                Ok(term) => component.bare.push(self.value(&term)?),
                Err(error) if is_bracketed => return Err(error),
                // Not arithmetic, so perhaps a position in parentheses, such as (4 6).
                Err(error) => {
                    self.parser.at = start + 1;
                    self.items(component, true).and_then(|()| self.parser.expect(")")).map_err(|_| error)?;
                }
            }
        } else {
            let before = self.parser.number_before();
            component.bare.push(self.number()?);
            self.note_digit_groups(component, before, self.parser.since(opener))?;
        }
        Ok(())
    }

    fn note_digit_groups(&self, component: &mut Component, before: Option<Span>, number: Span) -> Result<()> {
        let Some(before) = before else { return Ok(()) };
        let is_digits = |span: Span| self.parser.text_of(span).bytes().all(|byte| byte.is_ascii_digit());
        let is_group =
            is_digits(before) && is_digits(number) && before.end - before.start <= 3 && number.end - number.start == 3;
        if is_group && self.parser.text_of(number).starts_with('0') {
            return Err(two_readings(self.parser.text_of(before.to(number))).at(before.to(number)));
        } else if is_group && self.parser.text_of(Span::new(before.end, number.start)) == "," {
            component.digit_groups =
                Some(component.digit_groups.filter(|run| run.end == before.end).unwrap_or(before).to(number));
        }
        Ok(())
    }

    fn number(&mut self) -> Result<Int> {
        let start = self.parser.peek().span;
        if self.parser.peek().is("-") && matches!(self.parser.ahead(1).kind, TokenKind::Number(_)) {
            return Err(negative().at(start.to(self.parser.ahead(1).span)));
        }
        let term = match self.parser.peek().kind.clone() {
            // Read here, since the parser would take `3[` for an index.
            TokenKind::Number(value) if !self.parser.ahead(1).is("^") && !self.parser.ahead(1).is("**") => {
                self.parser.at += 1;
                Term { form: TermKind::Number(value), span: start }
            }
            _ => self.parser.power()?,
        };
        let next = self.parser.peek();
        let touches = next.span.start == term.span.end;
        if ["*", "/", "%", "xor"].iter().any(|operator| next.is(operator))
            || next.is("-") && (touches || self.parser.ahead(1).span.start > next.span.end)
        {
            return Err(Error::input("arithmetic in a position goes in parentheses")
                .at(next.span)
                .help("as in (10^100-1)"));
        } else if touches && (next.is("(") || matches!(next.kind, TokenKind::Word(_))) {
            return Err(self
                .parser
                .unexpected("a space")
                .help("a position is numbers, as in `4 6`, `10^100` or `17 limit=4`"));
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
    let groups: Vec<&str> =
        groups.split(|next: char| !next.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let apart: Vec<String> =
        groups.iter().filter_map(|group| group.parse::<u16>().ok()).map(|n| n.to_string()).collect();
    let help = format!("write `{}` for one number, or `{}` for several", groups.concat(), apart.join(" "));
    Error::input("this could be one number or several").help(help)
}
