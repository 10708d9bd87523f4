//! Motors

use super::prelude::*;

/// What `sf_create_motor` builds a body from.
struct Build {
    position: engine::Vec3,
    half_height: f64,
    radius: f64,
    mass: f64,
    layers: u64,
    mask: u64,
    user_data: u64,
    key: Option<u64>,
}

const BUILD: Build = Build {
    position: engine::Vec3::ZERO,
    half_height: 0.0,
    radius: 0.4,
    mass: 80.0,
    layers: 1,
    mask: u64::MAX,
    user_data: 0,
    key: None,
};

mirror! {
    /// The body of a motor. By default it is a sphere of 0.4 m and 80 kg.
    #[of(Build = BUILD)]
    pub struct MotorDef {
        #[init(sf_init_motor_def)] head: Head,
        position: Vec3,
        /// Half of its capsule's core, or 0 for a sphere.
        half_height: f64,
        radius: f64,
        mass: f64,
        layers: u64,
        mask: u64,
        user_data: u64,
        key: Maybe<u64>,
    }

    #[of(engine::MotorConfig)]
    pub struct MotorSettings {
        #[init(sf_init_motor_settings)] head: Head,
        #[at(speed())] speed: f64,
        #[at(response_time())] response_time: f64,
        #[at(ground_acceleration())] ground_acceleration: f64,
        #[at(ground_braking())] ground_braking: f64,
        #[at(air_acceleration())] air_acceleration: f64,
        #[at(air_braking())] air_braking: f64,
        #[at(jump_speed())] jump_speed: f64,
        #[at(max_slope_cos())] max_slope_cos: f64,
        #[at(probe_distance())] probe_distance: f64,
    }
}

impl Default for MotorSettings {
    fn default() -> Self {
        Self::of(&engine::MotorConfig::default())
    }
}

impl ToRust<engine::MotorConfig> for MotorSettings {
    fn rust(&self) -> Result<engine::MotorConfig> {
        Ok(engine::MotorConfig::default()
            .with_speed(self.speed)?
            .with_response_time(self.response_time)?
            .with_ground_acceleration(self.ground_acceleration)?
            .with_ground_braking(self.ground_braking)?
            .with_air_acceleration(self.air_acceleration)?
            .with_air_braking(self.air_braking)?
            .with_jump_speed(self.jump_speed)?
            .with_max_slope_cos(self.max_slope_cos)?
            .with_probe_distance(self.probe_distance)?)
    }
}

/// A dynamic body that forces drive by its input. The calls for bodies take it too.
#[unsafe(no_mangle)]
pub extern "C" fn sf_create_motor(world: Mut<World>, def: In<MotorDef>, motor: Out<CharacterId>) -> Status {
    world.edit(|world| {
        let build: Build = def.take("def")?;
        let mut def = engine::motor_body_def(build.half_height, build.radius, build.mass)?.at(build.position);
        (def.user_data, def.key) = (build.user_data, build.key);
        (def.colliders[0].layers, def.colliders[0].mask) = (build.layers, build.mask);
        motor.fill("motor", || {
            let body = world.create_body(def)?;
            world.set_motor(body, engine::Motor::default())?;
            Ok(CharacterId::of(&body))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_motor_settings(
    world: In<World>,
    motor: CharacterId,
    settings: Out<MotorSettings>,
) -> Status {
    world.ask(|view| settings.put("settings", &view.motor(motor.get()?)?.config))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_motor_settings(
    world: Mut<World>,
    motor: CharacterId,
    settings: In<MotorSettings>,
) -> Status {
    world.edit(|world| {
        let mut tuned = *world.motor(motor.get()?)?;
        tuned.config = settings.take("settings")?;
        Ok(world.set_motor(motor.get()?, tuned)?)
    })
}
