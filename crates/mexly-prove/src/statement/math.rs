//! Pieces of a LaTeX formula, with enough known of their width that a line can always break in time.

use std::fmt::{self, Display};
use std::ops::{Add, Range};

use mexly_context::latex_name;

/// Widths are in digits, of which a line has about 69. No unbroken stretch is wider than this.
const WIDEST_STRETCH: usize = 40;
/// Of one piece of a long number or name, and of what stands in an exponent or under a root.
const WIDEST_PIECE: usize = 19;
/// A shorter run of numbers is listed in full.
const SHORTEST_DOTTED: u64 = 6;

#[derive(Clone)]
struct MathPiece {
    latex: String,
    width: usize,
    after: Break,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Break {
    IfNeeded,
    /// TeX breaks here only if it is told to.
    Welcome,
    /// TeX breaks after an operator by itself.
    Natural,
}

/// Displays between dollar signs.
#[derive(Clone, Default)]
pub struct Math(Vec<MathPiece>);

impl Math {
    fn piece(latex: impl Into<String>, width: usize, after: Break) -> Self {
        Self(vec![MathPiece { latex: latex.into(), width, after }])
    }

    /// A bracket or a letter.
    pub fn symbol(latex: &str) -> Self {
        Self::piece(latex, 2, Break::IfNeeded)
    }

    pub fn operator(latex: &str) -> Self {
        Self::piece(format!(" {latex} "), if latex == r"\bmod" { 6 } else { 3 }, Break::Natural)
    }

    pub fn words(words: &str) -> Self {
        Self::piece(format!(r"\text{{{words}}}"), words.len(), Break::Welcome)
    }

    pub fn modulo(modulus: &Self) -> Self {
        Self::piece(format!(r" \pmod{{{}}}", modulus.bare()), 8 + modulus.width(), Break::IfNeeded)
    }

    /// The name of a built-in function.
    pub fn function(name: &str) -> Self {
        Self::piece(format!(r"\operatorname{{{}}}", latex_name(name)), name.len() + 1, Break::IfNeeded)
    }

    pub fn number(number: impl Display) -> Self {
        let digits = number.to_string();
        let piece = |digits: &[u8]| Self::piece(String::from_utf8_lossy(digits), digits.len(), Break::IfNeeded);
        Self::joined(digits.as_bytes().chunks(WIDEST_PIECE).map(piece), &Self::default())
    }

    /// One of the user's names. The golden ratio's letters are marked, so that they are not taken for it.
    pub fn name(name: &str) -> Self {
        // A row that is written out has coordinates such as `h[1]` and `len(h)`.
        if let Some((row, index)) = name.strip_suffix(']').and_then(|name| name.split_once('[')) {
            return Self::name(row).lowered(&Self::number(index));
        } else if let Some((function, row)) = name.strip_suffix(')').and_then(|name| name.split_once('(')) {
            return Self::function(function) + Self::name(row).bracketed();
        }
        match name {
            "φ" | "ϕ" => return Self::symbol(&format!(r"\underline{{{}}}", latex_name(name))),
            _ if matches!(name.as_bytes(), [only] if only.is_ascii_alphabetic()) => return Self::symbol(name),
            _ => {}
        }
        // A letter that no font has is spelled as its number.
        let (letters, each) = (Vec::from_iter(name.chars()), if name.is_ascii() { 2 } else { 9 });
        let piece = |letters: &[char]| {
            let latex = format!(r"\textit{{{}}}", latex_name(&String::from_iter(letters)));
            Self::piece(latex, letters.len() * each, Break::IfNeeded)
        };
        Self::joined(letters.chunks(WIDEST_PIECE / each).map(piece), &Self::default())
    }

    /// Consecutive numbers. Dots follow two of them, so that their step is never read from the numbers before.
    pub fn run(run: &Range<u64>) -> Self {
        if run.end - run.start < SHORTEST_DOTTED {
            return Self::listed(run.clone().map(Self::number));
        }
        let [first, second, last] = [run.start, run.start + 1, run.end - 1].map(Self::number);
        Self::listed([first, second, Self::symbol(r"\dots"), last])
    }

    pub fn joined(items: impl IntoIterator<Item = Self>, link: &Self) -> Self {
        items.into_iter().reduce(|all, item| all + link.clone() + item).unwrap_or_default()
    }

    pub fn listed(items: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(items, &Self::piece(", ", 1, Break::Welcome))
    }

    /// The only item, or all in brackets.
    pub fn tuple(items: impl ExactSizeIterator<Item = Self>) -> Self {
        if items.len() == 1 { Self::listed(items) } else { Self::listed(items).bracketed() }
    }

    pub fn between(self, open: &str, close: &str) -> Self {
        Self::symbol(open) + self + Self::symbol(close)
    }

    pub fn bracketed(self) -> Self {
        self.between("(", ")")
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|piece| piece.width).sum()
    }

    /// Whether it may stand where no line can break.
    pub fn is_narrow(&self) -> bool {
        self.width() <= WIDEST_PIECE
    }

    pub fn raised(self, exponent: &Self) -> Self {
        self.with_script('^', exponent)
    }

    pub fn lowered(self, index: &Self) -> Self {
        self.with_script('_', index)
    }

    fn with_script(mut self, sign: char, script: &Self) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.latex += &format!("{sign}{{{}}}", script.bare());
            last.width += script.width();
        }
        self
    }

    pub fn root(&self) -> Self {
        Self::piece(format!(r"\sqrt{{{}}}", self.bare()), self.width() + 2, Break::IfNeeded)
    }

    /// Without dollar signs.
    pub fn bare(&self) -> String {
        let is_long = self.width() > WIDEST_STRETCH;
        let (mut text, mut stretch, mut line_start, mut before) = (String::new(), 0, 0, Break::Natural);
        for MathPiece { latex, width, after } in &self.0 {
            if is_long && (before != Break::IfNeeded || stretch + width > WIDEST_STRETCH) {
                text += if before == Break::Natural { "" } else { r"\allowbreak " };
                stretch = 0;
                // TeX reads a line at a time, into a buffer of fixed size.
                if text.len() > line_start + 80 {
                    text.truncate(text.trim_end().len());
                    text.push('\n');
                    line_start = text.len();
                }
            }
            let ends_in_command = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).ends_with('\\');
            if ends_in_command && latex.starts_with(char::is_alphanumeric) {
                text.push(' ');
            }
            text += latex;
            (stretch, before) = (stretch + width, *after);
        }
        text
    }
}

impl Add for Math {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl Display for Math {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "${}$", self.bare())
    }
}
