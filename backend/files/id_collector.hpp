// Gathers the ids of a file that may call its vertices anything. The first line says whether they are
// integers or names, so that a stray word among integers is an error and not a vertex.
#pragma once

#include "base/rank_group.hpp"
#include "files/name_collector.hpp"

#include <vexil/graph/file.hpp>

#include <array>
#include <string_view>
#include <vector>

namespace vex::detail {

struct numbered_graph {
    graph_file graph;
    std::vector<std::uint32_t> listed; ///< the vertex of each call of `add_vertex`
};

class id_collector {
public:
    /// Each of the ranks adds its share, and all end with the same ids.
    id_collector(const read_options& options, place file, rank_group& ranks);
    id_collector(const id_collector&) = delete;
    id_collector& operator=(const id_collector&) = delete;

    /// Takes the ids of the first line, which every rank must see, though only one adds them.
    void expect_like(std::string_view source, std::string_view target, const place& where) {
        if (kind_ == id_kind::undecided) decide(source, target, where);
    }

    void add_edge(std::string_view source, std::string_view target, const place& where);
    void add_vertex(std::string_view id, const place& where);

    numbered_graph finish() &&;

private:
    /// Numerals are integers whose text must be kept, since they have leading zeros or pass 64 bits.
    enum class id_kind { undecided, integers, numerals, names };
    enum role { sources, targets, listed, role_count };

    [[gnu::noinline]] void decide(std::string_view first, std::string_view second, const place& where);
    void add(role column, std::string_view id, const place& where);
    bool add_integer(role column, std::string_view id, const place& where);
    [[gnu::noinline]] void turn_to_numerals(const place& where);
    void require_one_signedness(std::string_view id, const place& where) const;
    void agree_with_other_ranks();
    vertex_ids number_ids();

    id_kind kind_;
    place file_;
    rank_group& ranks_;
    std::array<id_column, role_count> columns_;

    bool has_negative_ = false;
    bool has_top_bit_ = false; ///< some id is 2^63 or more

    name_collector names_;

    /// The first line's name, until a later line shows that names are the rule.
    struct lone_name {
        std::string text;
        place where;
        bool precedes_integers = false;
    };
    std::optional<lone_name> lone_name_;
};

} // namespace vex::detail
