//! Each way in which a stored type can change, on types that have changed so.

use surefoot_core::internal::Pages;
use surefoot_core::*;

fn bytes(state: &impl State) -> Vec<u8> {
    let mut out = Writer::new();
    state.write(&mut out);
    out.take_bytes()
}

/// Stores a value as `version` had it, and reads it as today's type, which must also read what it writes itself.
fn upgraded<T: State + PartialEq + std::fmt::Debug>(version: u32, old: impl State) -> T {
    let new: T = Reader::new(&bytes(&old)).with_version(version).whole().unwrap();
    assert_eq!(Reader::new(&bytes(&new)).with_version(9).whole().as_ref(), Ok(&new));
    new
}

#[derive(Clone, Debug, Default, PartialEq, State)]
struct Tyre {
    radius: f64,
    #[state(since = 2, default = 1.0)]
    grip: f64,
    #[state(since = 3)]
    wear: f64,
}

#[test]
fn an_added_field_has_its_stated_default_or_else_its_types() {
    assert_eq!(upgraded::<Tyre>(1, 0.3), Tyre { radius: 0.3, grip: 1.0, wear: 0.0 });
    assert_eq!(upgraded::<Tyre>(2, [0.3, 0.7]), Tyre { radius: 0.3, grip: 0.7, wear: 0.0 });
}

#[test]
fn a_dropped_field_is_passed_over_in_the_versions_that_had_it() {
    #[derive(Debug, PartialEq, State)]
    #[state(dropped(horn: u8, since = 2, until = 3))]
    struct Car {
        wheels: u8,
        #[state(dropped(paint: String, until = 2))]
        doors: u8,
    }
    let car = Car { wheels: 4, doors: 2 };
    assert_eq!(upgraded::<Car>(1, (4_u8, ("red".to_owned(), 2_u8))), car);
    assert_eq!(upgraded::<Car>(2, [4_u8, 2, 9]), car);
    assert_eq!(upgraded::<Car>(3, [4_u8, 2]), car);
}

#[test]
fn a_field_is_worked_out_from_old_ones() {
    #[derive(Debug, PartialEq, State)]
    struct Cart {
        // A field may have the name of the reader.
        input: f64,
        #[state(dropped(speed: f32, until = 2), since = 2, default = input * f64::from(speed))]
        momentum: f64,
    }
    assert_eq!(upgraded::<Cart>(1, (20.0, 1.5_f32)), Cart { input: 20.0, momentum: 30.0 });
}

#[test]
fn a_redesigned_type_is_converted_and_may_refuse() {
    mod format_1 {
        #[derive(surefoot_core::State)]
        pub struct Span(pub u8, pub u8);
    }
    #[derive(Debug, PartialEq, State)]
    #[state(since = 2, was = format_1::Span)]
    struct Span {
        length: u32,
    }
    impl TryFrom<format_1::Span> for Span {
        type Error = &'static str;
        fn try_from(format_1::Span(start, end): format_1::Span) -> Result<Self, Self::Error> {
            Ok(Self { length: end.checked_sub(start).ok_or("a span runs backward")?.into() })
        }
    }
    assert_eq!(upgraded::<Vec<Span>>(1, vec![[3_u8, 10]]), [Span { length: 7 }]);
    let backward = Reader::new(&[10, 3]).with_version(1).whole::<Span>();
    assert_eq!(backward.unwrap_err().to_string(), "a span runs backward");
}

#[test]
fn a_variant_with_a_tag_may_move() {
    #[derive(State)]
    enum Before {
        Walk(u8),
        Swim,
    }
    #[derive(Debug, PartialEq, State)]
    enum After {
        #[state(tag = 2)]
        Climb,
        #[state(tag = 1)]
        Swim,
        #[state(tag = 0)]
        Walk(u8),
    }
    assert_eq!(upgraded::<[After; 2]>(1, [Before::Walk(5), Before::Swim]), [After::Walk(5), After::Swim]);
    assert_eq!(bytes(&After::Climb), [2]);
}

#[test]
fn an_own_type_and_the_engines_inside_it_each_follow_their_version() {
    #[derive(Debug, PartialEq, State)]
    #[state(own_version)]
    struct Garage {
        spare: Tyre,
        #[state(since = 2, default = 3)]
        floors: u8,
    }
    let read = |format, own, bytes: Vec<u8>| {
        let garage =
            Reader::new(&bytes).with_version(format).with_own_version(own).whole::<Garage>().unwrap();
        (garage.spare.grip, garage.floors)
    };
    assert_eq!(read(1, 1, bytes(&0.3)), (1.0, 3));
    assert_eq!(read(2, 1, bytes(&[0.3, 0.7])), (0.7, 3));
    assert_eq!(read(1, 2, bytes(&(0.3, 8_u8))), (1.0, 8));
}

#[test]
fn the_hash_that_a_value_was_stored_with_outlives_its_layout() {
    for length in [0, 1, 16, 17, 1024, 1500] {
        let mut radii = Pages::<f64>::default();
        (0..length).for_each(|index| radii.push(f64::from(index)));
        let read = Reader::new(&bytes(&radii)).with_version(1).whole_with_stored_hash::<Pages<Tyre>>();
        let (tyres, stored) = read.unwrap();
        assert_eq!(stored, hash(&radii));
        assert_eq!(stored == hash(&tyres), length == 0);
    }
}
