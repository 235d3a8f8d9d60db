#pragma once

#include "base/rank_group.hpp"
#include "base/text_reader.hpp"
#include "files/words.hpp"

#include <string>
#include <string_view>

namespace vex::detail {

/// Text in which every line end is '\n'.
class line_source : text_reader {
public:
    using text_reader::divisible_size;
    using text_reader::text_reader;

    /// Returns false at the end of the file.
    bool append_unified(std::string& text, place where);

private:
    bool follows_carriage_return_ = false;
};

/// Steps through the lines of a text file, and holds little more than the current one.
class line_reader {
public:
    line_reader(const std::string& path, const byte_progress& progress,
                rank_group& ranks = rank_group::lone())
        : label_(file_label(path)), progress_(progress), ranks_(ranks), source_(path, progress, {label_}) {}

    /// Those that read the file together. Until `keep_share`, each sees every line.
    rank_group& ranks() const { return ranks_; }

    /// From here on, yields only this rank's stretch of the lines. The current one is lost.
    [[gnu::noinline]] void keep_share();

    /// The same where a line's meaning depends on all before it: the first rank's stretch is the whole file.
    void leave_to_first_rank() {
        if (ranks_.rank() > 0) last_of_share_ = 0;
    }

    /// Returns false at the end of the file, where the last line stays the one to blame.
    bool next();

    /// The same, but passes over blank lines.
    bool next_filled() {
        while (next())
            if (first_mark_ != '\0') return true;
        return false;
    }

    /// Passes over comments too.
    bool next_data() {
        while (next_filled())
            if (!is_comment()) return true;
        return false;
    }

    /// Makes `next` yield the current line again.
    void put_back() {
        unread_ = static_cast<std::size_t>(line_.data() - text_.data());
        --number_;
    }

    std::string_view line() const { return line_; }
    word_reader words() const { return {line_, where()}; }
    place where() const { return {label_, number_}; }

    bool is_comment() const { return first_mark_ == '#' || first_mark_ == '%'; }

private:
    [[gnu::noinline]] std::size_t read_to_line_end();

    std::string label_;
    byte_progress progress_;
    rank_group& ranks_;
    line_source source_;
    std::string text_;
    std::size_t unread_ = 0;                    ///< where in `text_` the next line begins
    std::size_t first_nul_ = std::string::npos; ///< in `text_`
    std::string_view line_;
    std::size_t number_ = 0;
    std::size_t last_of_share_ = SIZE_MAX;
    std::size_t last_of_file_ = 0; ///< if it is shared
    char first_mark_ = '\0';       ///< the line's first character that is not blank
};

/// Throws if the ranks see different files under the path, as far as the sizes tell.
void require_same_size(const std::string& path, rank_group& ranks);

} // namespace vex::detail
