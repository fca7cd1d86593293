//! Thermographs: the stops of a game when every move is taxed.

use std::sync::Arc;

use mexly_context::{ByPlayer, Player};
use mexly_numbers::dyadic::Dyadic;

use crate::Style;

/// A point at which a wall begins, bends or ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Corner {
    pub temperature: Dyadic,
    pub value: Dyadic,
}

/// Each wall is given by its corners, from temperature 0 up to the foot of the mast, where the two meet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thermograph {
    pub walls: ByPlayer<Vec<Corner>>,
}

impl Thermograph {
    /// Its value is the mean. Its temperature is that of the game, or 0 for a number.
    pub fn mast(&self) -> &Corner {
        self.walls[Player::Left].last().expect("a wall has a corner")
    }

    /// The mast, and each wall as its corners from the ground up.
    pub(crate) fn write(&self, style: Style) -> String {
        let words = |words: &str| style.pick(words.to_owned(), format!("\\text{{{words}}}"));
        let point = |at: &Corner| format!("({}, {})", style.dyadic(&at.value), style.dyadic(&at.temperature));
        let walls = Player::BOTH.map(|player| {
            let corners: Vec<_> = self.walls[player].iter().map(point).collect();
            words(&format!("{} wall ", player.name())) + &corners.join(" ")
        });
        format!("{}; {}; {}{}", walls[0], walls[1], words("mast from "), point(self.mast()))
    }

    pub(super) fn from_options(options: ByPlayer<&[Arc<Self>]>) -> Self {
        // What each player can get before the tax, in their own favour: it rises with slope 0 or 1.
        let gains = ByPlayer::from_fn(|player| {
            let walls = options[player].iter().map(|option| seen_by(player, &option.walls[player.opponent()]));
            walls.reduce(|a, b| upper_envelope(&a, &b)).expect("a game that is not a number has options")
        });
        let top = meeting_temperature(&gains);
        let walls = ByPlayer::from_fn(|player| {
            let below = gains[player].iter().map(|corner| &corner.temperature).filter(|&t| *t < top);
            let taxed = |t: &Dyadic| Corner { temperature: t.clone(), value: &value_at(&gains[player], t) - t };
            seen_by(player, &straightened(below.chain([&top]).map(taxed)))
        });
        Self { walls }
    }
}

fn seen_by(player: Player, wall: &[Corner]) -> Vec<Corner> {
    let value = |corner: &Corner| if player == Player::Left { corner.value.clone() } else { -&corner.value };
    wall.iter().map(|corner| Corner { temperature: corner.temperature.clone(), value: value(corner) }).collect()
}

/// For a line that rises with slope 0 or 1, and is level after its last corner.
fn value_at(line: &[Corner], temperature: &Dyadic) -> Dyadic {
    let after = line.partition_point(|corner| corner.temperature <= *temperature);
    let before = &line[after - 1];
    match line.get(after) {
        Some(next) if next.value != before.value => &before.value + &(temperature - &before.temperature),
        _ => before.value.clone(),
    }
}

fn corner_temperatures<'a>(a: &'a [Corner], b: &'a [Corner]) -> Vec<&'a Dyadic> {
    let mut temperatures: Vec<_> = a.iter().chain(b).map(|corner| &corner.temperature).collect();
    temperatures.sort();
    temperatures.dedup();
    temperatures
}

fn upper_envelope(a: &[Corner], b: &[Corner]) -> Vec<Corner> {
    let lead = |t: &Dyadic| &value_at(a, t) - &value_at(b, t);
    let corners = corner_temperatures(a, b);
    let mut temperatures = vec![Dyadic::ZERO];
    for pair in corners.windows(2) {
        let (before, after) = (lead(pair[0]), lead(pair[1]));
        // The slopes differ by 1 where the lines cross.
        if before.numerator().signum() * after.numerator().signum() == (-1).into() {
            temperatures.push(pair[0] + &before.abs());
        }
        temperatures.push(pair[1].clone());
    }
    let higher = |t: Dyadic| Corner { value: value_at(a, &t).max(value_at(b, &t)), temperature: t };
    straightened(temperatures.into_iter().map(higher))
}

/// The least tax at which moving first is no gain.
fn meeting_temperature(gains: &ByPlayer<Vec<Corner>>) -> Dyadic {
    let [left, right] = &gains.0;
    let gap = |t: &Dyadic| &(&value_at(left, t) - t) + &(&value_at(right, t) - t);
    let corners = corner_temperatures(left, right);
    let closed = corners.partition_point(|t| gap(t) > Dyadic::ZERO);
    let Some(&start) = corners[..closed].last() else { return Dyadic::ZERO };
    let width = gap(start);
    let one_wall_is_upright = corners.get(closed).is_some_and(|&end| &width - &gap(end) == end - start);
    start + &if one_wall_is_upright { width } else { width.half() }
}

/// Drops the points that are no corners. Every slope is 0 or one and the same other.
fn straightened(points: impl Iterator<Item = Corner>) -> Vec<Corner> {
    let mut corners: Vec<Corner> = Vec::new();
    for point in points {
        if let [.., before, last] = corners.as_slice()
            && (before.value == last.value) == (last.value == point.value)
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners
}
