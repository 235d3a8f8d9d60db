// The arguments of one launch. They live in the call, never in the cached kernel.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace vex::detail {

/// True of what `cl::Local(bytes)` returns, once <vexil/opencl.hpp> is included.
template <class T>
inline constexpr bool is_cl_local_space = false;

class argument_list {
public:
    enum class kind { value, buffer, shared_memory };

    struct entry {
        kind what;
        std::shared_ptr<allocation> memory; ///< of a buffer; null for an empty one
        std::size_t offset;                 ///< of a value, in values(); of a buffer, in its memory
        std::size_t bytes;                  ///< of a value, of shared memory, or of a buffer from there on
    };

    argument_list& add_bytes(const void* value, std::size_t bytes);
    argument_list& add_shared_memory(std::size_t bytes);
    argument_list& add(const buffer& memory);

    template <class T>
        requires std::is_trivially_copyable_v<T>
    argument_list& add(const T& value) {
        if constexpr (is_cl_local_space<T>)
            return add_shared_memory(value.size_);
        else
            return add_bytes(std::addressof(value), sizeof(T)); // NOLINT(bugprone-*): T may be a handle
    }

    /// A cl::Buffer or its like, which must live until the launch.
    template <class Wrapper>
        requires requires { typename Wrapper::cl_type; }
    argument_list& add(const Wrapper& object) {
        return add(object());
    }

    const std::vector<entry>& entries() const { return entries_; }
    const char* values() const { return values_.data(); }

private:
    friend class kept_arguments;

    argument_list& append(entry next);

    std::vector<entry> entries_;
    std::string values_;
};

} // namespace vex::detail
