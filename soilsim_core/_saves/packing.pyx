"""Pack a sheet of levels into a few bits each: smaller than zlib makes it, and many times as fast.

Each level is predicted by the plane through the one before it and the two above them. The errors are stored
in blocks, with as many bits each as the block's largest needs. Holes are marked apart, and have no error.
All sums wrap around, so any 32-bit numbers come back whole. See docs/reference/save-files.md.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

import math

import numpy as np

from .._sites import relief

cdef int32_t ABYSS = relief.ABYSS

cdef enum:
    BLOCK = 32  # levels, so that a block takes as many words as each of them takes bits


def pack(levels):
    """The arguments of `unpack`."""
    cdef const int32_t[::1] values = np.ascontiguousarray(levels).reshape(-1)
    cdef Py_ssize_t blocks = (values.shape[0] + BLOCK - 1) // BLOCK, block, index, column = 0, used = 0
    cdef uint32_t[::1] above = np.zeros(levels.shape[levels.ndim - 1], np.uint32)
    cdef uint32_t[::1] holes = np.zeros(blocks, np.uint32), words = np.empty(blocks * BLOCK + 1, np.uint32)
    cdef uint8_t[::1] widths = np.zeros(blocks, np.uint8)
    cdef uint32_t errors[BLOCK]
    cdef uint32_t rise = 0, error, every
    cdef int32_t level
    with nogil:
        for block in range(blocks):
            every = 0
            for index in range(BLOCK):
                level = values[block * BLOCK + index] if block * BLOCK + index < values.shape[0] else ABYSS
                if level == ABYSS:
                    holes[block] |= 1u << index
                    error = 0
                else:
                    error = <uint32_t>level - above[column] - rise
                rise += error
                above[column] += rise
                column = column + 1 if column + 1 < above.shape[0] else 0
                errors[index] = (error << 1) ^ (0u - (error >> 31))  # 0, -1, 1, -2 become 0, 1, 2, 3
                every |= errors[index]
            while every:
                widths[block], every = widths[block] + 1, every >> 1
            write_bits(errors, widths[block], &words[used])
            used += widths[block]
    return {"shape": levels.shape, "widths": widths.base, "holes": holes.base, "words": words.base[:used]}


def unpack(shape, const uint8_t[::1] widths not None, const uint32_t[::1] holes not None, words):
    cdef const uint32_t[::1] source = words
    cdef Py_ssize_t blocks = widths.shape[0], block, index, column = 0, used = 0
    if not (
        shape and min(shape) > 0
        and (math.prod(shape) + BLOCK - 1) // BLOCK == blocks == holes.shape[0]
        and np.max(widths) <= 32 and np.sum(widths, dtype=np.int64) == len(words)
    ):
        raise ValueError(f"the packed levels do not fit their shape, {shape}")
    cdef int32_t[::1] values = np.empty(blocks * BLOCK, np.int32)
    cdef uint32_t[::1] above = np.zeros(shape[len(shape) - 1], np.uint32)
    cdef uint32_t errors[BLOCK]
    cdef uint32_t rise = 0
    with nogil:
        for block in range(blocks):
            read_bits(&source[used] if widths[block] else NULL, widths[block], errors)
            used += widths[block]
            for index in range(BLOCK):
                rise += (errors[index] >> 1) ^ (0u - (errors[index] & 1))
                above[column] += rise
                values[block * BLOCK + index] = ABYSS if holes[block] >> index & 1 else <int32_t>above[column]
                column = column + 1 if column + 1 < above.shape[0] else 0
    return values.base[: math.prod(shape)].reshape(shape)


cdef inline void write_bits(const uint32_t* errors, int width, uint32_t* words) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int index, held = 0
    for index in range(BLOCK):
        bits |= <uint64_t>errors[index] << held
        held += width
        if held >= 32:
            words[0] = <uint32_t>bits
            words, bits, held = words + 1, bits >> 32, held - 32


cdef inline void read_bits(const uint32_t* words, int width, uint32_t* errors) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int index, held = 0
    for index in range(BLOCK):
        if held < width:
            bits |= <uint64_t>words[0] << held
            words, held = words + 1, held + 32
        errors[index] = bits & ((1ULL << width) - 1)
        bits, held = bits >> width, held - width
