// How a CPU combines records whose keys are strings: in a hash map that lasts from batch to batch, and
// holds the keys themselves. A record then costs one look at memory, and a key that returns takes no room.
#pragma once

#include "launch/bound_recipe.hpp"
#include "mapreduce/batch.hpp"

#include <vexil/mapreduce/job.hpp>

#include <functional>

namespace vex::detail::mapreduce {

class string_totals {
public:
    /// Reals are left out, since one long fold would lose their digits.
    static bool suits(const job_info& job, const backend::command_queue& queue);

    /// The hash map grows until it takes about `most_bytes`.
    string_totals(const job_info& job, const backend::command_queue& queue, std::size_t most_bytes);

    bool is_empty() const { return size() == 0; }

    /// Whenever the hash map is full, it calls `make_room`, which must call take().
    void add(const batch& records, const std::function<void()>& make_room);

    /// A record for each key so far, in no order. It leaves the hash map empty.
    batch take();

private:
    /// Records on their way into the hash map.
    struct intake {
        intake(const batch& all, std::size_t ranges);

        const batch& records;
        untyped_vector hashes;
        untyped_vector left; ///< for each range, how many of the last records it has yet to look at
    };

    std::size_t size() const;
    std::size_t heap_end() const { return counts_.back(); }
    std::uint32_t range_buckets() const { return most_range_buckets_ >> shift_; }

    /// Returns whether all the records found room.
    bool fill(const intake& coming);
    void grow();
    void reserve_heap(std::size_t words);
    void launch(const char* kernel, const argument_list& arguments, const untyped_vector& values) const;

    const job_info& job_;
    backend::command_queue queue_;
    std::size_t ranges_;
    std::size_t bucket_bytes_;
    std::size_t most_heap_words_;
    std::uint32_t most_range_buckets_;
    unsigned shift_ = 0;

    // See strings/string_totals.cl.
    buffer buckets_;
    untyped_vector heap_;
    std::vector<std::uint32_t> counts_; ///< the keys of each range, and then the heap's words in use
};

} // namespace vex::detail::mapreduce
