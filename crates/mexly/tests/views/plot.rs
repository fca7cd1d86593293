use std::io::Cursor;

use mexly::plot::{self, Chart, ChartRequest, Sheet, Versus, View};
use mexly::solve::search::Solver;
use mexly::table::Bounds;
use mexly::{Cause, Context, Outcome, eval};

use crate::game;

const NAVY: [u8; 3] = [0x16, 0x1c, 0x4f];
const PAPER: [u8; 3] = [0xf5, 0xf3, 0xed];

fn chart(spec: &str, to: &str, request: ChartRequest) -> Chart {
    let bounds = Bounds::up_to(Vec::from_iter(to.split(',').map(|bound| bound.parse().unwrap())));
    plot::chart(&game(spec), &ChartRequest { bounds, ..request }, &Context::default()).unwrap()
}

fn small(view: View) -> ChartRequest {
    ChartRequest {
        view: Some(view),
        sheet: Sheet { side: 200, pixels: Some(200), has_heading: true },
        ..ChartRequest::default()
    }
}

/// Decodes a chart's PNG, and gives the colour at any share of the way across and down its frame.
fn colors(chart: &Chart) -> impl Fn(f32, f32) -> [u8; 3] + use<> {
    let mut reader =
        png::Decoder::new(Cursor::new(chart.picture.to_png(&Context::default()).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let (area, page) = (chart.frame.as_ref().unwrap().area, chart.picture.page());
    move |across, down| {
        let [x, y] = [area.left - page.left + across * area.width, area.top - page.top + down * area.height];
        let [x, y] = [x, y].map(|length| (length * width as f32 / page.width) as usize);
        pixels[3 * (y * width + x)..][..3].try_into().unwrap()
    }
}

#[test]
fn each_cell_has_its_outcomes_color_where_the_frame_says() {
    let spec = "game g(x, y); move (x - k, y) for k in {1, 4}; move (x - 1, y - k) for k in 1..2";
    let (game, context) = (game(spec), Context::default());
    let mut solver = Solver::new(game.ruleset());
    for flip in [false, true] {
        let color_at = colors(&chart(spec, "29,19", ChartRequest { flip, ..small(View::Outcomes) }));
        for (x, y) in (0..30u8).flat_map(|x| (0..20u8).map(move |y| (x, y))) {
            let fates = solver.fates(&game.parse_position(&format!("{x} {y}"), &context).unwrap(), &context).unwrap();
            let up = (f32::from(y) + 0.5) / 20.0;
            let color = color_at((f32::from(x) + 0.5) / 30.0, if flip { up } else { 1.0 - up });
            assert_eq!(color, if Outcome::from_fates(fates) == Some(Outcome::P) { NAVY } else { PAPER }, "{x} {y}");
        }
    }
}

#[test]
fn a_condition_leaves_the_other_positions_white() {
    let nim = "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..";
    let filtered =
        |view, text: &str| colors(&chart(nim, "29", ChartRequest { condition: Some(text.into()), ..small(view) }));
    let (by_place, by_value) = (filtered(View::Outcomes, "x + y < 30"), filtered(View::Values, "value == 1"));
    for (x, y) in (0..30u8).flat_map(|x| (0..30u8).map(move |y| (x, y))) {
        let [across, down] = [x, 29 - y].map(|cell| (f32::from(cell) + 0.5) / 30.0);
        let wanted = if x == y { NAVY } else { PAPER };
        assert_eq!(by_place(across, down), if x + y < 30 { wanted } else { [255; 3] }, "{x} {y}");
        assert_eq!(by_value(across, down)[0] < 200, x ^ y == 1, "{x} {y}");
    }
}

#[test]
fn a_fold_by_the_period_has_even_columns() {
    let color_at = colors(&chart("subtraction:1,4", "199", ChartRequest { fold: Some(5), ..small(View::Outcomes) }));
    for row in 0..40u8 {
        let colors = [0.1, 0.3, 0.5, 0.7, 0.9].map(|across| color_at(across, (f32::from(row) + 0.5) / 40.0));
        assert_eq!(colors, [NAVY, PAPER, NAVY, PAPER, PAPER]);
    }
}

#[test]
fn a_lone_p_position_survives_scaling_down() {
    let spec = "game g(x, y); lose if x == 301 and y == 452; win if 0 == 0; move (x - 1, y)";
    let color_at = colors(&chart(spec, "599", small(View::Outcomes)));
    let [red, ..] = color_at(301.5 / 600.0, 1.0 - 452.5 / 600.0);
    assert!(red < 0x40, "{red}");
    assert_eq!(color_at(0.25, 0.25), PAPER);
}

#[test]
fn the_view_suits_the_game() {
    let loopy = "game g(n); move (n - 1); move (3 - n) if n == 1 or n == 2";
    let cases = [
        ("wythoff", View::Values),
        ("blocking-wythoff:k=2", View::Outcomes),
        ("blocking-wythoff:k=20", View::PalaceNumbers),
        ("golden-nugget", View::Outcomes),
        ("cumulative-subtraction", View::Values),
        (loopy, View::Outcomes),
    ];
    for (spec, view) in cases {
        assert_eq!(chart(spec, "12", ChartRequest::default()).view, view, "{spec}");
    }
}

/// Three more blocks move the first corner of palaces one step along the diagonal, and change nothing in it.
#[test]
fn blocking_games_are_lined_up_before_they_are_compared() {
    let white_cells = |shift| {
        let versus = Some(Versus { game: game("blocking-wythoff:k=60"), shift });
        let color_at =
            colors(&chart("blocking-wythoff:k=63", "15", ChartRequest { versus, ..small(View::PalaceNumbers) }));
        [0.1, 0.3, 0.5, 0.9].iter().filter(|&&share| color_at(share + 0.003, share + 0.003) == [255; 3]).count()
    };
    assert_eq!((white_cells(None), white_cells(Some(vec![0, 0]))), (0, 4));
}

#[test]
fn a_users_text_stays_text_in_svg() {
    let svg =
        chart("game g(n); param s = {k for k in 1..3 if k<2}; move (n - k) for k in s", "5", ChartRequest::default());
    let svg = svg.picture.to_svg(&Context::default()).unwrap();
    assert!(svg.contains("k&lt;2") && !svg.contains("k<2"));
}

#[test]
fn a_subgame_is_drawn_once() {
    let (mut calculator, context) = (eval::calculator(eval::CalculatorSettings::default()), Context::default());
    let reply = calculator.evaluate("{{5|1}|{1|-3}}", &context).unwrap();
    let tree = plot::tree(&calculator.value(&reply, &context).unwrap(), "G", Sheet::default(), &context).unwrap();
    assert_eq!(tree.to_svg(&Context::default()).unwrap().matches(">1</text>").count(), 1);

    let nim = game("nim");
    let moves = |heap| plot::moves(&nim, &nim.parse_position(heap, &context).unwrap(), Sheet::default(), &context);
    assert_eq!(moves("4").unwrap().to_svg(&Context::default()).unwrap().matches(">0</text>").count(), 1);
    assert!(moves("10^9").is_err_and(|error| error.is_out_of_reach()));
}

#[test]
fn a_thermograph_places_huge_values_exactly() {
    let (mut calculator, context) = (eval::calculator(eval::CalculatorSettings::default()), Context::default());
    let mut svg = |expression: &str| {
        let reply = calculator.evaluate(expression, &context).unwrap();
        let picture = plot::thermograph(&calculator.thermograph(&reply, &context).unwrap(), "G", Sheet::default());
        picture.unwrap().to_svg(&Context::default()).unwrap()
    };
    let walls = |svg: String| svg.lines().filter(|line| line.contains("#0072b2")).take(1).collect::<String>();
    let (small, huge) = (svg("{4|{1|-3}}"), svg(&format!("{{4|{{1|-3}}}} + 1{}", "0".repeat(60))));
    assert!(small.contains("mean 3/2, temperature 5/2"));
    assert_eq!(walls(small), walls(huge));
}

/// The words of a picture, in the order in which they are drawn.
fn words(picture: &plot::Picture) -> Vec<String> {
    let svg = picture.to_svg(&Context::default()).unwrap();
    let texts = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.split_once('>'));
    texts.map(|(_, text)| text.replace("&lt;", "<").replace("&gt;", ">").replace('−', "-")).collect()
}

#[test]
fn the_labels_of_a_tree_read_back_as_its_subgames() {
    fn form(random: &mut fastrand::Rng, depth: u8, [opening, closing]: [char; 2]) -> String {
        if depth == 0 || random.u8(..4) == 0 {
            return format!("{}/2", random.i8(-4..=4));
        }
        let [left, right] = [(); 2].map(|()| form(random, depth - 1, [opening, closing]));
        format!("{opening}{left}|{right}{closing}")
    }
    let (mut random, context, mut read) = (fastrand::Rng::with_seed(8), Context::default(), 0);
    for round in 0..60 {
        let mut calculator =
            eval::calculator(eval::CalculatorSettings { scoring: round % 2 == 1, ..Default::default() });
        let reply = calculator.evaluate(&form(&mut random, 2, [['{', '}'], ['<', '>']][round % 2]), &context).unwrap();
        let graph = calculator.value(&reply, &context).unwrap();
        let tree = plot::tree(&graph, "", Sheet { has_heading: false, ..Sheet::default() }, &context).unwrap();
        let is_game = |label: &&String| !["", "G"].contains(&&***label) && !label.starts_with(['L', 'R', 'E']);
        for label in words(&tree).iter().filter(is_game) {
            assert_eq!(&calculator.evaluate(label, &context).unwrap().text, label);
            assert!(reply.text.contains(label), "{label} in {}", reply.text);
            read += 1;
        }
    }
    assert!(read > 100);
}

#[test]
fn the_labels_of_a_board_are_its_values() {
    let (mut random, context) = (fastrand::Rng::with_seed(9), Context::default());
    for _ in 0..5 {
        let [a, b, c] = [(); 3].map(|()| random.u8(1..4));
        let spec = format!("game g(x, y); move (x - k, y) for k in {a}..; move (x - {b}, y - {c}); move (x, y - {b})");
        let (game, labels) = (game(&spec), words(&chart(&spec, "6,4", ChartRequest::default()).picture));
        for (label, (x, y)) in labels.iter().zip((0..=4).rev().flat_map(|y| (0..=6).map(move |x| (x, y)))) {
            let answer = game.solve(&game.parse_position(&format!("{x} {y}"), &context).unwrap(), false, &context);
            assert_eq!(*label, answer.unwrap().solution.grundy.unwrap().to_string(), "{spec} at {x} {y}");
        }
        assert!(labels.len() > 35);
    }
}

#[test]
fn a_title_says_which_game_it_is() {
    let title = |spec: &str| chart(spec, "5", ChartRequest::default()).picture.description;
    let nim = game("nim").rules().unwrap().source.text.clone();
    assert!(title(&format!("{nim}  # a note")).starts_with("nim. "));
    assert!(title(&nim.replace("1..", "2..")).starts_with("nim (edited). "));
    assert!(title("game octal_0_77(n); move (n - 1)").starts_with("octal_0_77 (edited). "));

    let context = Context::default();
    let long = format!("subtraction:{}", Vec::from_iter((1..60).map(|amount| amount.to_string())).join(","));
    let misere = mexly::Game::new(&long, mexly::Settings { misere: true, no_theorems: false }, &context).unwrap();
    let drawn = plot::chart(&misere, &ChartRequest { bounds: Bounds::up_to([5]), ..ChartRequest::default() }, &context)
        .unwrap();
    assert!(words(&drawn.picture).join(" ").contains("…, misère"));

    let hanoi = game("hanoi:disks=2:ending=4");
    let moves = plot::moves(&hanoi, &hanoi.parse_position("", &context).unwrap(), Sheet::default(), &context);
    assert!(moves.unwrap().description.starts_with("hanoi, disks = 2, pegs = 3, ending = 4"));
}

#[test]
fn a_picture_and_its_table_share_one_memory_limit() {
    const LIMIT: u64 = 10_000_000;
    let [smaller, larger] = [200, 400].map(|pixels| {
        let sheet = Sheet { pixels: Some(pixels), ..Sheet::default() };
        let request = ChartRequest { bounds: Bounds::up_to([19999]), sheet, ..small(View::Values) };
        let drawn = plot::chart(&game("wythoff"), &request, &Context::default().with_memory_limit(LIMIT));
        match drawn.err().unwrap().cause() {
            Some(&Cause::Memory { needed, limit: LIMIT }) => needed,
            cause => panic!("{cause:?}"),
        }
    });
    assert!(larger > smaller + 1_000_000, "{smaller} {larger}");
}
