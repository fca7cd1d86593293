//! Writing games. A large one is written with its shared subgames named, so the text is as small as the graph.

use mexly_context::{Player, Result};
use mexly_numbers::Rational;
use mexly_numbers::integer::is_negative;
use mexly_numbers::ops::Abs;

use super::GameGraph;
use crate::store::{Id, Store, Theory};
use crate::{Corner, Thermograph};

/// The most characters of a game that is written out as a tree.
const LONGEST_TREE: usize = 2000;
/// Subgames shorter than this are clearer in place than under a name.
const SHORTEST_NAMED: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// What the calculator reads back.
    Text,
    /// For math mode, with the package amsmath.
    Latex,
}

impl Style {
    pub(crate) fn pick<T>(self, text: T, latex: T) -> T {
        if self == Self::Text { text } else { latex }
    }

    pub(crate) fn number(self, number: &Rational) -> String {
        if self == Self::Text || number.is_int() {
            return number.to_string();
        }
        let sign = if is_negative(number.numerator()) { "-" } else { "" };
        format!("{sign}\\frac{{{}}}{{{}}}", number.numerator().abs(), number.denominator())
    }
}

impl<T: Theory> Store<T> {
    pub fn write(&mut self, game: Id<T>, style: Style) -> Result<String> {
        if let Some(name) = T::name(self, game, style) {
            return Ok(name);
        }
        let graph = self.graph(game, style)?;
        let shared = graph.worth_naming();
        let mut writer = Writer { names: vec![None; graph.nodes.len()], graph, style };
        let mut text = String::new();
        for (count, &place) in shared.iter().enumerate() {
            let name = style.pick(format!("g{}", count + 1), format!("g_{{{}}}", count + 1));
            text.extend([if count == 0 { "(" } else { "" }, &name, " = "]);
            writer.write(place, &mut text);
            text.push_str(style.pick("; ", ";\\ "));
            writer.names[place] = Some(name);
        }
        writer.write(writer.graph.nodes.len() - 1, &mut text);
        text.push_str(if shared.is_empty() { "" } else { ")" });
        Ok(text)
    }
}

impl GameGraph {
    /// The subgames to name, in order. There are none if the tree is short.
    fn worth_naming(&self) -> Vec<usize> {
        let mut lengths: Vec<usize> = Vec::with_capacity(self.nodes.len());
        let mut uses = vec![0usize; self.nodes.len()];
        for node in &self.nodes {
            let mut length = node.name.as_ref().map_or(1, String::len);
            for &option in node.options.iter().flatten() {
                uses[option] += 1;
                length = length.saturating_add(lengths[option]).saturating_add(1);
            }
            lengths.push(length);
        }
        if lengths.last().is_some_and(|&length| length <= LONGEST_TREE) {
            return Vec::new();
        }
        (0..self.nodes.len()).filter(|&place| uses[place] > 1 && lengths[place] >= SHORTEST_NAMED).collect()
    }
}

struct Writer {
    graph: GameGraph,
    /// The names given so far.
    names: Vec<Option<String>>,
    style: Style,
}

enum Piece {
    Game(usize),
    Mark(&'static str),
}

impl Writer {
    fn write(&self, place: usize, text: &mut String) {
        let mut pending = vec![Piece::Game(place)];
        while let Some(piece) = pending.pop() {
            let place = match piece {
                Piece::Mark(mark) => {
                    text.push_str(mark);
                    continue;
                }
                Piece::Game(place) => place,
            };
            let node = &self.graph.nodes[place];
            if let Some(name) = self.names[place].as_ref().or(node.name.as_ref()) {
                text.push_str(name);
                continue;
            }
            text.push_str(self.graph.brackets[0]);
            for (side, end) in node.options.iter().zip([self.style.pick("|", " \\mid "), self.graph.brackets[1]]).rev()
            {
                for (count, &option) in side.iter().rev().enumerate() {
                    pending.push(Piece::Mark(if count == 0 { end } else { self.style.pick(",", ", ") }));
                    pending.push(Piece::Game(option));
                }
            }
        }
    }
}

impl Thermograph {
    /// The mast, and each wall as its corners from the ground up.
    pub(crate) fn write(&self, style: Style) -> String {
        let words = |words: &str| style.pick(words.to_owned(), format!("\\text{{{words}}}"));
        let point = |corner: &Corner| {
            let [value, temperature] = [&corner.value, &corner.temperature].map(|x| style.number(&x.to_rational()));
            format!("({value}, {temperature})")
        };
        let walls = Player::BOTH.map(|player| {
            let corners: Vec<_> = self.walls[player].iter().map(point).collect();
            words(&format!("{} wall ", player.name())) + &corners.join(" ")
        });
        format!("{}; {}; {}{}", walls[0], walls[1], words("mast from "), point(self.mast()))
    }
}
