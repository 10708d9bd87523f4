//! State and storage against plain models.

use std::collections::BTreeMap;

use surefoot_core::internal::{Arena, MapKey, PagedMap, Pages, check};
use surefoot_core::*;
use surefoot_math::Vec3;

fn bytes(state: &impl State) -> Vec<u8> {
    let mut out = Writer::new();
    state.write(&mut out);
    out.take_bytes()
}

fn random_numbers() -> impl Iterator<Item = u64> {
    (1_u64..).map(|n| n.scatter().scatter())
}

#[derive(Clone, Debug, PartialEq, State)]
enum Pet {
    None,
    Dog { at: Vec3, tricks: Vec<u16> },
    Cat(Option<String>),
}

#[test]
fn derived_state_reads_back_and_names_what_differs() {
    let dog = |y| Pet::Dog { at: Vec3::new(0.0, y, 0.0), tricks: vec![1, 2] };
    for pet in [Pet::None, dog(1.0), Pet::Cat(Some("Tom".into()))] {
        let bytes = bytes(&pet);
        assert_eq!(Reader::new(&bytes).whole(), Ok(pet));
        assert!((0..bytes.len()).all(|cut| Reader::new(&bytes[..cut]).whole::<Pet>().is_err()));
    }
    assert_eq!(diff(&dog(0.0), &dog(-0.0))[0].to_string(), "at.y is 0.0 and -0.0");
    assert_eq!(diff(&dog(0.0), &Pet::None)[0].second, "None");
    assert!(Reader::new(&bytes(&dog(f64::NAN))).whole::<Pet>().is_err());
    assert_eq!(Reader::new(&[9]).whole::<Pet>().unwrap_err().to_string(), "9 is no kind of Pet");
}

#[test]
fn a_cache_is_in_no_bytes() {
    #[derive(Debug, PartialEq, State)]
    struct Cached(u8, #[state(skip)] u8);
    assert_eq!(Reader::new(&[7]).whole(), Ok(Cached(7, 0)));
    assert_eq!(hash(&Cached(7, 1)), hash(&Cached(7, 2)));
}

#[test]
fn a_hash_is_the_xxh3_of_the_bytes_at_any_length() {
    for length in (0..700).chain([100_000]) {
        let numbers = Vec::from_iter(random_numbers().take(length));
        let plain = [
            &(length as u32).to_le_bytes()[..],
            &Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        ];
        assert_eq!(bytes(&numbers), plain.concat());
        assert_eq!(hash(&numbers).0, xxhash_rust::xxh3::xxh3_64(&plain.concat()));
    }
}

#[test]
fn pages_match_a_plain_list_through_writes_saves_and_restores() {
    let (mut pages, mut plain) = (Pages::<u64>::default(), Vec::new());
    let mut saved = vec![(pages.clone(), plain.clone()); 4];
    for number in random_numbers().take(3000) {
        let pick = (number >> 8) as usize;
        match number % 8 {
            0 => {
                saved[pick % 4].0.clone_from(&pages);
                saved[pick % 4].1.clone_from(&plain);
            }
            1 => {
                pages.clone_from(&saved[pick % 4].0);
                plain.clone_from(&saved[pick % 4].1);
            }
            2..=4 if !plain.is_empty() => {
                let index = pick % plain.len();
                (pages[index], plain[index]) = (number, number);
            }
            _ => {
                for _ in 0..pick % 30 {
                    pages.push(number);
                    plain.push(number);
                }
            }
        }
        assert!(pages.iter().eq(&plain));
        let fresh: Pages<u64> = Reader::new(&bytes(&plain)).whole().unwrap();
        assert_eq!(hash(&pages), hash(&fresh));
    }
    assert!(plain.len() > 1024, "the list never grew past one directory");
}

#[test]
fn a_paged_map_matches_a_plain_one_and_leaves_its_clones_alone() {
    let (mut map, mut plain) = (PagedMap::default(), BTreeMap::new());
    let mut saved = Vec::new();
    for (step, number) in random_numbers().take(20_000).enumerate() {
        let key = number % 3000;
        if number >> 62 == 0 {
            assert_eq!(map.remove(key), plain.remove(&key));
        } else {
            assert_eq!(map.insert(key, step), plain.insert(key, step));
        }
        if step % 2000 == 0 {
            saved.push((map.clone(), plain.clone()));
        }
    }
    for (map, plain) in saved {
        assert_eq!(map.len(), plain.len());
        assert!(map.sorted().into_iter().eq(plain.iter().map(|(key, value)| (*key, value))));
    }
}

#[test]
fn an_id_goes_stale_and_a_restore_hands_it_out_again() {
    let mut arena = Arena::<BodyId, u8>::default();
    let first = arena.insert(1);
    arena.remove(first).unwrap();
    let saved = arena.clone();
    let second = arena.insert(2);
    assert_eq!(second.index(), first.index());
    assert_eq!(arena.get(first).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(diff(&saved, &arena)[0].to_string(), "body 0 is absent and present");
    arena.clone_from(&saved);
    assert_eq!(arena.insert(3), second);
}

#[test]
fn a_free_list_that_names_a_living_slot_is_refused() {
    let mut arena = Arena::<BodyId, u8>::default();
    let (_, second) = (arena.insert(1), arena.insert(2));
    arena.remove(second).unwrap();
    let mut bytes = bytes(&arena);
    assert!(Reader::new(&bytes).whole::<Arena<BodyId, u8>>().is_ok());
    *bytes.iter_mut().nth_back(3).unwrap() = 0;
    assert!(Reader::new(&bytes).whole::<Arena<BodyId, u8>>().is_err());
}

#[test]
fn refusals_name_the_field_the_value_and_the_range() {
    let message = |value| check::positive("radius", value, 1e4).unwrap_err().to_string();
    assert_eq!(message(-1.0), "radius is -1.0, but must be above 0");
    assert_eq!(message(f64::NAN), "radius is NaN, but must be finite");
    assert_eq!(message(2e4), "radius is 20000.0, outside the limits of 0.0 to 10000.0");
}

#[test]
fn a_sparse_field_takes_a_byte_at_its_default_and_keeps_every_other_bit() {
    use surefoot_math::{Pose, Vec3};

    #[derive(State)]
    struct Place(#[state(sparse)] Pose);

    for (pose, size) in
        [(Pose::IDENTITY, 1), (Pose::at(Vec3::new(0.0, -0.0, 0.0)), 57), (Pose::at(Vec3::X), 57)]
    {
        let mut out = surefoot_core::Writer::new();
        Place(pose).write(&mut out);
        let bytes = out.take_bytes();
        assert_eq!(bytes.len(), size);
        let read: Place = surefoot_core::Reader::new(&bytes).whole().unwrap();
        assert_eq!(surefoot_core::diff(&read.0, &pose), []);
    }
}
