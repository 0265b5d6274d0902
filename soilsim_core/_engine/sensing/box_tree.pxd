# A tree of boxes around things, by which a ray passes over most of them.

from ..base.containers cimport vector
from .ray cimport Bounds, Ray, Span, within


cdef struct Item:
    Bounds bounds
    int index  # the caller's own
    double key  # by which it is sorted


cdef struct Node:
    Bounds bounds
    int first, count  # of its items; or the first of its two children, and 0
    int axis  # along which the second child lies beyond the first


cdef struct BoxTree:
    vector[Item] items
    vector[Node] nodes


cdef struct Walk:
    # The nodes that a ray has still to visit, the nearest last.
    int waiting[64]
    int count


cdef void build_tree(BoxTree* tree, int leaf_size) noexcept nogil


cdef inline void start_walk(BoxTree* tree, Walk* walk) noexcept nogil:
    walk.waiting[0], walk.count = 0, not tree.nodes.empty()


cdef inline const Node* next_leaf(BoxTree* tree, Walk* walk, const Ray* ray, Span span) noexcept nogil:
    """The next that the span passes through, or NULL."""
    cdef const Node* node
    cdef Span inside
    cdef bint is_backwards
    while walk.count:
        walk.count -= 1
        node = &tree.nodes[walk.waiting[walk.count]]
        inside = within(ray, &node.bounds, span)
        if inside.start > inside.end:
            continue
        if node.count:
            return node
        is_backwards = (<const double*>&ray.direction)[node.axis] < 0
        walk.waiting[walk.count] = node.first + 1 - is_backwards
        walk.waiting[walk.count + 1] = node.first + is_backwards
        walk.count += 2
    return NULL
