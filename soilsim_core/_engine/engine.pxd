from ..pose cimport Pose as PublicPose
from .base.geometry cimport Pose
from .data.body cimport Body
from .data.world cimport World
from .geology cimport Geology
from .lock cimport Lock
from .prepared cimport PreparedMesh
from .stepping.crews cimport Goals
from .stepping.step cimport Journey
from .workspace cimport Workspace


cdef class Engine:
    cdef World world  # reached through `usable`
    cdef tuple arguments
    cdef object peaks  # keeps `world.ground.peaks` alive, as `arguments` does the relief
    cdef object roofs  # made for the first ray, and not copied
    cdef Geology geology
    cdef double lowest_ground  # metres
    cdef dict indices
    cdef list meshes  # keep the bodies' shapes alive
    cdef readonly dict labels  # the caller's object for each body, which a pickle takes with the state
    cdef readonly Lock lock
    cdef Workspace workspace  # during a change
    cdef bint is_abandoned
    cdef bint is_lent  # to the threads of a batch

    cdef inline World* usable(self) except NULL
    cdef inline int require_rest(self) except -1
    cdef inline int begin_change(self) except -1
    cdef inline int end_change(self, bint is_repeated) except -1
    cdef int require_vacancy(self, name) except -1
    cdef int enrol(self, name, label, PreparedMesh mesh) except -1
    cdef Py_ssize_t index_of(self, name) except -1
    cdef inline Body* body_named(self, name) except NULL
    cdef Goals goals_of(self, poses) except *
    cdef Pose pose_of(self, name, pose) except *
    cdef inline int check_depth(self, name, double z) except -1
    cdef int travel(self, Journey journey) except -1


cdef Pose pose_from(PublicPose pose) except *
