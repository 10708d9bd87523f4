//! The largest level that is read.
//!
//! Sizes and counts are checked before the memory for them is taken, so a small file that describes a huge
//! level is refused at once.

/// The most bytes in a level file, in all the buffer files of a glTF together, and in all that it decompresses to: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The most triangles, counting a glTF mesh once for each place where it stands: 16,777,216.
pub const MAX_TRIANGLES: u64 = 1 << 24;

/// The most vertices in an OBJ file, elements in one glTF accessor, and elements replaced by all sparse
/// accessors together: 50,331,648, which is three for each triangle.
pub const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES;

/// The most times that morph targets and joints move a vertex, in all: 268,435,456.
pub const MAX_DEFORMATIONS: u64 = 1 << 28;

/// The most corners of one OBJ face: 4,096. The time to cut a face up grows faster than their number.
pub const MAX_FACE_CORNERS: u64 = 1 << 12;

/// The most distinct materials in use: 65,536.
pub const MAX_MATERIALS: u64 = 1 << 16;

/// The most objects and arrays in the JSON of a glTF: 4,194,304. A node takes up to five.
pub const MAX_JSON_CONTAINERS: u64 = 1 << 22;

/// The most values in the JSON of a glTF: 33,554,432. An embedded buffer is one value.
pub const MAX_JSON_VALUES: u64 = 1 << 25;

/// The largest size of a coordinate, before and after scaling: 1e15. It keeps every area finite.
pub const MAX_COORDINATE: f64 = 1e15;
