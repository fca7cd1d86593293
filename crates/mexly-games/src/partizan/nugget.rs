//! The reduced canonical form of a Golden Nugget heap of any size, and the heaps that have a given form.
//!
//! A is the lower Wythoff sequence and B the upper. Fibonacci numbers have F(1) = F(2) = 1.

use mexly_context::{ByPlayer, Context, Error, Player, Result};
use mexly_numbers::dyadic::Dyadic;
use mexly_numbers::fibonacci::fibonacci;
use mexly_numbers::integer::bit_length;
use mexly_numbers::ops::BitTest;
use mexly_numbers::{Int, Quadratic};
use mexly_rules::Sum;
use mexly_values::calculator::{Function, Item, Workspace};
use mexly_values::{Value, Values};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Nugget {
    /// Exactly this number, which is below 1.
    Number(Dyadic),
    /// 1 plus an infinitesimal, which is 0 only for the heap 1.
    NearOne,
    /// `{1|s(n)}` plus an infinitesimal.
    Switch(usize),
}

/// The greedy digits of a heap in the weights 1, 3, 8, 21, ..., lowest first. Each is 0, 1 or 2.
pub fn ternary_digits(heap: &Int, context: &Context) -> Result<Vec<u8>> {
    // A weight is more than 2^(4/3) times the one before.
    let count = bit_length(heap) * 3 / 4 + 1;
    let (mut weight, mut above) = (fibonacci(2 * count), fibonacci(2 * count + 2));
    let (mut rest, mut digits, mut ticker) = (heap.clone(), vec![0; count], context.ticker());
    for digit in digits.iter_mut().rev() {
        ticker.tick()?;
        while rest >= weight {
            rest -= &weight;
            *digit += 1;
        }
        above = &weight * 3 - above;
        std::mem::swap(&mut weight, &mut above);
    }
    digits.truncate(digits.iter().rposition(|&digit| digit > 0).map_or(0, |top| top + 1));
    Ok(digits)
}

/// s(n) = 2/3 * (1 - 1/4^n): 0, 1/2, 5/8, 21/32, ...
pub fn right_stop(n: usize) -> Dyadic {
    Dyadic::new(((Int::ONE << (2 * n)) - 1) / 3 * 2, 2 * n)
}

/// The bits after the point of a heap that is a number, one group for each digit after the lowest.
pub fn bit_groups(digits: &[u8]) -> impl Iterator<Item = &'static str> {
    digits.iter().skip(1).scan(false, |after_two, &digit| {
        *after_two = digit == 2 || digit == 1 && *after_two;
        Some(["0", if *after_two { "1" } else { "10" }, "11"][usize::from(digit)])
    })
}

fn lower(index: &Int) -> Int {
    Quadratic::phi().floor_times(index)
}

impl Nugget {
    pub fn of_heap(heap: &Int, context: &Context) -> Result<Self> {
        ternary_digits(heap, context).map(|digits| Self::of_digits(&digits))
    }

    pub fn of_digits(digits: &[u8]) -> Self {
        let after_ones = |from: usize| (from..).find(|&place| digits.get(place) != Some(&1)).unwrap_or(from);
        if digits.first().is_some_and(|&lowest| lowest > 0) {
            return if digits.get(after_ones(0)) == Some(&2) { Self::Switch(0) } else { Self::NearOne };
        }
        let end = after_ones(1);
        if digits.get(end) == Some(&0) {
            return Self::Switch(end);
        }
        let bits: String = bit_groups(digits).collect();
        Self::Number(Dyadic::new(Int::from_str_radix(&bits, 2).unwrap_or_default(), bits.len()))
    }

    /// `None` if no heap has this reduced form.
    pub fn of_value(value: Value, values: &mut Values) -> Result<Option<Self>> {
        let low = values.stop(value, Player::Right).clone();
        let n = low.exponent().div_ceil(2);
        let is_heap = low == right_stop(n) || &low * &Int::from(3) > 2.into() && low < 1.into();
        let candidate = match low {
            _ if values.is_hot(value) => Self::Switch(n),
            low if low == 1.into() => Self::NearOne,
            low if is_heap => Self::Number(low),
            _ => return Ok(None),
        };
        Ok((candidate.reduced_form(values)? == value).then_some(candidate))
    }

    pub fn reduced_form(&self, values: &mut Values) -> Result<Value> {
        match self {
            Self::Number(number) => values.number(number.clone()),
            Self::NearOne => values.number(1.into()),
            Self::Switch(n) => {
                let (one, low) = (values.number(1.into())?, values.number(right_stop(*n))?);
                values.game(ByPlayer([&[one], &[low]]))
            }
        }
    }

    /// The heap with this form that comes at `place`, counted from 1.
    pub fn heap(&self, place: &Int, context: &Context) -> Result<Int> {
        match self {
            _ if *place < Int::ONE => Err(Error::input("the heaps with a reduced form are counted from 1")),
            Self::Number(_) if !place.is_one() => Err(Error::input("only one heap has this value")),
            Self::Number(number) => heap_of_number(number, context),
            Self::NearOne => Ok(lower(&(lower(&(place - 1)) + place - 1)) + 1),
            Self::Switch(n) => {
                let [odd, even, next] = [1, 2, 3].map(|step| fibonacci(2 * n + step));
                Ok(even * lower(place) + odd * place + next - 2)
            }
        }
    }
}

/// The form of each part of a sum.
pub fn of_sum(sum: &Sum, context: &Context) -> Result<Vec<Nugget>> {
    sum.parts.iter().map(|part| Nugget::of_heap(&part.position[0], context)).collect()
}

/// Whether every heap is known to equal its form.
pub fn are_exact(sum: &Sum, forms: &[Nugget]) -> bool {
    sum.parts.iter().zip(forms).all(|(part, form)| matches!(form, Nugget::Number(_)) || part.position[0].is_one())
}

pub fn reduced_sum(sum: &Sum, forms: &[Nugget], values: &mut Values) -> Result<Value> {
    sum.parts.iter().zip(forms).try_fold(values.zero()?, |total, (part, form)| {
        let all = form.reduced_form(values).and_then(|one| values.multiple(one, &part.copies.into()))?;
        values.sum(total, all).and_then(|sum| values.reduced(sum))
    })
}

/// Which of the heaps that reduce to `{1|s(n)}` this one is, counted from 1.
pub fn place_among_switches(heap: &Int, n: usize) -> Int {
    // The heap is B applied n + 1 times to its place, plus F(2n + 3) - 2, and that map has determinant 1.
    let next = fibonacci(2 * n + 3);
    let image = heap - &next + 2;
    next * &image - fibonacci(2 * n + 2) * lower(&image)
}

/// Each bit that is set adds a weight. The weight moves on after every bit, except after the pair 01.
fn heap_of_number(number: &Dyadic, context: &Context) -> Result<Int> {
    let (mut below, mut weight, mut heap) = (Int::ONE, Int::from(3), Int::ZERO);
    let (mut before, mut ticker) = (false, context.ticker());
    for bit in (0..number.exponent()).rev().map(|place| number.numerator().bit(place)) {
        ticker.tick()?;
        if bit {
            heap += &weight;
        }
        if before || !bit {
            below = &weight * 3 - below;
            std::mem::swap(&mut below, &mut weight);
        }
        before = bit;
    }
    Ok(heap)
}

/// The calculator's functions that belong to games of the catalog.
pub const FUNCTIONS: &[Function] = &[
    Function::new("nugget_heap(G)", "the least Golden Nugget heap with this reduced form", |workspace, arguments| {
        nugget_heap(workspace, &arguments[0], &Int::ONE)
    }),
    Function::new("nugget_heap(G, i)", "the i-th such heap", |workspace, arguments| {
        workspace.integer(&arguments[1]).and_then(|place| nugget_heap(workspace, &arguments[0], &place))
    }),
];

fn nugget_heap(workspace: &mut Workspace, form: &Item, place: &Int) -> Result<Item> {
    let form = workspace.reduced_value(form)?;
    let nugget = Nugget::of_value(form, &mut workspace.values)?.ok_or_else(|| {
        Error::input("no Golden Nugget heap has this reduced form")
            .help("the forms are 1, the numbers between 2/3 and 1, and s and {1|s} for s = 0, 1/2, 5/8, 21/32, ...")
    })?;
    nugget.heap(place, workspace.values.context()).map(Item::from)
}
