/* The sound arguments and the judge of the program that `cargo xtask c --test` generates from the interface.
 *
 * An argument is GOOD_function_name, or else GOOD_name, or else GOOD_type. A list's count is its GOOD_…_count, or 1.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surefoot.h>

#define ROOM 8192
#define MUST(call) ((call) == SF_OK ? (void)0 : (printf("%s: %s\n", #call, sf_last_error(NULL)), exit(1)))

typedef struct {
    uint8_t bytes[ROOM];
    size_t count;
} message;

/* It is made anew for each function. Nothing in it is freed. */
static struct {
    sf_world *world;
    sf_snapshot *snapshot;
    sf_shape *box, *mesh;
    sf_body_id body, lift, walker, motor, floating, gone;
    sf_collider_id grid, gone_collider;
    sf_joint_id joint, gone_joint;
    sf_constraint_id constraint, gone_constraint;
    sf_history *history;
    sf_level *level;
    sf_recording *recording;
    sf_replay *replay;
    sf_broadcast *broadcast;
    sf_stream *stream;
    sf_replica *replica;
    sf_shared_level *shared;
    sf_runner *runner;
    message saved, clip, news, ack, packed, state, parcel;
    uint64_t hash;
} f;

static void *room;
static int refusals, acceptances, failures;
static const char LEVEL[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
static const sf_vec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const int32_t CHUNK[4096];

#define GOOD_double 0.25
#define GOOD_uint32_t 1
#define GOOD_sf_vec3 {0.5, 1, 0.5}
#define GOOD_sf_pose {{0, 9, 0}, {0, 0, 0, 1}}
#define GOOD_sf_stance {0.3, 0.3}
#define GOOD_sf_moment {0, 1, 0.5}
#define GOOD_sf_world f.world
#define GOOD_sf_snapshot f.snapshot
#define GOOD_sf_shape f.box
#define GOOD_sf_body_id f.body
#define GOOD_sf_character_id f.walker
#define GOOD_sf_collider_id f.grid
#define GOOD_sf_joint_id f.joint
#define GOOD_sf_constraint_id f.constraint
#define GOOD_sf_history f.history
#define GOOD_sf_level f.level
#define GOOD_sf_recording f.recording
#define GOOD_sf_replay f.replay
#define GOOD_sf_broadcast f.broadcast
#define GOOD_sf_stream f.stream
#define GOOD_sf_replica f.replica
#define GOOD_sf_shared_level f.shared
#define GOOD_sf_runner f.runner
#define GOOD_sf_play step
#define GOOD_sf_body_def body_def(SF_BODY_TYPE_DYNAMIC, f.box)
#define GOOD_sf_collider_def collider_def(f.box)
#define GOOD_sf_joint_def joint_def(SF_JOINT_KIND_HINGE)
#define GOOD_sf_constraint_def constraint_def()
#define GOOD_sf_decompose_options decompose_options()
#define GOOD_char "text"
#define GOOD_sf_get_motor_settings_motor f.motor
#define GOOD_sf_set_motor_settings_motor f.motor
#define GOOD_floating f.floating
#define GOOD_source f.mesh
#define GOOD_tick 1
#define GOOD_budget 1200
#define GOOD_columns 2
#define GOOD_points CORNERS
#define GOOD_points_count 4
#define GOOD_vertices CORNERS
#define GOOD_vertices_count 4
#define GOOD_triangles ((sf_triangle[]){{0, 1, 2}})
#define GOOD_heights ((double[]){0, 0, 0, 1})
#define GOOD_heights_count 4
#define GOOD_materials ((uint16_t[]){3})
#define GOOD_others ((sf_body_id[]){f.lift})
#define GOOD_keys ((uint64_t[]){7})
#define GOOD_sf_voxel_box {{0, 0, 0}, {1, 1, 1}, 0}
#define GOOD_sf_shape_create_voxels_boxes ((sf_voxel_box[]){GOOD_sf_voxel_box})
#define GOOD_sf_set_hit_boxes_boxes ((sf_hit_box[]){{1, f.box, GOOD_sf_pose}})
#define GOOD_sf_set_voxel_chunk_materials CHUNK
#define GOOD_sf_set_voxel_chunk_materials_count 4096
#define GOOD_sf_set_body_target_body f.lift
#define GOOD_sf_create_collider_body f.lift
#define GOOD_sf_restore_snapshot f.snapshot
#define GOOD_sf_set_joint_axis_joint general_joint()
#define GOOD_sf_set_joint_twist_limits_joint joint_of(SF_JOINT_KIND_BALL)
#define GOOD_sf_level_load_path "level.obj"
#define GOOD_sf_snapshot_load_path "world.snap"
#define GOOD_sf_recording_load_path "run.rec"
#define GOOD_sf_runner_load_path "scene.toml"
#define GOOD_sf_level_load_bytes_bytes LEVEL
#define GOOD_sf_level_load_bytes_bytes_count (sizeof LEVEL - 1)
#define GOOD_sf_snapshot_load_bytes_bytes f.saved.bytes
#define GOOD_sf_snapshot_load_bytes_bytes_count f.saved.count
#define GOOD_sf_recording_load_bytes_bytes f.clip.bytes
#define GOOD_sf_recording_load_bytes_bytes_count f.clip.count
#define GOOD_message f.news.bytes
#define GOOD_message_count f.news.count
#define GOOD_ack f.ack.bytes
#define GOOD_ack_count f.ack.count
#define GOOD_packed f.packed.bytes
#define GOOD_packed_count f.packed.count
#define GOOD_state f.state.bytes
#define GOOD_state_count f.state.count
#define GOOD_parcel f.parcel.bytes
#define GOOD_parcel_count f.parcel.count

#define STALE_sf_body_id f.gone
#define STALE_sf_character_id f.gone
#define STALE_sf_collider_id f.gone_collider
#define STALE_sf_joint_id f.gone_joint
#define STALE_sf_constraint_id f.gone_constraint

#define INTO(message) message.bytes, ROOM, &message.count

static void *copy_of(const void *items, size_t size) { return memcpy(malloc(size), items, size); }

static void write_file(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    fwrite(bytes, 1, count, file);
    fclose(file);
}

static sf_status step(sf_world *world, void *context) { return (void)context, sf_step(world, 1.0 / 60, 1); }

static sf_body_def body_def(sf_body_type type, const sf_shape *shape) {
    sf_body_def def = sf_default_body_def();
    def.body_type = type;
    def.shape = shape;
    def.position.x = 20 + 10 * type;
    return def;
}

static sf_collider_def collider_def(const sf_shape *shape) {
    sf_collider_def def = sf_default_collider_def();
    def.shape = shape;
    return def;
}

static sf_joint_def joint_def(sf_joint_kind kind) {
    sf_joint_def def = sf_default_joint_def();
    def.kind = kind;
    def.body = f.body;
    def.frames.is_set = kind == SF_JOINT_KIND_GENERAL;
    return def;
}

static sf_joint_id joint_of(sf_joint_kind kind) {
    sf_joint_def def = joint_def(kind);
    sf_joint_id joint;
    MUST(sf_create_joint(f.world, &def, &joint));
    f.hash = sf_hash(f.world);
    return joint;
}

static sf_joint_id general_joint(void) { return joint_of(SF_JOINT_KIND_GENERAL); }

static sf_constraint_def constraint_def(void) {
    sf_constraint_def def = sf_default_constraint_def();
    def.body = f.body;
    return def;
}

static sf_decompose_options decompose_options(void) {
    sf_decompose_options options = sf_default_decompose_options();
    options.resolution = 16;
    return options;
}

static sf_body_id add_body(sf_body_type type, const sf_shape *shape, uint64_t key) {
    sf_body_def def = body_def(type, shape);
    sf_body_id body;
    def.key = (sf_maybe_uint64){key != 0, key};
    def.position.z = 5.0 * key;
    MUST(sf_create_body(f.world, &def, &body));
    return body;
}

static void add_objects(void) {
    sf_shape *voxels;
    size_t count;
    MUST(sf_shape_create_box((sf_vec3){1, 1, 1}, &f.box));
    MUST(sf_shape_create_voxels(1, NULL, 0, &voxels));
    MUST(sf_list_colliders(f.world, add_body(SF_BODY_TYPE_STATIC, voxels, 0), &f.grid, 1, &count));
    f.body = add_body(SF_BODY_TYPE_DYNAMIC, f.box, 0);
    f.lift = add_body(SF_BODY_TYPE_KINEMATIC, f.box, 0);
    add_body(SF_BODY_TYPE_DYNAMIC, f.box, 7);
    add_body(SF_BODY_TYPE_DYNAMIC, f.box, 8);
    MUST(sf_take_out(f.world, (uint64_t[]){8}, 1, INTO(f.parcel)));

    sf_character_def capsule = sf_default_character_def();
    sf_motor_def motor = sf_default_motor_def();
    sf_floating_def floating = sf_default_floating_def();
    motor.position.z = 5;
    floating.position.z = 10;
    MUST(sf_create_walker(f.world, &capsule, &f.walker));
    MUST(sf_create_motor(f.world, &motor, &f.motor));
    MUST(sf_create_floating(f.world, &floating, &f.floating));

    sf_constraint_def constraint = constraint_def();
    f.joint = joint_of(SF_JOINT_KIND_HINGE);
    MUST(sf_create_constraint(f.world, &constraint, &f.constraint));

    f.gone = add_body(SF_BODY_TYPE_DYNAMIC, f.box, 0);
    f.gone_joint = joint_of(SF_JOINT_KIND_BALL);
    MUST(sf_list_colliders(f.world, f.gone, &f.gone_collider, 1, &count));
    MUST(sf_create_constraint(f.world, &constraint, &f.gone_constraint));
    MUST(sf_destroy_body(f.world, f.gone));
    MUST(sf_destroy_joint(f.world, f.gone_joint));
    MUST(sf_destroy_constraint(f.world, f.gone_constraint));
}

static void set_up(void) {
    sf_sight sight = sf_default_sight();
    f.world = sf_world_create();
    MUST(sf_broadcast_create(f.world, NULL, &f.broadcast));
    MUST(sf_replica_create(f.world, &f.replica));
    MUST(sf_shared_level_create(f.world, &f.shared));
    MUST(sf_stream_create(1200, &f.stream));
    MUST(sf_history_create(4, &f.history));
    MUST(sf_level_load("level.obj", NULL, &f.level));
    MUST(sf_level_create_shape(f.level, &f.mesh));
    MUST(sf_runner_load("scene.toml", &f.runner));
    add_objects();

    MUST(sf_record(f.world, NULL));
    MUST(sf_keep_last(f.world, 4));
    MUST(sf_history_save(f.history, f.world));
    MUST(sf_step(f.world, 1.0 / 60, 4));
    MUST(sf_history_save(f.history, f.world));
    MUST(sf_snapshot_create(f.world, &f.snapshot));
    MUST(sf_save_bytes(f.world, INTO(f.saved)));
    MUST(sf_get_clip_bytes(f.world, 1, INTO(f.clip)));
    MUST(sf_recording_load_bytes(f.clip.bytes, f.clip.count, &f.recording));
    MUST(sf_replay_create(f.recording, true, &f.replay));
    MUST(sf_broadcast_update(f.broadcast, f.world));
    MUST(sf_stream_write_message(f.stream, f.broadcast, &sight, INTO(f.news)));
    MUST(sf_replica_get_ack(f.replica, INTO(f.ack)));
    MUST(sf_shared_level_pack(f.shared, f.world, INTO(f.packed)));
    MUST(sf_get_object_state(f.world, f.body, INTO(f.state)));
    f.hash = sf_hash(f.world);
}

static void judge(bool is_right, const char *fault, const char *call, sf_status status) {
    if (is_right) return;
    printf("FAILED: %s with %s gave %u: %s\n", call, fault, status, status ? sf_last_error(NULL) : "");
    failures++;
    set_up();
}

/* A refusal is no panic, has a message, and leaves the world as it was. */
#define REFUSED(fault, call) do { \
        sf_status status = call; \
        bool is_refused = status != SF_OK && status != SF_ERROR_PANIC && *sf_last_error(NULL); \
        judge(is_refused && sf_hash(f.world) == f.hash, fault, #call, status); \
        refusals++; \
    } while (0)

/* Without this, a call could be refused for another reason than its fault. */
#define ACCEPTED(call) do { \
        sf_status status = call; \
        judge(status == SF_OK, "sound arguments", #call, status); \
        acceptances++; \
    } while (0)

static void begin(void) {
    room = malloc(ROOM * sizeof(sf_contact));
    write_file("level.obj", LEVEL, strlen(LEVEL));
    write_file("scene.toml", "ticks = 1", 9);
    set_up();
    write_file("world.snap", f.saved.bytes, f.saved.count);
    write_file("run.rec", f.clip.bytes, f.clip.count);
}

static int end(void) {
    printf("%s: %d functions, and %d misuses of them\n", failures ? "FAILED" : "ok", acceptances, refusals);
    return failures != 0;
}
