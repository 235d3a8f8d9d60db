// Steps through the edges of a table with a row for each, whatever its separator and header.
#pragma once

#include "files/edge_columns.hpp"
#include "files/line_reader.hpp"
#include "files/row_splitter.hpp"

#include <vexil/graph/file.hpp>

#include <string>
#include <vector>

namespace vex::detail {

/// Whether a first row of words is likely enough to be a header that it cannot simply be taken for an edge.
enum class unmarked_header { likely, unlikely };

class edge_table {
public:
    /// Reads as far as the first edge.
    edge_table(line_reader& lines, const read_options& options);

    /// Moves to the next edge, if there is one. After the first, each rank gets those of its share.
    bool next();

    /// Every rank sees the first edge, but only the first rank has it in its share.
    bool is_in_share() const { return steps_ > 1 || ranks().rank() == 0; }
    rank_group& ranks() const { return lines_.ranks(); }

    const place& where() const { return where_; }
    std::string_view source() const { return row_[columns_.source]; }
    std::string_view target() const { return row_[columns_.target]; }

    bool has_weights() const { return columns_.weight.has_value(); }
    double weight();

    /// The table has a column that says so.
    bool is_undirected() const { return direction_ == "undirected"; }

    /// Once all edges are read: throws if the graph casts doubt on what the first row was taken for.
    void confirm_first_row(const graph_file& graph, unmarked_header header) const;

private:
    bool find_separator();
    bool read_row();
    void check_comment();
    void check_row();
    [[gnu::noinline]] void compare_decimal_marks() const;
    double unusual_weight(std::string_view text);

    line_reader& lines_;
    row_splitter splitter_{any_blanks};
    edge_columns columns_;
    row_fields row_;
    place where_;
    std::size_t steps_ = 0;

    // The first row is kept while the second tells what it is.
    std::vector<std::string> first_texts_;
    std::vector<std::string_view> first_row_;
    place first_place_;
    bool is_first_row_due_ = false;
    enum class verdict { certain, likely_header, likely_edge } first_verdict_ = verdict::certain;

    std::string direction_;
    bool has_decimal_points_ = false;
    bool has_decimal_commas_ = false;
};

} // namespace vex::detail
