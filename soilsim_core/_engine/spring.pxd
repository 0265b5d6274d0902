# A contact is a spring that reaches its limit at `Material.give`, and then slips.
#
# It pushes along the very line on which it is squeezed, and no change to it adds to its stored energy.
# So it never gives back more work than it has taken, whatever the path.

from libc.math cimport sqrt

from .geometry cimport Vec, dot, length, minus, plus, times
from .lattice cimport GROUND
from .material cimport Material
from .touch cimport Contact, Strip


cdef inline void release(Contact* contact) noexcept nogil:
    contact.limit = contact.at_rest = contact.squeeze = 0
    contact.shear, contact.owner = Vec(0, 0, 0), GROUND


cdef inline void set_limits(
    const Material* material, Contact* contact, double limit, double at_rest
) noexcept nogil:
    """The squeeze keeps its energy, so a limit that wavers neither adds any nor lets the steel off."""
    if contact.squeeze > 0:
        contact.squeeze = min(contact.squeeze * sqrt(contact.limit / limit), material.give) if limit else 0
    if limit + at_rest > contact.limit + contact.at_rest:
        contact.shear = times(contact.shear, (contact.limit + contact.at_rest) / (limit + at_rest))
    contact.limit, contact.at_rest = limit, at_rest


cdef inline void aim(Strip* strip) noexcept nogil:
    """Only a wedge that has failed slides along the steel. A wall that sinks in its own plane makes none."""
    cdef double lift = strip.lift * strip.failure
    strip.cut.normal = times(plus(strip.cut.wall, Vec(0, 0, lift)), 1 / sqrt(1 + lift * lift))


cdef inline Vec force_from(const Material* material, const Contact* contact) noexcept nogil:
    """On the steel."""
    cdef Vec push = times(contact.normal, contact.limit * max(contact.squeeze, 0))
    return times(plus(push, times(contact.shear, contact.limit + contact.at_rest)), -1 / material.give)


cdef inline Vec along_wall(const Contact* contact, Vec move) noexcept nogil:
    return minus(move, times(contact.wall, dot(move, contact.wall)))


cdef inline double strain(const Material* material, Contact* contact, Vec move) noexcept nogil:
    """Move the steel against the soil, and return the work that this takes."""
    cdef double trial = contact.squeeze + dot(move, contact.normal)
    if trial > 1e-9 or contact.squeeze > 0:
        return press_and_rub(material, contact, move, trial)
    contact.squeeze = min(trial, 0)
    return rub(material, contact, along_wall(contact, plus(contact.shear, move))) if contact.at_rest else 0


cdef inline double press_and_rub(
    const Material* material, Contact* contact, Vec move, double trial
) noexcept nogil:
    """Sliding carries the steel off the soil that it has squeezed.

    It does so at the rate at which the friction costs as much work as the squeeze that is shed. So a zigzag
    gains nothing.
    """
    cdef Vec shear = along_wall(contact, plus(contact.shear, move))
    cdef double before = max(contact.squeeze, 0), relief
    contact.squeeze = min(trial, material.give)
    relief = (length(shear) - grip_of(material, contact)) * max(material.friction, 0.1) / material.give
    if relief > 0 and trial > 0:
        contact.squeeze = (before + (trial - before) * (1 + relief / 2)) / (1 + relief * (1 + relief / 2))
        contact.squeeze = min(max(contact.squeeze, 0), material.give)
    cdef double work = spring_work(before, max(contact.squeeze, 0), max(trial, 0))
    return work * contact.limit / material.give + rub(material, contact, shear)


cdef inline double rub(const Material* material, Contact* contact, Vec shear) noexcept nogil:
    cdef double pull = length(shear), held = min(grip_of(material, contact), pull)
    cdef double work = spring_work(length(contact.shear), held, pull)
    contact.shear = shear if held == pull else times(shear, held / pull)
    return work * (contact.limit + contact.at_rest) / material.give


cdef inline double grip_of(const Material* material, const Contact* contact) noexcept nogil:
    """The shear at which it slides."""
    cdef double pressure = contact.limit * max(contact.squeeze, 0) + contact.at_rest * material.give
    return material.friction * pressure / (contact.limit + contact.at_rest)


cdef inline double spring_work(double start, double end, double unslipped) noexcept nogil:
    """On a spring of unit stiffness that would have reached `unslipped`, but has slipped back to `end`."""
    return (end * end - start * start) / 2 + max(end, (start + end) / 2) * (unslipped - end)
