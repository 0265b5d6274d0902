# The parts of the C++ library that the engine uses. Cython's own declarations take the GIL to report
# a failed allocation, which a `noexcept` stage would then ignore.

cdef extern from "<vector>" namespace "std" nogil:
    cdef cppclass vector[T]:
        T& operator[](size_t)
        T& back()
        T* data()
        size_t size()
        bint empty()
        void assign(size_t, T)
        void clear()
        void pop_back()
        void push_back(T)
        void resize(size_t)
        void swap(vector[T]&)

cdef extern from "<deque>" namespace "std" nogil:
    cdef cppclass deque[T]:
        T& operator[](size_t)
        T& back()
        size_t size()
        void emplace_back()

cdef extern from "<algorithm>" namespace "std" nogil:
    void push_heap[Iterator, Order](Iterator, Iterator, Order)
    void pop_heap[Iterator, Order](Iterator, Iterator, Order)

cdef extern from "<utility>" namespace "std" nogil:
    void swap[T](T&, T&)

cdef extern from "<cassert>" nogil:
    void ensure "assert"(bint)  # only in the checked build
