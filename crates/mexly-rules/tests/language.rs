//! The rule language and the position notation, as tables of input and answer.

use mexly_context::{Context, Error, Player, Result};
use mexly_rules::{Argument, Rules, RulesSource, Ruleset, octal_rules, parse_number, sum_options};

fn options_of(rules: &Rules, position: &str) -> Result<String> {
    let context = Context::default();
    let moves = sum_options(rules, &rules.parse_position(position, &context)?, Player::Left, &context)?;
    Ok(moves.iter().map(|option| rules.format_position(&option.to)).collect::<Vec<_>>().join(" | "))
}

fn options(text: &str, position: &str) -> Result<String> {
    options_of(&Rules::parse(text)?, position)
}

fn with_argument(text: &str, name: Option<&str>, value: &str) -> Result<Rules> {
    let arguments = vec![Argument { name: name.map(str::to_owned), value: value.to_owned() }];
    Rules::compile(RulesSource { text: text.to_owned(), arguments, ..Default::default() }, "rules", &Context::default())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.expect_err(words);
    assert!(matches!(error, Error::Input(_)) && error.to_string().contains(words), "wanted {words:?} in:\n{error}");
}

#[test]
fn arithmetic_is_exact() {
    for (text, value) in [
        ("1 + 2 * 3", "7"),
        ("1 + 2 xor 3", "0"),
        ("-7 / 2", "-4"),
        ("-7 % 3", "2"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**64 + 1_000 + 1e3", "18446744073709553616"),
        ("(1 if 1 < 2 <= 2 != 3 else 1/0)", "1"),
        ("(1 if not 3 in 1..2 + 1 or 1 not in squares else 0)", "0"),
        ("floor(102334155*phi)", "165580140"),
        ("floor(100*(1 + sqrt(3))/2)", "136"),
        ("floor(100*(1/2 + sqrt(5)/2))", "161"),
        ("floor(floor(7/2)*phi^2)", "7"),
        ("floor(-phi)", "-2"),
        ("min(3, 1, 2) + max(4, 5) + abs(-6) + gcd(0, 0) + gcd(12, 18)", "18"),
        ("isqrt(99) + fib(0) + fib(10) + bit_length(8) + valuation(48, 2) + valuation(-45, 3)", "74"),
        ("digit_sum(0, 2) + digit_sum(255, 2) + digit_sum(256, 2) + digit_sum(1984, 10) + digit_sum(7, 10^30)", "38"),
        ("digit_sum(10^5000 - 1, 10) + digit_sum(3^4096, 3) + digit_sum(2^256 - 1, 2^128) / 2^128", "45002"),
        ("bitand(12, 10) + bitor(12, 10) + (-1 xor 1)", "20"),
        ("sum(divisors(360)) + len(divisors(0)) + len(divisors(1)) + sum(digits(1022))", "1174"),
        ("count(k in primes for k in 1..100) + count(k in fibonacci for k in 0..100)", "35"),
        ("count(k in beatty(phi) for k in 0..11) + count(k in {1..3, 7, 9..} for k in 0..10)", "13"),
        ("(-1)^101 + 0^0 + 1^(10^30)", "1"),
    ] {
        assert_eq!(parse_number(text, "test", &Context::default()).unwrap().to_string(), value, "{text}");
    }
}

#[test]
fn options_follow_the_rules() {
    for (text, position, expected) in [
        (
            "game g(x, y); symmetric x, y; move (x - k, y) for k in 1..; move (x - k, y - k) for k in 1..",
            "1 2",
            "0 1 | 0 2 | 1 0 | 1 1",
        ),
        ("game g(x, y); symmetric x, y; lose if x == 0; move (x - k*y, y) for k in 1..", "8 3", "2 3 | 5 3"),
        ("game g(x, y); symmetric x, y; lose if x == 0; move (x - k*y, y) for k in 1..", "8 0", ""),
        ("game g(x, y); move (x - k*y, y) for k in 1.. if y > 0", "8 0", ""),
        ("game g(a, b, c); symmetric a, b, c; move (a - 1, b + 1, c)", "1 0 5", "0 0 6 | 0 1 5 | 1 1 4 | 2 0 4"),
        ("game g(n, limit = max(n - 1, 0)); move (n - k, 2*k) for k in 1..limit", "3", "1 limit=4 | 2 limit=2"),
        ("game g(n); move (a) + (n - k - a) for k in {1, 2}, a in 0..n - k", "3", "0 + 1 | 0 + 2 | 1 + 1"),
        ("game g(n); move k * (n/k) for k in divisors(n) if k > 1", "10", "10 copies of 1 | 2 + 2 + 2 + 2 + 2 | 5 + 5"),
        ("game g(n); set s = beatty(phi); left (n - k) for k in s; right (n - 2)", "6", "0 | 2 | 3 | 5"),
        ("game g(n); move (n - 2^k) for k in 0..", "9", "1 | 5 | 7 | 8"),
        ("game g(n); move (n - k*(k + 1)/2) for k in 1..", "7", "1 | 4 | 6"),
        ("game g(n); move (n - floor(k*phi)) for k in 1..", "4", "0 | 1 | 3"),
        ("game g(n); move (n - 1 - (k - 5)^2) for k in 1..", "2", "0 | 1"),
        ("game g(n); move (n - a^2 - b^2) for a in 1.., b in a..", "10", "0 | 2 | 5 | 8"),
        ("game g(n); move (n - a*b) for a in 2.., b in 2..", "9", "0 | 1 | 3 | 5"),
        ("game g(n); move (n - a + b) for a in 3.., b in 0..2", "1", "0"),
        ("game g(n); move (n - k) for k in 1.. if 10/(n - k + 1) > 4", "5", "0 | 1"),
        ("game g(n); move (n - k) for k in 1..10^18", "2", "0 | 1"),
        ("game g(n); move (n - k) for k in {j for j in 1.. if j < 3}", "500", "498 | 499"),
        ("game g(n); move (n - k) for k in {p - 1 for p in primes}", "7", "1 | 3 | 5 | 6"),
        ("game g(n); move (n - k) for k in {1, n/2, 2..3} if k > 0", "10", "5 | 7 | 8 | 9"),
        ("game g(n); move (n - d) for d in digits(n) if d > 0", "103", "100 | 102"),
        ("game g(n); require n != 2; move (n - k) for k in 1..", "4", "0 | 1 | 3"),
        ("game g(n); move (n) if n == 1 repeats", "1", "1"),
        ("game g(left, pass = 1); move (left - 1, pass); move (left, pass - 1)", "1", "0 | 1 pass=0"),
        ("game g(n)\nmove (n -\n k)\n # why\n for k in 1..\n if k % 2 == 1", "4", "1 | 3"),
        ("\u{feff}Game g(n)\r\n\r\nMOVE (n − k) For k In Squares\r\n", "5", "1 | 4"),
        ("game g(n) # a\u{c}\nmove (n − k) for k ∈ 1… if k ⩽ 4 ∧ ¬(k ⊕ 1 == 0)", "9", "5 | 6 | 7"),
        ("game g(n); move (n - k) for k in {10 - 3, 2^3-1}", "9", "2"),
        ("game g(n); move (n - 1) if 2^2000000 in squares", "1", "0"),
        ("game g(n); move (n - a**a) for a in 1..", "30", "3 | 26 | 29"),
        ("game g(x, y); move (x - 2*k - (y - 2)**k, y) for k in 1..", "7 1", "2 1 | 6 1"),
        ("game g(n); move (n - digit_sum(n, 2))", "7", "4"),
        ("game g(n); def digit_sum(j) = j % 10 + j/10; move (n - digit_sum(n))", "25", "18"),
        ("game g(digit_sum); move (digit_sum - 1)", "7", "6"),
        ("game g(n); def tri(j) = j*(j + 1)/2; move (n - tri(tri(k))) for k in 1..", "7", "1 | 6"),
        ("game g(x, y); set v = {(1, 2), (3, 1)}; move (x - a, y - b) for (a, b) in v", "3 3", "0 2 | 2 1"),
        (
            "game g(x, y); move (x - f, y - g) for (f, g) in {(a, b) from (1, 2) then (a + b, 2*b)}",
            "7 8",
            "0 0 | 4 4 | 6 6",
        ),
        ("game g(h[]); move (take(h, i, k)) for i in 1..len(h), k in 1..", "2 1", "0 1 | 1 1 | 2 0"),
        ("game g(h[]); move (give(take(h, i, k), i - 1, k)) for i in 2..len(h), k in 1..", "0 2", "1 1 | 2 0"),
        ("game g(h[], r = 1); sorted h; move (take(h, 1, 1), r)", "7 3 5", "7 2 5"),
        ("game g(h[]); move (h - a) for a in below(h) if nim_sum(a) == 0 and sum(a) > 0", "2 3", "0 1 | 1 2"),
        ("game g(h[]); move (a) for a in below(h) if a != h and all(x > 0 for x in a)", "2 2", "1 1 | 1 2 | 2 1"),
        ("game g(h[]); move (distinct([x % m for x in h if x % m > 0])) for m in 1..max(h)", "2 4", "[] | 1 2 | 2"),
        ("game g(h[] = [0 for i in 1..2], t = 3); move (give(h, 1, 1), t - 1)", "", "1 0 t=2"),
    ] {
        assert_eq!(options(text, position).unwrap_or_else(|error| panic!("{text}\n{error}")), expected, "{text}");
    }
}

#[test]
fn slips_in_rules_are_explained() {
    for (text, words) in [
        ("", "rules start with"),
        ("game g(n)\nmov (n - 1)", "did you mean `move`"),
        ("game g(n)\nmove (n - k) for k in sqares", "rules:2:23"),
        ("game g(n); move (n - k) for k in sqares", "did you mean `squares`"),
        ("game g(n); move n - 1", "inside the parentheses"),
        ("game g(n); move (n) - 1", "inside the parentheses"),
        ("game g(n); move (n - 2k) for k in 1..", "2*k"),
        ("game g(n)\nmove (n - 1\nmove (n - 2)", "rules:2:6"),
        ("game g(n); lose if n = 0", "`==`"),
        ("game g(x, y); lose if x ^ y == 0", "x xor y"),
        ("game g(x, y); move (x - 1)", "list all of (x, y)"),
        ("game g(n); move (n - 1) if n % 2", "expected a condition"),
        ("game g(n); move (n - (n > 2))", "(1 if COND else 0)"),
        ("game g(n); move (n + k) for k in 1..", "give it a bound"),
        ("game g(n); move (n % k) for k in 2..", "give it a bound"),
        ("game g(n); move (n - k + 2*k) for k in 1..", "give it a bound"),
        ("game g(n); move (n - a + b) for a in 1.., b in 1..a", "give it a bound"),
        ("game g(n); move (n - 1) for n in 1..2", "already in use"),
        ("game g(n); set s = 1..n", "cannot depend on the position"),
        ("game g(n); set s = {k*k - 10*k + 30 for k in 1..}", "14 follows 21"),
        ("game g(n); set s = beatty(3/2)", "irrational above 1"),
        ("game g(n); move (floor(n/2*phi))", "could round down or be exact"),
        ("game g(n); param p = 1/0", "division by zero"),
        ("game g(a = b, b = 1)", "earlier coordinates"),
        ("game g(n); move (n - 1) score 1", "play scoring"),
        ("game g(n); play scoring; win if n == 1", "no meaning in scoring"),
        ("game g(n); play scoring; block 1", "no meaning in scoring"),
        ("game g(n); block -1", "cannot block"),
        ("game g(n); def f(k) = f(k - 1); move (f(n))", "defined above"),
        ("game g(n); move (n - 1.5)", "whole"),
        ("game g(n); move (n - k) for k in {1-3, 7}", "did you mean `1..3`"),
        ("game g(n); move (n - k) for k in {5 – 10^2}", "did you mean `5..100`"),
        ("game g(n); lose if n ≡ 1", "n % 3 == 1"),
        ("game g(n); move (⌊n/2⌋)", "floor("),
        ("game g(n); lose if n ∉ squares", "`not in`"),
        ("game g(n); move (n - k) for k in 1..∞", "as in 1.."),
        ("game g(n) # a\u{2028}move (n - 1)", "U+2028"),
        ("game g(n) # a\u{2029}move (n - 1)", "U+2029"),
        ("game g(n) # a\u{b}move (n - 1)", "U+000B"),
        ("game g(n) # a\u{c}move (n - 1)", "U+000C"),
        ("game g(n) # a\u{85}move (n - 1)", "U+0085"),
    ] {
        assert_refused(Rules::parse(text), words);
    }
}

#[test]
fn faults_in_play_name_the_line_and_the_position() {
    assert_refused(options("game g(n)\nmove (10/n)", "0"), "division by zero at position 0");
    assert_refused(options("game g(n)\nmove (10/n)", "0"), "rules:2:1");
    assert_refused(options("game g(n); move (digit_sum(n - 1, 2))", "0"), "needs n at least 0");
    assert_refused(options("game g(n); move (digit_sum(5, n))", "1"), "b at least 2");
    assert_refused(options("game g(n); move (n - k) for k in 1..3 if n % (k - 3) == 0", "1"), "division by zero");
    assert_refused(options("game g(n); move (n/2)", "0"), "unchanged at position 0");
    assert_refused(options("game g(n); move (a) + (n - a) for a in 0..n", "3"), "unchanged");
    assert_refused(options("game g(x, y); move (x - k*y, y) for k in 1..", "3 0"), "at position 3 0");
    assert_refused(options("game g(h[]); move (take(h, 3, 1))", "1 2"), "no heap 3");
}

#[test]
fn size_and_nesting_are_bounded() {
    let game = |term: String| Rules::parse(&format!("game g(n); move ({term})"));
    assert_refused(game("(".repeat(10_000)), "nested");
    assert_refused(game("-".repeat(10_000) + "n"), "nested");
    assert_refused(game("n".to_owned() + &"-1".repeat(100_000)), "nested");
    assert_refused(game("2^".repeat(10_000) + "n"), "nested");
    assert_refused(game(format!("max({})", "n,".repeat(10_000))), "nested");
    assert!(game("n".to_owned() + &"-1".repeat(90)).is_ok());
    assert!(game(format!("{}n{}", "abs(".repeat(90), ")".repeat(90))).is_ok());
    assert!(game("9^9^9^9".to_owned()).unwrap_err().is_out_of_reach());
    assert!(game("1e99999999999999999999".to_owned()).unwrap_err().is_out_of_reach());
}

#[test]
fn parameters_keep_their_kind() {
    let text = "game g(n); param s = {1, 2}; param a = 0; move (n - k - a) for k in s";
    for (value, expected) in [
        ("3", "7"),
        ("1,3,7", "3 | 7 | 9"),
        ("1..2,9", "1 | 8 | 9"),
        ("{}", ""),
        ("squares", "1 | 6 | 9"),
        ("{4000000000}", ""),
    ] {
        assert_eq!(options_of(&with_argument(text, None, value).unwrap(), "10").unwrap(), expected);
    }
    assert_eq!(options_of(&with_argument(text, Some("A"), "2^2").unwrap(), "10").unwrap(), "4 | 5");
    assert_refused(with_argument(text, Some("a"), "1,2"), "one whole number");
    assert_refused(with_argument(text, Some("zzz"), "1"), "no parameter `zzz`");
    assert_refused(with_argument(text, None, "1,,2"), "the parameter s:1:3");
    assert_refused(options_of(&with_argument(text, None, "0,1").unwrap(), "5"), "unchanged");
}

#[test]
fn positions_read_back() {
    let [one, two, limited] = ["game g(n)", "game g(x, y); require x != 9", "game g(n, limit = n - 1)"]
        .map(|text| Rules::parse(text).unwrap());
    let read = |rules: &Rules, text: &str| {
        rules.parse_position(text, &Context::default()).map(|sum| rules.format_position(&sum))
    };
    for (rules, typed, printed) in [
        (&two, "4,6", "4 6"),
        (&two, "(4, 6)", "4 6"),
        (&two, "(4 6)", "4 6"),
        (&two, "y=6 x=4", "4 6"),
        (&two, "1,500", "1 500"),
        (&two, "3 5 + 4 7", "3 5 + 4 7"),
        (&two, "(3,5)+(4,7)", "3 5 + 4 7"),
        (&two, "10^3 (10**3+1)", "1000 1001"),
        (&two, "1e3 1_000", "1000 1000"),
        (&one, "6 2 1", "6 + 2 + 1"),
        (&one, "6,2,1 + 4", "6 + 2 + 1 + 4"),
        (&one, "1, 500", "1 + 500"),
        (&one, "100 copies of 3", "100 copies of 3"),
        (&limited, "17 limit=16", "17"),
        (&limited, "14 limit=6 + 5", "14 limit=6 + 5"),
    ] {
        assert_eq!(read(rules, typed).unwrap(), printed);
        assert_eq!(read(rules, printed).unwrap(), printed);
    }
    for (rules, typed, words) in [
        (&one, "12+7", "`12 + 7` for a sum of positions, or `(12+7)`"),
        (&one, "10^100+1", "(10^100+1)"),
        (&one, "10^100-1", "parentheses"),
        (&one, "1,500", "`1500` for one number, or `1 500`"),
        (&one, "1,500,250", "`1500250`"),
        (&two, "1,000", "`1000` for one number, or `1 0`"),
        (&limited, "8 4", "`8 limit=4` for one position, or `8 + 4`"),
        (&limited, "0", "default is negative"),
        (&limited, "8 limt=4", "did you mean `limit`"),
        (&two, "(-1, 3)", "negative"),
        (&two, "3 -1", "negative"),
        (&two, "3", "x y"),
        (&two, "", "missing"),
        (&two, "3 4 +", "each side"),
        (&two, "9 1", "require x != 9"),
    ] {
        assert_refused(read(rules, typed), words);
    }
}

#[test]
fn octal_codes_are_rules() {
    assert_eq!(options(&octal_rules(".77").unwrap(), "4").unwrap(), "1 + 1 | 1 + 2 | 2 | 3");
    assert_eq!(options(&octal_rules("4.01").unwrap(), "2").unwrap(), "0 | 1 + 1");
    assert_eq!(options(&octal_rules("0.8").unwrap(), "7").unwrap(), "1 + 1 + 4 | 1 + 2 + 3 | 2 + 2 + 2");
    assert_eq!(options(&octal_rules("c.").unwrap(), "3").unwrap(), "1 + 1 + 1 | 1 + 2");
    assert_eq!(octal_rules("0.3f3").unwrap(), octal_rules(".3F30").unwrap());
    assert_refused(octal_rules("2.7"), "0 or 4");
}

/// Cutting a loop off must lose no move, whatever the shape of the result.
#[test]
fn cutoffs_lose_no_move() {
    fn term(random: &mut fastrand::Rng, depth: u32) -> String {
        if depth == 0 || random.u8(..4) == 0 {
            return (*random.choice(&["k", "k", "j", "y", "1", "2", "3", "(k - 3)", "(0 - 2)"]).unwrap()).to_owned();
        }
        let (a, b) = (term(random, depth - 1), term(random, depth - 1));
        let forms = [
            format!("({a} + {b})"),
            format!("({a} - {b})"),
            format!("({a} * {b})"),
            format!("({a}/2)"),
            format!("({a})^2"),
            format!("floor(floor({a})*phi)"),
        ];
        random.choice(forms).unwrap()
    }
    let mut random = fastrand::Rng::with_seed(7);
    let mut compared = 0;
    for _ in 0..600 {
        let result = format!("game g(x, y); move (x - {}, y + 1)", term(&mut random, 3));
        let Ok(endless) = Rules::parse(&format!("{result} for k in 1.., j in 0..2")) else { continue };
        // A guard that could fail keeps a finite loop from being cut off.
        let finite = Rules::parse(&format!("{result} for k in 1..400, j in 0..2 if 1/k >= 0")).unwrap();
        let position = format!("{} {}", random.u8(..8), random.u8(..3));
        if let Ok(found) = options_of(&endless, &position) {
            assert_eq!(found, options_of(&finite, &position).unwrap(), "{result} at {position}");
            compared += 1;
        }
    }
    assert!(compared > 100, "{compared}");
}

/// Each is listed as a set and as the amount of a move, and compared with a finite set that is long enough.
#[test]
fn endless_sets_that_rise_are_listed() {
    let members = "floor(k*phi) + k; k**k; 3^k - 2^k; 2^(2*k) - 2^k; 2^k - k; 2^(k + 4) - (k + 4)^2; k*k - k + 1; (3*k*k - k)/2; 3*k + k % 2; \
        sum(j*j for j in 1..k); sum(i*j for j in 1..min(k, 9), i in 1..j) + k; k + isqrt(k); (1 if k == 1 else k*k); floor(k*sqrt(2)) + floor(k*sqrt(3)); \
        floor(phi**(2*k)); (k^4 - k^2)/12 + 1; 2^(k - 1)*(2^k - 1); 4*k + (-1)**k; k*bit_length(k); fib(k + 2) - 1; \
        2*k + count(bitand(k, 2^i) > 0 for i in 0..bit_length(k)) % 2; floor(k*sqrt(k)); (10^k - 1)/9; 2*k - k/3; \
        k + count(j in primes for j in 1..k); floor(k*phi^2) - k; max(k*k, 5*k); bitor(2*k, 1); k*(n/50 + 1); \
        10*k + max(digits(k)); 2^(k/2)*(2 + k % 2); 2*fib(k + 2) - fib(k + 1); k*k*k/(k + 1) + 1";
    for member in members.split(';') {
        let expected =
            options(&format!("game g(n); move (n - a) for a in {{{member} for k in 1..300}}"), "200").unwrap();
        for rule in [format!("(n - a) for a in {{{member} for k in 1..}}"), format!("(n - ({member})) for k in 1..")] {
            let found = options(&format!("game g(n); move {rule}"), "200");
            assert_eq!(found.unwrap_or_else(|error| panic!("{rule}\n{error}")), expected, "{rule}");
        }
    }
    for (set, expected) in [
        ("{s from 2 then s*s}", "84 | 96 | 98"),
        ("{s from 30 then 3*s/2}", "0 | 33 | 55 | 70"),
        ("{s from 77 then s + sum(digits(s))}", "4 | 16 | 23"),
        ("{s from n/4 then (s + 1 if s % 2 == 1 else 2*s)}", "48 | 74 | 75"),
        ("{f for (f, i) in {(f, i) from (1, 2) then (f*i, i + 1)}}", "76 | 94 | 98 | 99"),
        ("{c for (c, i) in {(c, i) from (5, 3) then (c*(4*i + 2)/(i + 2), i + 1)}}", "58 | 86 | 95"),
        ("{a for (a, b) in {(a, b) from (1, 4) then (b, 4*b - a)}}", "44 | 85 | 96 | 99"),
    ] {
        assert_eq!(options(&format!("game g(n); move (n - k) for k in {set}"), "100").unwrap(), expected, "{set}");
    }
    assert_eq!(options("game g(n); move (n - a - b) for a in 2.., b in {s from a then 2*s}", "6").unwrap(), "0 | 2");
}

#[test]
fn an_endless_set_is_never_cut_off_on_trust() {
    for (rule, position, words) in [
        ("(k) for k in 0..n-1 if k in {n - 2*j for j in 0..}", "2", "0 follows 2"),
        ("(k) for k in 0..n-1 if k in {s from n then s/2}", "2", "1 follows 2"),
        ("(n - k) for k in {j xor 256 for j in 1..} if k > 0", "5", "0 follows 511"),
        ("(n - k) for k in {(j if j != 9000 else 1) for j in 1..} if k % 2 == 0", "5", "cannot show"),
        ("(n - k) for k in {j xor 2^40 for j in 1..} if k > 0", "5", "cannot show"),
        ("(n - k) for k in {(j if j < 10^9 else 1) for j in 10..}", "5", "cannot show"),
        ("(n - k) for k in {j*(10^9 - j) + 1 for j in 1..}", "5", "cannot show"),
        ("(n - k) for k in {s from 10 then (s + 1) % 10^9}", "5", "cannot show"),
        ("(n - k) for k in {a for a in 1..4 if a in {2*a - j for j in 0..}}", "1", "1 follows 2"),
        ("(n - k) for k in {2*j*j - sum(i % 2 for i in 1..j, l in 1..j) for j in 1..}", "5", "cannot show"),
        ("(n + sum(i for i in 1..k)) for k in 1..", "5", "drives no coordinate"),
        ("(n + isqrt(2^k)) for k in 1..", "5", "drives no coordinate"),
        ("(n - 1) if 3 in {10^6 - j for j in 0..}", "1", "999999 follows"),
        ("(n - a - b) for a in 1.., b in {s from n then s/2}", "4", "give it a bound"),
        ("(n - k*(n*n - 4*n + 5) - k % 2 + k*k*(n - 2)) for k in 1..", "3", "drives no coordinate"),
    ] {
        assert_refused(options(&format!("game g(n); move {rule}"), position), words);
    }
}
