//! Pictures of a game value: its thermograph, and its tree with shared subgames.

use mexly_context::{Context, Player, Result};
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::integer::bit_length;
use mexly_values::{Corner, GameValue, Style, Thermograph};

use super::Sheet;
use super::graphs::{pen_of, player_keys};
use mexly_draw::axes::{Ruler, Tick};
use mexly_draw::color::{INK, MUTED, PAPER, WHITE};
use mexly_draw::graph::{Graph, GraphEdge, GraphNode};
use mexly_draw::legend::{LegendKey, draw_legend};
use mexly_draw::{Area, Pen, Picture, Point, Text};

/// A subgame is labelled with its notation if that is no longer than this.
const LONGEST_LABEL: usize = 26;

/// As is usual, values increase to the left, so that Left's wall is on the left.
pub fn thermograph(thermograph: &Thermograph, title: &str, sheet: Sheet) -> Result<Picture> {
    let mut picture = sheet.picture()?;
    let area = Area::new(0.0, 0.0, 0.8 * f32::from(sheet.side), 0.55 * f32::from(sheet.side));
    let (walls, mast) = (&thermograph.walls, thermograph.mast());
    let [left_stop, right_stop] = Player::BOTH.map(|player| &walls[player][0].value);
    let across = |value: &Dyadic| 0.1 + 0.8 * share(value, left_stop, right_stop).unwrap_or(0.5);
    let up = |temperature: &Dyadic| 0.72 * share(temperature, &Dyadic::ZERO, &mast.temperature).unwrap_or(0.0);
    let place = |corner: &Corner| [across(&corner.value) * area.width, (1.0 - up(&corner.temperature)) * area.height];

    // The mast and the stops come first, so that they keep their ticks where corners crowd.
    let foremost = [mast, &walls[Player::Left][0], &walls[Player::Right][0]];
    let corners = foremost.into_iter().chain(walls.0.iter().flatten());
    let (values, temperatures) = corners.map(|corner| (&corner.value, &corner.temperature)).unzip();
    let values = Ruler::new("value", ticks(values, across, |label| (7.0 * label as f32 + 6.0) / area.width));
    let temperatures = Ruler::new("temperature", ticks(temperatures, up, |_| 14.0 / area.height));
    temperatures.draw_levels(&mut picture, area);
    let [left, right] = walls.0.each_ref().map(|wall| wall.iter().map(place).collect::<Vec<Point>>());
    picture.polygon(&left.iter().chain(right.iter().rev()).copied().collect::<Vec<_>>(), PAPER);
    picture.line(&[[0.0, 0.0], [0.0, area.height], [area.width, area.height]], Pen::new(MUTED, 0.8));
    let [x, foot] = place(mast);
    picture.line(&[[x, foot], [x, area.height]], Pen::new(MUTED, 0.7).dashed());
    let wall_pen = |player| Pen::new(pen_of(player).color, 2.4);
    picture.line(&left, wall_pen(Player::Left));
    picture.line(&right, wall_pen(Player::Right));
    picture.line(&[[x, foot], [x, 8.0]], Pen::new(INK, 2.4));
    picture.polygon(&[[x, 0.0], [x + 5.0, 12.0], [x - 5.0, 12.0]], INK);
    picture.dots([left, right].concat(), 3.0, INK);
    values.draw_below(&mut picture, area);
    temperatures.draw_beside(&mut picture, area);

    let wall_key = |player: Player| LegendKey::Line(wall_pen(player), format!("{}'s wall", player.name()));
    let mut keys = if mast.temperature.is_zero() { Vec::new() } else { Player::BOTH.map(wall_key).into() };
    keys.push(LegendKey::Line(Pen::new(INK, 2.4), "mast".to_owned()));
    draw_legend(&mut picture, &keys, 0.0);
    let mut subtitle = format!("Thermograph: mean {}", label(&mast.value));
    if !mast.temperature.is_zero() {
        subtitle += &format!(", temperature {}", label(&mast.temperature));
    }
    sheet.head(&mut picture, title, &subtitle, 0.0);
    Ok(picture)
}

/// How far `number` lies from `start` toward `end`, worked out exactly before it is rounded.
fn share(number: &Dyadic, start: &Dyadic, end: &Dyadic) -> Option<f32> {
    const BITS: usize = 24;
    let (part, whole) = (number - start, end - start);
    let exponent = part.exponent().max(whole.exponent());
    (start != end)
        .then(|| (part.scaled(exponent + BITS) / whole.scaled(exponent)).to_f32().value() / (1 << BITS) as f32)
}

fn label(number: &Dyadic) -> String {
    Text::shorten(&number.to_string().replace('-', "−"), 24)
}

/// A tick for each number, unless its label, which takes `room` of the axis, would touch an earlier one.
fn ticks(numbers: Vec<&Dyadic>, share_of: impl Fn(&Dyadic) -> f32, room: impl Fn(usize) -> f32) -> Vec<Tick> {
    let mut ticks: Vec<Tick> = Vec::new();
    for number in numbers {
        let share = share_of(number);
        let has_room = |length| {
            ticks.iter().all(|other| 2.0 * (other.share - share).abs() >= room(other.label.len()) + room(length))
        };
        // Writing a huge number out is slow, so its least length is tried first.
        let least = if bit_length(number.numerator()).max(number.exponent()) > 80 { 24 } else { 1 };
        let label = has_room(least).then(|| label(number)).filter(|label| has_room(label.len()));
        ticks.extend(label.map(|label| Tick { share, label }));
    }
    ticks
}

/// The canonical form, with each distinct subgame drawn once.
pub fn tree(form: &GameValue, title: &str, sheet: Sheet, context: &Context) -> Result<Picture> {
    let (nodes, [opening, closing]) = (form.subgames(), form.brackets(Style::Text));
    Graph::check_size(nodes.len(), nodes.iter().flat_map(|node| Player::BOTH.map(|p| node.options(p).len())).sum())?;
    let mut labels: Vec<String> = Vec::new();
    for node in nodes {
        let [left, right] = Player::BOTH.map(|p| Vec::from_iter(node.options(p).iter().map(|&to| &*labels[to])));
        let written = format!("{opening}{}|{}{closing}", left.join(","), right.join(","));
        let is_legible = written.len() <= LONGEST_LABEL && !left.contains(&"") && !right.contains(&"");
        let name = node.name().map(|name| name.write(Style::Text));
        labels.push(name.or(is_legible.then_some(written)).unwrap_or_default());
    }
    // The game itself is listed last, and drawn first.
    let reversed = |index: usize| nodes.len() - 1 - index;
    let mut graph = Graph { nodes: Vec::new(), edges: Vec::new(), sideways: false };
    for (from, (node, label)) in nodes.iter().zip(labels).rev().enumerate() {
        let label = if from == 0 && label.is_empty() { "G".to_owned() } else { label };
        graph.nodes.push(GraphNode { label, fill: if node.name().is_some() { PAPER } else { WHITE }, ringed: false });
        for player in Player::BOTH {
            let edge =
                |&option: &usize| GraphEdge { from, to: reversed(option), label: String::new(), pen: pen_of(player) };
            graph.edges.extend(node.options(player).iter().map(edge));
        }
    }
    graph.picture(&player_keys(), [title, "Its subgames, each drawn once"], sheet, context)
}
