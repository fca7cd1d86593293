//! Seeded random games, in families that between them reach every kernel, and every reason to decline.

use fastrand::Rng;
use mexly_solve::table::{Axis, Region};

pub struct Case {
    pub text: String,
    pub region: Region,
}

#[derive(Debug, Clone, Copy)]
pub enum Family {
    Vectors,
    OneHeap,
    Limited,
    Guarded,
    /// Moves that carry tokens from heap to heap, so that no order of the coordinates suits them.
    Transfers,
    Rows,
    Loopy,
}

pub struct Maker {
    pub random: Rng,
    /// Boards grow with this. At 1 the plain solver takes milliseconds.
    pub scale: u64,
}

const HEAPS: [&str; 3] = ["x", "y", "z"];

impl Maker {
    pub fn case(&mut self, family: Family) -> Case {
        match family {
            Family::Vectors => self.vectors(),
            Family::OneHeap => self.one_heap(),
            Family::Limited => self.limited(),
            Family::Guarded => self.guarded(),
            Family::Transfers => self.transfers(false),
            Family::Rows => self.rows(),
            Family::Loopy => self.transfers(true),
        }
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        let mut text = choices[self.random.usize(..choices.len())].to_owned();
        // `#` is a small positive number, and `@` may be larger.
        while let Some(at) = text.find(['#', '@']) {
            let most = if text[at..].starts_with('#') { 4 } else { 80 * self.scale };
            text.replace_range(at..=at, &self.random.u64(1..=most).to_string());
        }
        text
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn region(&mut self, most: &[u64]) -> Region {
        let axis = |&most: &u64| {
            let last = if self.one_in(12) { self.random.u64(..3) } else { self.random.u64(most / 2..=most) };
            Axis::Range { first: if self.one_in(6) { self.random.u64(..=last) } else { 0 }, last }
        };
        Region { axes: most.iter().map(axis).collect() }
    }

    fn set(&mut self) -> String {
        self.pick(&[
            "1..",
            "#..",
            "1..#",
            "#..@",
            "{#, @, @}",
            "{1..#, @..@, @}",
            "{#, @..}",
            "squares",
            "primes",
            "fibonacci",
            "beatty(phi)",
            "{j^3 for j in 1..}",
            "{#*j for j in 1..}",
            "{j for j in 1.. if j % 5 < #}",
            "{j*j % 97 + 1 for j in 1..@}",
        ])
    }

    /// Conventions, and conditions on the first `heaps` coordinates.
    fn conventions(&mut self, heaps: usize) -> Vec<String> {
        let tests =
            ["A + B <= #", "A == 0", "A == B", "(A*# + B) % 7 == #", "A > B + @", "A in squares", "B % (A - @) == 3"];
        let mut lines = Vec::new();
        for (odds, statement) in [(5, "lose if"), (8, "win if"), (6, "require not")] {
            if self.one_in(odds) {
                let [a, b] = [(); 2].map(|()| HEAPS[self.random.usize(..heaps)]);
                lines.push(format!("{statement} ({})", self.pick(&tests).replace('A', a).replace('B', b)));
            }
        }
        lines.extend(self.one_in(5).then(|| "play misere".to_owned()));
        lines.extend(self.one_in(4).then(|| self.pick(&["block #", "block #", "block @"])));
        lines
    }

    fn game(&mut self, header: &str, moves: Vec<String>, heaps: usize, region: Region) -> Case {
        let lines = [vec![format!("game random({header})")], self.conventions(heaps), moves].concat();
        Case { text: lines.join("\n"), region }
    }

    fn vectors(&mut self) -> Case {
        let heaps = if self.one_in(4) { 3 } else { 2 };
        let mut moves = Vec::new();
        let mut add = |amounts: &[String], loops: &str| {
            let result: Vec<_> =
                HEAPS.iter().zip(amounts).map(|(heap, amount)| format!("{heap} - ({amount})")).collect();
            moves.push(format!("move ({}) {loops}", result.join(", ")));
        };
        for axis in 0..heaps {
            if !self.one_in(5) {
                add(
                    &Vec::from_iter((0..heaps).map(|other| if other == axis { "k" } else { "0" }.to_owned())),
                    "for k in 1..",
                );
            }
        }
        for _ in 0..self.random.usize(1..4) {
            let (parts, loops): (&[&str], _) = match self.random.u32(..8) {
                0..3 => {
                    (&["k", "k", "#*k", "0*k"], self.pick(&["for k in 1..", "for k in 1..", "for k in 1..max(x, y)"]))
                }
                3 => (
                    &["k", "#*k + #", "#"],
                    self.pick(&["for k in 0..", "for k in #.. if k % 2 == 1", "for k in 1..x"]),
                ),
                4 => (&["0", "#", "#", "@"], self.pick(&["", "", "", "if x >= #"])),
                5 => (&["k", "0", "#", "k*k"], format!("for k in {}", self.set())),
                6 => (
                    &["s", "t"],
                    self.pick(&[
                        "for s in 1.., t in s - #..s + # if t >= 1",
                        "for s in 1.., t in 1.. if abs(s - t) < #",
                    ]),
                ),
                _ => (
                    &["s", "t"],
                    self.pick(&["for (s, t) in {(#, #), (#, @), (1, 0)}", "for (s, t) in {(j, j*j) for j in 1..}"]),
                ),
            };
            add(&Vec::from_iter((0..heaps).map(|_| self.pick(parts))), &loops);
        }
        moves.extend(self.one_in(3).then(|| "symmetric x, y".to_owned()));
        let shapes: [&[u64]; 5] = [&[6, 6, 6], &[2, 3, 70], &[15, 15], &[3, 70], &[40, 4]];
        let shape = shapes[if heaps == 3 { self.random.usize(..2) } else { self.random.usize(2..) % 3 + 2 }];
        let scale = if heaps == 3 { self.scale.isqrt() } else { self.scale };
        let region = self.region(&Vec::from_iter(shape.iter().map(|size| size * scale)));
        self.game(&HEAPS[..heaps].join(", "), moves, heaps, region)
    }

    fn one_heap(&mut self) -> Case {
        let count = if self.one_in(3) { 2 } else { 1 };
        let rule = |_| match self.random.u32(..5) {
            0 => self.pick(&[
                "move (a) for a in 0..x - #",
                "move (a) for a in max(0, x - @)..x - 1",
                "move (x - 2*k) for k in 1..x/2",
                "move (x - k) for k in 1..min(x, @)",
                "move (x - k) for k in 1..@ if k < x",
                "move (x - 2^k) for k in 0..",
                "move (x - k) for k in {0, 1} if x > @",
            ]),
            _ => format!(
                "move (x - k) for k in {} {}",
                self.set(),
                self.pick(&["", "", "", "if k % 3 != 0", "if k <= x"])
            ),
        };
        let moves = (0..count).map(rule).collect();
        let region = self.region(&[150 * self.scale]);
        self.game("x", moves, 1, region)
    }

    fn limited(&mut self) -> Case {
        let heaps = if self.one_in(4) { 2 } else { 1 };
        let other = if heaps == 2 { "y, " } else { "" };
        let next = self.pick(&[
            "2*k",
            "k",
            "k + #",
            "#*k - #",
            "3*k/2",
            "min(2*k, x - k)",
            "min(2*k, x)",
            "k % 3 + 1",
            "x / k",
            "#",
        ]);
        let loops = self.pick(&[
            "1..limit",
            "1..limit",
            "#..limit",
            "1..min(x, limit)",
            "1..2*limit",
            "1..limit % 7",
            "1..x if k < limit",
            "1.. if k <= limit",
            "1..limit if k % 3 != 0",
            "1..limit if 6 / (k - @) < 9",
            "0..limit if k + x > @",
        ]);
        let mut moves = vec![format!("move (x - k, {other}{next}) for k in {loops}")];
        moves.extend(self.one_in(5).then(|| self.pick(&[&format!("move (x - #, {other}#)")])));
        moves.extend((heaps == 2).then(|| "symmetric x, y".to_owned()));
        let (size, is_fresh) = (self.scale * if heaps == 2 { 6 } else { 30 }, self.random.bool());
        let mut region = self.region(&vec![if heaps == 2 { size.min(20) } else { size }; heaps + 1]);
        if is_fresh {
            region.axes[heaps] = Axis::Fresh;
        }
        let default = self.pick(&["max(x - 1, 0)", "x - 1", "#"]);
        self.game(&format!("x, {other}limit = {default}"), moves, heaps, region)
    }

    /// Moves with their sides and scores, in one of the ways of playing.
    fn played(&mut self, header: &str, moves: Vec<String>, heaps: usize, region: Region) -> Case {
        let (is_scored, is_partizan) = (self.one_in(5), self.one_in(4));
        let mut dress = |text: String| {
            let Some((result, loops)) = text.split_once('|') else { return text };
            let who = if is_partizan { self.pick(&["left", "right", "move"]) } else { "move".to_owned() };
            let scores = ["score k", "score # - 2*k", "score k*k % 7 - #", "", "score k * 2^(# + 56)"];
            format!("{who} {result} {} {loops}", if is_scored { self.pick(&scores) } else { String::new() })
        };
        let mut moves = Vec::from_iter(moves.into_iter().map(&mut dress));
        if !is_scored && heaps > 0 {
            return self.game(header, moves, heaps, region);
        }
        let plays: &[&str] = match (is_scored, heaps) {
            (true, 0) => &["play scoring", "play scoring; end score sum(h) - #"],
            (true, _) => {
                &["play scoring", "play scoring; end score x + y", "play scoring; end score x; require x != #"]
            }
            _ => &["", "", "", "play misere", "block #", "win if sum(h) == #", "require max(h) - min(h) != #"],
        };
        moves.push(self.pick(plays));
        Case { text: format!("game random({header})\n{}", moves.join("\n")), region }
    }

    fn transfers(&mut self, is_loopy: bool) -> Case {
        let ending = [
            "(x - 2*k, y + k)|for k in S",
            "(x + k, y - k - #)|for k in S",
            "(x - k, y + j)|for k in 2..#+3, j in 1..k - 1",
            "(k, x - k - 1)|for k in 0..x",
            "(y - k, x)|for k in S",
            "(x - k, y - k)|for k in S",
            "(x - k, y)|for k in S",
            "(min(x, k), min(y, k))|for k in 0..max(x, y) - 1",
            "(abs(x - y - k), min(x, y))|for k in 1..x if abs(x - y - k) + min(x, y) < x + y",
            "(x / 2, y + x / 2 - k)|for k in 1..#",
            "(x - k*y, y)|for k in 1.. if y > 0",
            "(k, y)|for k in 0..x - 1 if k < # or k + # > x",
        ];
        let repeating = [
            "(x - k, y + k)|for k in S",
            "(x + k, y - k)|for k in 1..#",
            "(y, x)|for k in {1} if x != y",
            "((x + k) % (# + 6), y)|for k in 1..2 if (x + k) % 7 != 0",
            "(x + k, y)|for k in 1..# if x + k < 9 and (x + y) % 3 > 0",
            "(k, y)|for k in 0..y if k != x",
            "(x, y)|for k in {1} if (x + y) % # == 1 repeats",
        ];
        let mut moves = Vec::new();
        for (forms, count) in [(&ending[..], self.random.usize(1..=3)), (&repeating, 2 * usize::from(is_loopy))] {
            for _ in 0..count {
                let set = if self.random.bool() { "1..".to_owned() } else { self.set() };
                let guard =
                    if self.one_in(5) { format!("if {}", self.condition(&["x", "y", "k"], 2)) } else { String::new() };
                let form = self.pick(forms).replace('S', &set);
                moves.push(if form.contains(" if ") { form } else { format!("{form} {guard}") });
            }
        }
        moves.extend(self.random.bool().then(|| "symmetric x, y".to_owned()));
        let size = if self.one_in(8) { 30 } else { 9 } * self.scale;
        let region = if self.random.bool() { Region::up_to(&[size; 2]) } else { self.region(&[size, 9 * self.scale]) };
        self.played("x, y", moves, 2, region)
    }

    fn rows(&mut self) -> Case {
        let forms = [
            "(take(h, i, k))|for i in 1..len(h), k in S",
            "(take(h, 1, k))|for k in S",
            "(give(take(h, i, k), i - 1, k))|for i in 2..len(h), k in S",
            "(give(take(h, i, k + 1), j, k))|for i in 1..len(h), j in 1..len(h), k in 1..#",
            "(take(take(h, i, k), j, k))|for i in 1..len(h), j in i + 1..len(h), k in S",
            "(take(h, i, k))|for i in 1..len(h), k in 1.. if h[i] == max(h)",
            "(take(h, i, k))|for i in 1..len(h), k in 1..h[i % len(h) + 1]",
            "(take(h, sum(h) % len(h) + 1, k))|for k in S",
            "([max(a - k, 0) for a in h])|for k in 1..max(h)",
            "(take(h, i + 1, k))|for i in 1..len(h), k in 1..# if h[i] > #",
            "(take(h, i, 1))|for i in 1..len(h) if sum(h[j] for j in {i, len(h) + 1 - i}) % 3 > 0",
            "(take(h, i, k))|for i in 1..len(h), k in {i, #, h[1] + 1}",
        ];
        let moves = (0..self.random.usize(1..=2)).map(|_| {
            let set = if self.random.bool() { "1..".to_owned() } else { self.set() };
            self.pick(&forms).replace('S', &set)
        });
        let mut moves = Vec::from_iter(moves);
        moves.extend(self.one_in(3).then(|| "sorted h".to_owned()));
        let lasts: &[u64] =
            [&[30][..], &[9, 9], &[5, 5, 5], &[3, 3, 3, 3], &[2, 6, 3], &[1; 9]][self.random.usize(..6)];
        let region = if self.random.bool() { Region::up_to(lasts) } else { self.region(lasts) };
        if self.one_in(4) {
            let header = format!("h[], limit = {}", self.pick(&["sum(h)", "h[len(h)] - 1", "max(h) % 3"]));
            let moves = moves.iter().map(|text| text.replace(")|", ", min(k, limit))|"));
            let mut moves = Vec::from_iter(moves.filter(|text| text.contains(" k in") || !text.contains('|')));
            moves.push("(take(h, i, k), k + 1)|for i in 1..len(h), k in 1..limit".to_owned());
            let axes = [Axis::Fresh].into_iter().chain(region.axes).collect();
            return self.played(&header, moves, 0, Region { axes });
        }
        self.played("h[]", moves, 0, region)
    }

    fn number(&mut self, names: &[&str], depth: u32) -> String {
        if depth == 0 || self.one_in(5) {
            return if self.one_in(4) { self.pick(&["#", "@"]) } else { self.pick(names) };
        }
        let safe = [
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A xor B)",
            "(A % (# + 1))",
            "(A / #)",
            "(A % (abs(B) + 1))",
            "(-A)",
            "min(A, B)",
            "max(A, B)",
            "gcd(A, B)",
            "bitand(A, B)",
            "bitor(A, B)",
            "isqrt(abs(A))",
            "bit_length(abs(A))",
            "floor(A*phi)",
            "(A^2)",
            "(A if C else B)",
            "(A * 4000000000 * B * 4000000000 % 11)",
            "(A / B if B != 0 else 1)",
            "sum(j for j in digits(abs(A)))",
        ];
        let risky = ["(A / B)", "(A % B)", "isqrt(A)", "valuation(A, # + 1)", "fib(A % 99)", "(2**(A % 70))"];
        let form = if self.one_in(12) { self.pick(&risky) } else { self.pick(&safe) };
        self.complete(&form, names, depth)
    }

    fn condition(&mut self, names: &[&str], depth: u32) -> String {
        let simple = [
            "A % 3 < 2",
            "A < B",
            "A >= B",
            "A != B",
            "A % 2 == 0",
            "A in primes",
            "A not in {#, @..}",
            "A in divisors(x)",
        ];
        let form = if depth > 1 && self.one_in(3) {
            self.pick(&["(C and D)", "(C or D)", "(not C)"])
        } else {
            self.pick(&simple)
        };
        self.complete(&form, names, depth.max(1))
    }

    fn complete(&mut self, form: &str, names: &[&str], depth: u32) -> String {
        let mut text = form.to_owned();
        for hole in ['A', 'B', 'C', 'D'].into_iter().filter(|&hole| form.contains(hole)) {
            let filling = if hole < 'C' { self.number(names, depth - 1) } else { self.condition(names, depth - 1) };
            text = text.replace(hole, &filling).replace("j for j", &format!("j{depth} for j{depth}"));
        }
        text
    }

    fn guarded(&mut self) -> Case {
        let heaps = self.random.usize(1..=2);
        let (is_scored, is_partizan, splits) = (self.one_in(6), self.one_in(5), self.one_in(6));
        let mut moves = Vec::new();
        for _ in 0..self.random.usize(1..=3) {
            let names = [&HEAPS[..heaps], &["k"]].concat();
            let set = if self.random.bool() {
                self.set()
            } else {
                self.pick(&["1..x", "1..x/2", "divisors(x)", "{1, x/# + 1}", "1..#", "1..min(# + 5, x)"])
            };
            let first = self.pick(&["x - k", "x - k", "x - #*k", "x - k*k", "x - k*(Y + 1)", "x - k*Y", "x - 1 - k/2"]);
            let second = self.pick(&["y", "y", "y - k", "y / 2", "(y + k) % 5", "y + 1", "y + k", "k - 1"]);
            let mut result = match heaps {
                1 => format!("({})", first.replace('Y', "x % 3")),
                _ if self.one_in(4) => "(x, y - k*(x + 1))".to_owned(),
                _ => format!("({}, {second})", first.replace('Y', "y")),
            };
            if splits && !is_scored {
                let part = if heaps == 1 { "(k - 1)" } else { "(min(k, x) - 1, y)" };
                result += &self.pick(&[" + P", " + P", " + 2*P", " + P + P"]).replace('P', part);
            }
            let who = if is_partizan { self.pick(&["left", "right", "move"]) } else { "move".to_owned() };
            let score = if is_scored { format!("score {}", self.number(&names, 1)) } else { String::new() };
            let guard = match self.random.u32(..4) {
                0 => String::new(),
                1 => self.pick(&["if x - k >= 1", "if 2*k < x and x > 3", "if x == 3*k", "if x % 2 == 0"]),
                _ => format!("if {}", self.condition(&names, 3)),
            };
            let inner = self.pick(&["", "", "", "", ", i in 0..k % 3", ", i in {1, 2}"]);
            moves.push(format!("{who} {result} {score} for k in {set}{inner} {guard}"));
        }

        let size = if splits { 9 } else { 12 * self.scale.isqrt() };
        let region = if heaps == 1 {
            self.region(&[size * if splits { 5 } else { 25 }])
        } else {
            self.region(&[size, size / 2])
        };
        let header = HEAPS[..heaps].join(", ");
        if is_scored {
            moves.push(self.pick(&[
                "play scoring",
                "play scoring; end score x",
                "play scoring; lose if x == #",
                "play scoring; require x != #",
            ]));
            return Case { text: format!("game random({header})\n{}", moves.join("\n")), region };
        }
        moves.extend(
            (is_partizan && self.one_in(3)).then(|| self.pick(&["left wins if x == #", "right wins if x % 9 == #"])),
        );
        self.game(&header, moves, heaps, region)
    }
}
