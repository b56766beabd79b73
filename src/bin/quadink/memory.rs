//! A limit on the memory that reading a drawing takes. The reader trusts some counts in the file, and a failed allocation
//! cannot be caught, so the allocator itself must refuse.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// A thread reports what it has taken or given back in lots of this many bytes.
const LOT: i64 = 1 << 20;

static USED: AtomicI64 = AtomicI64::new(0);
static ALLOWED: AtomicI64 = AtomicI64::new(i64::MAX);
thread_local!(static UNREPORTED: Cell<i64> = const { Cell::new(0) });

/// Runs `work`, and ends the process with a message if that takes more than `bytes`.
pub fn limited<T>(bytes: u64, work: impl FnOnce() -> T) -> T {
    ALLOWED.store(USED.load(Relaxed).saturating_add_unsigned(bytes), Relaxed);
    let result = work();
    ALLOWED.store(i64::MAX, Relaxed);
    result
}

#[inline]
fn count(change: i64) {
    let unreported = UNREPORTED.get().saturating_add(change);
    UNREPORTED.set(unreported);
    if unreported.abs() > LOT {
        report(UNREPORTED.take());
    }
}

#[cold]
fn report(change: i64) {
    if USED.fetch_add(change, Relaxed).saturating_add(change) > ALLOWED.load(Relaxed) {
        let allowed = ALLOWED.swap(i64::MAX, Relaxed);
        if allowed < i64::MAX {
            crate::say(format!(
                "error: the drawing is damaged, or needs more than its limit of {} MiB of memory",
                allowed >> 20
            ));
            std::process::exit(1);
        }
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed to the system's allocator as it came, and counting never unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        // SAFETY: the caller's contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64);
        // SAFETY: the caller's contract.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as i64));
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
