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
    #include <atomic>
    #include <exception>
    #include <memory>

    template <class T> class copy_on_write {
        std::shared_ptr<T> value;
    public:
        const T* read() const { return value.get(); }
        T* write() {
            if (value.use_count() != 1) value = value ? std::make_shared<T>(*value) : std::make_shared<T>();
            std::atomic_thread_fence(std::memory_order_acquire);  // another thread may just have let go of it
            return value.get();
        }
    };

    template <class T> void reset(T& value) { value = T(); }

    template <class Stage, class... Arguments> auto guarded(Stage stage, Arguments... arguments) {
        // A thread's first exception needs memory, for want of which the process ends. Take it early.
        [[maybe_unused]] volatile int count = std::uncaught_exceptions();
        return stage(arguments...);
    }
    """
    ctypedef bint flag "bool"

    # A value that its copies share until one of them writes to it. There is none until the first write.
    cdef cppclass copy_on_write[T]:
        const T* read()
        T* write()

    void reset[T](T&)

    # Call a function with its arguments, and raise MemoryError if it runs out of memory.
    void guarded(...) except +

cdef extern from "<algorithm>" namespace "std" nogil:
    void nth_element[Iterator, Order](Iterator, Iterator, Iterator, Order)
    void push_heap[Iterator, Order](Iterator, Iterator, Order)
    void pop_heap[Iterator, Order](Iterator, Iterator, Order)
    void sort[Iterator](Iterator, Iterator)
    void sort_by "std::sort"[Iterator, Order](Iterator, Iterator, Order)

cdef extern from "<utility>" namespace "std" nogil:
    void swap[T](T&, T&)
