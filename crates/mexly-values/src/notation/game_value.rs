//! A value outside any store. A large one is written with its shared subgames named, so its text stays as small.

use std::fmt;

use mexly_context::{ByPlayer, Player};

use super::{Name, Style};

/// The most characters of a game that is written out as a tree.
const LONGEST_TREE: usize = 2000;
/// Subgames shorter than this are clearer in place than under a name.
const SHORTEST_NAMED: usize = 16;

/// A canonical, reduced or scoring form, as a list of its distinct subgames. Their order depends on the game alone, so
/// `==` tells whether two forms are the same, wherever they came from. To add or order them, import them into a store.
///
/// ```
/// use mexly_context::{ByPlayer, Context};
/// use mexly_values::{Style, Values};
///
/// let (mut one, mut other) = (Values::new(&Context::default()), Values::new(&Context::default()));
/// let (two, zero) = (one.number(2.into())?, one.zero()?);
/// let switch = one.game(ByPlayer([&[two], &[zero]])).and_then(|game| one.export(game))?;
/// assert_eq!([switch.to_string(), switch.write(Style::Latex)], ["{2|0}", r"\{2 \mid 0\}"]);
/// let game = other.import(&switch)?;
/// assert_eq!(other.sum(game, game).and_then(|sum| other.export(sum))?, one.export(two)?);
/// # Ok::<(), mexly_context::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct GameValue(pub(crate) Vec<Subgame>);

/// A part of a [`GameValue`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subgame {
    /// A game such as `1/2`, `^*` or the atom `E^3`, which is not taken apart.
    Named(Name),
    /// Each player's options, as places in [`GameValue::subgames`].
    Options(ByPlayer<Vec<usize>>),
}

impl Subgame {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }

    /// A named game has none here.
    pub fn options(&self, player: Player) -> &[usize] {
        if let Self::Options(options) = self { &options[player] } else { &[] }
    }
}

impl GameValue {
    /// The value of a Nim heap of this size.
    pub fn nimber(size: u64) -> Self {
        Self(vec![Subgame::Named(Name::Simple(crate::normal::Simple::default().with(0, size)))])
    }

    /// Options come before the games that have them, so the game itself is last.
    pub fn subgames(&self) -> &[Subgame] {
        &self.0
    }

    /// Around the options of a game: they tell a scoring game from a normal-play one.
    pub fn brackets(&self, style: Style) -> [&'static str; 2] {
        match self.0[0] {
            Subgame::Named(Name::Score(_) | Name::Atom(_)) => style.pick(["<", ">"], ["\\langle ", "\\rangle "]),
            _ => style.pick(["{", "}"], ["\\{", "\\}"]),
        }
    }

    pub fn write(&self, style: Style) -> String {
        if let [Subgame::Named(name)] = &self.0[..] {
            return name.write(style);
        }
        let mut names = Vec::from_iter(self.0.iter().map(|subgame| Some(subgame.name()?.write(style))));
        let (shared, mut text) = (self.worth_naming(&names), String::new());
        for (count, &place) in (1..).zip(&shared) {
            let name = style.pick(format!("g{count}"), format!("g_{{{count}}}"));
            text.extend([if count == 1 { "(" } else { "" }, &name, " = "]);
            self.write_subgame(place, &names, style, &mut text);
            text.push_str(style.pick("; ", ";\\ "));
            names[place] = Some(name);
        }
        self.write_subgame(self.0.len() - 1, &names, style, &mut text);
        text + if shared.is_empty() { "" } else { ")" }
    }

    /// The subgames to name, in order. There are none if the tree is short.
    fn worth_naming(&self, names: &[Option<String>]) -> Vec<usize> {
        let (mut lengths, mut uses) = (Vec::<usize>::with_capacity(names.len()), vec![0usize; names.len()]);
        for (subgame, name) in self.0.iter().zip(names) {
            let mut length = name.as_ref().map_or(1, String::len);
            for &option in Player::BOTH.into_iter().flat_map(|player| subgame.options(player)) {
                uses[option] += 1;
                length = length.saturating_add(lengths[option]).saturating_add(1);
            }
            lengths.push(length);
        }
        if lengths.last().is_some_and(|&length| length <= LONGEST_TREE) {
            return Vec::new();
        }
        (0..names.len()).filter(|&place| uses[place] > 1 && lengths[place] >= SHORTEST_NAMED).collect()
    }

    fn write_subgame(&self, place: usize, names: &[Option<String>], style: Style, text: &mut String) {
        let ([opening, closing], bar, comma) =
            (self.brackets(style), style.pick("|", " \\mid "), style.pick(",", ", "));
        // What is still to be written: marks, each with the subgame that follows it. No side is empty.
        let mut pending = vec![("", Some(place))];
        while let Some((mark, place)) = pending.pop() {
            text.extend([mark, place.and_then(|place| names[place].as_deref()).unwrap_or_default()]);
            let Some(place) = place.filter(|&place| names[place].is_none()) else { continue };
            pending.push((closing, None));
            for (player, start) in [(Player::Right, bar), (Player::Left, opening)] {
                let options = self.0[place].options(player).iter().enumerate().rev();
                pending.extend(options.map(|(count, &option)| (if count == 0 { start } else { comma }, Some(option))));
            }
        }
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.write(Style::Text))
    }
}
