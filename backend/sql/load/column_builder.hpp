// Makes a device column of values. They go to the device a block at a time, so the host holds few of them.
#pragma once

#include "sql/load/string_coder.hpp"
#include "sql/values/encoding.hpp"

namespace vex::detail::sql {

/// A column that the devices cannot hold, such as one of both text and numbers.
class unfit_column : public declined {
public:
    unfit_column(const std::string& name, const char* reason)
        : declined(formatted("{}: {}", name, reason)), column_name(name) {}
    std::string column_name;
};

class column_builder {
public:
    column_builder(const backend::command_queue& queue, std::string name)
        : queue_(queue), name_(std::move(name)), strings_(queue) {}

    void add(const value_view& item) {
        classes_ |= 1U << static_cast<unsigned>(item.type);
        if (item.is_string())
            waiting_.push_back({strings_.code_of(item.bytes), storage_class::integer});
        else
            waiting_.push_back({item.bits(), item.type});
        if (waiting_.size() == block_rows) send_waiting();
    }

    /// About what the column takes on the device so far.
    std::size_t bytes() const { return sent_bytes_ + sizeof(double) * waiting_.size() + strings_.bytes(); }

    column finish();

private:
    static constexpr std::size_t block_rows = std::size_t{1} << 14;

    bool has(storage_class type) const { return (classes_ >> static_cast<unsigned>(type) & 1) != 0; }
    column layout() const;
    void send_waiting();
    column gather_blocks();

    backend::command_queue queue_;
    std::string name_;
    unsigned classes_ = 0; ///< a bit for each that has come
    number_facts facts_;
    string_coder strings_;
    std::vector<number_bits> waiting_;
    std::vector<column> sent_; ///< each in the layout that served until then
    std::size_t sent_bytes_ = 0;
};

/// What a column that a builder has made takes on the device.
std::size_t bytes_of(const column& built);

} // namespace vex::detail::sql
