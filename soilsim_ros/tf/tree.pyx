"""Keep the frames of /tf and /tf_static with their recent history, and look up poses among them."""

cimport cython

from soilsim_ros.tf.links cimport MovingLink, StaticLink
from soilsim_ros.tf.noise_filter cimport NoiseFilter
from soilsim_ros.tf.noise_meter cimport NoiseMeter
from soilsim_ros.tf.transform cimport checked, rigid_of

from collections import namedtuple
from difflib import get_close_matches
from functools import lru_cache

from soilsim_ros.tf import links as link_rules, stamps
from soilsim_ros.tf.samples import sample_of

cdef int64_t NEVER = stamps.NEVER, FOREVER = stamps.FOREVER, LAP_SETBACK = link_rules.LAP_SETBACK

# A full tree takes 300 MiB.
MAX_LINKS = 1024

cdef Py_ssize_t FRAMES_NAMED = 24

# A link's newest stamp has gone back, and its history has started again.
Rewind = namedtuple("Rewind", "child before after")


class NoChainError(LookupError):
    """Two frames are not connected."""


@cython.final
cdef class TransformTree:
    def __init__(self, max_noise=0.0):
        """Noise of up to `max_noise` metres is filtered out of each link."""
        self.max_noise, self.links, self.layout = max_noise, {}, 1

    def add(self, str parent not None, str child not None, stamp, transform):
        """Record a transform, static if it has no stamp. An unusable one raises ValueError."""
        return self.record(parent, child, NEVER if stamp is None else stamp, rigid_of(transform))

    def add_message(self, message, *, static):
        parent, child, stamp, transform = sample_of(message)
        return self.add(parent, child, None if static else stamp, transform)

    def forget_motion(self):
        self.links = {child: link for child, link in self.links.items() if isinstance(link, StaticLink)}
        self.layout += 1

    def chain(self, reference, frame, stamp=FOREVER):
        """By the parents that frames have at `stamp`. Raises NoChainError, with the cause."""
        chain = self.find_chain(reference, frame, stamp)
        if chain is None:
            raise NoChainError(self.why_apart(reference, frame, stamp))
        return chain

    def find_chain(self, reference, frame, stamp=FOREVER):
        """As `chain`, without the cost of explaining a failure."""
        upward, top = self.climb(frame, stamp, (reference,))
        if top == reference:
            return Chain(list(upward.values()), [])
        ancestors = [*upward, top]
        downward, common = self.climb(reference, stamp, ancestors)
        # Past where a loop begins, there would be two ways round.
        if common not in ancestors[: ancestors.index(top) + 1]:
            return None
        return Chain(list(upward.values())[: ancestors.index(common)], list(reversed(downward.values())))

    def lookup(self, reference, frame, stamp):
        """The frame's pose in `reference`, or LookupError. As in tf2, stamp 0 means the latest."""
        stamp = stamp or self.chain(reference, frame).end()
        return self.chain(reference, frame, stamp).at(stamp)

    cdef object record(self, str parent, str child, int64_t stamp, Rigid pose):
        """As `add`, with the stamp NEVER for a static transform. Gives a Rewind, or None."""
        parent, child = without_slash(parent), without_slash(child)
        if not parent or not child or parent == child:
            raise ValueError("a transform needs two different frame names")
        known = self.links.get(child)
        cdef MovingLink link = known if stamp != NEVER and isinstance(known, MovingLink) else None
        if link is not None:
            link.last_heard = stamp
        pose = checked(pose)
        self.transforms_heard += 1

        if stamp == NEVER:
            self.put(StaticLink.of(parent, child, pose))
        elif link is None:
            filter = NoiseFilter.starting(self.max_noise, NoiseMeter(), stamp, pose)
            self.put(MovingLink.starting(parent, child, stamp, pose, filter))
        else:
            self.layout += parent != link.parent
            link.insert(parent, stamp, pose)
            link.turn_heard = self.transforms_heard
            if link.has_lapped():
                link.next_lap.last_heard = stamp
                self.put(link.next_lap)
                return Rewind(child, link.stamps.back(), stamp)
        return None

    cdef int put(self, Link link) except -1:
        self.links[link.child], link.turn_heard = link, self.transforms_heard
        self.layout += 1
        if len(self.links) > MAX_LINKS:
            del self.links[self.longest_unheard().child]
        return 0

    cdef Link longest_unheard(self):
        """Static links are sent only once, so they are the last to go."""
        cdef Link link, found = None
        for link in [each for each in self.links.values() if type(each) is MovingLink] or self.links.values():
            if found is None or link.turn_heard < found.turn_heard:
                found = link
        return found

    cdef int expect_rewind(self, int64_t before, int64_t after) except -1:
        """The clock has gone back, so the links that keep to it are about to."""
        if before - after > LAP_SETBACK:
            return 0  # TF will show it alone, and then it does not matter which of the two comes first
        for link in self.links.values():
            if isinstance(link, MovingLink) and (<MovingLink>link).is_still_at(before, after):
                (<MovingLink>link).expect_lap()
        return 0

    cdef set share_rewind(self, rewind, children):
        """Drop the old lap of those among some links that are still on it, and name them."""
        restarted = set()
        for child in children:
            link = self.links.get(child)
            if isinstance(link, MovingLink) and (<MovingLink>link).is_still_at(rewind.before, rewind.after):
                restarted.add(child)
                self.put((<MovingLink>link).on_next_lap())
        return restarted

    cdef bint has_lasting_ancestors(self, str frame) except -1:
        """Whether they are the same at every stamp."""
        cdef Link link
        links, _ = self.climb(frame, FOREVER, ())
        return all([link.has_one_parent for link in links.values()])

    cdef tuple climb(self, str frame, int64_t stamp, goals):
        """The links up from a frame, and where they end: at a goal, at the root, or where a loop closes."""
        cdef dict links = {}
        cdef Link link
        while frame not in goals and frame not in links and frame in self.links:
            link = links[frame] = self.links[frame]
            frame = link.parent_at(stamp)
        return links, frame

    cdef str why_apart(self, str reference, str frame, int64_t stamp):
        for start in (frame, reference):
            links, top = self.climb(start, stamp, ())
            if top in links:
                loop = list(links)[list(links).index(top):]
                return f"TF has a loop: {' -> '.join([top, *reversed(loop)])}"
        names = sorted({*self.links, *[link.parent for link in self.links.values()]})
        more = ""
        if len(names) > FRAMES_NAMED:
            more = f" and {len(names) - FRAMES_NAMED} more"
            names = _most_alike(frame if reference in names else reference, tuple(names))
        listed = ", ".join(names) or "none yet"
        return f"TF does not connect '{frame}' to '{reference}' (frames: {listed}{more})"


@cython.final
cdef class ChainFinder:
    """Finds the chain between two frames, and keeps it for as long as no search could give another."""

    def __init__(self, tree, reference, frame):
        self.tree, self.reference, self.frame = tree, reference, frame

    def latest(self):
        return self.at(FOREVER)

    cdef Chain at(self, int64_t stamp):
        """None if they are not connected then."""
        if self.valid_for != self.tree.layout:
            tree = self.tree
            self.found = tree.find_chain(self.reference, self.frame, stamp)
            if tree.has_lasting_ancestors(self.frame) and tree.has_lasting_ancestors(self.reference):
                self.valid_for = tree.layout
        return self.found


@lru_cache(maxsize=256)
def _most_alike(wanted, names):
    """This takes milliseconds, and the diagnostics ask each second for every body that is missing."""
    return get_close_matches(wanted, names, FRAMES_NAMED, cutoff=0.0)


cdef inline str without_slash(str frame):
    return frame[1:] if frame and frame[0] == "/" else frame
