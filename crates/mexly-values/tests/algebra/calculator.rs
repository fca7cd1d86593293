use std::time::Duration;

use mexly_context::{Cause, Context};

use crate::Prompt;

fn check(scoring: bool, cases: &[(&str, &str)]) {
    let mut prompt = Prompt::new(scoring);
    for (line, expected) in cases {
        assert_eq!(prompt.ask(line), *expected, "{line}");
    }
}

#[test]
fn other_programs_agree() {
    for (table, scoring) in [(include_str!("data/normal.tsv"), false), (include_str!("data/scoring.tsv"), true)] {
        let mut prompt = Prompt::new(scoring);
        for row in table.lines().skip(1) {
            let [function, arguments, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let function = if scoring && function == "canonical" { "reduced" } else { function };
            let expected = if function == "compare" { expected.to_owned() } else { prompt.ask(expected) };
            assert_eq!(prompt.ask(&format!("{function}({})", arguments.replace(';', ","))), expected, "{row}");
        }
    }
}

#[test]
fn printed_values_read_back_unchanged() {
    let mut prompt = Prompt::new(false);
    let values = "0 -3/16 * *2 ^ ^^ ^3 v vv* v3 1* 1*2 2^3 -1^* 1/2v3*2 ^<2> v<3> ^[2] v[3] ^[2]* 1^<2> Tiny(2) \
        Miny(1/2) 2Tiny(2) -1Miny(1) +-1 +-1/2 {1|0} {1|1/4294967296} {1,{1|0}|0} <1,2|E^1> <E^0|E^1> true N [0]";
    for value in values.split_whitespace() {
        assert_eq!(prompt.ask(value), value);
    }
}

#[test]
fn notation_has_its_stated_meaning() {
    check(
        false,
        &[
            ("{|}", "0"),
            ("{3||2|1}", "{3|{2|1}}"),
            ("{4|3||2|1|||0}", "{{{4|3}|{2|1}}|0}"),
            ("{0|v*}", "^<2>"),
            ("^ + ^<2> + ^<3>", "^[3]"),
            ("{0||0|-2}", "Tiny(2)"),
            ("-Tiny(2)", "Miny(2)"),
            ("1*Tiny(1) == 1 + * + Tiny(1)", "true"),
            ("3+-1", "{4|2}"),
            ("3 + -1", "2"),
            ("2-1^", "1v"),
            ("-(1^)", "-1v"),
            ("+-{1,1*} == {1,1*|-1,-1*}", "true"),
            ("+-(1,1*) == +-{1,1*}", "true"),
            ("+-{2|1}", "{{2|1}|{-1|-2}}"),
            ("±1 + ↑∗ − 0.75 == +-1 + ^* - 3/4", "true"),
            ("-.5", "-1/2"),
            ("^<2", "true"),
            ("* || 0", "true"),
            ("* <| 0", "true"),
            ("1 : -1", "1/2"),
            ("{3|1}.Cool(1/2).LeftStop", "5/2"),
            ("value := {2|0}; value + value # twice", "2"),
            ("(value = 5; value + 1) + mean(value)", "7"),
            ("ans", "7"),
            ("value;", ""),
            ("\u{feff}  ", ""),
            ("<1|2><<2|3>", "true"),
            ("<1|E^1> + 1/3", "<4/3|E^4/3>"),
        ],
    );
}

#[test]
fn nothing_overflows_and_large_values_stay_compact() {
    check(
        false,
        &[
            ("compare(4294967296, 1/2147483648)", ">"),
            ("{9223372036854775807|}", "9223372036854775808"),
            ("temperature({1/2147483648|0})", "1/4294967296"),
            ("birthday(1000000)", "1000000"),
            ("*16 + {1|-1}", "{1*16|-1*16}"),
            ("^1000000000*99999999999 + +-1", "{1^1000000000*99999999999|-1^1000000000*99999999999}"),
            ("{6/8|7/8}", "13/16"),
            ("{0|*1000000000}", "^*1000000001"),
            ("compare(Tiny(1), *100000000000)", "||"),
            ("compare(Tiny(1), ^100000000000)", "<"),
            ("{pow(2, -100) | pow(2, -99)} == times(3, pow(2, -101))", "true"),
            ("pow(2, 1000000) == times(pow(2, 500000), pow(4, 250000))", "true"),
            ("n = pow(10, 30); [pow(-1, n), pow(-1, -1 - n), pow(0, n), pow(0, 0)]", "[1, -1, 0, 1]"),
            ("{pow(10, 30)|1} > {pow(10, 30) - 1|1}", "true"),
        ],
    );
}

#[test]
fn functions_give_the_textbook_values() {
    check(
        false,
        &[
            ("reduced({1,{1|0}|0})", "{1|0}"),
            ("temperature(3)", "-1"),
            ("temperature(3/8)", "-1/8"),
            ("temperature(1*)", "0"),
            (
                "thermograph({4||2|-1})",
                "Left wall (4, 0) (9/4, 7/4); Right wall (2, 0) (2, 3/2) (9/4, 7/4); mast from (9/4, 7/4)",
            ),
            ("freeze({3|1})", "2*"),
            ("[freeze(3), freeze(1/2), freeze(^)]", "[3, 1/2*, ^]"),
            ("[cool(1/4, -3/8), cool(1/4, -1/8), cool(2, -7/8), cool(*, -1/2)]", "[{3/8|1/8}, 1/4, 2, +-1/2]"),
            ("[ReducedCanonicalForm({1|0}), {1,{1|0}|0}.ReducedCanonicalForm]", "[{1|0}, {1|0}]"),
            ("heat(^, 1)", "{1|{0|-2}}"),
            ("overheat(1/2, 1*, 1)", "{1|*}"),
            ("incentives(^)", "[^*]"),
            ("left_incentives({3|1})", "[{2|0}]"),
            ("incentives(0)", "[]"),
            ("atomic_weight(Tiny(2) + ^^)", "2"),
            ("ordinal_sum(*, 1)", "^*"),
            ("*1000000 : *3", "*1000003"),
            ("size({1,{1|0}|0})", "8"),
            ("subpositions({1,{1|0}|0})", "4"),
        ],
    );
    check(
        true,
        &[
            ("<E^0|1> + <2|E^3> == <<E^2|3>|<3|E^4>>", "true"),
            ("low_left_stop(<<2|E^5>|E^5>)", "2"),
            ("waiting(-2)", "<E^0|<E^0|0>>"),
            ("compare(waiting(1), 1/100)", "||"),
            ("embed(*)", "<0|0>"),
            ("invertible(<-1|1>)", "false"),
            ("protected(<E^0|E^1>, 0)", "true"),
            ("separate(1, 0)", "none"),
            ("left_stop(<1|E^0> + <0|0>)", "1"),
            // A dominated option still counts against the guarantee, and so does a term of a sum.
            ("guaranteed(<E^1|<0,2|3>>)", "false"),
            ("guaranteed(<E^1|E^0> + <E^0|E^1>)", "true"),
            ("[milnor(<1|0>), milnor(<0|1>), ettinger(<0|1>), ettinger(<0|E^0>)]", "[true, false, true, false]"),
            ("[johnson(<1|0>), johnson(<1|<0|0>>), johnson(<1/2|0>)]", "[true, false, false]"),
        ],
    );
}

#[test]
fn bad_lines_name_their_cause_and_change_nothing() {
    let mut prompt = Prompt::new(false);
    prompt.ask("x = 1");
    for (line, cause) in [
        ("x = 2; {3|2|1}", "same length"),
        ("x = 1/3", "power of 2"),
        ("1/0", "divides by zero"),
        ("{1,2}", "no bar"),
        ("{1|", "never closed"),
        ("{1,|2}", "a value is expected"),
        ("2**3", "two stars"),
        ("2*x", "not expected"),
        ("v = 1", "not names"),
        ("atomic_weight({1|-1})", "no atomic weight"),
        ("temprature(1)", "did you mean temperature"),
        ("cool(1)", "cool(G, t)"),
        ("cool(1/2, -1)", "more than -1"),
        ("<|1>", "neither options nor an atom"),
        ("<E^1,2|3>", "not an atom"),
        ("<1|2> + *", "embed"),
        ("<5|<1|E^0>> >= 0", "in <1|E^0>, Right has no move"),
        ("reduced(<E^1|E^0>)", "not guaranteed"),
        ("Tiny(1) + *100000", "nimber above"),
        ("waiting(pow(10, 30))", "most waiting moves"),
    ] {
        let error = prompt.try_ask(line).expect_err(line).to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
    assert_eq!(prompt.ask("x"), "1");
}

#[test]
fn arithmetic_is_refused_with_its_spelling() {
    let mut prompt = Prompt::new(false);
    let powers = "3^2^2^2 2^3^4 10^2 7^1 5^0 0^3 1.5^3 2^-1 2^(3) 2^{3} 2^x 2^10-1 1+2^3 3*2^4 Tiny(1)^3 (2)^3 3²";
    let products = "2*3*4 7*1 7*0 0*5 0.5*4 6/2*3 2*-3 2*-(3) 2*3+4 10-2*3 2*v 2*Tiny(1) Tiny(1)*2 *2*3 2(3) 2x 2×3";
    for (lines, spelling) in
        [(powers, "pow(2, 10)"), (products, "times(2, 3)"), ("7//2", "7/2"), ("{1,000|0}", "commas")]
    {
        for line in lines.split(' ') {
            let error = prompt.try_ask(line).expect_err(line).to_string();
            assert!(error.contains(spelling), "{line}: {error}");
        }
    }
    let sums = [("2*3 + 4", "6*3"), ("1* - 1", "*"), ("1*2+-1", "{2*2|*2}"), ("^2*", "^^*"), ("7 // 2 cases", "7")];
    check(false, &sums);
    check(false, &[("*^", "^*"), ("1*v", "1v*"), ("*2^^", "^^*2"), ("*2↑3", "^3*2"), ("^v", "0"), ("0.5*", "1/2*")]);
}

#[test]
fn every_number_up_and_star_reads_as_it_prints() {
    let mut prompt = Prompt::new(false);
    for number in ["0", "1", "-1", "2", "10", "1/2", "-11/16"] {
        let ups = (-4..=4).map(|count| format!("times({count}, ^)"));
        for small in ups.chain(["^<2>", "v<3>", "^[2]", "v[3]", "Tiny(2)", "Miny(1/2)"].map(str::to_owned)) {
            for star in [0, 1, 2, 3, 10] {
                let sum = format!("{number} + {small} + *{star}");
                let text = prompt.ask(&sum);
                assert_eq!(
                    prompt.ask(&format!("[({text}) == {sum}, {text} + {text} == times(2, {sum})]")),
                    "[true, true]"
                );
            }
        }
    }
}

#[test]
fn random_lines_never_panic() {
    let pieces: Vec<_> =
        "{ } | || , < > ( ) [ ] + - +- * ^ v 1 2 / . E^ x = ; : == Tiny( mean( \" é ^< #".split(' ').collect();
    let (mut prompt, mut random) = (Prompt::new(false), fastrand::Rng::with_seed(5));
    let lines =
        (0..40_000).map(|_| (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
    assert!(lines.filter(|line| prompt.try_ask(line).is_ok()).count() > 1000);
}

#[test]
fn deep_and_shared_games_print_and_read_back() {
    let mut prompt = Prompt::new(false);
    assert_eq!(prompt.ask(&format!("{}{}", "{".repeat(10_000), "|}".repeat(10_000))), "9999");
    let ladder: String = (1..=20_000).rev().map(|top| format!("{{{top}|")).collect();
    let ladder = format!("{ladder}0{}", "}".repeat(20_000));
    assert_eq!(prompt.ask(&format!("x = {ladder}")), ladder);
    assert_eq!(prompt.ask("[birthday(-x), mean(x + 1) > 0]"), "[20001, true]");
    assert_eq!(prompt.ask("birthday(waiting(20000) + 1)"), "20000");

    let switches: String = (1..=30).map(|size| format!("+-{size} ")).collect();
    let text = prompt.ask(&format!("g1 = {switches}"));
    assert!(text.starts_with("(g1 = ") && text.len() < 200_000);
    assert_eq!(prompt.ask(&format!("{text} == g1")), "true");
    assert_eq!(Prompt::new(false).ask(&text), text);
}

#[test]
fn limits_stop_long_work_and_the_calculator_goes_on() {
    let mut prompt = Prompt::new(false);
    let line = "Tiny(1) + ^900000";
    let short = Context::default().with_time_limit(Duration::from_millis(20));
    assert!(matches!(prompt.0.evaluate(line, &short).unwrap_err().cause(), Some(Cause::Time(_))));
    let small = Context::default().with_memory_limit(1_000_000);
    assert!(matches!(prompt.0.evaluate(line, &small).unwrap_err().cause(), Some(Cause::Memory { .. })));
    assert_eq!(prompt.ask("Tiny(1) + ^3 > 0"), "true");
}

#[test]
fn values_are_written_for_latex() {
    let (mut prompt, context) = (Prompt::new(false), Context::default());
    for (line, expected) in [
        ("{1/2^*|-1}", r"\{\frac{1}{2}{\uparrow}{\ast} \mid -1\}"),
        ("<1|E^2>", r"\langle 1 \mid \emptyset^{2}\rangle "),
    ] {
        let reply = prompt.0.evaluate(line, &context).unwrap();
        assert_eq!(prompt.0.latex(&reply, &context).unwrap(), expected);
    }
}

#[test]
fn what_a_line_holds_and_prints_counts_against_the_memory_limit() {
    let small = Context::default().with_memory_limit(5_000_000);
    let copies = |item: &str, separator: &str| vec![item; 500].join(separator);
    let distinct: String = (0..500).map(|place| format!("y{place} = x;")).collect();
    for line in [
        format!("x = pow(2, 400000); [{}];", copies("x", ",")),
        format!("x = pow(2, 400000); ({} 0)", copies("y = x;", " ")),
        format!("x = pow(2, 400000); {distinct}"),
        format!("x = times(10000, <1|0>); [{}];", copies("-x", ",")),
        format!("x = {{pow(2, 40000)|0}}; [{}]", copies("x", ",")),
    ] {
        let error = Prompt::new(false).0.evaluate(&line, &small).map(drop).unwrap_err();
        assert!(matches!(error.cause(), Some(Cause::Memory { .. })), "{}", &line[..40]);
    }
    let reassigned = format!("x = pow(2, 400000); {} x > 0", copies("x = x + 1;", " "));
    assert_eq!(Prompt::new(false).0.evaluate(&reassigned, &small).unwrap().text, "true");
}

#[test]
fn a_few_slow_steps_heed_the_time_limit() {
    let short = Context::default().with_time_limit(Duration::from_millis(1));
    let line = "pow(3, -60000) + pow(5, -60000) + pow(7, -60000) + pow(11, -60000) > 0";
    assert!(matches!(Prompt::new(false).0.evaluate(line, &short).unwrap_err().cause(), Some(Cause::Time(_))));
}

#[test]
fn a_sum_that_grows_leaves_its_variable_alone() {
    check(true, &[("x = <1|0> + 1; y = x + 2; z = 4 + x; [x, y, z]", "[<2|1>, <4|3>, <6|5>]")]);
}
