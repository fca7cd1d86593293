//! Fits typed numbers to a game's coordinates.

use mexly_context::{Context, Error, Result, closest};
use mexly_numbers::Int;
use mexly_numbers::integer::is_negative;

use super::items::{Component, two_readings};
use crate::syntax::Parser;
use crate::{Evaluator, Part, Position, Rules, Ruleset, Sum};

pub(crate) fn read(rules: &Rules, text: &str, context: &Context) -> Result<Sum> {
    if text.trim() == "()" && rules.conventions().splits {
        return Ok(Sum::default());
    }
    let sum = sum_of(rules, text, context);
    if text.trim().is_empty() { sum } else { sum.map_err(|error| error.in_text("the position", text)) }
}

fn sum_of(rules: &Rules, text: &str, context: &Context) -> Result<Sum> {
    let (mut sum, is_one_heap) = (Sum::default(), rules.row.is_none() && rules.coordinates.len() == 1);
    for mut component in Parser::new(text, context)?.whole(Parser::components)? {
        if let Some(groups) = component.digit_groups.filter(|_| is_one_heap || rules.row.is_some()) {
            return Err(two_readings(&text[groups.start..groups.end]).at(groups));
        }
        let bare = std::mem::take(&mut component.bare);
        let is_sum = is_one_heap && bare.len() > 1 && component.copies == 1 && rules.coordinates[0].default.is_none();
        for numbers in if is_sum { bare.into_iter().map(|heap| vec![heap]).collect() } else { vec![bare] } {
            let position = fit(rules, numbers, &component, context).map_err(|error| error.at(component.span))?;
            sum.parts.push(Part { position, copies: component.copies });
        }
    }
    Ok(sum)
}

fn fit(rules: &Rules, mut bare: Vec<Int>, component: &Component, context: &Context) -> Result<Position> {
    let mut singles = named(rules, component)?;
    let has_default = |index: usize| rules.coordinates[index].default.is_some();
    // In a game with a natural start, bare numbers go in place of the defaults.
    let overrides = rules.row.is_none() && (0..singles.len()).all(has_default) && !bare.is_empty();
    let is_open = |&index: &usize| singles[index].is_none() && (overrides || !has_default(index));
    let open = Vec::from_iter((0..singles.len()).filter(is_open));
    let mut row = component.row.clone();
    match &rules.row {
        None if row.is_some() => {
            return Err(Error::input("this game has no row of heaps").help("leave out the square brackets"));
        }
        Some(declared) if row.is_none() && bare.len() > open.len() => {
            let before = open.iter().filter(|&&index| index < declared.place).count();
            row = Some(bare.drain(before..before + bare.len() - open.len()).collect());
        }
        _ => {}
    }
    if bare.len() != open.len() || row.is_none() && rules.row.as_ref().is_some_and(|row| row.default.is_none()) {
        return Err(miscount(rules, &bare, &open));
    }
    open.into_iter().zip(bare).for_each(|(index, value)| singles[index] = Some(value));
    let position = with_defaults(rules, &singles, row, context)?;
    let Some(span) = rules.broken_requirement(&position, context)? else { return Ok(position) };
    let help = format!("line {} says: {}", rules.line_of(span), rules.text_of(span));
    Err(Error::input(format!("{} is not a position of this game", rules.format_position(&position.into()))).help(help))
}

/// The coordinates that were set by name.
fn named(rules: &Rules, component: &Component) -> Result<Vec<Option<Int>>> {
    let names = || rules.coordinates.iter().map(|coordinate| coordinate.name.as_str());
    let mut singles = vec![None; rules.coordinates.len()];
    for (name, value) in &component.named {
        let loosely = || names().position(|known| known.eq_ignore_ascii_case(&name.text));
        let Some(index) = names().position(|known| known == name.text).or_else(loosely) else {
            let help = match closest(&name.text, names()) {
                _ if rules.parameter(&name.text).is_some() => {
                    format!("a parameter follows the game's name: GAME:{}={value}", name.text)
                }
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("a position is written as: {}", pattern(rules)),
            };
            let message = format!("this game has no coordinate `{}` to set", name.text);
            return Err(Error::input(message).at(name.span).help(help));
        };
        if singles[index].replace(value.clone()).is_some() {
            let help = "join the components of a sum with ` + `";
            return Err(Error::input(format!("`{}` is set twice", name.text)).at(name.span).help(help));
        }
    }
    Ok(singles)
}

fn with_defaults(rules: &Rules, singles: &[Option<Int>], row: Option<Vec<Int>>, context: &Context) -> Result<Position> {
    let mut position: Position = singles.iter().map(|value| value.clone().unwrap_or_default()).collect();
    let mut row_default = rules.row.as_ref().filter(|_| row.is_none());
    position.extend(row.into_iter().flatten());
    for index in 0..=singles.len() {
        if let Some(declared) = row_default.take_if(|declared| declared.place == index)
            && let Some(default) = &declared.default
        {
            let heaps = Evaluator::new(rules, &position, context).row(default);
            position.extend(heaps.map_err(|error| error.at(declared.span).in_text(&rules.origin, &rules.source.text))?);
        }
        if singles.get(index) == Some(&None) {
            position[index] = rules.default_at(index, &position, context)?.unwrap_or_default();
        }
    }
    if position.iter().any(is_negative) {
        return Err(Error::input("a default is negative at this position")
            .help("set that coordinate by name, or write its default as max(..., 0)"));
    }
    Ok(position)
}

/// How a position of the game is written, such as `n [limit=...]`.
fn pattern(rules: &Rules) -> String {
    let coordinate = |coordinate: &crate::Coordinate| match coordinate.default {
        None => coordinate.name.clone(),
        Some(_) => format!("[{}=...]", coordinate.name),
    };
    let mut words: Vec<String> = rules.coordinates.iter().map(coordinate).collect();
    rules.row.iter().for_each(|row| words.insert(row.place, format!("{0}1 {0}2 ...", row.name)));
    words.join(" ")
}

fn miscount(rules: &Rules, bare: &[Int], open: &[usize]) -> Error {
    let words: Vec<String> = bare.iter().take(8).map(Int::to_string).collect();
    let mut readings = Vec::new();
    if bare.len() > open.len() && bare.len() == rules.coordinates.len() && rules.row.is_none() {
        let word = |(coordinate, word): (&crate::Coordinate, &String)| match coordinate.default {
            None => word.clone(),
            Some(_) => format!("{}={word}", coordinate.name),
        };
        let named: Vec<String> = rules.coordinates.iter().zip(&words).map(word).collect();
        readings.push(format!("`{}` for one position", named.join(" ")));
    }
    if !open.is_empty() && bare.len() > open.len() && bare.len().is_multiple_of(open.len()) {
        let parts: Vec<String> = words.chunks(open.len()).map(|part| part.join(" ")).collect();
        readings.push(format!("`{}` for a sum", parts.join(" + ")));
    }
    let message = match (bare.len(), readings.len()) {
        (0, _) => "the position is missing".to_owned(),
        (_, 2) => format!("`{}` has two readings", words.join(" ")),
        (1, _) => "1 number does not make a position of this game".to_owned(),
        (count, _) => format!("{count} numbers do not make a position of this game"),
    };
    Error::input(message).help(match readings[..] {
        [] => format!("a position is written as: {}", pattern(rules)),
        _ => format!("write {}", readings.join(", or ")),
    })
}
