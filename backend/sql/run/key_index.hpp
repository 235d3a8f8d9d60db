// Finds the rows of a table that have given keys. The keys of a row name a bucket: by their place in a grid,
// if they are integers that lie close together, and otherwise by a hash. A bucket leads straight to its row,
// or if some have several, to their run in a list of the rows that is sorted by bucket.
#pragma once

#include "sql/values/relation.hpp"

#include <utility>

namespace vex::detail::sql {

struct row_pairs {
    untyped_vector left; ///< ascending
    untyped_vector right;
    bool is_last = true; ///< of the pieces
};

/// Each piece may be twice as large as the one before, so a reader that soon has enough costs little.
struct piece_sizes {
    std::size_t next;
    std::size_t most;

    std::size_t take() { return std::exchange(next, std::min(2 * next, most)); }
};

class key_index {
public:
    enum class use {
        pairs,
        pairs_by_key, ///< the keys are known to be distinct
        membership    ///< pairs are wanted only if it is not exact
    };

    /// It expects about `probes` rows to be looked up, and declines to take more than `room` bytes.
    key_index(const work_range& rows, std::vector<column> keys, use purpose, std::size_t probes,
              std::size_t room);

    /// Whether it would be exact, for so many rows of its own and probes together.
    static bool suits_grid(const std::vector<column>& keys, std::size_t rows, std::size_t room);

    const std::vector<column>& keys() const { return keys_; }
    std::size_t bytes() const;

    /// If not, it also matches some rows whose keys differ.
    bool is_exact() const { return hash_bits_ == 0; }

    /// Whether no row has several matches.
    bool is_direct() const { return !runs_; }

    /// Ints that are 0 or 1.
    term has_match(const work_range& rows, const std::vector<column>& keys) const;

    /// Passes on the matches of the rows that count, in one piece or more, while `take` wants them.
    bool for_each_piece(const relation& rows, const std::vector<column>& keys, piece_sizes& sizes,
                        const std::function<bool(const row_pairs&)>& take) const;

private:
    struct sorted_runs {
        untyped_vector rows;
        untyped_vector lengths; ///< at the first place of each run
    };

    term buckets_of(const work_range& rows, const std::vector<column>& keys) const;
    term entries_of(const term& buckets) const;
    bool enter_rows(const work_range& rows, use purpose);
    void enter_runs(const work_range& rows);

    std::vector<column> keys_;
    int hash_bits_ = 0;
    std::size_t buckets_ = 0; ///< a further one stays empty, for keys that match none
    untyped_vector entries_;  ///< for each bucket, 0, or one more than its row or the first place of its run
    std::optional<sorted_runs> runs_;
};

} // namespace vex::detail::sql
