"""Split text into lines, fields and numbers, as people and spreadsheets write them."""

cimport cython
from cpython.conversion cimport PyOS_string_to_double
from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t

from ... import limits
from .numerals import is_number, spelled_number

cdef extern from "Python.h":
    int PyUnicode_KIND(str)
    void* PyUnicode_DATA(str)
    Py_UCS4 PyUnicode_READ(int, const void*, Py_ssize_t)
    Py_ssize_t PyUnicode_FindChar(str, Py_UCS4, Py_ssize_t, Py_ssize_t, int) except -2
    str PyUnicode_FromKindAndData(int, const void*, Py_ssize_t)

Line = tuple[int, str]

DELIMITERS = (";", "\t", "|", " ", ",")  # a comma last, since it may be the decimal mark

cdef enum:
    BLOCK = 65536  # characters read at once
    LONGEST_NUMBER = 63  # characters
    EXACT_DIGITS = 15  # a double holds any whole number of so many

cdef Py_ssize_t LONGEST_LINE = limits.MAX_LINE_LENGTH
cdef double POWERS_OF_TEN[EXACT_DIGITS + 1]
POWERS_OF_TEN[:] = [10**power for power in range(EXACT_DIGITS + 1)]


def refuse_too_long(path):
    if path.stat().st_size > limits.MAX_TEXT_BYTES:
        raise ValueError(f"it is past the limit of {limits.MAX_TEXT_BYTES:,} bytes: use LAZ or GeoTIFF")


def lines(path):
    """Those that are not blank, with their numbers."""
    cdef Lines reader = Lines(path)
    while reader.advance():
        yield reader.number, reader.text()


def _blocks(path):
    """Of whole lines."""
    refuse_too_long(path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while block := file.read(BLOCK) + file.readline(LONGEST_LINE):
            yield block


@cython.final
cdef class Lines:
    """Steps through the lines that are not blank. One becomes a string only when its text is asked for."""

    def __init__(self, path):
        self.blocks, self.block = _blocks(path), ""

    cdef bint advance(self) except -1:
        cdef Py_ssize_t index
        while True:
            if self.following >= len(self.block):
                self.block, self.following = next(self.blocks, ""), 0
                if not self.block:
                    return False
                self.first_nul = self.block.find("\0")
            self.number, self.start = self.number + 1, self.following
            self.stop = PyUnicode_FindChar(self.block, "\n", self.start, len(self.block), 1)
            if self.stop < 0:
                self.stop = len(self.block)
            self.following = self.stop + 1
            if self.stop - self.start >= LONGEST_LINE:
                raise ValueError(f"line {self.number} is past the limit of {LONGEST_LINE:,} characters")
            if 0 <= self.first_nul < self.stop:
                raise ValueError(f"line {self.number} is not a line of UTF-8 text: save the file as UTF-8")
            for index in range(self.start, self.stop):
                if self.block[index] not in " \t\x1a":
                    while self.block[self.stop - 1] == "\x1a":  # how DOS ends a file
                        self.stop -= 1
                    return True

    cdef str text(self):
        return self.block[self.start : self.stop]

    cdef bint is_comment(self) except -1:
        return opens_comment(self.block, self.start, self.stop)


def is_comment(str line):
    return opens_comment(line, 0, len(line))


cdef inline bint opens_comment(str text, Py_ssize_t start, Py_ssize_t stop) except -1:
    while start < stop and text[start].isspace():
        start += 1
    return start < stop and (text[start] in "#%" or (text[start] == "/" and text.startswith("//", start)))


def split(str line, str delimiter):
    cdef Fields fields = Fields(delimiter, None)
    fields.split(line, 0, len(line))
    return [fields.text(place) for place in range(fields.count)]


def number_places(str line, str delimiter):
    return tuple([place for place, field in enumerate(split(line, delimiter)[:50]) if is_number(field)])


def to_number(str field, str mark):
    """With `mark` as the decimal mark, or else either. A blank is NaN."""
    cdef Fields fields = Fields("\n", mark)
    fields.split(field, 0, len(field))
    return fields.number(0)


@cython.final
cdef class Fields:
    """Those of one line after another. They become Python's strings only when their text is asked for."""

    def __init__(self, Py_UCS4 delimiter, str mark):
        self.delimiter, self.mark = delimiter, mark
        self.point, self.comma = 0 if mark == "," else ord("."), 0 if mark == "." else ord(",")

    cdef int split(self, str text, Py_ssize_t start, Py_ssize_t stop) except -1:
        """A line within `text`. Quotes are as in CSV. A space as delimiter means any run of white space."""
        if <Py_ssize_t>self.starts.size() < stop - start + 2:
            self.characters.resize(stop - start + 2)
            self.starts.resize(stop - start + 2)
        cdef Py_UCS4* characters = self.characters.data()
        cdef const void* data = PyUnicode_DATA(text)
        cdef int kind = PyUnicode_KIND(text)
        cdef Py_UCS4 character, delimiter = self.delimiter
        cdef Py_ssize_t index = start, length = 0
        cdef bint is_spaced = delimiter == " "
        self.count = 0
        while index <= stop:
            while index < stop and (is_gap(text, index, start, stop) if is_spaced else text[index] == " "):
                index += 1
            if is_spaced and index == stop:
                break
            if index < stop and text[index] == '"':
                index += 1
                while index < stop:
                    character, index = PyUnicode_READ(kind, data, index), index + 1
                    if character == '"':
                        if index == stop or text[index] != '"':
                            break
                        index += 1  # two in a row stand for one
                    characters[length], length = character, length + 1
            while index < stop:
                character = PyUnicode_READ(kind, data, index)
                if character == delimiter or (
                    is_spaced and not " " < character <= "~" and is_gap(text, index, start, stop)
                ):
                    break
                characters[length], length, index = character, length + 1, index + 1
            self.count, index = self.count + 1, index + 1
            self.starts[self.count] = length
        return 0

    cdef str text(self, Py_ssize_t place):
        cdef Py_ssize_t start = self.starts[place]
        return PyUnicode_FromKindAndData(4, &self.characters[start], self.starts[place + 1] - start)

    cdef Py_UCS4 last_character(self, Py_ssize_t place) noexcept:
        """NUL if the field is empty."""
        cdef Py_ssize_t stop = self.starts[place + 1]
        return self.characters[stop - 1] if stop > self.starts[place] else 0

    cdef double number(self, Py_ssize_t place) except? -1:
        """The nearest double, as `float` gives. A blank is NaN."""
        cdef const Py_UCS4* start = &self.characters[self.starts[place]]
        cdef const Py_UCS4* stop = &self.characters[self.starts[place + 1]]
        cdef const Py_UCS4* first
        cdef const Py_UCS4* digit
        cdef const Py_UCS4* mark
        cdef uint64_t whole = 0
        cdef Py_ssize_t decimals
        while start < stop and start[0] in " \t":
            start += 1
        while start < stop and stop[-1] in " \t":
            stop -= 1
        if start == stop:
            return NAN
        first = digit = start + (start[0] == "-")
        while digit < stop and "0" <= digit[0] <= "9":
            whole, digit = 10 * whole + (<int>digit[0] - ord("0")), digit + 1
        mark = digit
        if digit < stop and (digit[0] == self.point or digit[0] == self.comma):
            digit += 1
            while digit < stop and "0" <= digit[0] <= "9":
                whole, digit = 10 * whole + (<int>digit[0] - ord("0")), digit + 1
        decimals = max(digit - mark - 1, 0)
        if digit == stop and 0 < mark - first + decimals <= EXACT_DIGITS:
            # Both are exact, so their quotient is rounded rightly.
            return <int64_t>whole / (POWERS_OF_TEN[decimals] if first == start else -POWERS_OF_TEN[decimals])
        return self.unusual_number(place, start, stop - start)

    cdef double unusual_number(self, Py_ssize_t place, const Py_UCS4* start, Py_ssize_t length) except? -1:
        """Python's own parser takes many digits, exponents and the likes of nan."""
        cdef char plain[LONGEST_NUMBER + 1]
        cdef Py_ssize_t index
        if length > LONGEST_NUMBER:
            return spelled_number(self.text(place), self.mark)
        for index in range(length):
            if start[index] == self.point or start[index] == self.comma:
                plain[index] = b"."
            elif start[index] == "." or start[index] > "~":
                return spelled_number(self.text(place), self.mark)
            else:
                plain[index] = <char>start[index]
        plain[length] = 0
        try:
            return PyOS_string_to_double(plain, NULL, NULL)
        except ValueError:
            return spelled_number(self.text(place), self.mark)


cdef inline bint is_gap(str text, Py_ssize_t index, Py_ssize_t start, Py_ssize_t stop) except -1:
    """A program that writes quotes parts its fields with plain spaces, so any others are within numbers."""
    if text[index] in " \t":
        return True
    return text[index].isspace() and PyUnicode_FindChar(text, '"', start, stop, 1) < 0
