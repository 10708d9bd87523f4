use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Diff, Error, Malformed, Reader, Result, State, Writer, limits};

/// The greatest acceleration or response time that a motor takes.
const MAX_SETTING: f64 = 1e9;

/// How a motor feels. Every way to build one refuses a setting that is negative or not finite.
///
/// ```
/// # use surefoot_character3d::MotorConfig;
/// let sprinter = MotorConfig::default().with_speed(8.0)?.with_ground_braking(20.0)?;
/// assert!(sprinter.with_jump_speed(f64::NAN).is_err());
/// # Ok::<(), surefoot_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked", into = "Unchecked")]
pub struct MotorConfig(Unchecked);

/// Writes the stored fields, their defaults, their readers and their checking setters from one list.
macro_rules! settings {
    ($($(#[doc = $doc:literal])* $name:ident, $setter:ident = $default:literal, at most $most:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
        #[serde(default, deny_unknown_fields)]
        struct Unchecked {
            $($name: f64,)*
        }

        impl Default for Unchecked {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl TryFrom<Unchecked> for MotorConfig {
            type Error = Error;

            fn try_from(settings: Unchecked) -> Result<Self> {
                Ok(Self::default())$(.and_then(|config| config.$setter(settings.$name)))*
            }
        }

        impl MotorConfig {$(
            $(#[doc = $doc])*
            #[doc = concat!("\n\nThe default is ", stringify!($default), ".")]
            pub fn $name(&self) -> f64 {
                self.0.$name
            }

            #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
            pub fn $setter(mut self, value: f64) -> Result<Self> {
                self.0.$name = check::non_negative(stringify!($name), value, $most)?;
                Ok(self)
            }
        )*}
    };
}

settings! {
    /// The speed at full input, in m/s, along the ground and relative to it.
    speed, with_speed = 4.8, at most limits::MAX_SPEED;
    /// The seconds in which an error in velocity shrinks to about a third, where no limit cuts in. Little feels
    /// sharp and much feels heavy. Less than a tick acts as one tick.
    response_time, with_response_time = 0.12, at most MAX_SETTING;
    /// The most that input accelerates it on the ground, in m/s². Times its mass, this is how hard it pushes.
    ground_acceleration, with_ground_acceleration = 30.0, at most MAX_SETTING;
    /// The most that it brakes on the ground without input, in m/s². With little, a blow carries it far.
    ///
    /// Standing on a slope draws on the same limit, so it holds only up to asin(braking / gravity). With the
    /// defaults that is 0.658 rad, though 0.863 rad is walkable. To hold every walkable slope, raise this to
    /// gravity × sin(slope), which is 7.5.
    ground_braking, with_ground_braking = 6.0, at most MAX_SETTING;
    /// The most that input accelerates it in the air, in m/s². At 0 a jump cannot be steered.
    air_acceleration, with_air_acceleration = 6.0, at most MAX_SETTING;
    /// The most that it brakes in the air without input, in m/s². At 0 a leap keeps all its speed.
    air_braking, with_air_braking = 0.5, at most MAX_SETTING;
    /// In m/s, above the vertical speed of its support. A jump rises by its square over twice the gravity.
    jump_speed, with_jump_speed = 5.2, at most limits::MAX_SPEED;
    /// The least y of a normal that counts as ground, up to 1: the cosine of the steepest slope.
    max_slope_cos, with_max_slope_cos = 0.65, at most 1.0;
    /// How far beyond its shape it feels for ground, in metres. With too little it loses control at every bump,
    /// and with too much it jumps from thin air.
    probe_distance, with_probe_distance = 0.06, at most limits::MAX_CHARACTER_SIZE;
}

impl State for MotorConfig {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Unchecked::read(input)?.try_into()?)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.0.diff(&other.0, diff);
    }
}

impl From<MotorConfig> for Unchecked {
    fn from(config: MotorConfig) -> Self {
        config.0
    }
}
