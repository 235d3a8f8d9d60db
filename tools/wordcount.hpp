// `vexil wordcount`.
#pragma once

#include <vexil/context.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace command {

enum class word_rule { letters, ascii, whitespace };

struct wordcount_request {
    std::vector<std::string> paths;
    word_rule rule = word_rule::letters;
    std::optional<std::size_t> top;
    std::optional<std::size_t> memory;
};

void count_words(const wordcount_request& request, const vex::Context& context);

} // namespace command
