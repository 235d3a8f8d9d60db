// Numbers the distinct keys of each partition from 0, through a hash map. Which key gets which number
// depends on timing; how many there are, and whether they are too many, does not.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstddef>
#include <optional>

namespace vex::detail {

/// For keys whose members do not say when two are the same. The hash's high bits must be its best.
struct key_identity {
    function_ref hash;
    function_ref equivalent;
};

class key_numbers {
public:
    /// The most distinct keys with which hashing beats a sort; 0 if these cannot be hashed.
    static std::size_t most_keys(const type_ref& key, const layout& shape);

    /// Whether all the devices can hash at speed.
    static bool is_fast(const layout& shape);

    /// Gives up early on a partition with more than `limit` distinct keys. Blocks.
    key_numbers(term keys, layout shape, std::size_t limit, const std::optional<key_identity>& identity = {});

    /// In any one partition. If that is above the limit it gave up, and nothing else may be called.
    std::size_t most_numbers() const { return most_numbers_; }

    /// Each partition has an item per number.
    const layout& numbers_shape() const { return numbers_shape_; }

    /// The number of each item's key.
    term number_of_item() const;

    /// The index of an item with each number: of the first, if the keys have an identity or a real member.
    term item_of_number() const;

    /// Stores the first key with each number in `target`, which has numbers_shape().
    void copy_keys(const term& target) const;

    /// The bucket of the hash map that each number has.
    term bucket_of_number() const;

    /// Makes number_of_item() follow, once the caller has reordered those buckets. Needs a lone partition.
    void renumber() const;

private:
    void hash_partition(std::size_t part, std::size_t limit, const std::optional<key_identity>& identity);

    term keys_;
    layout shape_;
    layout numbers_shape_;
    std::size_t most_numbers_ = 0;

    // See device/number_keys.cl.
    vector_storage counts_;
    vector_storage bucket_of_item_;
    vector_storage buckets_;
    vector_storage number_of_bucket_;
    vector_storage bucket_of_number_;
};

} // namespace vex::detail
