// Items that have one address on the host and on a device: shared virtual memory on OpenCL, managed memory on
// CUDA, and plain memory on the CPU backend.
#pragma once

#include <vexcl/detail/all.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace vex {

namespace backend {

using map_flags = std::uint64_t;          ///< what the host will do with mapped items
inline constexpr map_flags MAP_READ = 1;  ///< it reads them
inline constexpr map_flags MAP_WRITE = 2; ///< it writes them

} // namespace backend

/// It goes wherever a vector does. Its size and its memory are fixed, as a sub-range's are.
template <class T>
class svm_vector : public vector<T> {
public:
    using mapped_pointer = typename backend::device_vector<T>::mapped_array; ///< what map() gives

    svm_vector(const backend::command_queue& queue, std::size_t size) {
        detail::vector_storage whole(sizeof(T));
        whole.allocate(detail::layout::share({queue}, size), nullptr, detail::shared_with_host);
        this->storage().view(whole, 0, size);
    }

    svm_vector(const svm_vector&) = delete;

    template <detail::expression_of<T> E>
    const svm_vector& operator=(const E& value) {
        vector<T>::template operator= <E>(value);
        return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores each item over itself
    const svm_vector& operator=(const svm_vector& other) { return operator= <svm_vector>(other); }

    /// Its one queue.
    const backend::command_queue& queue() const { return this->queue_list().front(); }

    /// The host may use the items only while they are mapped.
    T* get() const { return static_cast<T*>((*this)(0).shared_address()); }

    /// Waits for the queue. The device may use the items again once the result is destroyed.
    mapped_pointer map(backend::map_flags access = backend::MAP_READ | backend::MAP_WRITE) {
        return (access & backend::MAP_WRITE) != 0 ? vector<T>::map() : std::as_const(*this).map();
    }
    mapped_pointer map(backend::map_flags = backend::MAP_READ) const { return vector<T>::map(); }

    /// For a kernel of your own.
    operator const backend::device_vector<T>&() const { return (*this)(0); }
};

} // namespace vex
