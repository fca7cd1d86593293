//! Searches for forms that stop and go on, and saved states that are not what they should be.

use std::io::{self, Cursor, Read, Write};
use std::sync::{Arc, Mutex};

use mexly_context::{Cause, Checkpoint, Context, Error, Result, Work};
use mexly_rules::{Position, Rules, Sum};
use mexly_solve::search::{Checkpointed, Resumable};
use mexly_solve::values::FormSearch;

/// Heaps filled in order, a general search, sums, play that may repeat, and scores.
const GAMES: [&str; 5] = [
    "game g(n); left (n - k) for k in {1, 3, 7}; right (n - k) for k in {2, 4, 5}",
    "game g(n); left (n - k) for k in {1, 4} if n % 3 > 0; right (n/2) if n > 0; right (n - 3)",
    "game g(n); left (n - 2); right (1) + (n - 4); move (n - 5)",
    "game g(n); left (n - 2); right (n - 4); right (n + 2) if n == 9",
    "game g(n); play scoring; left (n - 2) score 1; right (n - 3) score 2; end score n - 1",
];

#[derive(Default)]
struct InMemory(Mutex<Option<Vec<u8>>>);

impl Checkpoint for InMemory {
    fn name(&self) -> String {
        "memory".to_owned()
    }

    fn subjects(&self) -> Vec<String> {
        unreachable!("a search knows its subject")
    }

    fn claim(&self, _: Vec<u8>, _: Option<Vec<String>>) -> bool {
        unreachable!("a search is handed a checkpoint that is claimed already")
    }

    fn load(&self, _: &str) -> Result<Option<Box<dyn Read + '_>>> {
        Ok(self.0.lock().unwrap().clone().map(|state| Box::new(Cursor::new(state)) as _))
    }

    fn is_due(&self) -> bool {
        false
    }

    fn save(&self, _: &str, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        let mut state = Vec::new();
        write(&mut state).unwrap();
        *self.0.lock().unwrap() = Some(state);
    }
}

/// Every kind of form of the heaps below `end`, and how much had to be searched for them.
fn table(rules: &Rules, end: u32, context: &Context) -> Result<(Vec<Option<String>>, u64)> {
    Checkpointed::run(FormSearch::default(), context, |kept| {
        let (mut rows, before) = (Vec::new(), kept.ask(|search, _| Ok(search.progress()))?);
        for sum in (0..end).map(|heap| Sum::from(Position::from_iter([heap.into()]))) {
            let forms = kept.ask(|search, context| {
                search.set_context(context);
                let FormSearch { valuer, values, forms } = search;
                Ok([
                    valuer.value(rules, &sum, values)?.map(|value| values.export(value)).transpose()?,
                    valuer.reduced(rules, &sum, values)?.map(|value| values.export(value)).transpose()?,
                    valuer.form(rules, &sum, forms)?.map(|form| forms.export(form)).transpose()?,
                ])
            })?;
            rows.extend(forms.map(|form| form.map(|form| form.to_string())));
        }
        Ok((rows, kept.ask(|search, _| Ok(search.progress()))? - before))
    })
}

#[test]
fn a_search_that_is_stopped_many_times_finds_the_same_forms() {
    for text in GAMES {
        let (rules, whole) = (Rules::parse(text).unwrap(), Context::default().with_work_limit(Work::UNLIMITED));
        let (expected, all) = table(&rules, 40, &whole).unwrap();
        let kept = Context::default().with_checkpoint(Arc::new(InMemory::default()));
        let mut stops = 0;
        let (rows, searched) = loop {
            match table(&rules, 40, &kept.clone().with_work_limit(whole.work_spent() / 64 * (stops + 1))) {
                Err(error) if error.cause() == Some(&Cause::Effort) => stops += 1,
                result => break result.unwrap(),
            }
        };
        assert!(rows == expected && stops >= 5 && searched < all / 2, "{text}: {stops} stops, {searched} of {all}");
        assert!(table(&rules, 40, &kept).unwrap() == (expected, 0), "{text}");
    }
}

#[test]
fn an_altered_state_is_refused_or_used_without_a_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(2), 0);
    for text in GAMES {
        let (rules, file) = (Rules::parse(text).unwrap(), Arc::new(InMemory::default()));
        let context = Context::default().with_memory_limit(50_000_000).with_checkpoint(file.clone());
        table(&rules, 12, &context).unwrap();
        let sound = file.0.lock().unwrap().clone().unwrap();
        for round in 0..600 {
            let (mut state, is_cut) = (sound.clone(), round % 10 == 0);
            for _ in 0..random.u8(1..3) {
                let place = random.usize(..state.len());
                state[place] = if random.bool() { 2 * random.u8(..12) } else { random.u8(..) };
            }
            *file.0.lock().unwrap() = Some(if is_cut { sound[..random.usize(..sound.len())].to_vec() } else { state });
            let result = table(&rules, 18, &context.clone().with_work_limit(Work::millis(50)));
            let is_refused = matches!(&result, Err(Error::Input(bad)) if bad.message.contains("is damaged"));
            assert!(is_refused || !is_cut, "{text}");
            refused += usize::from(is_refused);
        }
    }
    assert!((1000..2900).contains(&refused), "{refused}");
}
