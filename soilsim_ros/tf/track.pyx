"""Follow one body through TF: give a pose at every stamp of every link in its chain, and mark the jumps."""

cimport cython

from soilsim_ros.tf.links cimport MovingLink
from soilsim_ros.tf.transform cimport transform_of

from collections import deque

from soilsim_ros.errors import RecurringWarning
from soilsim_ros.tf import stamps
from soilsim_ros.tf.jumps import StrayError, UndecidedError
from soilsim_ros.tf.motion import Jump, Waypoint

cdef int64_t SECOND = stamps.SECOND, NEVER = stamps.NEVER, FOREVER = stamps.FOREVER


@cython.final
cdef class Track:
    def __init__(self, body, chains, shape, axle, limits, warn):
        """`warn` is told of each stray pose."""
        self.body, self.chains, self.warn = body, chains, warn
        self.extent, self.detector = Extent(shape), JumpDetector(shape, axle, limits)
        self.reached, self.next_stamp = NEVER, FOREVER
        self.waypoints, self.verdicts = deque(), {}

    cdef set children(self):
        """Of the moving links that it depends on."""
        chains = self.last_chain, self.chains.at(FOREVER)
        return {link.child for chain in chains if chain for link in chain.moving}

    cdef int skip_to(self, int64_t stamp) except -1:
        """Begin at the last pose up to `stamp`."""
        cdef Chain latest = self.chains.at(FOREVER)
        if latest is not None:
            self.reached = max(latest.stamp_until(stamp) - 1, NEVER)
        return 0

    cdef int restart(self, str cause) except -1:
        """Begin again at the oldest pose on TF."""
        self.reached, self.next_jump = NEVER, cause
        self.verdicts.clear()
        return 0

    cdef int extend(self, int64_t horizon, bint can_wait) except -1:
        """Add the waypoints that TF has settled, up to a stamp."""
        cdef Chain chain, latest = self.chains.at(FOREVER)
        cdef int64_t stamp = NEVER
        self.is_undecided = False
        if latest is not None and not latest.moving:
            return self.stand(latest)
        if self.last_chain is not None and self.last_stamp == self.reached == NEVER:
            self.skip_to(horizon)  # it did not share the past of the links that it has joined
        while not self.is_undecided:
            chain = self.next_chain(latest, &stamp)
            if chain is None or stamp > horizon:
                break
            try:
                self.visit(stamp, chain, can_wait)
            except StrayError as stray:
                self.warn(RecurringWarning(f"stray pose of {self.chains.frame}", f"ignored {stray}"))
            except UndecidedError:
                self.is_undecided = True
        return 0

    cdef bint has_waypoint_until(self, int64_t stamp) noexcept:
        return self.next_stamp != FOREVER and self.next_stamp <= stamp

    cdef object take_waypoint(self):
        waypoint = self.waypoints.popleft()
        self.next_stamp = self.waypoints[0].stamp if self.waypoints else FOREVER
        return waypoint

    cdef int stand(self, Chain chain) except -1:
        self.reached = NEVER
        if self.last_chain is None or not chain.is_like(self.last_chain):
            self.add(NEVER, chain.pose_at(NEVER), chain, False)
        self.last_chain = chain
        return 0

    cdef Chain next_chain(self, Chain latest, int64_t* stamp):
        """Find the next stamp at which every link is known, and give the chain then, or None."""
        cdef Chain chain = self.chains.at(self.reached)
        stamp[0] = FOREVER if chain is None else chain.stamp_after(self.reached)
        while stamp[0] < FOREVER:
            chain = self.chains.at(stamp[0])
            if chain is None or stamp[0] > chain.end():
                break
            if stamp[0] >= chain.start():
                return chain
            stamp[0] = chain.start()
        # A frame may have left a parent that has stopped, or that led nowhere.
        if latest is not None and latest.end() - self.reached > self.detector.longest_gap:
            stamp[0] = latest.formed()
            if self.reached < stamp[0] <= latest.end():
                return latest
        return None

    cdef int visit(self, int64_t stamp, Chain chain, bint can_wait) except -1:
        cdef bint has_begun = self.last_chain is not None, is_known = True, is_between
        cdef bint is_same_chain = has_begun and chain.is_like(self.last_chain)
        cdef LinkMove move = LinkMove.__new__(LinkMove)
        cdef MovingLink link
        cdef Py_ssize_t number, index
        cdef str verdict, cause = None
        chain.poses_along(stamp, self.poses)
        for number, each in enumerate(chain.links):
            if not isinstance(each, MovingLink):
                continue
            link = each
            index = link.count_before(stamp)
            is_between = link.stamps[index] > stamp
            if index and not link.share_parent(index - 1, index):
                is_known, is_same_chain = is_known and not is_between, False
            elif index and (is_between or (has_begun and not self.next_jump)):
                move.link, move.index, move.body, move.can_wait = link, index, self.poses[number], can_wait
                move.is_inverted = number >= chain.upward_count
                move.carries_others = link is not chain.moving[0]
                verdict = self.judge(move)
                is_known = is_known and not (verdict and is_between)
                cause = cause or verdict
        if NEVER < self.reached < chain.start() and is_same_chain:
            cause = f"its TF history overflowed by {<double>(chain.start() - self.reached) / SECOND:.2f} s"
        self.reached, self.next_jump = stamp, self.next_jump or cause
        if is_known:
            self.add(stamp, self.poses.back(), chain, is_same_chain)
        return 0

    cdef str judge(self, LinkMove move):
        """Once for each interval, so that all the poses within it fare alike."""
        cdef MovingLink link = move.link
        cdef int64_t end = link.stamps[move.index]
        cdef tuple judged = self.verdicts.get(link.child)
        if judged is None or <int64_t>judged[0] != end:
            try:
                judged = self.verdicts[link.child] = end, self.detector.in_link(move)
            except StrayError:
                link.discard(move.index, self.detector.longest_gap)
                raise
        return judged[1]

    cdef int add(self, int64_t stamp, Rigid pose, Chain chain, bint is_same_chain) except -1:
        cdef str cause = None
        if is_same_chain:
            cause = self.next_jump or self.detector.in_pose(self.last_pose, pose, stamp - self.last_stamp)
        else:
            if self.last_chain is not None:
                cause = self.next_jump or self.detector.in_change_of_chain(self.last_pose, pose)
            for child in self.verdicts.keys() - {link.child for link in chain.moving}:
                del self.verdicts[child]
        jump = Jump(cause, self.detector.distance(self.last_pose, pose)) if cause else None
        self.last_stamp, self.last_pose, self.last_chain, self.next_jump = stamp, pose, chain, None
        if not self.waypoints:
            self.next_stamp = stamp
        self.waypoints.append(Waypoint(stamp, transform_of(pose), jump))
        self.extent.note(stamp, pose, jump is None)
        return 0
