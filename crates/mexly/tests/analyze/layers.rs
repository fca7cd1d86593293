//! N-heap Wythoff through the engine.

use mexly::analyze::{LayerRange, Request, analyze};
use mexly::engine::RowsQuery;
use mexly::solve::table::{Axis, Cells, Plan, Quantity, Region};
use mexly::{Context, Game, Settings};

/// Whether the prover or the checker meets the limit first, the layers before it are kept and certified.
#[test]
fn running_out_of_memory_loses_only_the_highest_layers() {
    let game = Game::new("n-heap-wythoff", Settings::default(), &Context::default()).unwrap();
    let request = Request { layers: Some(LayerRange { heaps: 3, largest: 40, last_row: None }), ..Request::default() };
    let mut was_withdrawn = false;
    for bytes in [20_000, 100_000, 200_000] {
        let analysis = analyze(&game, &request, &Context::default().with_memory_limit(bytes)).unwrap();
        let json = analysis.to_json();
        let layers = json["layers"].as_array().unwrap();
        let proved = layers.iter().take_while(|layer| layer["proved"] == true).count();
        assert!(layers.len() == 41 && layers[proved..].iter().all(|layer| layer["proved"] == false));
        assert!(analysis.certificate().is_some());
        assert!(json["statement"].as_str().unwrap().contains(&format!("at most {}.", proved - 1)));
        was_withdrawn |= layers[proved]["failed"].is_null();
        assert!(analysis.report.unwrap().limit().is_some());
    }
    assert!(was_withdrawn);
}

#[test]
fn layers_fill_a_table_as_a_search_does() {
    let context = &Context::default();
    let game = Game::new("n-heap-wythoff", Settings::default(), context).unwrap();
    let (rules, quantity) = (game.rules().unwrap(), Quantity::Outcomes);
    for ranges in [&[(0, 12), (0, 20)][..], &[(2, 11), (0, 9), (1, 4)], &[(1, 2), (0, 6), (3, 3), (0, 5)]] {
        let region = &Region { axes: ranges.iter().map(|&(first, last)| Axis::Range { first, last }).collect() };
        let plain = Plan::new(rules, region, quantity, context).unwrap().into();
        let layered = game.session().rows(RowsQuery { rules, region, quantity, context }).unwrap();
        let [expected, found] = [plain, layered].map(|cells| {
            let mut losing = Vec::new();
            let mut keep = |cells: Cells<'_>| {
                losing.extend(cells.iter().map(|cell| cell.is_losing()));
                Ok(())
            };
            (cells.stream(&mut keep, context).unwrap(), losing, cells.totals(context).unwrap().0.p_positions)
        });
        assert_eq!(expected.0, "compiled moves");
        assert_eq!(found, ("Wythoff layers".into(), expected.1, expected.2));
    }
}
