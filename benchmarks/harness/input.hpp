// An input is made, and sent to each device, once and only if a row uses it.
#pragma once

#include "harness/host_array.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace bench {

template <class T>
class input {
public:
    input(std::size_t size, std::function<void(const host_array<T>&)> fill)
        : size_(size), fill_(std::move(fill)) {}

    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    /// How many items into their buffers Vexil and the CUDA peers keep this input, and the output beside it.
    std::size_t lead() const { return lead_; }

    /// The same items, one further into a buffer.
    input unaligned() const {
        input shifted(size_, fill_);
        shifted.lead_ = 1;
        return shifted;
    }

    const host_array<T>& host() const {
        if (!host_) fill_(host_.emplace(size_));
        return *host_;
    }

    /// What `upload(host())` returned the first time that `place` was named. It lives as long as this input.
    template <class Upload>
    const auto& copy_in(const std::string& place, Upload upload) const {
        using copy_type = std::invoke_result_t<Upload, const host_array<T>&>;
        std::shared_ptr<void>& copy = copies_[place];
        if (!copy) copy = std::make_shared<copy_type>(upload(host()));
        return *static_cast<const copy_type*>(copy.get());
    }

private:
    std::size_t size_;
    std::size_t lead_ = 0;
    std::function<void(const host_array<T>&)> fill_;
    mutable std::optional<host_array<T>> host_;
    mutable std::map<std::string, std::shared_ptr<void>> copies_;
};

} // namespace bench
