// Damages sound files at random. Each must then give a consistent result, or an error that names the file.
// $VEXIL_FUZZ_ROUNDS lengthens the run, which is worth doing under the sanitizers after a change to a reader.
#include "support/sample_files.hpp"

#include <vexil/sparse/file.hpp>

#include <cstdlib>
#include <random>
#include <vector>

using namespace test;

namespace {

const std::vector<std::pair<std::string, std::string>> sound_files{
    {"g.el", "# remark\n1 2 0.5\n-3 1 2\n40000000000 2 1e3\n"},
    {"g.txt", "007\t12\n12\t116374117927631468606\n"},
    {"g.tsv", "ann lee\tbob\nbob\t\"c \"\"d\"\"\"\n"},
    {"g.csv", "sep=;\nSource;Target;Type;Weight\na;b;Undirected;0,5\n\"b\";c;Undirected;2\n"},
    {"g.csv", ",u,v,w\n0,1,2,3\n1,2,3,4\n"},
    {"out.g", "% bip positive\n% 2 2 1\n1 1 2 99\n2 1 1 99\n"},
    {"g-input", "1 2 3\n4\n2 1\n"},
    {"pair.e", "1 2 0.5\n2 3 1\n"},
    {"g.mtx", "%%MatrixMarket matrix coordinate real skew-symmetric\n% remark\n3 3 2\n2 1 1.5\n3 2 -1\n"},
    {"g.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n3 3\n"},
    {"g.mtx", "%%MatrixMarket matrix array integer symmetric\n2 2\n1\n0\n3\n"},
    {"g.graph", "3 2 111 2\n1 1 1 2 5\n1 1 1 1 5 3 7\n1 1 1 2 7\n"},
    {"g.graph", "4 2\n2\n1 4\n\n2\n"},
    {"g.gr", "c remark\np sp 3 2\na 1 2 5\na 2 3 7\n"},
    {"g.col", "p edge 3 2\nn 1 1\ne 1 2\ne 2 3\n"}};

void damage(std::string& text, std::mt19937& random) {
    static const std::vector<std::string> pieces{"\n",         "\r",
                                                 " ",          "\t",
                                                 ",",          ";",
                                                 "\"",         "#",
                                                 "%",          "-",
                                                 ".",          "e",
                                                 "0",          "1",
                                                 "2",          "nan",
                                                 "\xff\xfe",   std::string(1, '\0'),
                                                 "4294967295", "18446744073709551616",
                                                 "weight",     "general",
                                                 "symmetric"};
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = 1 + random() % 8;
    switch (random() % 6) {
    case 0: text.erase(at, length); break;
    case 1: text.resize(at); break;
    case 2: text.insert(at, text.substr(random() % (text.size() + 1), length)); break;
    case 3: text.replace(at, 1, 1, static_cast<char>(random())); break;
    default: text.replace(at, random() % 2, pieces[random() % pieces.size()]);
    }
}

/// A matrix takes memory for each of its rows, so a sound one with billions of them is not tried.
bool has_long_number(const std::string& text) {
    const auto is_digit = [](char c, char) { return c >= '0' && c <= '9'; };
    return std::search_n(text.begin(), text.end(), 7, '0', is_digit) != text.end();
}

vex::read_options random_options(std::mt19937& random) {
    vex::read_options options;
    if (random() % 8 == 0) options.header = random() % 2 == 0;
    if (random() % 8 == 0) options.weight = random() % 2 == 0 ? "none" : "3";
    options.names = random() % 8 == 0;
    return options;
}

bool is_consistent(const vex::graph_file& graph) {
    const auto is_vertex = [&](std::uint32_t v) {
        return v < graph.vertices && graph.ids.find(graph.ids[v]) == v;
    };
    return graph.ids.size() == graph.vertices && graph.targets.size() == graph.sources.size() &&
           (graph.weights.empty() || graph.weights.size() == graph.sources.size()) &&
           std::ranges::all_of(graph.sources, is_vertex) && std::ranges::all_of(graph.targets, is_vertex);
}

bool is_consistent(const vex::matrix_file& matrix) {
    return matrix.ptr.size() == matrix.rows + 1 && std::ranges::is_sorted(matrix.ptr) &&
           matrix.ptr.front() == 0 && matrix.ptr.back() == matrix.col.size() &&
           matrix.val.size() == matrix.col.size() &&
           std::ranges::all_of(matrix.col, [&](std::size_t col) { return col < matrix.cols; });
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(graph_files_fuzz, sample_files)

BOOST_AUTO_TEST_CASE(a_damaged_file_is_read_consistently_or_refused) {
    const char* wanted_rounds = std::getenv("VEXIL_FUZZ_ROUNDS");
    const int rounds = wanted_rounds == nullptr ? 500 : std::stoi(wanted_rounds);
    write("pair.v", "1\n2\n3\n4\n");

    std::mt19937 random(1);
    for (const auto& [name, sound] : sound_files) {
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            std::string text = sound;
            for (int faults = 0; faults <= round % 4; ++faults)
                damage(text, random);
            const std::string path = write(name, text);
            BOOST_TEST_INFO_SCOPE(name << " holds " << text);
            const bool is_matrix = name == "g.mtx" && round % 3 == 0 && !has_long_number(text);
            try {
                BOOST_TEST((is_matrix ? is_consistent(vex::read_matrix(path))
                                      : is_consistent(vex::read_graph(path, random_options(random)))));
                ++accepted;
            } catch (const vex::error& refusal) {
                BOOST_TEST(mentions(refusal.what(), {path + ":"}));
            }
            std::filesystem::remove(path);
        }
        BOOST_TEST((accepted > 0 && accepted < rounds), name << " was accepted " << accepted << " times");
    }
}

BOOST_AUTO_TEST_SUITE_END()
