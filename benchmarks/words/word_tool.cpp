// Usage: word_tool text MEGABYTES   prints that much Zipf text
//        word_tool count FILE       prints what `vexil wordcount` would, with the hash-table peer
#include "hash_count.hpp"
#include "zipf_text.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

namespace {

std::string counts_of(const char* path) {
    const int file = open(path, O_RDONLY);
    const std::size_t size = lseek(file, 0, SEEK_END);
    const void* text = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (text == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path);

    std::string lines;
    for (const auto& [word, count] : words::hash_count({static_cast<const char*>(text), size}))
        lines.append(std::to_string(count)).append(1, '\t').append(word) += '\n';
    return lines;
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view task = argc == 3 ? argv[1] : "";
    if (task != "text" && task != "count") {
        std::fputs("Usage: word_tool text MEGABYTES | count FILE\n", stderr);
        return 2;
    }
    const std::string output =
        task == "text" ? words::make_text(std::stoul(argv[2]) * 1'000'000) : counts_of(argv[2]);
    return std::fwrite(output.data(), 1, output.size(), stdout) == output.size() ? 0 : 1;
}
