use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use triomphe::Arc;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Diff, Malformed, Reader, State, Writer};

/// Items in a page: the unit of copying and of hashing.
const PAGE: usize = 16;
/// Pages in a directory. A clone touches each directory, and a first write touches each page of one directory.
const PAGES_IN_DIRECTORY: usize = 64;
const DIRECTORY: usize = PAGE * PAGES_IN_DIRECTORY;

/// A hash that is worked out when it is first asked for. Zero stands for unknown.
#[derive(Default)]
struct CachedHash(AtomicU64);

impl CachedHash {
    fn write(&self, out: &mut Writer, content: impl FnOnce(&mut Writer)) {
        let mut hash = self.0.load(Ordering::Relaxed);
        if hash == 0 {
            hash = Writer::digest(content);
            self.0.store(hash, Ordering::Relaxed);
        }
        hash.write(out);
    }
}

#[derive(Default)]
struct Page<T> {
    hash: CachedHash,
    items: [T; PAGE],
}

struct Directory<T> {
    hash: CachedHash,
    pages: [Option<Arc<Page<T>>>; PAGES_IN_DIRECTORY],
}

impl<T> Default for Directory<T> {
    fn default() -> Self {
        Self { hash: CachedHash::default(), pages: [const { None }; PAGES_IN_DIRECTORY] }
    }
}

/// Memory that a dropped clone gave back, for the next copy on write.
#[derive(Default)]
struct Spares<T> {
    pages: Vec<Arc<Page<T>>>,
    directories: Vec<Arc<Directory<T>>>,
}

#[derive(Default)]
struct Pool<T> {
    spares: Mutex<Spares<T>>,
    scrub: OnceLock<fn(&mut T)>,
}

impl<T: Clone + Default> Pool<T> {
    fn lock(&self) -> MutexGuard<'_, Spares<T>> {
        // Spares hold no state, so a panic elsewhere cannot have spoilt them.
        self.spares.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn unshare_page(&self, page: &mut Arc<Page<T>>) {
        let mut copy = self.lock().pages.pop().unwrap_or_default();
        unique(&mut copy).items.clone_from(&page.items);
        *page = copy;
    }

    #[cold]
    fn unshare_directory(&self, directory: &mut Arc<Directory<T>>) {
        let mut copy = self.lock().directories.pop().unwrap_or_default();
        unique(&mut copy).pages.clone_from(&directory.pages);
        *directory = copy;
    }

    /// Keeps what no other clone uses. It never holds more than was once in use at the same time.
    fn recycle(&self, mut directory: Arc<Directory<T>>) {
        if let Some(owned) = Arc::get_mut(&mut directory) {
            let mut spares = self.lock();
            for mut page in owned.pages.iter_mut().filter_map(Option::take).filter(Arc::is_unique) {
                if let Some(scrub) = self.scrub.get() {
                    unique(&mut page).items.iter_mut().for_each(scrub);
                }
                spares.pages.push(page);
            }
            spares.directories.push(directory);
        }
    }
}

#[inline]
fn unique<T>(shared: &mut Arc<T>) -> &mut T {
    Arc::get_mut(shared).expect("it was made unique just before")
}

/// A growing list in copy-on-write pages, each with a cached hash.
#[derive(Default)]
pub struct Pages<T: Clone + Default> {
    directories: Vec<Arc<Directory<T>>>,
    len: usize,
    pool: Arc<Pool<T>>,
}

impl<T: Clone + Default> Pages<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    pub fn push(&mut self, item: T) {
        let index = self.len;
        if index.is_multiple_of(DIRECTORY) {
            self.directories.push(self.pool.lock().directories.pop().unwrap_or_default());
        }
        if index.is_multiple_of(PAGE) {
            let page = self.pool.lock().pages.pop().unwrap_or_default();
            Self::own_directory(&mut self.directories, &self.pool, index).pages[index % DIRECTORY / PAGE] =
                Some(page);
        }
        self.len += 1;
        self[index] = item;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let pages = self.directories.iter().flat_map(|directory| directory.pages.iter().flatten());
        pages.flat_map(|page| &page.items).take(self.len)
    }

    /// From now on, each item of a page that is kept as a spare goes through `scrub`.
    pub fn scrub_spares_with(&self, scrub: fn(&mut T)) {
        self.pool.scrub.get_or_init(|| scrub);
    }

    /// The indices at which two lists may differ: all but those on pages that they share.
    pub fn unshared_indices<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let end = self.len.max(other.len);
        let shared = move |start: &usize| {
            *start < self.len.min(other.len) && std::ptr::eq(&self[*start], &other[*start])
        };
        (0..end)
            .step_by(PAGE)
            .filter(move |start| !shared(start))
            .flat_map(move |start| start..end.min(start + PAGE))
    }

    #[inline]
    fn own_directory<'a>(
        directories: &'a mut [Arc<Directory<T>>],
        pool: &Pool<T>,
        index: usize,
    ) -> &'a mut Directory<T> {
        let directory = &mut directories[index / DIRECTORY];
        if !directory.is_unique() {
            pool.unshare_directory(directory);
        }
        let directory = unique(directory);
        directory.hash = CachedHash::default();
        directory
    }
}

impl<T: Clone + Default> Index<usize> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        let page = self.directories[index / DIRECTORY].pages[index % DIRECTORY / PAGE].as_ref();
        &page.expect("the index is in range").items[index % PAGE]
    }
}

impl<T: Clone + Default> IndexMut<usize> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        let directory = Self::own_directory(&mut self.directories, &self.pool, index);
        let page = directory.pages[index % DIRECTORY / PAGE].as_mut().expect("the index is in range");
        if !page.is_unique() {
            self.pool.unshare_page(page);
        }
        let page = unique(page);
        page.hash = CachedHash::default();
        &mut page.items[index % PAGE]
    }
}

impl<T: Clone + Default> Clone for Pages<T> {
    fn clone(&self) -> Self {
        Self { directories: self.directories.clone(), len: self.len, pool: self.pool.clone() }
    }

    /// Touches only the directories that differ, and keeps their memory for later writes.
    fn clone_from(&mut self, source: &Self) {
        // The pool goes with the pages, or one of two unrelated lists would collect spares for ever.
        if !Arc::ptr_eq(&self.pool, &source.pool) {
            *self = source.clone();
            return;
        }
        let common = self.directories.len().min(source.directories.len());
        self.directories.drain(common..).for_each(|directory| self.pool.recycle(directory));
        for (mine, theirs) in self.directories.iter_mut().zip(&source.directories) {
            if !Arc::ptr_eq(mine, theirs) {
                self.pool.recycle(std::mem::replace(mine, theirs.clone()));
            }
        }
        self.directories.extend_from_slice(&source.directories[common..]);
        self.len = source.len;
    }
}

impl<T: Clone + Default> Drop for Pages<T> {
    fn drop(&mut self) {
        self.directories.drain(..).for_each(|directory| self.pool.recycle(directory));
    }
}

impl<T: Clone + Default + fmt::Debug> fmt::Debug for Pages<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Clone + Default + State> State for Pages<T> {
    fn write(&self, out: &mut Writer) {
        out.length(self.len);
        if !out.is_hashing() {
            return self.iter().for_each(|item| item.write(out));
        }
        for (directory, directory_start) in self.directories.iter().zip((0..).step_by(DIRECTORY)) {
            directory.hash.write(out, |out| {
                for (page, start) in directory.pages.iter().flatten().zip((directory_start..).step_by(PAGE)) {
                    let items = page.items.iter().take(self.len - start);
                    page.hash.write(out, |out| items.for_each(|item| item.write(out)));
                }
            });
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (mut pages, length) = (Self::default(), input.length()?);
        let digest = |(): &(), bytes: &[u8]| xxh3_64(bytes).to_le_bytes();
        for directory in (0..length).step_by(DIRECTORY) {
            let read_directory = |input: &mut Reader<'_>| {
                (directory..length.min(directory + DIRECTORY)).step_by(PAGE).try_for_each(|page| {
                    let mut items = page..length.min(page + PAGE);
                    input.summarised(
                        |input| items.try_for_each(|_| T::read(input).map(|it| pages.push(it))),
                        digest,
                    )
                })
            };
            input.summarised(read_directory, digest)?;
        }
        Ok(pages)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("length", &(self.len as u64), &(other.len as u64));
        for index in self.unshared_indices(other).take_while(|&index| index < self.len.min(other.len)) {
            diff.item(index, &self[index], &other[index]);
        }
    }
}
