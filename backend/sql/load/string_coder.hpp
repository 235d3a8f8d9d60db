// Gives codes to strings as they arrive. While they are few, equal strings share a code and the pool is a
// dictionary. After that each gets a new code, and goes to the device with its block.
#pragma once

#include "columns/host_column.hpp"
#include "sql/values/strings.hpp"

namespace vex::detail::sql {

class string_coder {
public:
    explicit string_coder(backend::command_queue queue) : queue_(std::move(queue)) {}

    row_index code_of(std::string_view string);

    std::size_t bytes() const { return sent_bytes_ + waiting_bytes(); }

    struct coding {
        std::shared_ptr<const string_pool> pool;
        std::vector<row_index> new_codes; ///< empty if the codes stand
    };
    coding finish();

private:
    static constexpr row_index no_code = -1;

    std::size_t waiting_bytes() const {
        return waiting_.items.size() + sizeof(std::uint64_t) * waiting_.heap.size();
    }
    row_index& bucket_of(std::string_view string);
    void grow_hash_map();
    void send_waiting();

    backend::command_queue queue_;
    host_column waiting_{type_of<vex::bytes>()};
    std::vector<row_index> hash_map_ = std::vector<row_index>(64, no_code); ///< empty once there are too many
    std::vector<device_column> sent_;
    std::size_t sent_bytes_ = 0;
    row_index count_ = 0;
};

} // namespace vex::detail::sql
