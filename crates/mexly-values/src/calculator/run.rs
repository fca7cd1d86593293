//! The stack machine.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use mexly_context::{ByPlayer, Error, Player, Result, closest};
use mexly_numbers::Int;
use mexly_numbers::ops::UnsignedAbs;
use smallvec::smallvec;

use super::{Algebra, Item, Operand};
use crate::Side;
use crate::notation::{Bracket, Literal, Program, Relation, Step};

/// Items by name, and the memory that they hold.
#[derive(Default)]
pub struct Variables {
    items: BTreeMap<String, Item>,
    bytes: usize,
}

impl Variables {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str)
    }

    pub fn set(&mut self, name: String, item: Item) {
        self.bytes += item.bytes();
        self.bytes -= self.items.insert(name, item).as_ref().map_or(0, Item::bytes);
    }

    pub fn extend(&mut self, other: Self) {
        other.items.into_iter().for_each(|(name, item)| self.set(name, item));
    }
}

struct Machine<'a> {
    algebra: &'a mut Algebra,
    variables: &'a Variables,
    assigned: Variables,
    locals: Vec<Item>,
    stack: Vec<Item>,
    /// What the locals and the stack hold.
    bytes: usize,
}

/// The last item of the line, and the variables that it assigns.
pub fn run(program: Program<'_>, algebra: &mut Algebra, variables: &Variables) -> Result<(Option<Item>, Variables)> {
    let (assigned, locals, stack, bytes) = Default::default();
    let mut machine = Machine { algebra, variables, assigned, locals, stack, bytes };
    for (step, span) in program.steps {
        machine.step(step).map_err(|error| error.at(span))?;
    }
    Ok((machine.stack.pop(), machine.assigned))
}

impl Machine<'_> {
    fn step(&mut self, step: Step<'_>) -> Result<()> {
        let needed = match step {
            Step::Literal(_) | Step::Variable(_) | Step::Local(_) | Step::Position { .. } => 0,
            Step::Assign(_) | Step::Bind | Step::Drop | Step::Negate => 1,
            Step::Add | Step::Relate(_) => 2,
            Step::Call { arguments: count, .. } | Step::Switch(count) | Step::List(count) => count,
            Step::Game(_, [left, right]) => left + right,
        };
        let mut operands = self.stack.split_off(self.stack.len() - needed);
        self.bytes -= operands.iter().map(Item::bytes).sum::<usize>();
        let algebra = &mut *self.algebra;
        let result = match step {
            Step::Drop => return Ok(()),
            Step::Literal(literal) => algebra.literal(literal)?,
            Step::Variable(name) => self.variable(name)?,
            Step::Local(slot) => self.locals[slot].clone(),
            Step::Assign(name) => {
                self.assigned.set(name.to_owned(), operands[0].clone());
                operands[0].clone()
            }
            Step::Bind => {
                self.bytes += operands[0].bytes();
                self.locals.push(operands[0].clone());
                operands[0].clone()
            }
            Step::Position { game, position } => match algebra.games.position(game, position, &mut algebra.forms)? {
                Operand::Position(place) => Item::Normal(algebra.values.zero()?, Arc::new([(place, Int::ONE)].into())),
                Operand::Scoring(terms) => Item::Scoring(terms.into_vec().into()),
            },
            Step::Call { name, .. } => algebra.call(name, &operands)?,
            Step::Game(bracket, [left, _]) => algebra.game(bracket, ByPlayer(operands.split_at(left).into()))?,
            Step::Switch(_) => algebra.switch(&operands)?,
            Step::List(_) => match operands.iter().find(|item| matches!(item, Item::List(_))) {
                Some(list) => return Err(list.is_not("a single value")),
                None => Item::List(operands.into()),
            },
            Step::Add => algebra.add(operands.remove(0), operands.remove(0))?,
            Step::Negate => algebra.negate(&operands[0])?,
            Step::Relate(relation) => algebra.relate(relation, &operands[0], &operands[1])?.into(),
        };
        let bytes = result.bytes();
        self.stack.push(result);
        self.bytes += bytes;
        // A step with a large result may have taken long.
        self.algebra.values.spend_holding(bytes as u64, self.bytes + self.assigned.bytes + self.variables.bytes)
    }

    fn variable(&self, name: &str) -> Result<Item> {
        let word = || Item::WORDS.into_iter().find(|&word| word == name).map(Item::Word);
        self.assigned.items.get(name).or_else(|| self.variables.items.get(name)).cloned().or_else(word).ok_or_else(
            || {
                let callable = self.algebra.callable_names();
                let help = if callable.iter().any(|known| known == name) {
                    format!("write {name}(...)")
                } else if let Some(known) = closest(name, self.variables.names()) {
                    format!("did you mean {known}?")
                } else {
                    format!("define it first, as in {name} = {{1|0}}")
                };
                Error::input(format!("there is no variable called {name}")).help(help)
            },
        )
    }
}

impl Algebra {
    fn literal(&mut self, literal: Literal) -> Result<Item> {
        let values = &mut self.values;
        Ok(match literal {
            Literal::Number(number) => Item::Number(number),
            Literal::Atom(score) => Item::Atom(self.forms.atom(score)?),
            Literal::Ups(count) => values.ups(count)?.into(),
            Literal::Star(star) => values.nimber(star.unsigned_abs())?.into(),
            Literal::Power { player, exponent, summed } => {
                let power = if summed { values.up_powers(exponent)? } else { values.up_power(exponent)? };
                if player == Player::Left { power } else { values.negative(power)? }.into()
            }
        })
    }

    fn game(&mut self, bracket: Bracket, sides: ByPlayer<&[Item]>) -> Result<Item> {
        if bracket == Bracket::Curly {
            let options = ByPlayer::try_from_fn(|player| sides[player].iter().map(|item| self.value(item)).collect())?;
            return self.values.game_of(&options).map(Item::from);
        }
        let options = ByPlayer::try_from_fn(|player| match sides[player] {
            [] => Err(Error::input(format!("{} has neither options nor an atom", player.name()))
                .help("a player who cannot move needs the final score, as in <1|E^2>")),
            [Item::Atom(atom)] => Ok(smallvec![*atom]),
            options => options.iter().map(|item| self.form(item)).collect(),
        })?;
        self.forms.form(options).map(Item::from)
    }

    fn switch(&mut self, options: &[Item]) -> Result<Item> {
        if options.iter().any(|item| self.is_scoring(item)) {
            let conjugates = options.iter().map(|item| self.negate(item)).collect::<Result<Vec<_>>>()?;
            return self.game(Bracket::Angle, ByPlayer([options, &conjugates]));
        }
        let options = options.iter().map(|item| self.value(item)).collect::<Result<Side<_>>>()?;
        self.values.switch(&options).map(Item::from)
    }

    fn relate(&mut self, relation: Relation, a: &Item, b: &Item) -> Result<bool> {
        let comparison = match (a, b) {
            (Item::Word(a), Item::Word(b)) if relation.is_about_equality() => (a == b).then_some(Ordering::Equal),
            _ => self.compare(a, b)?,
        };
        Ok(relation.0.contains(&comparison))
    }
}
