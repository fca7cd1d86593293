//! The kernels' arithmetic in machine words, held to exact numbers.

#[path = "../../src/table/batch/arithmetic.rs"]
mod arithmetic;

use mexly_rules::{Function, Operator};

use self::arithmetic::{Divisor, binary, bounds, unary};

fn edgy(random: &mut fastrand::Rng) -> i64 {
    let size = [0, 1, 64, 92, 1 << random.u32(..63), i64::MAX, random.i64(0..1 << 31)][random.usize(..7)];
    (if random.bool() { size } else { -size }).saturating_add(random.i64(-2..=2))
}

#[test]
fn machine_words_agree_with_exact_numbers() {
    use Operator::*;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let [a, b, c, d] = [(); 4].map(|()| edgy(&mut random));
        for operator in
            [Add, Subtract, Multiply, Divide, Remainder, Power, Xor, BitAnd, BitOr, Min, Max, Gcd, Valuation]
        {
            if let Some(result) = binary(operator, a, b) {
                assert_eq!(operator.apply(a.into(), b.into()).ok(), Some(result.into()), "{operator:?} {a} {b}");
            }
            if let Some((least, most)) = bounds(operator, (a.min(c), a.max(c)), (b.min(d), b.max(d))) {
                let result = binary(operator, a.midpoint(c), b).expect("bounded operands cannot fault");
                assert!((least..=most).contains(&result), "{operator:?} {a} {b} {c} {d}");
            }
        }
        for function in [Function::Negate, Function::Abs, Function::Isqrt, Function::BitLength, Function::Fib] {
            if let Some(result) = unary(function, a) {
                assert_eq!(function.apply(a.into()).ok(), Some(result.into()), "{function:?} {a}");
            }
        }
        let (dividend, divisor) = (a & 0x7fff_ffff, (b & 0x7fff_ffff).max(1));
        assert_eq!(Divisor::new(divisor).quotient(dividend), dividend / divisor);
    }
}
