//! Shares work out, with the same results on any number of threads.

/// Works on each item with its index, on several threads if there may be several.
pub(super) fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "parallel")]
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        use surefoot_core::internal::check;
        // A worker in another floating-point mode hands its items back to this thread, whose mode was checked.
        let try_work = |(index, item): &mut (usize, &mut T)| check::float_mode().map(|()| work(*index, item));
        let undone =
            items.par_iter_mut().enumerate().filter_map(|mut job| try_work(&mut job).err().map(|_| job));
        return undone.collect::<Vec<_>>().into_iter().for_each(|(index, item)| work(index, item));
    }
    items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
}
