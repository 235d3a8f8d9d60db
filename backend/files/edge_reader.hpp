// Steps through the edges of a list with a row for each, whatever its separator and header.
#pragma once

#include "files/edge_columns.hpp"
#include "files/line_reader.hpp"
#include "files/row_splitter.hpp"

#include <vexil/graph/file.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace vex::detail {

/// What a file's name says: that it has nothing but edges, or that it may have a header or be a matrix.
enum class list_origin { bare_edges, unknown };

class edge_reader {
public:
    /// Reads as far as the first edge.
    edge_reader(line_reader& lines, const read_options& options);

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

    /// Once all edges are read: whether the weights were only stand-ins, since no edge had the attribute.
    bool lacks_weight_attribute(const read_options& options) const;

    /// The list has a column that says so.
    bool is_undirected() const { return direction_ == "undirected"; }

    /// Once all edges are read: throws if the graph casts doubt on what the first row was taken for.
    void confirm_first_row(const graph_file& graph, list_origin origin) const;

    /// Once all edges are read: throws if their rows may as well be those of a matrix.
    void refuse_matrix(const graph_file& graph) const;

private:
    struct comment {
        std::string text;
        place where;
    };

    bool find_separator();
    void read_first_rows(const read_options& options);
    bool read_row();
    bool is_comment() const { return lines_.is_comment() && has_comments_ != false; }
    [[gnu::noinline]] void pass_comment();
    void check_comment(std::string_view line, const place& where) const;
    void check_commented_header(const comment& last) const;
    [[gnu::noinline]] void note_opening_row();
    void check_row();
    [[gnu::noinline]] void compare_decimal_marks() const;
    [[gnu::noinline]] double attribute_weight(std::string_view attributes);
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
    enum class guess { certain, likely_header, likely_edge } first_row_is_ = guess::certain;

    // Comments wait until the columns are known: the first that has a separator, and the last.
    std::optional<bool> has_comments_;
    std::optional<comment> first_comment_;
    std::optional<comment> last_comment_;
    bool are_columns_known_ = false;
    bool are_ids_integers_ = false;

    // What tells a matrix from a list. A field that is no number is a NaN.
    bool is_numbered_ = false; ///< the first row may be the labels of a matrix
    static constexpr std::size_t small_matrix = 3;
    std::array<std::array<double, small_matrix>, small_matrix + 1> opening_rows_{}; ///< their last fields
    std::size_t matrix_width_ = 0; ///< the first edge's fields, if all but the first are numbers

    std::string direction_;
    bool has_weight_attribute_ = false;
    bool has_decimal_points_ = false;
    bool has_decimal_commas_ = false;
};

} // namespace vex::detail
