// Makes one answer of joined rows that come in pieces, from several devices or one after another.
#pragma once

#include "sql/load/column_builder.hpp"
#include "sql/load/row_reader.hpp"
#include "sql/run/clauses.hpp"

namespace vex::detail::sql {

/// Takes some rows of an answer, and says whether it wants more.
using stretch_consumer = std::function<bool(const stretch&)>;

/// Gathers stretches with the same columns on one device. A lone one that is there already is not copied.
class stretch_collector {
public:
    explicit stretch_collector(const backend::command_queue& queue) : whole_{queue} {}

    void add(const stretch& rows);
    std::size_t size() const { return whole_.size; }

    /// It starts anew. No column is a constant; without rows, there are none.
    stretch take();

private:
    void append(const stretch& rows);

    stretch whole_; ///< it has columns while they are those of a lone stretch
    std::vector<column_builder> builders_;
};

struct piece_limits {
    std::size_t expected_rows; ///< in all pieces together; there may be more
    std::size_t waiting_rows;  ///< when so many reduced rows have gathered, they are reduced again
    std::size_t lasting_rows;  ///< it declines if more than these are left then
};

class piece_merger {
public:
    /// Pieces meet on the device of `none`, which has their columns and no rows.
    piece_merger(clauses later, relation none, piece_limits limits, const stretch_consumer& take)
        : later_(later), none_(std::move(none)), limits_(limits), take_(take), collected_(none_.queue) {}

    // Both return false if `take` has, and the first also once LIMIT is reached.
    bool add(const relation& piece);
    bool finish();

private:
    bool stream(const relation& piece);
    void reduce(const relation& piece);
    void collect();
    relation take_collected();
    bool deliver(const relation& rows);

    clauses later_;
    relation none_;
    piece_limits limits_;
    const stretch_consumer& take_;
    bool is_wanted_ = true;
    std::size_t pieces_ = 0;
    std::size_t rows_ = 0;           ///< that have been streamed, or reduced
    std::optional<relation> first_;  ///< if it stays alone, it needs no reducing
    std::vector<relation> underway_; ///< reduced, on different devices
    std::vector<std::string> names_; ///< of the reduced columns
    stretch_collector collected_;
};

} // namespace vex::detail::sql
