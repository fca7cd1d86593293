//! Grundy values in as few bytes as hold them.

use std::marker::PhantomData;
use std::ops::BitXor;

use mexly_context::Result;
use mexly_context::memory::reserve;

/// The values of heaps 0, 1, 2 and so on.
#[derive(Debug, Clone)]
pub enum GrundyList {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

/// Evaluates `$body` with `$list` bound to the vector, whatever its type.
macro_rules! with_list {
    ($values:expr, $list:ident => $body:expr) => {
        match $values {
            GrundyList::Narrow($list) => $body,
            GrundyList::Medium($list) => $body,
            GrundyList::Wide($list) => $body,
        }
    };
}
pub(super) use with_list;

/// An integer that holds a Grundy value.
pub(crate) trait Nimber: Copy + Default + Ord + BitXor<Output = Self> + Send + Sync + 'static {
    fn index(self) -> usize;
    /// The caller knows that `index` fits.
    fn from_index(index: usize) -> Self;
}

macro_rules! impl_value {
    ($($type:ty),*) => {$(
        impl Nimber for $type {
            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn from_index(index: usize) -> Self {
                index as Self
            }
        }
    )*};
}
impl_value!(u8, u16, u32);

impl GrundyList {
    /// An empty list for values below `bound`.
    pub(super) fn below(bound: usize) -> Self {
        match bound {
            ..=0x100 => Self::Narrow(Vec::new()),
            0x101..=0x1_0000 => Self::Medium(Vec::new()),
            _ => Self::Wide(Vec::new()),
        }
    }

    pub fn len(&self) -> usize {
        with_list!(self, list => list.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Panics unless `heap < self.len()`.
    pub fn get(&self, heap: usize) -> u32 {
        with_list!(self, list => list[heap].index() as u32)
    }

    pub(super) fn bytes_each(&self) -> usize {
        match self {
            Self::Narrow(_) => 1,
            Self::Medium(_) => 2,
            Self::Wide(_) => 4,
        }
    }

    /// Appends values that fit.
    pub(super) fn append<T: Nimber>(&mut self, values: &[T]) -> Result<()> {
        with_list!(self, list => {
            reserve(list, list.len() + values.len())?;
            extend_converted(list, values);
        });
        Ok(())
    }
}

pub(super) fn extend_converted<T: Nimber, U: Nimber>(list: &mut Vec<T>, values: &[U]) {
    list.extend(values.iter().map(|value| T::from_index(value.index())));
}

/// The growing end of a list, whose earlier part other threads are reading.
pub(super) struct GrowingEnd<'a, T> {
    start: *mut T,
    len: usize,
    capacity: usize,
    list: PhantomData<&'a mut [T]>,
}

#[allow(unsafe_code)]
// SAFETY: it stands for a shared borrow of the settled part and a unique borrow of the rest.
unsafe impl<T: Nimber> Send for GrowingEnd<'_, T> {}

#[allow(unsafe_code)]
impl<'a, T: Nimber> GrowingEnd<'a, T> {
    /// Like `split_at_mut`, but the second half can read the whole list as one slice.
    pub fn split(list: &'a mut [T], settled: usize) -> (&'a [T], Self) {
        assert!(settled <= list.len());
        let frontier = Self { start: list.as_mut_ptr(), len: settled, capacity: list.len(), list: PhantomData };
        // SAFETY: in bounds, and `push` never writes below `settled`.
        (unsafe { std::slice::from_raw_parts(frontier.start, settled) }, frontier)
    }

    #[inline(always)]
    pub fn values(&self) -> &[T] {
        // SAFETY: `len <= capacity`, and nothing is written while `self` is borrowed.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        assert!(self.len < self.capacity);
        // SAFETY: in bounds, and past the end of every slice that has been handed out.
        unsafe { self.start.add(self.len).write(value) };
        self.len += 1;
    }
}
