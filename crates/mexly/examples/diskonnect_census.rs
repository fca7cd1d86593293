//! Counts the values of Diskonnect on all boards of one row: `cargo run --release --example diskonnect_census 12`.

use std::collections::BTreeSet;

use mexly::solve::values::Valuer;
use mexly::values::ScoringForms;
use mexly::{Context, Error, Game, Result, Settings};

fn main() -> Result<()> {
    let length =
        std::env::args().nth(1).and_then(|length| length.parse().ok()).filter(|length| (1..=20).contains(length));
    let length: u32 = length.ok_or_else(|| Error::input("give the length of the row, from 1 to 20"))?;
    let context = Context::default();
    let game = Game::new("diskonnect", Settings::default(), &context)?;
    let (mut valuer, mut forms) = (Valuer::default(), ScoringForms::new(&context));
    let (mut guaranteed, mut values, mut picture) = (0u64, BTreeSet::new(), String::new());
    for board in 0..3u64.pow(length) {
        picture.clear();
        (0..length).fold(board, |digits, _| {
            picture.push(['.', 'x', 'o'][(digits % 3) as usize]);
            digits / 3
        });
        let form = valuer.form(game.ruleset(), &game.parse_position(&picture, &context)?, &mut forms)?;
        if let Some(form) = form.filter(|&form| forms.is_guaranteed(form)) {
            guaranteed += 1;
            values.insert(form);
        }
    }
    println!("{guaranteed} guaranteed, {} values", values.len());
    Ok(())
}
