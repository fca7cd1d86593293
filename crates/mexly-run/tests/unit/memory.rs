//! The pool of memory that the games of a sweep share.

use super::*;

#[test]
fn each_game_gets_its_whole_limit_and_together_they_stay_within_the_pool() {
    let (pool, in_use) = (MemoryPool::new(1000, 1000, 8), AtomicU64::new(0));
    let context = Context::default().with_memory_limit(1000);
    let play = |bytes: u64| {
        let (fits, total) = pool.run(&context, |context| {
            let held = if context.check_memory(bytes.into()).is_ok() { bytes } else { 0 };
            let total = in_use.fetch_add(held, Ordering::SeqCst) + held;
            std::thread::sleep(std::time::Duration::from_millis(2));
            in_use.fetch_sub(held, Ordering::SeqCst);
            (held > 0, total)
        });
        assert!(fits == (bytes <= 1000) && total <= 1000, "{bytes} of {total}");
    };
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| [100, 600, 1001, 1000, 130].map(play)))));
}
