//! The program's allocator.
//!
//! Runs allocate millions of small values on several threads, where mimalloc is much faster than the system allocator.
//! But mimalloc copies a large list whenever it grows and keeps the old copy for a while, so large blocks go to the system.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

/// The size of a large block, in bytes. Batches of outputs are smaller, so their memory is reused without a system call.
const LARGE: usize = 4 << 20;
const PURGE_DELAY_MILLISECONDS: std::ffi::c_long = 20;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

struct BySize;

/// Has mimalloc return freed memory within milliseconds. By default it waits a second, which adds a third to a large
/// run's peak.
pub fn return_memory_promptly() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MILLISECONDS);
}

// SAFETY: A block's size, which callers must pass correctly, determines which allocator owns it. Each call is forwarded
// unchanged to that allocator, except that a block resized across the limit is copied from one to the other.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if layout.size() < LARGE { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { if layout.size() < LARGE { MiMalloc.alloc_zeroed(layout) } else { System.alloc_zeroed(layout) } }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if layout.size() < LARGE { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < LARGE, size < LARGE) {
            (true, true) => unsafe { MiMalloc.realloc(block, layout, size) },
            (false, false) => unsafe { System.realloc(block, layout, size) },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
