// Device memory and the stream that the CUDA peers share.
#pragma once

#include "harness/contender.hpp"
#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace bench {

inline void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    cudaGetLastError(); // or the next library would take the blame
    throw std::runtime_error(cudaGetErrorString(status));
}

inline cudaStream_t stream() {
    static auto* const only = [] {
        cudaStream_t created = nullptr;
        check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
        return created;
    }();
    return only;
}

/// Checks the status of a call that queued work, then waits for the work.
inline void complete(cudaError_t queued) {
    check(queued);
    check(cudaStreamSynchronize(stream()));
}

/// A shared handle: copies refer to the same items.
template <class T>
class cuda_array {
public:
    explicit cuda_array(std::size_t size, std::size_t lead = 0) : size_(size), lead_(lead) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, bytes() + lead * sizeof(T)));
        memory_.reset(memory, cudaFree);
    }

    cuda_array(const host_array<T>& host, std::size_t lead) : cuda_array(host.size(), lead) {
        complete(cudaMemcpyAsync(data(), host.data(), bytes(), cudaMemcpyHostToDevice, stream()));
    }

    T* data() const { return static_cast<T*>(memory_.get()) + lead_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    /// All ones is a NaN, or the largest unsigned integer.
    void poison() const { complete(cudaMemsetAsync(data(), 0xff, bytes(), stream())); }

    void copy_from(const T* device_items) const {
        complete(cudaMemcpyAsync(data(), device_items, bytes(), cudaMemcpyDeviceToDevice, stream()));
    }

    host_array<T> read() const {
        host_array<T> host(size_);
        complete(cudaMemcpyAsync(host.data(), data(), bytes(), cudaMemcpyDeviceToHost, stream()));
        return host;
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_;
    std::size_t lead_;
};

/// A count or an index that a kernel writes straight to the host, where Vexil's call returns it there.
class pinned_count {
public:
    pinned_count() {
        std::uint32_t* memory = nullptr;
        check(cudaMallocHost(&memory, sizeof(*memory)));
        value_.reset(memory, cudaFreeHost);
    }

    std::uint32_t* data() const { return value_.get(); }

    void poison() const { *value_ = poison_value<std::uint32_t>; }

    host_array<std::uint32_t> read() const {
        host_array<std::uint32_t> host(1);
        host[0] = *value_;
        return host;
    }

private:
    std::shared_ptr<std::uint32_t> value_;
};

template <class T>
const T* on_device(const input<T>& items) {
    return items
        .copy_in("CUDA runtime", [&](const host_array<T>& host) { return cuda_array<T>(host, items.lead()); })
        .data();
}

/// The peers are fastest with 32-bit counts.
template <class T>
int count_of(const input<T>& items) {
    return static_cast<int>(items.size());
}

} // namespace bench
