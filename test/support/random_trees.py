"""Random TF trees, and look-ups in them by tf2's rules, with nothing of the code under test."""

import numpy as np
from scipy.spatial.transform import Rotation

from soilsim_ros.tf.transform import Transform

_FRAMES = 10
_SPAN = 400_000_000  # short enough that no order of arrival looks like a rewind


def matrix(transform):
    result = np.eye(4)
    result[:3, :3] = Rotation.from_quat(transform.orientation).as_matrix()
    result[:3, 3] = transform.position
    return result


class RandomTree:
    """Links are static, or have their own rates and may change parent. Samples are shuffled and repeated."""

    def __init__(self, seed):
        self._random = random = np.random.default_rng(seed)
        self._links = {}
        for child in range(1, _FRAMES):
            parent, samples = random.integers(child), []
            moving = sorted(random.integers(1, _SPAN, size=random.integers(5, 30)).tolist())
            for stamp in moving if random.random() < 0.7 else [None]:
                parent = random.integers(child) if random.random() < 0.05 else parent
                pose = Transform(*random.normal(size=3).tolist(), *self._quaternion())
                samples.append((f"f{parent}", f"f{child}", stamp, pose))
            self._links[f"f{child}"] = samples
        once = [sample for samples in self._links.values() for sample in samples]
        self.samples = [
            (f"/{parent}", f"/{child}", *rest) if random.random() < 0.2 else (parent, child, *rest)
            for parent, child, *rest in (
                once[index % len(once)] for index in random.permutation(len(once) + 20)
            )
        ]

    def questions(self, count):
        """A reference frame, a frame, and a stamp, which is a sample's own for about half."""
        stamps = [stamp for _, _, stamp, _ in self.samples if stamp]
        for reference, frame in self._random.integers(_FRAMES, size=(count, 2)):
            stamp = self._random.choice([self._random.choice(stamps), self._random.integers(1, _SPAN)])
            yield f"f{reference}", f"f{frame}", int(stamp)

    def lookup(self, reference, frame, stamp):
        """A matrix, or None if the frames are not connected then."""
        of_reference, of_frame = self._in_ancestors(reference, stamp), self._in_ancestors(frame, stamp)
        common = [name for name in of_frame if name in of_reference]
        return np.linalg.inv(of_reference[common[0]]) @ of_frame[common[0]] if common else None

    def _quaternion(self):
        quaternion = self._random.normal(size=4)
        return (quaternion / np.linalg.norm(quaternion)).tolist()

    def _in_ancestors(self, frame, stamp):
        poses = {frame: np.eye(4)}
        while frame in self._links and (found := self._in_parent(frame, stamp)):
            parent, pose = found
            poses[parent] = pose @ poses[frame]
            frame = parent
        return poses

    def _in_parent(self, frame, stamp):
        samples = self._links[frame]
        before = [each for each in samples if each[2] is None or each[2] <= stamp]
        after = [each for each in samples if each[2] is None or each[2] >= stamp]
        if not (before and after):
            return None
        (parent, _, start, first), (next_parent, _, end, second) = before[-1], after[0]
        pose = matrix(first)
        if start != end and parent == next_parent:
            share = (stamp - start) / (end - start)
            turn = Rotation.from_matrix(pose[:3, :3].T @ matrix(second)[:3, :3]).as_rotvec()
            pose[:3, :3] = pose[:3, :3] @ Rotation.from_rotvec(share * turn).as_matrix()
            pose[:3, 3] += share * np.subtract(second.position, first.position)
        return parent, pose
