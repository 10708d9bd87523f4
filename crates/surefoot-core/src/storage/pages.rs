use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use triomphe::Arc;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Diff, Malformed, Reader, State, Writer};

/// Items in a page: the unit of copying and of hashing.
const PAGE: usize = 16;
/// Pages in a book. A clone touches each book, and a first write touches each page of one book.
const PAGES_IN_BOOK: usize = 64;
const BOOK: usize = PAGE * PAGES_IN_BOOK;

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

struct Book<T> {
    hash: CachedHash,
    pages: [Option<Arc<Page<T>>>; PAGES_IN_BOOK],
}

impl<T> Default for Book<T> {
    fn default() -> Self {
        Self { hash: CachedHash::default(), pages: [const { None }; PAGES_IN_BOOK] }
    }
}

/// Memory that a dropped clone gave back, for the next copy on write.
#[derive(Default)]
struct Spares<T> {
    pages: Vec<Arc<Page<T>>>,
    books: Vec<Arc<Book<T>>>,
}

#[derive(Default)]
struct Pool<T>(Mutex<Spares<T>>);

impl<T: Clone + Default> Pool<T> {
    fn lock(&self) -> MutexGuard<'_, Spares<T>> {
        // Spares hold no state, so a panic elsewhere cannot have spoilt them.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn unshare_page(&self, page: &mut Arc<Page<T>>) {
        let mut copy = self.lock().pages.pop().unwrap_or_default();
        unique(&mut copy).items.clone_from(&page.items);
        *page = copy;
    }

    #[cold]
    fn unshare_book(&self, book: &mut Arc<Book<T>>) {
        let mut copy = self.lock().books.pop().unwrap_or_default();
        unique(&mut copy).pages.clone_from(&book.pages);
        *book = copy;
    }

    /// Keeps what no other clone uses. It never holds more than was once in use at the same time.
    fn recycle(&self, mut book: Arc<Book<T>>) {
        if let Some(owned) = Arc::get_mut(&mut book) {
            let mut spares = self.lock();
            spares.pages.extend(owned.pages.iter_mut().filter_map(Option::take).filter(Arc::is_unique));
            spares.books.push(book);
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
    books: Vec<Arc<Book<T>>>,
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
        if index.is_multiple_of(BOOK) {
            self.books.push(self.pool.lock().books.pop().unwrap_or_default());
        }
        if index.is_multiple_of(PAGE) {
            let page = self.pool.lock().pages.pop().unwrap_or_default();
            Self::own_book(&mut self.books, &self.pool, index).pages[index % BOOK / PAGE] = Some(page);
        }
        self.len += 1;
        self[index] = item;
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let pages = self.books.iter().flat_map(|book| book.pages.iter().flatten());
        pages.flat_map(|page| &page.items).take(self.len)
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
    fn own_book<'a>(books: &'a mut [Arc<Book<T>>], pool: &Pool<T>, index: usize) -> &'a mut Book<T> {
        let book = &mut books[index / BOOK];
        if !book.is_unique() {
            pool.unshare_book(book);
        }
        let book = unique(book);
        book.hash = CachedHash::default();
        book
    }
}

impl<T: Clone + Default> Index<usize> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        let page = self.books[index / BOOK].pages[index % BOOK / PAGE].as_ref();
        &page.expect("the index is in range").items[index % PAGE]
    }
}

impl<T: Clone + Default> IndexMut<usize> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        let book = Self::own_book(&mut self.books, &self.pool, index);
        let page = book.pages[index % BOOK / PAGE].as_mut().expect("the index is in range");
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
        Self { books: self.books.clone(), len: self.len, pool: self.pool.clone() }
    }

    /// Touches only the books that differ, and keeps their memory for later writes.
    fn clone_from(&mut self, source: &Self) {
        // The pool goes with the pages, or one of two unrelated lists would collect spares for ever.
        if !Arc::ptr_eq(&self.pool, &source.pool) {
            *self = source.clone();
            return;
        }
        let common = self.books.len().min(source.books.len());
        self.books.drain(common..).for_each(|book| self.pool.recycle(book));
        for (mine, theirs) in self.books.iter_mut().zip(&source.books) {
            if !Arc::ptr_eq(mine, theirs) {
                self.pool.recycle(std::mem::replace(mine, theirs.clone()));
            }
        }
        self.books.extend_from_slice(&source.books[common..]);
        self.len = source.len;
    }
}

impl<T: Clone + Default> Drop for Pages<T> {
    fn drop(&mut self) {
        self.books.drain(..).for_each(|book| self.pool.recycle(book));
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
        for (book, book_start) in self.books.iter().zip((0..).step_by(BOOK)) {
            book.hash.write(out, |out| {
                for (page, start) in book.pages.iter().flatten().zip((book_start..).step_by(PAGE)) {
                    let items = page.items.iter().take(self.len - start);
                    page.hash.write(out, |out| items.for_each(|item| item.write(out)));
                }
            });
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (mut pages, length) = (Self::default(), input.length()?);
        let digest = |(): &(), bytes: &[u8]| xxh3_64(bytes).to_le_bytes();
        for book in (0..length).step_by(BOOK) {
            let read_book = |input: &mut Reader<'_>| {
                (book..length.min(book + BOOK)).step_by(PAGE).try_for_each(|page| {
                    let mut items = page..length.min(page + PAGE);
                    input.summarised(
                        |input| items.try_for_each(|_| T::read(input).map(|it| pages.push(it))),
                        digest,
                    )
                })
            };
            input.summarised(read_book, digest)?;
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
