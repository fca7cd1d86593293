//! The passes over a long table stop when they are told to.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mexly::analyze::check_certificate;
use mexly::check::periodic::{HeapNumbers, Measure, PeriodicSequence};
use mexly::{Cause, Context, Result};

type Pass<'a> = &'a dyn Fn(&Context) -> Result<()>;

#[test]
fn every_pass_over_a_period_can_be_cancelled() {
    let cancelled = Context::default().with_cancellation(Arc::new(AtomicBool::new(true)));
    let runs = HeapNumbers::Runs((1..=300_000).map(|end| (end, end as i64 % 2)).collect());
    for table in [HeapNumbers::Bytes([0, 1].repeat(150_000)), runs] {
        let sequence = PeriodicSequence { measure: Measure::Grundy, table, preperiod: 100_000, period: 100_000 };
        let passes: [Pass<'_>; 7] = [
            &|context| sequence.table.repeats(0..100_000, 2, context).map(drop),
            &|context| sequence.table.repeats_from(100_000, 2, context).map(drop),
            &|context| sequence.least(context).map(drop),
            &|context| sequence.digest(context).map(drop),
            &|context| sequence.outcomes(usize::MAX, context).map(drop),
            &|context| sequence.exceptions(1, |_| true, context).map(drop),
            &|context| sequence.periodicity(false, context).map(drop),
        ];
        for (index, pass) in passes.iter().enumerate() {
            assert!(pass(&Context::default()).is_ok(), "{index}");
            assert!(matches!(pass(&cancelled).unwrap_err().cause(), Some(Cause::Cancelled)), "{index}");
        }
    }
}

#[test]
fn a_certificate_is_read_within_the_limits() {
    let long = include_str!("kayles.certificate.json")
        .replace("[]", &format!("[{}[null,\"1\"]]", "[null,\"1\"],".repeat(9999)));
    let cause = |context: Context| check_certificate(&long, "test", &context).err().unwrap().cause().cloned();
    assert!(check_certificate(&long, "test", &Context::default()).is_ok());
    assert!(matches!(cause(Context::default().with_memory_limit(500_000)), Some(Cause::Memory { .. })));
    assert!(matches!(cause(Context::default().with_cancellation(Arc::new(true.into()))), Some(Cause::Cancelled)));
}
