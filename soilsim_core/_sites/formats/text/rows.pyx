"""Read the numbers in the body of a table or a grid, once its first lines have told how."""

from .fields cimport Fields, Lines

import re

import numpy as np

from ...gridding.points import refuse_too_many
from .fields import DELIMITERS, is_comment, number_places
from .numerals import is_number

SUMMARY = re.compile(r"\W*(total|sum|mean|average|min|max|minimum|maximum|count)\W*", re.IGNORECASE)

cdef enum:
    BATCH = 65536  # points


def read_rows(path, layout, Py_ssize_t false_point):
    """A table's points, and the distinct labels beside them. The line `false_point` is passed over."""
    cdef Lines line = Lines(path)
    cdef Fields fields = Fields(layout.delimiter, layout.mark)
    cdef Py_ssize_t x, y, z, place, filled = 0
    cdef Py_ssize_t first_line = layout.first_line, width = layout.width or 0
    cdef double[:, ::1] batch = np.empty((3, BATCH))
    cdef list batches = [], labelled = list(layout.labels.items())
    cdef set labels = set()
    x, y, z = layout.columns.places
    while line.advance():
        if line.number < first_line or line.number == false_point or line.is_comment():
            continue
        fields.split(line.block, line.start, line.stop)
        if not fields.count or (fields.last_character(0) > "9" and SUMMARY.fullmatch(fields.text(0))):
            continue
        try:
            if 0 < width < fields.count and holds_number(fields, width) and holds_number(fields, width - 1):
                raise ValueError(
                    f"it has more than {width} columns; do commas mark both columns and decimals?"
                )
            if fields.count <= max(x, y, z):
                raise ValueError("it has too few columns")
            batch[0, filled] = fields.number(x)
            batch[1, filled] = fields.number(y)
            batch[2, filled] = fields.number(z)
        except ValueError as error:
            if is_remark(line.text(), fields, layout, is_title=not (filled or batches)):
                continue
            raise ValueError(f"line {line.number}, {line.text()[:80]!r}: {error}") from None
        for place, name in labelled:
            if place < fields.count:
                labels.add((name, fields.text(place)))
        filled += 1
        if filled == BATCH:
            batches.append(batch.base)
            refuse_too_many(len(batches) * BATCH)
            batch, filled = np.empty((3, BATCH)), 0
    return np.concatenate([*batches, batch.base[:, :filled]], axis=1).T, labels


cdef bint holds_number(Fields fields, Py_ssize_t place) except -1:
    return place < fields.count and fields.last_character(place) != 0 and is_number(fields.text(place))


cdef bint is_remark(str line, Fields fields, layout, bint is_title) except -1:
    """Whether a line is words, such as a title or a second header, and not a damaged point."""
    if sum([holds_number(fields, place) for place in layout.columns.places]) > is_title:
        return False
    others = [delimiter for delimiter in DELIMITERS if delimiter != layout.delimiter]
    return is_title or max([len(number_places(line, delimiter)) for delimiter in others]) < 3


def read_values(body, Py_ssize_t count, mark):
    """A grid's values, which spaces or semicolons part, however many are on a line."""
    cdef Fields fields = Fields(" ", mark)
    cdef double[::1] values = np.empty(count)
    cdef Py_ssize_t place, filled = 0
    cdef str line
    for number, line in body:
        if is_comment(line):
            continue
        fields.split(line.replace(";", " "), 0, len(line))
        if filled + fields.count > count:
            raise ValueError(f"line {number} goes past the {count:,} values that its header promises")
        try:
            for place in range(fields.count):
                values[filled + place] = fields.number(place)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        filled += fields.count
    if filled < count:
        raise ValueError(f"it has {filled:,} of the {count:,} values that its header promises")
    return values.base
