//! Graphs of a position's moves, and the automata of proofs.

use foldhash::HashMap;
use mexly_context::{Context, Error, Player, Result, wrap};
use mexly_prove::Diagram;
use mexly_rules::{Move, Play, Sum};
use mexly_solve::search::Solver;
use mexly_solve::{Fate, Outcome};

use super::scheme::{outcome_color, outcome_keys};
use super::title;
use crate::Game;
use crate::play::{COPIES_OF_OPTIONS, listed, normalized};
use mexly_draw::color::{BLUE, INK, MUTED, PAPER, RULE, SKY, VERMILION, WHITE};
use mexly_draw::graph::{Graph, GraphEdge, GraphNode, MOST_EDGES};
use mexly_draw::legend::LegendKey;
use mexly_draw::{Pen, Picture, Sheet, Text};

/// Right's arrows are dashed as well as warm, so that they survive printing in grey.
pub(super) fn pen_of(player: Player) -> Pen {
    match player {
        Player::Left => Pen::new(BLUE, 1.3),
        Player::Right => Pen::new(VERMILION, 1.3).dashed(),
    }
}

pub(super) fn player_keys() -> [LegendKey; 2] {
    Player::BOTH.map(|player| LegendKey::Line(pen_of(player), format!("{}'s move", player.name())))
}

/// Every position that play can reach from `start`, each drawn once.
pub fn moves(game: &Game, start: &Sum, sheet: Sheet, context: &Context) -> Result<Picture> {
    let (positions, mut edges) = explore(game, start, context).map_err(|error| match error.is_out_of_reach() {
        true => Graph::too_large().help("start from a smaller position"),
        false => error,
    })?;
    let conventions = game.ruleset().conventions();
    let mut solver = Solver::new(game.ruleset());
    let fates = positions.iter().map(|position| solver.fates(position, context)).collect::<Result<Vec<_>>>()?;
    let outcomes: Vec<Option<Outcome>> = fates.iter().map(|&fates| Outcome::from_fates(fates)).collect();
    let (winning, is_impartial) = (Pen::new(VERMILION, 1.7), conventions.players().len() == 1);
    let is_winning = |edge: &GraphEdge| is_impartial && fates[edge.to][conventions.players()[0]] == Fate::Lose;
    for edge in edges.iter_mut().filter(|_| is_impartial) {
        edge.pen = if is_winning(edge) { winning } else { Pen::new(RULE, 1.0) };
    }
    edges.iter_mut().filter(|_| conventions.play != Play::Scoring).for_each(|edge| edge.label.clear());
    // The winning moves are drawn last, on top.
    edges.sort_by_key(is_winning);
    let node = |(sum, &own)| GraphNode { label: game.format_position(sum), fill: outcome_color(own), ringed: false };
    let graph = Graph { nodes: positions.iter().zip(&outcomes).map(node).collect(), edges, sideways: false };

    let mut keys = outcome_keys(&outcomes);
    match is_impartial {
        true => keys.push(LegendKey::Line(winning, "move to a P-position".to_owned())),
        false => keys.extend(player_keys()),
    }
    let subtitle = format!("The moves from {}", game.format_position(start));
    graph.picture(&keys, [&title(game, None), &subtitle], sheet, context)
}

/// Each arrow has its player's pen and its score as a label.
/// Reordered sums, and reordered rows where order does not matter, are one position.
fn explore(game: &Game, start: &Sum, context: &Context) -> Result<(Vec<Sum>, Vec<GraphEdge>)> {
    let ruleset = game.ruleset();
    let bounded =
        context.clone().with_memory_limit(context.memory_limit().min(4096 * COPIES_OF_OPTIONS * MOST_EDGES as u64));
    let mut positions = vec![start.clone()];
    let mut ids: HashMap<Sum, usize> = [(normalized(ruleset, start), 0)].into_iter().collect();
    let mut arrows: Vec<GraphEdge> = Vec::new();
    for from in 0.. {
        let Some(position) = positions.get(from).cloned() else { break };
        for &player in ruleset.conventions().players() {
            let first = arrows.len();
            for Move { to, score } in listed(ruleset, &position, player, &bounded)? {
                let id = *ids.entry(normalized(ruleset, &to)).or_insert(positions.len());
                positions.extend((id == positions.len()).then_some(to));
                let label = score.to_string();
                if !arrows[first..].iter().any(|arrow| arrow.to == id && arrow.label == label) {
                    arrows.push(GraphEdge { from, to: id, label, pen: pen_of(player) });
                }
                Graph::check_size(positions.len(), arrows.len())?;
            }
        }
    }
    Ok((positions, arrows))
}

/// The automaton of a proof about `game`.
pub fn automaton(game: &Game, diagram: &Diagram, sheet: Sheet, context: &Context) -> Result<Picture> {
    if diagram.states.is_empty() {
        return Err(Error::input("this automaton accepts nothing, so it has no states to draw"));
    }
    // The drawing starts from its node 0.
    let swapped = |state: usize| if state == 0 || state == diagram.start { diagram.start - state } else { state };
    let (accepting, pen) = (SKY.mix(WHITE, 0.5), Pen::new(MUTED.mix(INK, 0.3), 1.1));
    let node = |state: usize| {
        let ringed = diagram.accepting[state];
        GraphNode { label: diagram.states[state].clone(), fill: if ringed { accepting } else { PAPER }, ringed }
    };
    let nodes = (0..diagram.states.len()).map(swapped).map(node).collect();
    let edges = diagram.edges.iter().map(|(from, to, letters)| (swapped(*from), swapped(*to), wrapped(letters)));
    let edges = edges.map(|(from, to, label)| GraphEdge { from, to, label, pen }).collect();
    let graph = Graph { nodes, edges, sideways: true };
    let key = diagram.accepting.contains(&true).then(|| LegendKey::swatch(accepting, "accepting state"));
    graph.picture(key.as_slice(), [&title(game, None), &diagram.caption], sheet, context)
}

/// A long list of letters, in short lines.
fn wrapped(letters: &str) -> String {
    let lines = wrap(Text::shorten(letters, 90).split_inclusive(' '), "", |line| line.len() <= 16);
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
