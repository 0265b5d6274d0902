"""Find where a mesh can meet the soil: edges that may cut, pads that may press, and its axes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

PADS = 160  # about this many, and at least one on each face
FLAT = -0.9999  # the cosine between the wings of an edge that only divides a plane
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Features:
    edges: Indices  # (n, 2) vertices
    wings: Floats  # (n, 2, 3): unit vectors at right angles to an edge, into the faces that meet there
    axes: Floats  # (2, 3), at right angles: the first is across the tool
    pads: Floats  # (m, 3): points on the surface
    pad_faces: Indices
    pad_areas: Floats


def features_of(vertices: Floats, faces: Indices) -> Features:
    _, first, welded = np.unique(vertices, axis=0, return_index=True, return_inverse=True)
    faces = first[welded.ravel()][faces]
    kept = np.sort(np.unique(np.sort(faces), axis=0, return_index=True)[1])  # a two-sided face counts once
    edges, wings = _edges(vertices, faces[kept])
    pads, pad_faces, pad_areas = _pads(vertices[faces[kept]])
    axes = _axes(vertices[edges[:, 1]] - vertices[edges[:, 0]])
    return Features(edges, wings, axes, pads, kept[pad_faces], pad_areas)


def _dot(a: Floats, b: Floats) -> Floats:
    """Unlike a matrix product, this gives the same bits on every processor."""
    products: Floats = (a * b).sum(axis=-1, keepdims=True)
    return products


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.maximum(_dot(vectors, vectors), 1e-300))


def _edges(vertices: Floats, faces: Indices) -> tuple[Indices, Floats]:
    start, end, opposite = (np.roll(faces, turn, axis=1).ravel() for turn in range(3))
    along, inwards = _unit(vertices[end] - vertices[start]), vertices[opposite] - vertices[start]
    wings = _unit(inwards - along * _dot(inwards, along))
    keys = np.minimum(start, end) * len(vertices) + np.maximum(start, end)
    first = np.unique(keys, return_index=True)[1]
    last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
    bends = _dot(wings[first], wings[last]).ravel()
    kept = (bends > FLAT) | (bends == bends.max())  # a fine sphere keeps some
    return np.stack([start, end], axis=1)[first[kept]], np.stack([wings[first], wings[last]], axis=1)[kept]


def _axes(edges: Floats) -> Floats:
    """Most of a tool's edges run across it, or at right angles to that. Its own frame wins a near tie."""
    lengths, directions = np.sqrt(_dot(edges, edges)), _unit(edges)
    candidates = np.concatenate([np.eye(3), directions[np.argsort(-lengths.ravel(), kind="stable")[:8]]])
    squareness = np.square(2 * np.square(_dot(candidates[:, None], directions)) - 1)
    scores = (lengths * np.square(np.square(squareness))).sum(axis=1).ravel()
    scores[:3] *= 1.02
    ranked = candidates[np.argsort(-scores, kind="stable")]
    others = ranked - ranked[0] * _dot(ranked, ranked[0])
    return np.stack([ranked[0], _unit(others[np.argmax(_dot(others, others) > 0.5)])])


def _pads(corners: Floats) -> tuple[Floats, Indices, Floats]:
    """A Fibonacci lattice on each triangle. A sliver gets a few, since soil may touch only a part of it."""
    sides = corners[:, 1:] - corners[:, :1]
    normals = np.cross(sides[:, 0], sides[:, 1])
    areas = np.sqrt(_dot(normals, normals)).ravel() / 2
    lengths, share = np.sqrt(_dot(sides, sides)).max(axis=(1, 2)), areas.sum() / PADS
    counts = np.rint(np.maximum(areas / share, lengths / np.sqrt(share) / 2)).clip(1, PADS).astype(np.int64)
    faces = np.repeat(np.arange(len(areas)), counts)
    ranks = np.arange(len(faces)) - (np.cumsum(counts) - counts)[faces]
    outwards = np.sqrt((ranks + 0.5) / counts[faces])[:, None]
    sideways = ((0.5 + (ranks - (counts[faces] - 1) / 2) * GOLDEN) % 1)[:, None]
    points = corners[faces, 0] + outwards * (sides[faces, 0] * sideways + sides[faces, 1] * (1 - sideways))
    return points, faces, (areas / counts)[faces]
