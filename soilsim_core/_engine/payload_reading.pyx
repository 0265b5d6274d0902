"""Read a body's payload for Python, between steps."""

from .base.containers cimport guarded
from .data.scratch cimport Scratch
from .stepping.payload cimport find_payload, needs_trial
from .workspace cimport Workspace, borrow_workspace, return_workspace


cdef Payload read_payload(World* world, Body* body) except *:
    """A trial has a workspace of its own, since a signal handler may ask in the middle of a step."""
    cdef Payload payload
    cdef Scratch* before = world.scratch
    cdef Workspace workspace
    if not needs_trial(body):
        find_payload(world, body, &payload)
        return payload
    workspace = borrow_workspace()
    world.scratch = &workspace.scratch
    try:
        guarded(find_payload, world, body, &payload)
    finally:
        world.scratch = before
    return_workspace(workspace, True)
    return payload
