//! Runs a program as x86-64 machine code.
#![allow(unsafe_code)]

mod allocation;
mod assembler;
mod frame;
mod translate;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use memmap2::{Mmap, MmapMut};
use mexly_context::{Context, VectorWidth};

use self::frame::{Field, FrameLayout};
use self::translate::{STOPS, translate};
use crate::listing::Head;
use crate::program::{Output, Program, Stop};
use crate::routines::Host;

/// Its memory can be run, and no longer written.
pub(crate) struct MachineCode {
    code: Mmap,
    layout: FrameLayout,
}

/// What the callback needs of the run that is under way.
struct Caller<'h, 'a> {
    host: &'h mut Host<'a>,
    frame: *mut i64,
    layout: FrameLayout,
    /// A panic cannot pass through machine code, so it waits here while that stops at a fault.
    panic: Option<Box<dyn Any + Send>>,
}

#[repr(C)]
struct Reply {
    result: i64,
    is_sound: u64,
}

impl MachineCode {
    pub fn new(program: &Program, context: &Context) -> Option<Self> {
        let bytes = (context.vector_width() > VectorWidth::Portable).then(|| translate(program))?;
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory[..bytes.len()].copy_from_slice(&bytes);
        Some(Self { code: memory.make_exec().ok()?, layout: FrameLayout::of(program) })
    }

    #[inline(always)]
    pub fn run(&self, frame: &mut Vec<i64>, output: &mut Output<'_>, host: &mut Host<'_>) -> Stop {
        let layout = self.layout;
        if frame.len() < layout.len() {
            frame.resize(layout.len(), 0);
        }
        let heads = output.heads[output.heads_len..].as_mut_ptr_range();
        if heads.is_empty() {
            return Stop::Done;
        }
        for (field, word) in [
            (Field::Words, output.words.as_mut_ptr().expose_provenance()),
            (Field::WordsLen, output.words_len),
            (Field::WordsRoom, output.words.len()),
            (Field::Runs, output.runs.as_mut_ptr().expose_provenance()),
            (Field::RunsLen, output.runs_len),
            (Field::RunsRoom, output.runs.len()),
            (Field::NextHead, heads.start.expose_provenance()),
            (Field::HeadsEnd, heads.end.addr()),
            (Field::TurnsLeft, output.turns_left as usize),
            (Field::Callback, (callback as *const ()).expose_provenance()),
        ] {
            frame[layout.field(field)] = word as i64;
        }
        note_lists(frame, layout, host);
        let words = frame.as_mut_ptr();
        let mut caller = Caller { host, frame: words, layout, panic: None };
        // SAFETY: `translate` wrote this memory as such a function. It touches only the frame, which is long enough,
        // and the buffers that the frame names, within their lengths. All of those are borrowed until it returns.
        let stop = unsafe {
            words.add(layout.field(Field::Caller)).write((&raw mut caller).expose_provenance() as i64);
            let function: extern "sysv64" fn(*mut i64) -> usize = std::mem::transmute(self.code.as_ptr());
            function(words)
        };
        if let Some(panic) = caller.panic {
            resume_unwind(panic);
        }
        let field = |field| frame[layout.field(field)] as usize;
        output.heads_len += (field(Field::NextHead) - heads.start.addr()) / size_of::<Head>();
        (output.words_len, output.runs_len) = (field(Field::WordsLen), field(Field::RunsLen));
        output.turns_left = field(Field::TurnsLeft) as u64;
        STOPS[stop]
    }
}

#[inline(always)]
fn note_lists(frame: &mut [i64], layout: FrameLayout, host: &Host<'_>) {
    for list in 0..layout.lists {
        frame[layout.list(list)] = host.list(list).as_ptr().expose_provenance() as i64;
        frame[layout.list(list) + 1] = host.list(list).len() as i64;
    }
}

extern "sysv64" fn callback(caller: &mut Caller<'_, '_>, routine: usize, arguments: usize) -> Reply {
    let layout = caller.layout;
    // SAFETY: the frame is this long, and its only other user is the machine code, which waits for this call.
    let frame = unsafe { std::slice::from_raw_parts_mut(caller.frame, layout.len()) };
    let call = AssertUnwindSafe(|| caller.host.call(routine, &frame[layout.argument(0)..][..arguments]));
    let result = catch_unwind(call).map_err(|panic| caller.panic = Some(panic)).ok().flatten();
    // A routine may have moved a list.
    note_lists(frame, layout, caller.host);
    Reply { result: result.unwrap_or(0), is_sound: result.is_some().into() }
}
