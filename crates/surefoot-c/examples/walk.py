"""Walks a character through ctypes:  python3 walk.py PREFIX/lib/libsurefoot.so

Each struct here lists only its first fields. The library takes a shorter one, and gives the rest their defaults.
"""

import ctypes as c
import sys
from typing import Any, TypeVar

sf = c.CDLL(sys.argv[1])
sf.sf_world_create.restype = c.c_void_p
sf.sf_last_error.restype = c.c_char_p
sf.sf_hash.restype = c.c_uint64

HEAD = [("size", c.c_uint32), ("tag", c.c_uint32)]
Struct = TypeVar("Struct", bound=c.Structure)


class Vec3(c.Structure):
    _fields_ = [(axis, c.c_double) for axis in "xyz"]


class BodyDef(c.Structure):
    _fields_ = HEAD + [
        ("body_type", c.c_uint32),
        ("locks", c.c_uint32),
        ("position", Vec3),
        ("rotation", c.c_double * 4),
        ("shape", c.c_void_p),
    ]


class CharacterDef(c.Structure):
    _fields_ = HEAD + [("position", Vec3)]


class MoveReport(c.Structure):
    _fields_ = HEAD + [("position", Vec3)]


def call(name: str, *arguments: Any) -> None:
    if sf[f"sf_{name}"](*arguments):
        raise RuntimeError(sf.sf_last_error(None).decode())


def default(name: str, kind: type[Struct]) -> Struct:
    value = kind()
    call(f"init_{name}", c.byref(value), c.c_size_t(c.sizeof(value)))
    return value


world, shape = c.c_void_p(sf.sf_world_create()), c.c_void_p()
call("shape_create_box", Vec3(50, 0.5, 50), c.byref(shape))
floor = default("body_def", BodyDef)
floor.position, floor.shape = Vec3(0, -0.5, 0), shape
call("create_body", world, c.byref(floor), c.byref(c.c_uint64()))
sf.sf_shape_destroy(shape)

capsule, hero = default("character_def", CharacterDef), c.c_uint64()
capsule.position = Vec3(0, 1, 0)
call("create_character", world, c.byref(capsule), c.byref(hero))

report = default("move_report", MoveReport)
for _ in range(120):
    call("move_character", world, hero, Vec3(2 / 60, -0.05, 0), c.byref(report))
    call("step", world, c.c_double(1 / 60), 4)
print(f"x = {report.position.x:.2f}, y = {report.position.y:.2f}, hash {sf.sf_hash(world):016x}")
sf.sf_world_destroy(world)
