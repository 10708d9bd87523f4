/* What the header says of lists, errors, threads and the floating-point mode, and that values arrive where they belong. */
#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <surefoot.h>

#define DT (1.0 / 60)
#define OK(call) assert((call) == SF_OK)
#define NEAR(a, b) assert(fabs((a) - (b)) < 1e-4)

static sf_body_id add_box(sf_world *world, sf_vec3 position, sf_vec3 half_extents) {
    sf_body_def def = sf_default_body_def();
    sf_shape *shape;
    sf_body_id body;
    OK(sf_shape_create_box(half_extents, &shape));
    def.shape = shape;
    def.position = position;
    OK(sf_create_body(world, &def, &body));
    sf_shape_destroy(shape);
    return body;
}

static sf_world *floored(void) {
    sf_world *world = sf_world_create();
    add_box(world, (sf_vec3){0, -0.5, 0}, (sf_vec3){50, 0.5, 50});
    return world;
}

static sf_character_id add_walker(sf_world *world) {
    sf_character_def def = sf_default_character_def();
    sf_character_id walker;
    def.position.y = 0.92;
    def.key = (sf_maybe_uint64){true, 1};
    OK(sf_create_walker(world, &def, &walker));
    return walker;
}

static void a_move_reports_its_wall(void) {
    sf_world *world = floored();
    sf_body_id wall = add_box(world, (sf_vec3){2, 1, 0}, (sf_vec3){0.5, 1, 5});
    sf_contact contact;
    sf_move_report report = sf_default_move_report();
    report.contacts = &contact;
    report.contact_capacity = 1;
    OK(sf_move_character(world, add_walker(world), (sf_vec3){3, 0, 0}, &report));
    NEAR(report.position.x, 1.08);
    assert(report.grounded && report.hit_wall && report.ground.normal.y == 1 && report.contact_count == 1);
    assert(report.contacts == &contact && contact.body == wall && contact.kind == SF_SURFACE_KIND_WALL);
    sf_world_destroy(world);
}

static void a_short_buffer_gets_what_fits_and_the_count(void) {
    sf_world *world = floored(), *empty = sf_world_create();
    sf_body_id bodies[2] = {0, 0};
    char text[8];
    size_t count;
    add_walker(world);
    assert(sf_list_bodies(world, NULL, 0, &count) == SF_ERROR_TOO_SMALL && count == 2);
    assert(sf_list_bodies(world, bodies, 1, &count) == SF_ERROR_TOO_SMALL && bodies[0] && !bodies[1]);
    assert(sf_diff(world, empty, text, sizeof text, &count) == SF_ERROR_TOO_SMALL && strlen(text) == 7 && count > 8);

    /* What would be lost stays. */
    assert(sf_take_out(world, (uint64_t[]){1}, 1, NULL, 0, &count) == SF_ERROR_TOO_SMALL);
    OK(sf_find_body(world, 1, &bodies[1]));
    assert(bodies[1]);
    sf_world_destroy(world);
    sf_world_destroy(empty);
}

static void each_world_keeps_its_own_error(void) {
    sf_world *world = floored(), *other = floored();
    sf_character_def by_hand = {.size = sizeof by_hand, .radius = 0.4};
    sf_character_id walker = add_walker(world);
    assert(sf_create_character(world, &by_hand, &walker) == SF_ERROR_INVALID);
    assert(strstr(sf_last_error(world), "sf_default_") && !*sf_last_error(other));
    assert(sf_destroy_joint(other, walker) == SF_ERROR_INVALID);
    OK(sf_destroy_character(world, walker));
    assert(sf_destroy_character(world, walker) == SF_ERROR_STALE);
    sf_world_destroy(world);
    sf_world_destroy(other);
}

static void voxels_are_edited_and_a_snapshot_keeps_the_old_ones(void) {
    static int32_t chunk[4096];
    sf_world *world = sf_world_create();
    sf_collider_def def = sf_default_collider_def();
    sf_shape *shape;
    sf_collider_id grid;
    sf_snapshot *saved;
    sf_hit hit;
    OK(sf_shape_create_voxels(1, &(sf_voxel_box){{0, 0, 0}, {3, 3, 3}, 5}, 1, &shape));
    def.shape = shape;
    OK(sf_create_collider(world, add_box(world, (sf_vec3){0, 0, 0}, (sf_vec3){0.1, 0.1, 0.1}), &def, &grid));
    OK(sf_snapshot_create(world, &saved));
    memset(chunk, -1, sizeof chunk);
    chunk[1 + 16 * 2 + 256 * 3] = 9;
    OK(sf_set_voxel_chunk(world, grid, (sf_cell){0, 0, 0}, chunk, 4096));

    OK(sf_cast_ray(world, (sf_vec3){1.5, 9, 3.5}, (sf_vec3){0, -9, 0}, NULL, &hit));
    assert(hit.collider == grid && hit.material == 9 && hit.part.cell.y == 2);
    sf_world_destroy(world);
    OK(sf_cast_ray(saved, (sf_vec3){1.5, 9, 3.5}, (sf_vec3){0, -9, 0}, NULL, &hit));
    assert(hit.material == 5 && hit.part.cell.y == 3 && sf_step(saved, DT, 4) == SF_ERROR_STATE);
    sf_snapshot_destroy(saved);
    sf_shape_destroy(shape);
}

static bool meddle(sf_collider_id collider, sf_body_id body, void *world) {
    assert(collider && body && sf_hash(world) && sf_step(world, DT, 4) == SF_ERROR_BUSY);
    return false;
}

static void *cast_rays(void *world) {
    sf_filter filter = sf_default_filter();
    sf_hit hit;
    filter.context = world;
    for (int i = 0; i < 2000; i++) {
        filter.predicate = i % 2 ? meddle : NULL;
        OK(sf_cast_ray(world, (sf_vec3){0, 1, 0}, (sf_vec3){0, -2, 0}, &filter, &hit));
        assert(i % 2 ? !hit.collider : hit.fraction == 0.5);
    }
    return NULL;
}

static void threads_and_callbacks_can_read_at_once_but_not_change(void) {
    sf_world *world = floored();
    pthread_t thread;
    assert(!pthread_create(&thread, NULL, cast_rays, world));
    cast_rays(world);
    assert(!pthread_join(thread, NULL));
    sf_world_destroy(world);
}

static sf_status play(sf_world *world, void *context) {
    sf_input input = sf_default_input();
    sf_character_id hero;
    input.velocity.x = *(double *)context;
    input.jump = sf_tick(world) % 20 == 10;
    OK(sf_find_body(world, 1, &hero));
    OK(sf_set_input(world, hero, &input));
    return sf_step(world, DT, 4);
}

static sf_vec3 hero_in(const sf_world *world) {
    sf_character state = sf_default_character();
    sf_character_id hero;
    OK(sf_find_body(world, 1, &hero));
    OK(sf_get_character(world, hero, &state));
    return state.position;
}

static void a_client_predicts_its_server_exactly(void) {
    sf_world *world = floored();
    sf_broadcast *broadcast;
    sf_stream *stream;
    sf_replica *replica;
    sf_sight sight = sf_default_sight();
    uint8_t bytes[1200];
    size_t count;
    double speed = 3;
    bool is_new;
    OK(sf_broadcast_create(world, NULL, &broadcast));
    OK(sf_replica_create(world, &replica));
    OK(sf_stream_create(sizeof bytes, &stream));
    OK(sf_stream_set_own(stream, (uint64_t[]){1}, 1));
    add_walker(world);
    for (int round = 0; round < 10; round++) {
        OK(play(world, &speed));
        OK(sf_broadcast_update(broadcast, world));
        OK(sf_stream_write_message(stream, broadcast, &sight, bytes, sizeof bytes, &count));
        OK(sf_replica_receive(replica, bytes, count, &is_new));
        OK(sf_replica_predict(replica, sf_tick(world) + 3, play, &speed));
        for (int tick = 0; tick < 3; tick++) OK(play(world, &speed));
        sf_vec3 real = hero_in(world), predicted = hero_in(sf_replica_predicted(replica));
        assert(is_new && real.x > 0 && !memcmp(&real, &predicted, sizeof real));
        OK(sf_replica_get_ack(replica, bytes, sizeof bytes, &count));
        OK(sf_stream_acknowledge(stream, bytes, count));
    }
    sf_world_destroy(world);
    sf_broadcast_destroy(broadcast);
    sf_stream_destroy(stream);
    sf_replica_destroy(replica);
}

/* Plays a scene while recording it, and returns the hash that its replay ends with. */
static uint64_t replayed(const char *scene) {
    sf_runner *runner;
    sf_recording *recording;
    sf_replay *replay;
    bool played;
    OK(sf_runner_load(scene, &runner));
    OK(sf_record_to_file(sf_runner_world(runner), "behaviour.rec", NULL));
    for (bool finished = false; !finished;) OK(sf_runner_tick(runner, &finished));
    OK(sf_finish_recording(sf_runner_world(runner)));

    OK(sf_recording_load("behaviour.rec", &recording));
    OK(sf_replay_create(recording, true, &replay));
    sf_recording_destroy(recording);
    do OK(sf_replay_step(replay, &played));
    while (played);
    uint64_t hash = sf_hash(sf_replay_world(replay));
    assert(hash && hash == sf_hash(sf_runner_world(runner)));
    sf_replay_destroy(replay);
    sf_runner_destroy(runner);
    return hash;
}

static void the_hosts_floating_point_mode_changes_no_bit_and_is_kept(const char *scene) {
    uint64_t hash = replayed(scene);
    volatile double one = 1, tiny = 1e-30;
    fesetround(FE_UPWARD);
    assert(replayed(scene) == hash && one + tiny > one);
    fesetround(FE_TONEAREST);
#ifdef __SSE2__
    unsigned flushing = __builtin_ia32_stmxcsr() | 0x8040;
    __builtin_ia32_ldmxcsr(flushing);
    assert(replayed(scene) == hash && __builtin_ia32_stmxcsr() == flushing);
#endif
}

/* It takes a scene file, and any second word unless it runs under valgrind, which has only one floating-point mode. */
int main(int count, char **words) {
    a_move_reports_its_wall();
    a_short_buffer_gets_what_fits_and_the_count();
    each_world_keeps_its_own_error();
    voxels_are_edited_and_a_snapshot_keeps_the_old_ones();
    threads_and_callbacks_can_read_at_once_but_not_change();
    a_client_predicts_its_server_exactly();
    replayed(words[1]);
    if (count > 2) the_hosts_floating_point_mode_changes_no_bit_and_is_kept(words[1]);
    puts("ok: behaviour");
    return 0;
}
