cpdef tuple numbers(name, values, Py_ssize_t count)
