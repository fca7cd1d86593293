//! Directed graphs: rounded nodes joined by smooth arrows.

use mexly_context::{Context, Error, Result};
use zeno::{Command, PathBuilder, Vector};

use crate::axes::LABEL_SIZE;
use crate::color::{Color, INK, WHITE};
use crate::layering::{Layering, Link};
use crate::legend::{LegendKey, draw_legend};
use crate::{Anchor, Area, Pen, Picture, Point, Sheet, Text};

const MOST_NODES: usize = 120;
pub const MOST_EDGES: usize = 600;

const NODE_HEIGHT: f32 = 28.0;
const NODE_TEXT: f32 = 12.0;
const LOOP_HEIGHT: f32 = 24.0;
const ARROW: f32 = 7.0;

pub struct GraphNode {
    pub label: String,
    pub fill: Color,
    /// Has a second outline, as an accepting state does.
    pub ringed: bool,
}

pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub pen: Pen,
}

/// Node 0 is the root.
pub struct Graph {
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// Runs from left to right with an arrow into the root, as automata do, instead of downward.
    pub sideways: bool,
}

impl Graph {
    pub fn too_large() -> Error {
        let limits = format!("{MOST_NODES} nodes and {MOST_EDGES} arrows");
        Error::too_large(format!("this graph is too large to read: a picture holds up to {limits}"))
    }

    pub fn check_size(nodes: usize, edges: usize) -> Result<()> {
        if nodes > MOST_NODES || edges > MOST_EDGES { Err(Self::too_large()) } else { Ok(()) }
    }

    /// The whole picture: the graph, its legend, and its title and subtitle.
    pub fn picture(self, keys: &[LegendKey], heading: [&str; 2], sheet: Sheet, context: &Context) -> Result<Picture> {
        let mut picture = sheet.picture()?;
        self.draw(&mut picture, context)?;
        let left = picture.drawn.left;
        draw_legend(&mut picture, keys, left);
        sheet.head(&mut picture, heading[0], heading[1], left);
        Ok(picture)
    }

    fn draw(mut self, picture: &mut Picture, context: &Context) -> Result<()> {
        Self::check_size(self.nodes.len(), self.edges.len())?;
        self.nodes.iter_mut().for_each(|node| node.label = Text::shorten(&node.label, 28));
        let width_of = |node: &GraphNode| (picture.width_of(&node.label, NODE_TEXT) + 16.0).max(NODE_HEIGHT);
        let sizes: Vec<Point> = self.nodes.iter().map(|node| [width_of(node), NODE_HEIGHT]).collect();
        let labels: Vec<Point> = self.edges.iter().map(|edge| label_size(picture, &edge.label)).collect();
        // The index, in a point, of the direction along a layer.
        let along = usize::from(self.sideways);
        let mut breadths: Vec<f32> = sizes.iter().map(|size| size[along]).collect();
        for (edge, label) in self.edges.iter().zip(&labels).filter(|(edge, _)| edge.from == edge.to) {
            breadths[edge.from] = sizes[edge.from][along] + 2.0 * (LOOP_HEIGHT + label[along]);
        }
        let link = |(edge, label): (&GraphEdge, &Point)| Link { from: edge.from, to: edge.to, breadth: label[along] };
        let layering = Layering::new(&breadths, &Vec::from_iter(self.edges.iter().zip(&labels).map(link)), context)?;

        let mut depths = vec![if self.sideways { 16.0f32 } else { 4.0 }; layering.layers.len()];
        let label_spots: Vec<usize> = layering.routes.iter().map(|route| label_spot(&layering, route)).collect();
        for (spot, size) in sizes.iter().enumerate().chain(label_spots.iter().copied().zip(&labels)) {
            let depth = &mut depths[layering.spots[spot].layer];
            *depth = depth.max(size[1 - along]);
        }
        let (mut middles, mut reached) = (Vec::new(), 0.0);
        for depth in depths {
            reached += depth + 18.0;
            middles.push(reached - 18.0 - depth / 2.0);
        }
        let centre = |spot: usize| {
            let (place, middle) = (layering.spots[spot].place, middles[layering.spots[spot].layer]);
            if self.sideways { [middle, place] } else { [place, middle] }
        };
        let area = |node: usize| Area::around(centre(node), sizes[node][0], sizes[node][1]);

        let mut label_centres: Vec<Point> = label_spots.iter().map(|&spot| centre(spot)).collect();
        for (index, (edge, route)) in self.edges.iter().zip(&layering.routes).enumerate() {
            if edge.from == edge.to {
                label_centres[index] = draw_loop(picture, area(edge.from), self.sideways, labels[index], edge.pen);
            } else {
                let between = route[1..route.len() - 1].iter().map(|&spot| centre(spot).into()).collect();
                draw_arrow(picture, area(edge.from), between, area(edge.to), edge.pen);
            }
        }
        for ((edge, size), [x, y]) in self.edges.iter().zip(labels).zip(label_centres) {
            if !edge.label.is_empty() {
                picture.rectangle(Area::around([x, y], size[0], size[1]), 3.0, Some(WHITE), None);
            }
            for (index, line) in edge.label.lines().enumerate() {
                let y = y - size[1] / 2.0 + (index as f32 + 0.5) * (LABEL_SIZE + 3.0);
                picture.text(Text::new(line, [x, y], LABEL_SIZE, Anchor::Middle));
            }
        }
        if self.sideways && !self.nodes.is_empty() {
            let (root, y) = (area(0), centre(0)[1]);
            picture.line(&[[root.left - 26.0, y], [root.left - ARROW, y]], Pen::new(INK, 1.2));
            draw_head(picture, Vector::new(root.left - 1.0, y), Vector::new(1.0, 0.0), INK);
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let area = area(index);
            picture.rectangle(area, NODE_HEIGHT / 2.0, Some(node.fill), Some(Pen::new(node.fill.mix(INK, 0.6), 1.0)));
            let color = node.fill.contrasting();
            if node.ringed {
                let inner = Area::around(area.centre(), area.width - 6.0, area.height - 6.0);
                picture.rectangle(inner, inner.height / 2.0, None, Some(Pen::new(color, 0.9)));
            }
            picture.text(Text::new(&node.label, area.centre(), NODE_TEXT, Anchor::Middle).color(color));
        }
        Ok(())
    }
}

fn label_size(picture: &Picture, label: &str) -> Point {
    let widest = label.lines().map(|line| picture.width_of(line, LABEL_SIZE) + 6.0).fold(0.0, f32::max);
    [widest, label.lines().count() as f32 * (LABEL_SIZE + 3.0)]
}

/// The spot that was given room for the label: in the odd layer nearest the middle of the route.
fn label_spot(layering: &Layering, route: &[usize]) -> usize {
    let layer = |spot: usize| layering.spots[spot].layer;
    let middle = ((layer(route[0]) + layer(route[route.len() - 1])) / 2).saturating_sub(1) | 1;
    route.iter().copied().find(|&spot| layer(spot) == middle).unwrap_or(route[0])
}

/// Where the ray from a node's centre toward `target` leaves its rounded outline.
fn border(node: Area, target: Vector) -> Vector {
    let centre = Vector::from(node.centre());
    let direction = (target - centre).normalize();
    let straight = (node.width - node.height) / 2.0;
    let is_outside = |&distance: &f32| {
        ((direction.x.abs() * distance - straight).max(0.0)).hypot(direction.y * distance) > node.height / 2.0 + 1.0
    };
    let distance = (0..2000).map(|step| step as f32 / 2.0).find(is_outside).unwrap_or(0.0);
    centre + direction * distance
}

fn draw_head(picture: &mut Picture, tip: Vector, direction: Vector, color: Color) {
    let (base, side) = (tip - direction * ARROW, Vector::new(-direction.y, direction.x) * (0.42 * ARROW));
    picture.polygon(&[tip, base + side, base - side].map(Into::into), color);
}

/// A Catmull-Rom curve from one node to another, through the points between.
fn draw_arrow(picture: &mut Picture, from: Area, mut points: Vec<Vector>, to: Area, pen: Pen) {
    let (first, last) = (points[0], points[points.len() - 1]);
    let tip = border(to, last);
    let direction = (tip - last).normalize();
    points.insert(0, border(from, first));
    points.push(tip - direction * (ARROW - 1.0));
    let tangent =
        |index: usize| (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]).normalize();
    let mut path = vec![Command::MoveTo(points[0])];
    for (index, pair) in points.windows(2).enumerate() {
        let reach = pair[0].distance_to(pair[1]) / 3.0;
        path.curve_to(pair[0] + tangent(index) * reach, pair[1] - tangent(index + 1) * reach, pair[1]);
    }
    picture.stroke(path, pen);
    draw_head(picture, tip, direction, pen.color);
}

/// Draws a loop above a node, or to its right, and returns the centre of its label.
fn draw_loop(picture: &mut Picture, node: Area, above: bool, label: Point, pen: Pen) -> Point {
    let (out, label_depth) = if above { (Vector::new(0.0, -1.0), label[1]) } else { (Vector::new(1.0, 0.0), label[0]) };
    let side = Vector::new(-out.y, out.x);
    let foot = border(node, Vector::from(node.centre()) + out) - out * 2.0;
    let (start, tip) = (foot - side * 7.0, foot + side * 7.0);
    let (leaving, arriving) = (start + out * 28.0 - side * 12.0, tip + out * 28.0 + side * 12.0);
    let direction = (tip - arriving).normalize();
    let end = tip - direction * (ARROW - 1.0);
    picture.stroke(vec![Command::MoveTo(start), Command::CurveTo(leaving, arriving, end)], pen);
    draw_head(picture, tip, direction, pen.color);
    (foot + out * (LOOP_HEIGHT + label_depth / 2.0)).into()
}
