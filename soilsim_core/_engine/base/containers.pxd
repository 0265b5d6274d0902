# The parts of the C++ library that the engine uses. Cython's own declarations take the GIL to report
# a failed allocation, which a `noexcept` stage would then ignore. With these, C++'s exception passes up
# through the stages, at no cost to them. Code that Python calls must catch it, or the process aborts:
# it calls a stage through `guarded`, and grows a vector only after `reserve`.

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
        void reserve(size_t) except +
        void resize(size_t)
        void swap(vector[T]&)

cdef extern from * nogil:
    """
    #include <exception>
    #include <memory>
    #include <vector>

    template <class T> class stable_vector {
        std::vector<std::unique_ptr<T>> items;
    public:
        T& operator[](size_t index) { return *items[index]; }
        T& back() { return *items.back(); }
        size_t size() const { return items.size(); }
        void emplace_back() { items.push_back(std::make_unique<T>()); }
    };

    template <class T> void reset(T& value) { value = T(); }

    template <class Stage, class... Arguments> auto guarded(Stage stage, Arguments... arguments) {
        // A thread's first exception needs memory, for want of which the process ends. Take it early.
        [[maybe_unused]] volatile int count = std::uncaught_exceptions();
        return stage(arguments...);
    }
    """
    # Its items never move. Unlike a deque, it allocates nothing when it is made, where nothing could catch.
    cdef cppclass stable_vector[T]:
        T& operator[](size_t)
        T& back()
        size_t size()
        void emplace_back()

    void reset[T](T&)

    # Call a function with its arguments, and raise MemoryError if it runs out of memory.
    void guarded(...) except +
    bint guarded_test "guarded"(...) except +

cdef extern from "<algorithm>" namespace "std" nogil:
    void push_heap[Iterator, Order](Iterator, Iterator, Order)
    void pop_heap[Iterator, Order](Iterator, Iterator, Order)

cdef extern from "<utility>" namespace "std" nogil:
    void swap[T](T&, T&)
