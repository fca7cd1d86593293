//! Prints positions so that they can be pasted back.

use mexly_numbers::Int;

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
