//! Prints positions so that they can be pasted back, and puts moves into words.

use mexly_numbers::Int;
use mexly_numbers::ops::Abs;

use crate::{Part, Rules, Sum};

/// More copies than this are printed with their count.
const MOST_REPEATED: u64 = 8;

pub(crate) fn write(rules: &Rules, sum: &Sum) -> String {
    let part = |Part { position, copies }: &Part| match (component(rules, position), *copies) {
        (text, ..=MOST_REPEATED) => vec![text; *copies as usize].join(" + "),
        (text, copies) => format!("{copies} copies of {text}"),
    };
    if sum.parts.is_empty() { "()".to_owned() } else { sum.parts.iter().map(part).collect::<Vec<_>>().join(" + ") }
}

fn component(rules: &Rules, position: &[Int]) -> String {
    let has_bare = rules.row.is_some() || rules.coordinates.iter().any(|coordinate| coordinate.default.is_none());
    let (mut bare, mut named) = (Vec::new(), Vec::new());
    for index in 0..=rules.coordinates.len() {
        if rules.row.as_ref().is_some_and(|row| row.place == index) {
            match &position[rules.coordinates.len()..] {
                [] => bare.push("[]".to_owned()),
                heaps => bare.extend(heaps.iter().map(Int::to_string)),
            }
        }
        let Some((coordinate, value)) = rules.coordinates.get(index).zip(position.get(index)) else { continue };
        if coordinate.default.is_none() {
            bare.push(value.to_string());
        } else if !has_bare || !rules.is_plainly_default(index, position) {
            named.push(format!("{}={value}", coordinate.name));
        }
    }
    bare.extend(named);
    bare.join(" ")
}

pub(crate) fn describe(rules: &Rules, from: &Sum, to: &Sum) -> Option<String> {
    let same = |(a, b): &(&Part, &Part)| a == b;
    let before = from.parts.iter().zip(&to.parts).take_while(same).count();
    let (old, new) = (&from.parts[before..], &to.parts[before..]);
    let after = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let ([Part { position: old, copies: 1 }], new) = (&old[..old.len() - after], &new[..new.len() - after]) else {
        return None;
    };
    let is_alone = from.parts.len() == 1;
    if let [Part { position: new, copies: 1 }] = new
        && new.len() == old.len()
    {
        let (old, new) = (heaps(rules, old), heaps(rules, new));
        if let ([a, b], [c, d], true) = (&old[..], &new[..], is_alone)
            && a > c
            && *a - *c == *b - *d
        {
            return Some(format!("take {} from both heaps", *a - *c));
        }
        let place = |index: usize| match (old.len(), is_alone) {
            (1, true) => None,
            (1, false) => Some(nth("heap", before)),
            (_, true) => Some(nth("heap", index)),
            (_, false) => Some(format!("{} of {}", nth("heap", index), nth("part", before))),
        };
        let change = |(index, (old, new)): (usize, (&&Int, &&Int))| {
            let (verb, link) = if old > new { ("take", "from") } else { ("add", "to") };
            let place = place(index).map(|place| format!(" {link} {place}")).unwrap_or_default();
            (old != new).then(|| format!("{verb} {}{place}", (*old - *new).abs()))
        };
        let changes: Vec<String> = old.iter().zip(&new).enumerate().filter_map(change).collect();
        return (!changes.is_empty()).then(|| changes.join(" and "));
    }
    let (old, new) = (write(rules, &old.clone().into()), Sum { parts: new.into() });
    match new.parts[..] {
        _ if is_alone => None,
        [] => Some(format!("remove {old}")),
        _ => Some(format!("turn {old} into {}", write(rules, &new))),
    }
}

/// The numbers that users think of as heaps: those that a position lists without a name.
fn heaps<'p>(rules: &Rules, position: &'p [Int]) -> Vec<&'p Int> {
    let (singles, row) = position.split_at(rules.coordinates.len());
    let place = rules.row.as_ref().map_or(singles.len(), |row| row.place);
    let bare = |range: std::ops::Range<usize>| {
        range.filter(|&index| rules.coordinates[index].default.is_none()).map(|index| &singles[index])
    };
    bare(0..place).chain(row).chain(bare(place..singles.len())).collect()
}

fn nth(noun: &str, index: usize) -> String {
    let ordinals = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    ordinals.get(index).map_or_else(|| format!("{noun} {}", index + 1), |ordinal| format!("the {ordinal} {noun}"))
}
