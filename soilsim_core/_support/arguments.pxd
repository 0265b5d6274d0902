cdef object checked_number(name, value, least, most)
cpdef tuple numbers(name, values, Py_ssize_t count)
