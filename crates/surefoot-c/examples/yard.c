/* Every kind of character among a lift, a door and a crate. It rewinds half way, and prints the last hash.
 *
 *     cc yard.c $(pkg-config --cflags --libs surefoot)
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <surefoot.h>

#define DT (1.0 / 60)

static void check(sf_status status) {
    if (status == SF_OK) return;
    fprintf(stderr, "%s\n", sf_last_error(NULL));
    exit(1);
}

static sf_body_id add_box(sf_world *world, sf_body_type type, sf_vec3 position, sf_vec3 half_extents) {
    sf_shape *shape;
    check(sf_shape_create_box(half_extents, &shape));

    sf_collider_def collider = sf_default_collider_def();
    collider.shape = shape;
    collider.density = 50;
    sf_body_def def = sf_default_body_def();
    def.body_type = type;
    def.position = position;
    def.colliders = &collider;
    def.collider_count = 1;
    sf_body_id body;
    check(sf_create_body(world, &def, &body));

    sf_shape_destroy(shape);
    return body;
}

static sf_character_id build(sf_world *world) {
    add_box(world, SF_BODY_TYPE_STATIC, (sf_vec3){0, -0.5, 0}, (sf_vec3){50, 0.5, 50});
    add_box(world, SF_BODY_TYPE_DYNAMIC, (sf_vec3){2, 0.5, 0}, (sf_vec3){0.5, 0.5, 0.5});
    sf_body_id lift = add_box(world, SF_BODY_TYPE_KINEMATIC, (sf_vec3){0, 0.1, 6}, (sf_vec3){9, 0.1, 1});
    check(sf_set_body_velocity(world, lift, (sf_vec3){0, 0.5, 0}));

    sf_joint_def hinge = sf_default_joint_def();
    hinge.kind = SF_JOINT_KIND_HINGE;
    hinge.body = add_box(world, SF_BODY_TYPE_DYNAMIC, (sf_vec3){3, 1.1, 3}, (sf_vec3){0.05, 1, 0.6});
    hinge.anchor = (sf_vec3){3, 1.1, 2.4};
    hinge.axis = (sf_vec3){0, 1, 0};
    hinge.spring.is_set = true;
    hinge.spring.value.frequency = 0.5;
    sf_joint_id joint;
    check(sf_create_joint(world, &hinge, &joint));

    sf_character_id hero, driven[3];
    sf_character_def capsule = sf_default_character_def();
    capsule.position = (sf_vec3){0, 1, 0};
    check(sf_create_character(world, &capsule, &hero));
    capsule.position = (sf_vec3){0, 1, 3};
    check(sf_create_walker(world, &capsule, &driven[0]));
    sf_motor_def motor = sf_default_motor_def();
    motor.position = (sf_vec3){0, 1, 6};
    check(sf_create_motor(world, &motor, &driven[1]));
    sf_floating_def floating = sf_default_floating_def();
    floating.position = (sf_vec3){0, 1.2, -3};
    check(sf_create_floating(world, &floating, &driven[2]));

    sf_input input = sf_default_input();
    input.velocity = (sf_vec3){2, 0, 0};
    for (int i = 0; i < 3; i++) check(sf_set_input(world, driven[i], &input));
    return hero;
}

static void play_until(sf_world *world, sf_character_id hero, uint64_t tick) {
    sf_move_report report = sf_default_move_report();
    while (sf_tick(world) < tick) {
        check(sf_move_character(world, hero, (sf_vec3){2 * DT, -0.05, 0}, &report));
        check(sf_step(world, DT, 4));
    }
    printf("tick %" PRIu64 ": the hero is at x = %.2f\n", tick, report.position.x);
}

int main(void) {
    sf_world *world = sf_world_create();
    sf_character_id hero = build(world);

    sf_snapshot *saved;
    play_until(world, hero, 90);
    check(sf_snapshot_create(world, &saved));
    play_until(world, hero, 120);
    check(sf_restore(world, saved));
    play_until(world, hero, 180);
    printf("%016" PRIx64 "\n", sf_hash(world));

    sf_snapshot_destroy(saved);
    sf_world_destroy(world);
    return 0;
}
