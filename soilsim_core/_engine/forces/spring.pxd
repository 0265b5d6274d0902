# Model a contact as a spring with friction, which reaches its limit at `Material.give` and then slips.
#
# A press is plastic: once it has yielded, it unloads and loads again along a much stiffer line.
#
# It pushes along the very line on which it is squeezed, and no change to it adds to its stored energy.
# So it never gives back more work than it has taken, whatever the path.

from libc.math cimport fabs, sqrt

from ..base.assertions cimport ensure
from ..base.geometry cimport Vec, dot, length, minus, plus, times
from ..base.material cimport Material
from ..data.contacts cimport Contact, Strip
from ..data.patch cimport GROUND
from .constants cimport HARDENING, LEAST_SHEDDING


cdef inline void release(Contact* contact) noexcept nogil:
    contact.limit = contact.at_rest = contact.squeeze = contact.yielded = 0
    contact.shear, contact.owner = Vec(0, 0, 0), GROUND


cdef inline void set_limits(
    const Material* material, Contact* contact, double limit, double at_rest
) noexcept nogil:
    """The squeeze keeps its energy, so a limit that wavers neither adds any nor lets the steel off."""
    ensure(limit >= 0)
    ensure(at_rest >= 0)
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


cdef inline double lesser_advance(Contact* press, Vec move) noexcept nogil:
    """Steel presses nothing if it slides in its own plane, or along the surface of the soil."""
    cdef double advance = dot(move, press.normal), other = press.lead + dot(move, press.spare)
    press.lead = fabs(other - advance)
    if other < advance:
        press.normal, press.spare = press.spare, press.normal
    return min(advance, other)


cdef inline double advance_press(const Material* material, Contact* press, Vec move) noexcept nogil:
    """Return the work. It takes the stiff line for as long as it stays under what it has yielded to."""
    cdef double advance = lesser_advance(press, move), work = 0, share
    if press.squeeze <= 0 and press.squeeze + advance <= 1e-9:
        press.squeeze = min(press.squeeze + advance, 0)
        return 0
    cdef double to_yield = max(press.yielded - max(press.squeeze, 0), 0) / HARDENING - min(press.squeeze, 0)
    cdef double slide = length(along_wall(press, plus(press.shear, move))) - material.friction * press.yielded
    cdef double gain = advance - shedding(material, max(slide, 0)) * press.yielded
    if gain <= to_yield:
        work = strain(material, press, move, advance, HARDENING)
    else:
        share = to_yield / gain
        if share:
            work = strain(material, press, times(move, share), advance * share, HARDENING)
        work += strain(material, press, times(move, 1 - share), advance * (1 - share), 1)
    press.yielded = max(press.yielded, press.squeeze)
    return work


cdef inline double strain(
    const Material* material, Contact* contact, Vec move, double advance, double hardening
) noexcept nogil:
    """Move the steel, by `advance` into the soil, and return the work that this takes."""
    cdef double trial = max(contact.squeeze, 0) + hardening * (min(contact.squeeze, 0) + advance)
    if trial > 1e-9 or contact.squeeze > 0:
        return press_and_rub(material, contact, move, trial, hardening)
    contact.squeeze = min(trial / hardening, 0)
    if not contact.at_rest:
        return 0
    cdef Vec shear = along_wall(contact, plus(contact.shear, move))
    return rub(material, contact, shear, length(shear))


cdef inline double press_and_rub(
    const Material* material, Contact* contact, Vec move, double trial, double hardening
) noexcept nogil:
    """Sliding takes the steel off the soil that it has squeezed, and slipping off what it has sheared.

    Squeeze is shed at the rate at which the friction costs as much work as is saved, so a zigzag gains
    nothing. Shear is shed over `give`, so a cut that rises or falls a little meets only a little friction.
    """
    cdef double slip = max(trial / material.give - 1, 0), before = max(contact.squeeze, 0)
    cdef double pull = length(along_wall(contact, plus(contact.shear, move)))
    cdef Vec shear = plus(times(contact.shear, faded(1, 0, slip)), times(move, faded(0, 1, slip)))
    contact.squeeze = min(trial if trial > 0 else trial / hardening, material.give)
    cdef double slide = pull - grip_of(material, contact) * (1 + slip)
    if slide > 0 and trial > 0:
        contact.squeeze = faded(before, trial - before, hardening * shedding(material, slide))
        contact.squeeze = min(max(contact.squeeze, 0), material.give)
    cdef double work = spring_work(before, max(contact.squeeze, 0), max(trial, 0)) / hardening
    return work * contact.limit / material.give + rub(material, contact, along_wall(contact, shear), pull)


cdef inline double shedding(const Material* material, double slide) noexcept nogil:
    """The advance that a slide undoes, for each cell of squeeze."""
    return slide * max(material.friction, LEAST_SHEDDING) / material.give


cdef inline double faded(double start, double gain, double fading) noexcept nogil:
    """Solve x' = gain - fading · x over one move, with a quadratic for the exponential."""
    return (start + gain * (1 + fading / 2)) / (1 + fading * (1 + fading / 2))


cdef inline double rub(const Material* material, Contact* contact, Vec shear, double pull) noexcept nogil:
    """`pull` is the size that the shear would have, had none been shed."""
    cdef double size = length(shear), held = min(grip_of(material, contact), size)
    cdef double work = spring_work(length(contact.shear), held, pull)
    contact.shear = shear if held == size else times(shear, held / size)
    return work * (contact.limit + contact.at_rest) / material.give


cdef inline double grip_of(const Material* material, const Contact* contact) noexcept nogil:
    """The shear at which it slides."""
    cdef double pressure = contact.limit * max(contact.squeeze, 0) + contact.at_rest * material.give
    return material.friction * pressure / (contact.limit + contact.at_rest)


cdef inline double spring_work(double start, double end, double unslipped) noexcept nogil:
    """On a spring of unit stiffness that would have reached `unslipped`, but has slipped back to `end`."""
    return (end * end - start * start) / 2 + max(end, (start + end) / 2) * (unslipped - end)
