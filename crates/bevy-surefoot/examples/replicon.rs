//! A server with authority and a client that predicts, over bevy_replicon.
//!
//! Replicon carries three messages, and Surefoot's replication fills them. The server is a game of this plugin. The client
//! has only the level, and draws from a `Replica`. Here both run in one process: for a network, add a backend such as
//! bevy_replicon_renet.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;
use bevy_surefoot::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::ControllerInput;
use surefoot::replication::{Ack, Broadcast, Replica, Sight, Stream};

const DT: f64 = 1.0 / 64.0;
/// The client plays this many ticks ahead of the last that it heard of, so that its inputs arrive in time.
const LEAD: u64 = 4;
const CRATE: u64 = 2;

/// The key of the client's own character.
#[derive(Message, Serialize, Deserialize)]
struct Welcome(u64);

#[derive(Message, Serialize, Deserialize)]
struct News(Vec<u8>);

/// Every input that the server has not yet played, so that a lost message costs nothing.
#[derive(Message, Serialize, Deserialize)]
struct Reply {
    ack: Ack,
    inputs: BTreeMap<u64, Vec3>,
}

/// An app with the level in its world.
fn with_level() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins, SurefootPlugin::default()))
        .add_server_message::<Welcome>(Channel::Ordered)
        .make_message_independent::<Welcome>()
        .add_server_message::<News>(Channel::Unreliable)
        .make_message_independent::<News>()
        .add_client_message::<Reply>(Channel::Unreliable)
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .finish();
    app.world_mut().spawn((
        PhysicsKey(1),
        Collider::cuboid(100.0, 1.0, 100.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    (0..2).for_each(|_| app.update());
    app
}

mod server {
    use super::*;

    #[derive(Resource)]
    struct Outgoing(Broadcast);

    /// On the entity of a connected client, which is also its character.
    #[derive(Component)]
    struct Seat {
        stream: Stream,
        inputs: BTreeMap<u64, Vec3>,
    }

    pub fn app() -> Result<App> {
        let mut app = with_level();
        let broadcast = Broadcast::new(app.world().resource::<Physics>().world())?;
        app.insert_resource(Outgoing(broadcast))
            .add_systems(FixedUpdate, (seat, listen, steer).chain())
            .add_systems(FixedPostUpdate, tell.after(PhysicsSystems::Writeback));
        let falling = Transform::from_xyz(0.0, 3.0, 5.0);
        app.world_mut().spawn((
            PhysicsKey(CRATE),
            RigidBody::Dynamic,
            Collider::cuboid(1.0, 1.0, 1.0),
            falling,
        ));
        Ok(app)
    }

    fn seat(
        mut commands: Commands,
        newcomers: Query<Entity, Added<AuthorizedClient>>,
        mut welcomes: MessageWriter<ToClients<Welcome>>,
        mut seated: Local<u64>,
    ) {
        for client in &newcomers {
            *seated += 1;
            let (key, place) = (100 + *seated, Transform::from_xyz(0.0, 1.0, -2.0 * *seated as f32));
            let seat = Seat { stream: Stream::new().with_own([key]), inputs: default() };
            commands.entity(client).insert((seat, PhysicsKey(key), Walker::default(), place));
            welcomes.write(ToClients { targets: SendTargets::Single(client.into()), message: Welcome(key) });
        }
    }

    fn listen(mut replies: MessageReader<FromClient<Reply>>, mut seats: Query<&mut Seat>) {
        for FromClient { client_id, message } in replies.read() {
            let Some(mut seat) = client_id.entity().and_then(|client| seats.get_mut(client).ok()) else {
                continue;
            };
            seat.stream.acknowledge(message.ack);
            seat.inputs.clone_from(&message.inputs);
        }
    }

    fn steer(physics: Res<Physics>, mut seats: Query<(&Seat, &mut CharacterInput)>) {
        for (seat, mut input) in &mut seats {
            if let Some(wanted) = seat.inputs.get(&physics.world().tick()) {
                input.velocity = wanted.clamp_length_max(5.0);
            }
        }
    }

    fn tell(
        physics: Res<Physics>,
        mut outgoing: ResMut<Outgoing>,
        mut seats: Query<(Entity, &mut Seat, &Transform)>,
        mut news: MessageWriter<ToClients<News>>,
    ) -> Result {
        outgoing.0.update(physics.world())?;
        for (client, mut seat, transform) in &mut seats {
            let bytes =
                seat.stream.message(&outgoing.0, Sight::around(transform.translation).within(80.0))?;
            news.write(ToClients { targets: SendTargets::Single(client.into()), message: News(bytes) });
        }
        Ok(())
    }
}

mod client {
    use super::*;

    #[derive(Resource)]
    pub struct Link {
        pub replica: Replica,
        pub own: Option<u64>,
        inputs: BTreeMap<u64, Vec3>,
    }

    /// What the player holds.
    #[derive(Resource, Default)]
    pub struct Stick(pub Vec3);

    /// The picture of the server's object with this key.
    #[derive(Component)]
    pub struct Puppet(pub u64);

    pub fn app() -> Result<App> {
        let mut app = with_level();
        let replica = Replica::new(app.world().resource::<Physics>().world())?;
        app.insert_resource(Link { replica, own: None, inputs: default() })
            .init_resource::<Stick>()
            .add_systems(FixedUpdate, (listen, predict).chain().run_if(in_state(ClientState::Connected)))
            .add_systems(Update, draw);
        Ok(app)
    }

    fn listen(
        mut link: ResMut<Link>,
        mut welcomes: MessageReader<Welcome>,
        mut news: MessageReader<News>,
    ) -> Result {
        link.own = welcomes.read().last().map(|welcome| welcome.0).or(link.own);
        Ok(news.read().try_for_each(|news| link.replica.receive(&news.0).map(drop))?)
    }

    fn predict(link: ResMut<Link>, stick: Res<Stick>, mut replies: MessageWriter<Reply>) -> Result {
        let Link { replica, own: Some(own), inputs } = link.into_inner() else { return Ok(()) };
        let heard = replica.confirmed().tick();
        inputs.retain(|&tick, _| tick >= heard);
        inputs.entry(heard + LEAD - 1).or_insert(stick.0);
        replica.predict(heard + LEAD, |world| {
            if let (Some(hero), Some(&wanted)) = (world.find_character(*own), inputs.get(&world.tick())) {
                world.set_input(hero, ControllerInput::new(wanted))?;
            }
            world.step(DT, 4)
        })?;
        replies.write(Reply { ack: replica.ack(), inputs: inputs.clone() });
        Ok(())
    }

    /// The player is drawn as predicted, and all else a little in the past.
    fn draw(mut commands: Commands, link: Res<Link>, mut puppets: Query<(Entity, &Puppet, &mut Transform)>) {
        let Link { replica, own, .. } = &*link;
        let pose = |key| match replica.predicted().find_body(key).filter(|_| Some(key) == *own) {
            Some(body) => replica.predicted().body(body).ok().map(|body| body.pose()),
            None => replica.drawn(key, replica.confirmed().tick() as f64 - 2.0).map(|drawn| drawn.pose),
        };
        let keys = replica.confirmed().bodies().filter_map(|(_, body)| body.key());
        let mut poses: BTreeMap<_, _> = keys.filter_map(|key| Some((key, pose(key)?))).collect();
        let place = |pose: surefoot::Pose| {
            Transform::from_translation(pose.position.into()).with_rotation(pose.rotation.into())
        };
        for (entity, puppet, mut transform) in &mut puppets {
            match poses.remove(&puppet.0) {
                Some(pose) => *transform = place(pose),
                None => commands.entity(entity).despawn(),
            }
        }
        commands.spawn_batch(Vec::from_iter(poses.into_iter().map(|(key, pose)| (Puppet(key), place(pose)))));
    }
}

/// Walks for a second and turns for another. Returns how far the worst prediction was out, and what the client draws.
fn play() -> Result<(f64, BTreeMap<u64, Vec3>)> {
    let (mut server, mut client) = (server::app()?, client::app()?);
    server.connect_client(&mut client);
    let mut worst = 0.0;
    for frame in 0..128 {
        client.insert_resource(client::Stick(if frame < 64 { Vec3::X } else { Vec3::NEG_Z } * 4.0));
        server.update();
        server.exchange_with_client(&mut client);
        client.update();
        server.exchange_with_client(&mut client);
        let link = client.world().resource::<client::Link>();
        worst = surefoot::math::max(worst, link.own.map_or(0.0, |own| link.replica.jump(own).length()));
    }
    let mut puppets = client.world_mut().query::<(&client::Puppet, &Transform)>();
    Ok((
        worst,
        puppets.iter(client.world()).map(|(puppet, transform)| (puppet.0, transform.translation)).collect(),
    ))
}

fn main() -> Result {
    let (worst, drawn) = play()?;
    println!("The worst prediction was {worst} m out. By key, the client draws {drawn:.2?}");
    Ok(())
}

#[test]
fn the_client_predicts_its_walker_exactly_and_sees_the_crate_land() {
    let (worst, drawn) = play().unwrap();
    assert_eq!(worst, 0.0);
    assert!(drawn[&101].x > 3.5 && drawn[&101].z < -5.0 && (drawn[&CRATE].y - 0.5).abs() < 0.01, "{drawn:?}");
}
