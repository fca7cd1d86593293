use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use mexly_check::layers::LayerClaim;
use mexly_context::{Cause, Checkpoint, Context, Progress, Result};
use mexly_prove::layers::{LayerRange, Survey, for_each_p_position};

use super::survey;

const THREE_HEAPS: &str = "layers of N-heap Wythoff on 3 heaps";

/// Keeps every save, with its subject.
#[derive(Default)]
struct Saves {
    all: Mutex<Vec<(String, Vec<u8>)>>,
    is_always_due: bool,
}

impl Saves {
    fn holding(subject: &str, state: &[u8]) -> Arc<Self> {
        Arc::new(Self { all: Mutex::new(vec![(subject.into(), state.into())]), is_always_due: false })
    }

    fn all(&self) -> Vec<(String, Vec<u8>)> {
        self.all.lock().unwrap().clone()
    }

    fn latest(&self) -> Vec<u8> {
        self.all().pop().unwrap().1
    }
}

impl Checkpoint for Saves {
    fn name(&self) -> String {
        "memory".into()
    }

    fn subjects(&self) -> Vec<String> {
        self.all().into_iter().map(|(subject, _)| subject).collect()
    }

    fn claim(&self, _: Vec<u8>, _: Option<Vec<String>>) -> bool {
        unreachable!("the layers are handed a checkpoint that is claimed already")
    }

    fn load(&self, subject: &str) -> Result<Option<Box<dyn Read + '_>>> {
        let latest = self.all().into_iter().rfind(|(saved, _)| saved == subject);
        Ok(latest.map(|(_, state)| Box::new(io::Cursor::new(state)) as _))
    }

    fn is_due(&self) -> bool {
        self.is_always_due
    }

    fn save(&self, subject: &str, state: &dyn Fn(&mut dyn Write) -> io::Result<()>) {
        let mut bytes = Vec::new();
        state(&mut bytes).unwrap();
        self.all.lock().unwrap().push((subject.into(), bytes));
    }
}

/// Cancels the work after so many reports of progress.
struct Fuse(AtomicU64, Arc<AtomicBool>);

impl Progress for Fuse {
    fn update(&self, _: &str, _: u64, _: Option<u64>) {
        self.1.fetch_or(self.0.fetch_sub(1, Relaxed) == 0, Relaxed);
    }
}

fn context(saves: &Arc<Saves>, reports: u64) -> Context {
    let flag = Arc::<AtomicBool>::default();
    let fuse = Arc::new(Fuse(reports.into(), flag.clone()));
    Context::default().with_checkpoint(saves.clone()).with_cancellation(flag).with_progress(fuse)
}

fn prove(heaps: usize, largest: u32, saves: &Arc<Saves>, reports: u64) -> Result<Vec<LayerClaim>> {
    Survey::run(LayerRange { heaps, largest, last_row: None }, &context(saves, reports)).map(|survey| survey.proved)
}

fn finish(heaps: usize, largest: u32, saves: &Arc<Saves>) -> Vec<LayerClaim> {
    prove(heaps, largest, saves, u64::MAX).unwrap()
}

#[test]
fn runs_stopped_at_random_end_with_the_same_proof_and_the_same_state() {
    let mut random = fastrand::Rng::with_seed(1);
    for (heaps, largest) in [(3, 30), (4, 6)] {
        let (unbroken, saves) = (Arc::default(), Arc::default());
        assert_eq!(finish(heaps, largest, &unbroken), survey(heaps, largest).proved);
        let (mut reports, mut stops) = (0, 0);
        let proved = loop {
            reports += random.u64(..400);
            match prove(heaps, largest, &saves, reports) {
                Ok(proved) => break proved,
                Err(error) => assert!(error.cause() == Some(&Cause::Cancelled) && error.to_string().contains("resume")),
            }
            stops += 1;
        };
        assert!(stops > 5, "{stops}");
        assert_eq!((proved, saves.latest()), (survey(heaps, largest).proved, unbroken.latest()));
    }
}

#[test]
fn a_run_killed_after_any_save_resumes() {
    let saves = Arc::new(Saves { is_always_due: true, ..Saves::default() });
    let expected = finish(3, 9, &saves);
    assert!(saves.all().len() > 100);
    for (subject, state) in saves.all() {
        let resumed = Saves::holding(&subject, &state);
        assert_eq!((&finish(3, 9, &resumed), resumed.latest()), (&expected, saves.latest()));
    }
}

#[test]
fn more_layers_extend_a_checkpoint_and_fewer_leave_it_alone() {
    for heaps in [3, 4] {
        let saves = Arc::default();
        for (largest, count) in [(2, 1), (5, 2), (3, 2), (5, 2)] {
            assert_eq!(finish(heaps, largest, &saves), survey(heaps, largest).proved);
            assert_eq!(saves.all().len(), count);
        }
        assert!(prove(7 - heaps, 2, &saves, u64::MAX).unwrap_err().to_string().contains("left untouched"));
        assert_eq!(saves.all().len(), 2);
    }
}

#[test]
fn a_stored_state_still_resumes() {
    let saves = Saves::holding(THREE_HEAPS, include_bytes!("state-1.bin"));
    assert_eq!(finish(3, 6, &saves), survey(3, 6).proved);
    assert_eq!(saves.all().len(), 1, "those layers are complete in the sample");
    assert_eq!(finish(3, 9, &saves), survey(3, 9).proved);
}

/// The checksum of a file would catch these. Without it, they are refused or give claims for the checker to judge.
#[test]
fn altered_states_cause_no_panic() {
    let (mut random, sound) = (fastrand::Rng::with_seed(2), include_bytes!("state-1.bin"));
    let (mut refused, mut misled, expected) = (0, 0, survey(3, 7).proved);
    for _ in 0..400 {
        let mut state = sound.to_vec();
        state[random.usize(..sound.len())] = random.u8(..) >> random.u32(..5);
        state.truncate(random.usize(..10 * sound.len()));
        let saves = Saves::holding(THREE_HEAPS, &state);
        match prove(3, 7, &saves, 3000) {
            Ok(proved) => misled += usize::from(proved != expected),
            Err(error) if error.cause() == Some(&Cause::Cancelled) => {}
            Err(_) => {
                assert_eq!(saves.all().len(), 1);
                refused += 1;
            }
        }
    }
    assert!(refused > 50 && misled > 50, "{refused}, {misled}");
}

fn list(lasts: &[u64], context: &Context) -> Result<Vec<Vec<u64>>> {
    let mut positions = Vec::new();
    for_each_p_position(lasts, context, |heaps| positions.push(heaps.to_vec())).map(|()| positions)
}

#[test]
fn proved_layers_serve_tables_and_are_not_disturbed_by_them() {
    let mut random = fastrand::Rng::with_seed(4);
    for (bounds, largest) in [(&[20, 600, 900][..], 20), (&[4, 200, 5, 300], 5)] {
        let (saves, heaps) = (Arc::default(), bounds.len());
        for round in 0..24 {
            let lasts: Vec<u64> = bounds.iter().map(|&bound| random.u64(..=bound)).collect();
            // The proof is stopped part way at first, and complete in the second half.
            let reports = if round < 12 { random.u64(..60 * round + 1) } else { u64::MAX };
            assert!(
                prove(heaps, largest, &saves, reports).is_ok_and(|proved| proved == survey(heaps, largest).proved)
                    || round < 12
            );
            assert_eq!(list(&lasts, &context(&saves, u64::MAX)).unwrap(), list(&lasts, &Context::default()).unwrap());
        }
        // Rows this far out lie past every proof.
        let (proved, bounds) = (Arc::default(), &Vec::from_iter(bounds.iter().map(|&n| if n > 20 { 5000 } else { n })));
        finish(heaps, largest, &proved);
        assert_eq!(list(bounds, &context(&proved, u64::MAX)).unwrap(), list(bounds, &Context::default()).unwrap());
        assert_eq!(proved.all().len(), 1, "the table computed a layer again");
    }
}

#[test]
fn tables_of_any_size_share_a_checkpoint() {
    let mut random = fastrand::Rng::with_seed(3);
    for bounds in [&[20, 600, 900][..], &[4, 200, 5, 300]] {
        let (saves, mut stops) = (Arc::default(), 0);
        for _ in 0..25 {
            let lasts: Vec<u64> = bounds.iter().map(|&bound| random.u64(..=bound)).collect();
            stops += usize::from(list(&lasts, &context(&saves, random.u64(..400))).is_err());
            assert_eq!(list(&lasts, &context(&saves, u64::MAX)).unwrap(), list(&lasts, &Context::default()).unwrap());
        }
        assert!(stops > 3 && saves.all().len() > 3);
    }
}
