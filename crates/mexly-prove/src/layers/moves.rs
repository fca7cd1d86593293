//! Who wins a position of any size, and how, from the layers at and below it.

use mexly_check::layers::{LayerClaim, LayersProof};
use mexly_context::{Context, Result};
use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use super::rays::submasks;
use super::stack::{Layers, amounts, below};

/// What the layers say about one position.
#[derive(Debug)]
pub struct Reading {
    /// Every P-position that one move reaches, with the heaps in the order given.
    pub winning_moves: Vec<Vec<Int>>,
    /// All heaps but the two largest, in increasing order.
    pub fixed: Vec<u32>,
    /// The two largest heaps.
    pub pair: [Int; 2],
    /// The smaller heap of the layer's P-position with the same difference, if one is known.
    pub balanced: Option<Int>,
    /// What is proved of the layer, if it and all below it passed the finite test on the way.
    pub claim: Option<LayerClaim>,
}

/// Layers whose proof has been accepted, and which need not be computed again.
#[derive(Default)]
pub struct AcceptedLayers(Option<Layers>);

/// Each layer is computed until it is proved or has passed the second largest heap. A new proof goes to `check`.
pub fn read_position(
    heaps: &[Int],
    accepted: &mut AcceptedLayers,
    check: impl FnOnce(LayersProof) -> Result<()>,
    context: &Context,
) -> Result<Reading> {
    // Empty heaps change nothing, so they are added or dropped to leave a pair and as few fixed heaps as can be.
    let padded: Vec<Int> = heaps.iter().cloned().chain([Int::ZERO; 3]).take(heaps.len().max(3)).collect();
    let mut order: Vec<usize> = (0..padded.len()).collect();
    order.sort_by_key(|&place| &padded[place]);
    let empty = order.iter().take(order.len() - 3).take_while(|&&place| padded[place].is_zero()).count();
    let order = &order[empty..];
    let (small, pair) = order.split_at(order.len() - 2);
    let fixed: Vec<u32> = small.iter().map(|&place| u32::try_from(&padded[place]).unwrap_or(u32::MAX)).collect();
    let (x, y) = (&padded[pair[0]], &padded[pair[1]]);

    let remembered = accepted.0.take_if(|layers| layers.has(&fixed));
    let is_new = remembered.is_none();
    let mut layers = remembered.unwrap_or_else(|| Layers::up_to_row(u64::try_from(x).unwrap_or(u64::MAX)));
    layers.compute_below(&fixed, context)?;
    let difference = y - x;
    let mut winning_moves = Vec::new();
    for lower in below(&fixed) {
        context.check()?;
        let (xor, one_heap) = amounts(&fixed, &lower);
        let layer = layers.layer(&lower);
        let mut targets = Vec::new();
        let rows = layer.rows_around(&difference, xor, context)?;
        for part in submasks(xor) {
            let Some(row) = &rows[2 * part as usize] else { continue };
            let taken = x - row;
            if !is_negative(&taken) && &taken & Int::from(xor) == part.into() {
                targets.push([row.clone(), y - (taken ^ Int::from(xor))]);
            }
        }
        if one_heap && rows[xor as usize].as_ref() == Some(x) {
            targets.push([x.clone(), y.clone()]);
        }
        if lower == fixed {
            targets.retain(|[row, _]| row != x);
            targets.extend(layer.partner(x, context)?.filter(|other| other < y).map(|other| [x.clone(), other]));
            targets.extend(layer.partner(y, context)?.filter(|other| other < x).map(|other| [other, y.clone()]));
        }
        winning_moves.extend(targets.into_iter().map(|pair| {
            let mut target = padded.clone();
            for (&place, heap) in order.iter().zip(lower.iter().map(|&heap| heap.into()).chain(pair)) {
                target[place] = heap;
            }
            target.truncate(heaps.len());
            target
        }));
    }
    winning_moves.sort();
    let balanced = layers.layer(&fixed).rows_around(&difference, 0, context)?.pop().flatten();
    let claims = layers.claims();
    let claim = claims.iter().flatten().find(|claim| claim.fixed == fixed).cloned();
    if let Some(claims) = claims {
        is_new.then(|| check(LayersProof { heaps: order.len(), layers: claims })).transpose()?;
        accepted.0 = Some(layers);
    }
    Ok(Reading { winning_moves, fixed, pair: [x.clone(), y.clone()], balanced, claim })
}
