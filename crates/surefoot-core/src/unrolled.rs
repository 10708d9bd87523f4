//! `array::from_fn` and `array::map` for inner loops, where std's often stay calls and cost more than their work.

/// The array of `item(0)`, `item(1)` and so on. It must not be empty.
#[inline(always)]
pub fn each_of<T: Copy, const N: usize>(mut item: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [item(0); N];
    for (index, slot) in items.iter_mut().enumerate().skip(1) {
        *slot = item(index);
    }
    items
}

/// For arrays that are not empty.
pub trait Each<T, const N: usize> {
    /// As `map`.
    fn each<U: Copy>(&self, change: impl FnMut(T) -> U) -> [U; N];
}

impl<T: Copy, const N: usize> Each<T, N> for [T; N] {
    #[inline(always)]
    fn each<U: Copy>(&self, mut change: impl FnMut(T) -> U) -> [U; N] {
        each_of(
            #[inline(always)]
            |index| change(self[index]),
        )
    }
}
