use std::sync::OnceLock;

const PAGE: usize = 128;

/// Values by number, each worked out once. A page of them takes memory only when one is asked for.
pub(super) struct Memo<T>(Box<[OnceLock<Page<T>>]>);

type Page<T> = Box<[OnceLock<T>; PAGE]>;

impl<T> Memo<T> {
    pub fn new(count: usize) -> Self {
        Self((0..count.div_ceil(PAGE)).map(|_| OnceLock::new()).collect())
    }

    /// `None` past the last page.
    #[inline]
    pub fn get(&self, index: usize, work_out: impl FnOnce() -> T) -> Option<&T> {
        let page = self.0.get(index / PAGE)?.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        Some(page[index % PAGE].get_or_init(work_out))
    }
}
