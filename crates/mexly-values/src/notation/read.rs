//! Turns a line into steps, by operator precedence.

use foldhash::HashMap;
use mexly_context::{Error, Result, Span};

use super::Bracket::{Angle, Curly, Round, Square};
use super::arithmetic::{POWER, PRODUCT, check_join, check_sequel};
use super::misere::{starred, takes_misere_games};
use super::scan::{MINUS, PLUS_MINUS, Scanner, is_tiny};
use super::{Action, Bracket, Program, RELATIONS};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Relation,
    Sum,
    OrdinalSum,
    Prefix,
    Join,
}

/// An open bracket, or the line itself.
#[derive(Default)]
struct OpenBracket<'a> {
    bracket: Option<Bracket>,
    opening: Span,
    /// The function whose arguments these are.
    function: Option<&'a str>,
    /// The games inside are of misere play.
    is_misere: bool,
    /// Operators that wait for their last operand.
    operators: Vec<(Binding, Action<'a>, Span)>,
    /// The finished items since the last bar.
    items: usize,
    /// Runs of bars that wait for their right side, longest first: the length, and the options on the left.
    bars: Vec<(usize, usize)>,
    /// The name that the current statement defines, and the local names defined so far.
    defining: Option<&'a str>,
    locals: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expecting {
    /// An operand, or the end of an empty list.
    First,
    Operand,
    Operator,
    /// An operator, or a part that is joined to the last one.
    Part,
}

#[derive(Default)]
struct LineReader<'a> {
    scanner: Scanner<'a>,
    program: Program<'a>,
    frame: OpenBracket<'a>,
    outer: Vec<OpenBracket<'a>>,
    /// For each local name, its slots from the outermost to the innermost.
    scopes: HashMap<&'a str, Vec<usize>>,
    slots: usize,
}

/// `is_game` says which names take a position in their parentheses.
pub fn read<'a>(line: &'a str, is_misere: bool, is_game: &dyn Fn(&str) -> bool) -> Result<Program<'a>> {
    let mut reader = LineReader { scanner: Scanner::new(line), ..LineReader::default() };
    reader.frame.is_misere = is_misere;
    let mut expecting = Expecting::First;
    loop {
        if expecting == Expecting::Part
            && let Some(next) = reader.scanner.joined_part()?
        {
            reader.program.steps.last().map_or(Ok(()), |&(_, last)| check_join(line, last, next))?;
            expecting = reader.infix(Binding::Join, Action::Add, reader.scanner.here());
        } else if matches!(expecting, Expecting::Part | Expecting::Operator) {
            check_sequel(line, reader.scanner.at)?;
        }
        reader.scanner.skip_blank();
        expecting = match expecting {
            _ if reader.scanner.rest().is_empty() => return reader.finish(expecting),
            Expecting::First if reader.scanner.sees(&["|", ")", "]", "}", ">", "⟩"]) => reader.punctuation(false)?,
            Expecting::First | Expecting::Operand => reader.operand(expecting, is_game)?,
            Expecting::Operator | Expecting::Part => reader.operator()?,
        };
    }
}

impl<'a> LineReader<'a> {
    fn operand(&mut self, expecting: Expecting, is_game: &dyn Fn(&str) -> bool) -> Result<Expecting> {
        let start = self.scanner.at;
        if let Some((game, position)) = self.scanner.position(is_game)? {
            let step = if self.frame.is_misere { Action::MiserePosition } else { Action::Position };
            self.emit(step(game, position), self.scanner.since(start));
            return Ok(Expecting::Operator);
        }
        if self.frame.is_misere
            && let Some(steps) = starred(&mut self.scanner)?
        {
            steps.into_iter().for_each(|step| self.emit(step, self.scanner.since(start)));
            return Ok(Expecting::Operator);
        }
        if let Some(literal) = self.scanner.literal()? {
            self.emit(literal, self.scanner.since(start));
            return Ok(if self.frame.is_misere { Expecting::Operator } else { Expecting::Part });
        }
        if let Some(name) = self.scanner.name() {
            return Ok(self.named(name, self.scanner.since(start), expecting));
        }
        let prefixes = [(PLUS_MINUS, Some(Action::Switch(1))), (MINUS, Some(Action::Negate)), (&["+"], None)];
        for (spellings, step) in prefixes {
            if self.scanner.eat(spellings) {
                self.frame.operators.extend(step.map(|step| (Binding::Prefix, step, self.scanner.since(start))));
                return Ok(Expecting::Operand);
            }
        }
        let openings = [("(", Round), ("[", Square), ("{", Curly), ("<", Angle), ("⟨", Angle)];
        match openings.into_iter().find(|(opening, _)| self.scanner.eat(&[opening])) {
            Some((_, bracket)) => Ok(self.open(bracket, self.scanner.since(start), None, 0)),
            None => Err(self.missing_value()),
        }
    }

    /// A call, the start of a definition, or a variable.
    fn named(&mut self, name: &'a str, span: Span, expecting: Expecting) -> Expecting {
        self.scanner.skip_blank();
        if self.scanner.eat(&["("]) {
            return self.open(Round, span, Some(name), 0);
        }
        if expecting == Expecting::First
            && self.holds_statements()
            && !self.scanner.sees(&["=="])
            && self.scanner.eat(&["=", ":="])
        {
            self.frame.defining = Some(name);
            return Expecting::Operand;
        }
        let slot = self.scopes.get(name).and_then(|slots| slots.last());
        self.emit(slot.map_or(Action::Variable(name), |&slot| Action::Local(slot)), span);
        Expecting::Operator
    }

    fn operator(&mut self) -> Result<Expecting> {
        let span = self.scanner.here();
        // In `3+-1` the sign is both the sum and the start of the switch.
        if self.scanner.sees(PLUS_MINUS) || self.scanner.eat(&["+"]) {
            return Ok(self.infix(Binding::Sum, Action::Add, span));
        }
        if self.scanner.eat(MINUS) {
            self.infix(Binding::Sum, Action::Add, span);
            self.frame.operators.push((Binding::Sum, Action::Negate, span));
            return Ok(Expecting::Operand);
        }
        if !self.scanner.sees(&[":="]) && self.scanner.eat(&[":"]) {
            return Ok(self.infix(Binding::OrdinalSum, Action::Call("ordinal_sum", 2), span));
        }
        if let Some(name) = self.scanner.attempt(|scanner| scanner.eat(&["."]).then(|| scanner.name())?) {
            self.apply_operators(Binding::Join);
            let span = self.scanner.since(span.start);
            if self.scanner.eat(&["("]) {
                return Ok(self.open(Round, span, Some(name), 1));
            }
            self.emit(Action::Call(name, 1), span);
            return Ok(Expecting::Operator);
        }
        if !self.is_in_game()
            && let Some(&(_, relation)) = RELATIONS.iter().find(|(spellings, _)| self.scanner.eat(spellings))
        {
            return Ok(self.infix(Binding::Relation, Action::Relate(relation), self.scanner.since(span.start)));
        }
        self.punctuation(true)
    }

    /// What ends an item, or an empty list of them.
    fn punctuation(&mut self, after_item: bool) -> Result<Expecting> {
        let span = self.scanner.here();
        self.apply_operators(Binding::Relation);
        if self.holds_statements() && self.scanner.eat(&[";"]) {
            self.define(span);
            self.emit(Action::Drop, span);
            return Ok(Expecting::First);
        }
        self.frame.items += usize::from(after_item);
        let Some(bracket) = self.frame.bracket else { return Err(self.unexpected()) };
        if self.frame.defining.is_none() && self.scanner.eat(&[","]) {
            return Ok(Expecting::Operand);
        }
        if self.is_in_game() && self.scanner.sees(&["|"]) {
            if self.frame.is_misere {
                let error = Error::input("a misere game has the same options for both players").at(span);
                return Err(error.help("list them once, without a bar, as in {*2, 0}"));
            }
            let length = self.scanner.take_while(|character| character == '|').len();
            self.apply_bars(bracket, length);
            if self.frame.bars.last().is_some_and(|&(earlier, _)| earlier == length) {
                return Err(Error::input("two runs of bars have the same length, so neither splits the game first")
                    .at(self.scanner.since(span.start))
                    .help("lengthen one, as in {3||2|1} or {3|2||1}, or add brackets"));
            }
            self.frame.bars.push((length, std::mem::take(&mut self.frame.items)));
            return Ok(Expecting::First);
        }
        let closing = bracket.closing().to_string();
        if self.scanner.eat(&[&closing]) || bracket == Angle && self.scanner.eat(&["⟩"]) {
            return self.close(bracket);
        }
        Err(self.unexpected())
    }

    fn open(&mut self, bracket: Bracket, opening: Span, function: Option<&'a str>, items: usize) -> Expecting {
        let is_misere = self.frame.is_misere || function.is_some_and(takes_misere_games);
        let frame =
            OpenBracket { bracket: Some(bracket), opening, function, is_misere, items, ..OpenBracket::default() };
        self.outer.push(std::mem::replace(&mut self.frame, frame));
        Expecting::First
    }

    fn close(&mut self, bracket: Bracket) -> Result<Expecting> {
        let span = self.scanner.since(self.frame.opening.start);
        let had_bars = !self.frame.bars.is_empty();
        self.apply_bars(bracket, usize::MAX);
        self.define(span);
        let OpenBracket { function, items, locals, .. } =
            std::mem::replace(&mut self.frame, self.outer.pop().unwrap_or_default());
        for name in locals {
            self.scopes.get_mut(name).and_then(Vec::pop);
        }
        match (function, bracket, self.frame.operators.last_mut()) {
            (Some(name), ..) => self.emit(Action::Call(name, items), span),
            (_, Square, _) => self.emit(Action::List(items), span),
            _ if had_bars || bracket == Round && items == 1 => {}
            (_, Curly, _) if self.frame.is_misere => self.emit(Action::Options(items), span),
            (_, Curly | Round, Some((_, Action::Switch(_), _))) => {
                self.frame.operators.pop();
                self.emit(Action::Switch(items), span);
            }
            (_, Round, _) => return Err(Error::input("these parentheses must hold one value").at(span)),
            _ => {
                let help = "put Left's options before a bar and Right's after it, as in {1,2|0} or <1,2|E^3>";
                return Err(Error::input("this game has no bar").at(span).help(help));
            }
        }
        Ok(if function.is_some_and(is_tiny) { Expecting::Part } else { Expecting::Operator })
    }

    fn finish(mut self, expecting: Expecting) -> Result<Program<'a>> {
        if let Some(bracket) = self.frame.bracket {
            let help = format!("add a {}", bracket.closing());
            return Err(Error::input("this bracket is never closed").at(self.frame.opening).help(help));
        }
        if expecting == Expecting::Operand {
            return Err(self.missing_value());
        }
        self.apply_operators(Binding::Relation);
        self.define(self.scanner.since(0));
        self.program.quiet = expecting == Expecting::First;
        Ok(self.program)
    }

    fn infix(&mut self, binding: Binding, step: Action<'a>, span: Span) -> Expecting {
        self.apply_operators(binding);
        self.frame.operators.push((binding, step, span));
        Expecting::Operand
    }

    /// Emits the waiting operators that bind at least this tightly.
    fn apply_operators(&mut self, loosest: Binding) {
        while let Some((_, step, span)) = self.frame.operators.pop_if(|(binding, ..)| *binding >= loosest) {
            self.emit(step, span);
        }
    }

    /// Emits the games whose bars are shorter than `length`.
    fn apply_bars(&mut self, bracket: Bracket, length: usize) {
        while let Some((_, left)) = self.frame.bars.pop_if(|(bars, _)| *bars < length) {
            let right = std::mem::replace(&mut self.frame.items, 1);
            self.emit(Action::Game(bracket, [left, right]), self.scanner.since(self.frame.opening.start));
        }
    }

    /// Ends a statement. A name that is defined inside parentheses lasts until they close.
    fn define(&mut self, span: Span) {
        let Some(name) = self.frame.defining.take() else { return };
        if self.frame.bracket.is_none() {
            return self.emit(Action::Assign(name), span);
        }
        self.scopes.entry(name).or_default().push(self.slots);
        self.slots += 1;
        self.frame.locals.push(name);
        self.emit(Action::Bind, span);
    }

    fn emit(&mut self, step: Action<'a>, span: Span) {
        self.program.steps.push((step, span));
    }

    fn is_in_game(&self) -> bool {
        matches!(self.frame.bracket, Some(Curly | Angle))
    }

    fn holds_statements(&self) -> bool {
        matches!(self.frame, OpenBracket { bracket: None | Some(Round), function: None, items: 0, .. })
    }

    fn missing_value(&self) -> Error {
        let looks = if self.frame.is_misere { "0, *2, *2_#3 or {*2, 0}" } else { "3/4, ^*, {1|0} or <1|E^2>" };
        let help = format!("values look like {looks}");
        Error::input("a value is expected here").at(self.scanner.here()).help(help)
    }

    fn unexpected(&self) -> Error {
        let found = self.scanner.rest().chars().next().unwrap_or_default();
        let help = match (found, self.frame.bracket) {
            ('=', _) => "compare with ==; a single = defines a name, and v, vv and v2 are downs, not names".to_owned(),
            ('|', _) => "bars belong inside the brackets of a game, as in {1|0}".to_owned(),
            ('/' | '÷', _) => "only whole numbers are divided, as in 3/4".to_owned(),
            _ if matches!(found, '^' | '²' | '³') || self.scanner.previous() == Some('^') => {
                format!("{POWER}, and an up is added with +")
            }
            _ if "*×·⋅{(".contains(found) || found.is_alphanumeric() || self.scanner.previous() == Some('*') => {
                format!("add with +; {PRODUCT}, and n copies of G times(n, G)")
            }
            (_, Some(bracket)) => format!("an operator, a comma or {} can come next", bracket.closing()),
            (_, None) => "an operator such as + or == can come next".to_owned(),
        };
        Error::input(format!("{found:?} is not expected here")).at(self.scanner.here()).help(help)
    }
}
