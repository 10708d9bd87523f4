//! Seeded damage, which must give an error or a sound level.

use serde_json::{Value, json};

use super::*;

/// Xorshift, so that a failure repeats on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }
}

fn assert_sound_or_refused(bytes: &[u8]) {
    match try_read(bytes) {
        Ok(level) => {
            assert!(level.area().is_finite());
            assert!(level.triangles().as_flattened().iter().all(|&i| (i as usize) < level.vertices().len()));
            assert!(level.materials().iter().all(|&id| usize::from(id) < level.material_names().len()));
            assert_eq!(level.materials().len(), level.triangles().len());
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
    }
}

#[test]
fn damaged_bytes_never_cause_a_panic() {
    const LIKELY: &[u8] = b"0123456789-e./\\# \n\0\xffvf";
    let gltf = Gltf::new().with_sparse_corner();
    let concave = face(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 2], [1, 2], [1, 1], [0, 1]]);
    let mut random = Random(1);
    let binaries = [gltf.clone(), compression::meshopt(), compression::draco()].map(|it| it.glb());
    for original in
        [FLOOR.into(), concave.into_bytes(), gltf.embedded().into_bytes()].into_iter().chain(binaries)
    {
        for _ in 0..5000 {
            let mut bytes = original.clone();
            for _ in 0..=random.below(3) {
                let (at, likely) = (random.below(bytes.len()), LIKELY[random.below(LIKELY.len())]);
                match random.below(4) {
                    0 => bytes[at] = random.below(256) as u8,
                    1 => bytes[at] = likely,
                    2 => bytes.insert(at, likely),
                    _ => _ = bytes.remove(at),
                }
            }
            assert_sound_or_refused(&bytes);
        }
    }
}

#[test]
fn wrong_numbers_in_a_gltf_never_cause_a_panic() {
    fn scramble(value: &mut Value, random: &mut Random) {
        const NUMBERS: [u64; 14] =
            [0, 1, 2, 3, 4, 5, 6, 47, 5120, 5123, 5125, (1 << 32) - 1, 1 << 32, u64::MAX];
        match value {
            Value::Number(_) if random.below(16) == 0 => *value = NUMBERS[random.below(NUMBERS.len())].into(),
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, random)),
            Value::Object(items) => items.values_mut().for_each(|item| scramble(item, random)),
            _ => {}
        }
    }
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}});
    let original = Gltf::new()
        .with_sparse_corner()
        .with("/nodes/0/extensions", instancing)
        .with("/accessors/0/byteOffset", 0)
        .with("/bufferViews/0/byteStride", 12)
        .with_primitive("mode", 4);
    let mut random = Random(2);
    for _ in 0..5000 {
        let mut gltf = original.clone();
        scramble(&mut gltf.json, &mut random);
        assert_sound_or_refused(&gltf.glb());
    }
}

#[test]
fn tangled_faces_always_give_two_triangles_fewer_than_corners() {
    let mut random = Random(3);
    for _ in 0..2000 {
        let corners = 3 + random.below(100);
        let outline: Vec<_> = (0..corners).map(|_| [0; 2].map(|_| random.below(6) as i32)).collect();
        assert_eq!(read(face(&outline)).triangles().len(), corners - 2);
    }
}
