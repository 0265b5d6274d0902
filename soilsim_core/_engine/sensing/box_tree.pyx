"""Build a tree of boxes, by halving its items along the axis on which their centres spread most."""

from ..base.containers cimport nth_element
from ..base.geometry cimport Vec, minus, plus
from .ray cimport bounds_around

cdef double MARGIN = 1e-6  # around each box, so that rounding lets no ray past a flat one


cdef void build_tree(BoxTree* tree, int leaf_size) noexcept nogil:
    """Over its `items`, which are put in another order."""
    if not tree.items.empty():
        tree.nodes.resize(1)
        fill_node(tree, 0, 0, tree.items.size(), leaf_size)


cdef void fill_node(BoxTree* tree, int place, int first, int count, int leaf_size) noexcept nogil:
    cdef Item* items = &tree.items[first]
    cdef Vec centre = twice_centre(items), margin = Vec(MARGIN, MARGIN, MARGIN), spread
    cdef Bounds bounds = items.bounds, centres = Bounds(centre, centre)
    cdef int index, axis, half = count // 2, children = tree.nodes.size()
    for index in range(count):
        centre = twice_centre(&items[index])
        bounds = bounds_around(bounds, items[index].bounds)
        centres = bounds_around(centres, Bounds(centre, centre))
    bounds = Bounds(minus(bounds.low, margin), plus(bounds.high, margin))
    if count <= leaf_size:
        tree.nodes[place] = Node(bounds, first, count, 0)
        return
    spread = minus(centres.high, centres.low)
    axis = 0 if spread.x >= max(spread.y, spread.z) else 1 if spread.y >= spread.z else 2
    for index in range(count):
        centre = twice_centre(&items[index])
        items[index].key = (<double*>&centre)[axis]
    nth_element(items, items + half, items + count, comes_before)
    tree.nodes[place] = Node(bounds, children, 0, axis)
    tree.nodes.resize(children + 2)
    fill_node(tree, children, first, half, leaf_size)
    fill_node(tree, children + 1, first + half, count - half, leaf_size)


cdef inline Vec twice_centre(const Item* item) noexcept nogil:
    return plus(item.bounds.low, item.bounds.high)


cdef inline bint comes_before(const Item& a, const Item& b) noexcept nogil:
    return a.key < b.key
