//! Places a directed graph in layers, after Sugiyama: rank the nodes, order each layer, then straighten.

use mexly_context::{Context, Result};

/// A node, or a point through which an edge crosses a layer.
#[derive(Default)]
pub struct Spot {
    pub layer: usize,
    /// The place of its centre along the layer.
    pub place: f32,
    breadth: f32,
    /// Its neighbours in the layers before and after.
    neighbours: [Vec<usize>; 2],
}

pub struct Layering {
    /// The nodes come first. They are in even layers, so every edge has a spot between its ends for a label.
    pub spots: Vec<Spot>,
    /// For each edge, its spots from tail to head. A loop has one.
    pub routes: Vec<Vec<usize>>,
    pub layers: Vec<Vec<usize>>,
}

/// An edge, and the room that its label takes along a layer.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub breadth: f32,
}

impl Layering {
    /// Node 0 is the root. Edges that are listed earlier start out nearer the beginning of a layer.
    pub fn new(breadths: &[f32], links: &[Link], context: &Context) -> Result<Self> {
        let ranks = ranks(breadths.len(), links);
        let spot = |layer, breadth| Spot { layer, breadth, ..Spot::default() };
        let mut spots: Vec<Spot> = ranks.iter().zip(breadths).map(|(rank, &breadth)| spot(2 * rank, breadth)).collect();
        let mut routes = Vec::new();
        for link in links {
            let forward = ranks[link.from] <= ranks[link.to];
            let (first, last) = if forward { (link.from, link.to) } else { (link.to, link.from) };
            let mut route = vec![first];
            for layer in spots[first].layer + 1..=spots[last].layer {
                let is_labelled = layer == (ranks[first] + ranks[last] - 1) | 1;
                let next = if layer == spots[last].layer { last } else { spots.len() };
                if next != last {
                    spots.push(spot(layer, if is_labelled { link.breadth } else { 0.0 }));
                }
                let previous = route[route.len() - 1];
                spots[previous].neighbours[1].push(next);
                spots[next].neighbours[0].push(previous);
                route.push(next);
            }
            if !forward {
                route.reverse();
            }
            routes.push(route);
        }
        let mut layering = Self { layers: depth_first_layers(&spots), spots, routes };
        layering.untangle(context)?;
        layering.straighten(context)?;
        let root = layering.spots.first().map_or(0.0, |root| root.place);
        layering.spots.iter_mut().for_each(|spot| spot.place -= root);
        Ok(layering)
    }

    fn mean_place(&self, neighbours: &[usize]) -> Option<f32> {
        let total: f32 = neighbours.iter().map(|&spot| self.spots[spot].place).sum();
        (!neighbours.is_empty()).then(|| total / neighbours.len() as f32)
    }

    fn number(&mut self, layer: usize) {
        for (index, &spot) in self.layers[layer].iter().enumerate() {
            self.spots[spot].place = index as f32;
        }
    }

    fn crossings(&self) -> usize {
        let in_layer = |layer: &Vec<usize>| {
            let (mut seen, mut crossings) = (Vec::<f32>::new(), 0);
            for &spot in layer {
                let heads = self.spots[spot].neighbours[1].iter().map(|&head| self.spots[head].place);
                crossings += heads.clone().map(|head| seen.len() - seen.partition_point(|&x| x <= head)).sum::<usize>();
                heads.for_each(|head| seen.insert(seen.partition_point(|&x| x <= head), head));
            }
            crossings
        };
        self.layers.iter().map(in_layer).sum()
    }

    /// Sorts each layer by the mean place of its neighbours, down and up in turn, and keeps the best order.
    fn untangle(&mut self, context: &Context) -> Result<()> {
        let count = self.layers.len();
        (0..count).for_each(|layer| self.number(layer));
        let mut best = (self.crossings(), self.layers.clone());
        for side in [0, 1].repeat(8) {
            context.check()?;
            for layer in (0..count).map(|step| if side == 0 { step } else { count - 1 - step }) {
                let mut order = std::mem::take(&mut self.layers[layer]);
                let pull = |spot: &Spot| self.mean_place(&spot.neighbours[side]).unwrap_or(spot.place);
                order.sort_by(|&a, &b| pull(&self.spots[a]).total_cmp(&pull(&self.spots[b])));
                self.layers[layer] = order;
                self.number(layer);
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.layers.clone());
            }
        }
        self.layers = best.1;
        Ok(())
    }

    /// Draws every spot toward its neighbours, as far as the order and the gaps in its layer allow.
    fn straighten(&mut self, context: &Context) -> Result<()> {
        const GAP: f32 = 20.0;
        self.spots.iter_mut().for_each(|spot| spot.place = 0.0);
        let count = self.layers.len();
        for layer in (0..count).chain((0..count).rev()).cycle().take(80 * count) {
            context.check()?;
            // Less the room that earlier spots need, places must not decrease: pool those that would.
            let (mut offsets, mut pools, mut room) = (Vec::new(), Vec::<(f32, usize)>::new(), 0.0);
            for spot in self.layers[layer].iter().map(|&spot| &self.spots[spot]) {
                let offset = room + spot.breadth / 2.0;
                room += spot.breadth + GAP;
                offsets.push(offset);
                let mut pool = (self.mean_place(&spot.neighbours.concat()).unwrap_or(spot.place) - offset, 1);
                while let Some(before) = pools.pop_if(|before| before.0 / before.1 as f32 > pool.0 / pool.1 as f32) {
                    pool = (before.0 + pool.0, before.1 + pool.1);
                }
                pools.push(pool);
            }
            let bases = pools.iter().flat_map(|&(total, size)| std::iter::repeat_n(total / size as f32, size));
            for ((&spot, offset), base) in self.layers[layer].iter().zip(offsets).zip(bases) {
                self.spots[spot].place = base + offset;
            }
        }
        Ok(())
    }
}

/// The longest way down from the root, along an order that is topological if the graph has one.
fn ranks(count: usize, links: &[Link]) -> Vec<usize> {
    let links: Vec<&Link> = links.iter().filter(|link| link.from != link.to).collect();
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    // The nodes in the order in which they were reached, which decides where to break a cycle.
    let mut waiting: Vec<usize> = (0..count.min(1)).collect();
    while let Some(first_unranked) = ranks.iter().position(Option::is_none) {
        let is_ready = |&node: &usize| links.iter().all(|link| link.to != node || ranks[link.from].is_some());
        let index = waiting.iter().position(is_ready).unwrap_or(0);
        let node = if waiting.is_empty() { first_unranked } else { waiting.remove(index) };
        let touching = links.iter().filter(|link| link.from == node || link.to == node);
        ranks[node] = Some(touching.filter_map(|link| ranks[link.from].or(ranks[link.to])).max().map_or(0, |r| r + 1));
        for link in &links {
            if link.from == node && ranks[link.to].is_none() && !waiting.contains(&link.to) {
                waiting.push(link.to);
            }
        }
    }
    ranks.into_iter().flatten().collect()
}

fn depth_first_layers(spots: &[Spot]) -> Vec<Vec<usize>> {
    let mut layers = vec![Vec::new(); spots.iter().map(|spot| spot.layer + 1).max().unwrap_or(0)];
    let mut is_placed = vec![false; spots.len()];
    let mut stack: Vec<usize> = (0..spots.len()).rev().collect();
    while let Some(spot) = stack.pop() {
        if !std::mem::replace(&mut is_placed[spot], true) {
            layers[spots[spot].layer].push(spot);
            stack.extend(spots[spot].neighbours[1].iter().rev());
        }
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_join_their_ends_and_spots_keep_apart() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..40 {
            let count = random.usize(1..10);
            let link = |_| Link { from: random.usize(..count), to: random.usize(..count), breadth: 10.0 };
            let links: Vec<Link> = (0..2 * count).map(link).collect();
            let layering = Layering::new(&vec![30.0; count], &links, &Context::default()).unwrap();
            let spots = &layering.spots;
            for (link, route) in links.iter().zip(&layering.routes) {
                assert_eq!((route[0], route[route.len() - 1]), (link.from, link.to));
                assert!(route.windows(2).all(|pair| spots[pair[0]].layer.abs_diff(spots[pair[1]].layer) == 1));
            }
            for pair in layering.layers.iter().flat_map(|layer| layer.windows(2)) {
                let (first, second) = (&spots[pair[0]], &spots[pair[1]]);
                assert!(second.place - first.place > (first.breadth + second.breadth) / 2.0);
            }
        }
    }
}
