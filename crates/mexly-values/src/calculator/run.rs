//! The stack machine.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use mexly_context::{ByPlayer, Error, Player, Result, closest};
use mexly_numbers::Int;
use mexly_numbers::ops::UnsignedAbs;
use smallvec::smallvec;

use super::{Item, Operand, Workspace};
use crate::notation::{Action, Bracket, Program, RELATIONS, Relation};
use crate::{MisereForm, Side};

/// Items by name, and the memory that they hold.
#[derive(Default)]
pub struct Variables {
    pub items: BTreeMap<String, Item>,
    bytes: usize,
}

impl Variables {
    pub fn set(&mut self, name: String, item: Item) {
        self.bytes += item.bytes();
        self.bytes -= self.items.insert(name, item).as_ref().map_or(0, Item::bytes);
    }
}

/// One line as it runs.
struct StackMachine<'a> {
    workspace: &'a mut Workspace,
    variables: &'a Variables,
    assigned: Variables,
    locals: Vec<Item>,
    stack: Vec<Item>,
    /// What the locals and the stack hold.
    bytes: usize,
}

/// The last item of the line, and the variables that it assigns.
pub fn run(program: Program<'_>, workspace: &mut Workspace, earlier: &Variables) -> Result<(Option<Item>, Variables)> {
    let (assigned, locals, stack, bytes) = Default::default();
    let mut machine = StackMachine { workspace, variables: earlier, assigned, locals, stack, bytes };
    for (step, span) in program.steps {
        machine.step(step).map_err(|error| error.at(span))?;
    }
    Ok((machine.stack.pop(), machine.assigned))
}

impl StackMachine<'_> {
    fn step(&mut self, step: Action<'_>) -> Result<()> {
        let needed = match step {
            Action::Assign(_) | Action::Bind | Action::Drop | Action::Negate => 1,
            Action::Add | Action::Relate(_) => 2,
            Action::Call(_, count) | Action::Switch(count) | Action::List(count) | Action::Options(count) => count,
            Action::Game(_, [left, right]) => left + right,
            _ => 0,
        };
        let mut operands = self.stack.split_off(self.stack.len() - needed);
        self.bytes -= operands.iter().map(Item::bytes).sum::<usize>();
        let workspace = &mut *self.workspace;
        let result = match step {
            Action::Drop => return Ok(()),
            Action::Number(number) => Item::Number(number),
            Action::Atom(score) => Item::Atom(workspace.forms.atom(score)?),
            Action::Ups(count) => workspace.values.ups(count)?.into(),
            Action::Star(star) => workspace.values.nimber(star.unsigned_abs())?.into(),
            Action::Power(player, exponent, summed) => {
                let values = &mut workspace.values;
                let power = if summed { values.up_powers(exponent)? } else { values.up_power(exponent)? };
                if player == Player::Left { power } else { values.negative(power)? }.into()
            }
            Action::Variable(name) => self.variable(name)?,
            Action::Local(slot) => self.locals[slot].clone(),
            Action::Assign(name) => {
                self.assigned.set(name.to_owned(), operands[0].clone());
                operands[0].clone()
            }
            Action::Bind => {
                self.bytes += operands[0].bytes();
                self.locals.push(operands[0].clone());
                operands[0].clone()
            }
            Action::Position(game, position) => match workspace.games.position(game, position, &mut workspace.forms)? {
                Operand::Position(at) => Item::Normal(workspace.values.zero()?, Arc::new([(at, Int::ONE)].into())),
                Operand::Scoring(terms) => Item::Scoring(terms.into_vec().into()),
            },
            Action::MiserePosition(game, position) => workspace.misere_position(game, position)?,
            Action::Heap(size) => MisereForm::heap(&size)?.into(),
            Action::Options(_) => {
                let options = operands.iter().map(|item| workspace.misere_form(item)).collect::<Result<Vec<_>>>()?;
                workspace.misere.game(&options)?.into()
            }
            Action::Call(name, _) => workspace.call(name, &operands)?,
            Action::Game(bracket, [left, _]) => workspace.game(bracket, ByPlayer(operands.split_at(left).into()))?,
            Action::Switch(_) => workspace.switch(&operands)?,
            Action::List(_) => match operands.iter().find(|item| matches!(item, Item::List(_))) {
                Some(list) => return Err(list.is_not("a single value")),
                None => Item::List(operands.into()),
            },
            Action::Add => workspace.add(operands.remove(0), operands.remove(0))?,
            Action::Negate => workspace.negate(&operands[0])?,
            Action::Relate(relation) => workspace.relate(relation, &operands[0], &operands[1])?.into(),
        };
        if self.workspace.plays_misere && matches!(result, Item::Normal(..) | Item::Scoring(_) | Item::Thermograph(_)) {
            return Err(Error::input("this has no meaning in misere play").help("`help` lists what has"));
        }
        let bytes = result.bytes();
        self.stack.push(result);
        self.bytes += bytes;
        // A step with a large result may have taken long.
        self.workspace.values.count_steps_holding(bytes as u64, self.bytes + self.assigned.bytes + self.variables.bytes)
    }

    fn variable(&self, name: &str) -> Result<Item> {
        let word = || Item::WORDS.into_iter().find(|&word| word == name).map(Item::Word);
        let known = self.assigned.items.get(name).or_else(|| self.variables.items.get(name));
        known.cloned().or_else(word).ok_or_else(|| {
            let help = match closest(name, self.variables.items.keys().map(String::as_str)) {
                _ if self.workspace.callable_names().iter().any(|known| known == name) => format!("write {name}(...)"),
                Some(known) => format!("did you mean {known}?"),
                None => format!("define it first, as in {name} = {{1|0}}"),
            };
            Error::input(format!("there is no variable called {name}")).help(help)
        })
    }
}

impl Workspace {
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
        let is_about_equality = RELATIONS[..2].iter().any(|&(_, known)| known == relation);
        let comparison = match (a, b) {
            (Item::Word(a), Item::Word(b)) if is_about_equality => (a == b).then_some(Ordering::Equal),
            (Item::Genus(a), Item::Genus(b)) if is_about_equality => {
                (a.to_string() == b.to_string()).then_some(Ordering::Equal)
            }
            (Item::Misere(_), _) | (_, Item::Misere(_)) if !is_about_equality => {
                return Err(Error::input("misere games have no order").help("compare them with == or !="));
            }
            _ => self.compare(a, b)?,
        };
        Ok(relation.contains(&comparison))
    }
}
