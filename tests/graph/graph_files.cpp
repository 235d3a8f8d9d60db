// The formats with a header, and what all formats share. Edge lists are in graph_files_lists.cpp.
#include "support/sample_files.hpp"

#include <vexil/sparse/file.hpp>

#include <unistd.h>

#include <array>
#include <vector>

using namespace test;
using vex::graph_format;

namespace {

const std::string real_banner = "%%MatrixMarket matrix coordinate real general\n";

/// One graph in each format that lies in one file.
const std::vector<std::pair<std::string, std::string>> paths_of_three{
    {"g.el", "# a path\n1 2 5\n2 1 5\n2 3 7\n3 2 7\n"},
    {"g.csv", "source,target,weight\n1,2,5\n2,1,5\n2,3,7\n3,2,7\n"},
    {"g.mtx", real_banner + "% a path\n3 3 4\n1 2 5\n2 1 5\n2 3 7\n3 2 7\n"},
    {"g.graph", "% a path\n3 2 1\n2 5\n1 5 3 7\n2 7\n"},
    {"g.gr", "c a path\np sp 3 4\na 1 2 5\na 2 1 5\na 2 3 7\na 3 2 7\n"}};
const std::string path_of_three = "1 2 3 | 1>2:5 2>1:5 2>3:7 3>2:7";

std::string replaced(const std::string& text, char old, const std::string& replacement) {
    std::string result;
    for (const char c : text)
        result += c == old ? replacement : std::string(1, c);
    return result;
}

std::string in_capitals(std::string text) {
    for (char& c : text)
        c = static_cast<char>(std::toupper(c));
    return text;
}

std::string in_utf16(const std::string& ascii) {
    std::string wide = "\xff\xfe";
    for (const char c : ascii)
        wide += {c, '\0'};
    return wide;
}

std::vector<double> dense(const vex::matrix_file& matrix) {
    BOOST_TEST_REQUIRE(matrix.ptr.size() == matrix.rows + 1);
    BOOST_TEST(matrix.ptr.back() == matrix.val.size());
    std::vector<double> items(matrix.rows * matrix.cols);
    for (std::size_t row = 0; row < matrix.rows; ++row)
        for (std::size_t at = matrix.ptr[row]; at < matrix.ptr[row + 1]; ++at)
            items.at(row * matrix.cols + matrix.col.at(at)) += matrix.val.at(at);
    return items;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(graph_files, sample_files)

BOOST_AUTO_TEST_CASE(how_a_file_was_saved_changes_nothing) {
    for (const auto& [name, text] : paths_of_three) {
        const std::size_t half = text.size() / 2;
        for (const std::string& variant :
             {text, replaced(text, '\n', "\r\n"), replaced(text, '\n', "\r"), replaced(text, '\n', " \t\n"),
              replaced(text, '\n', "\n% remark\n"), replaced(text, '\n', "\n  "), replaced(text, ' ', "\t"),
              replaced(text, ' ', "   "), "\xef\xbb\xbf" + text, "\n\n" + text + "\n\n",
              text.substr(0, text.size() - 1), in_capitals(text), in_utf16(replaced(text, '\n', "\r\n")),
              gzipped(text), gzipped(text.substr(0, half)) + gzipped(text.substr(half))}) {
            BOOST_TEST_INFO(name << " holds " << variant);
            BOOST_TEST(read(name, variant) == path_of_three);
        }
        BOOST_TEST(read(in_capitals(name + ".gz"), gzipped(text)) == path_of_three);
        if (name != "g.graph") BOOST_TEST(read(name, replaced(text, '\n', "\n\n")) == path_of_three);
    }
}

BOOST_AUTO_TEST_CASE(line_ends_and_characters_may_straddle_blocks) {
    // A line end that counted twice would add a vertex.
    constexpr std::size_t vertices = 200'000;
    const std::string blank_lines = replaced(std::string(vertices, '\n'), '\n', "\r\n");
    for (const std::string header : {"200001 1\r\n", "200001 1 \r\n"})
        BOOST_TEST(vex::read_graph(write("g.graph", header + blank_lines + "200001")).sources.at(0) ==
                   vertices);

    std::string wide_name;
    std::string name;
    for (int i = 0; i < 100'000; ++i) {
        wide_name += std::string("\x3d\xd8\x00\xde", 4);
        name += "\xf0\x9f\x98\x80";
    }
    BOOST_TEST((vex::read_graph(write("g.el", in_utf16("a ") + wide_name)).ids[1] == name));
}

BOOST_AUTO_TEST_CASE(the_format_comes_from_the_name_a_banner_or_the_options) {
    BOOST_TEST(refuses("g.dat", "1 2\n", 0, "--format"));
    BOOST_TEST(refuses("g", "1 2\n", 0, "--format"));
    BOOST_TEST(read("g.mtx", "1 2\n", {.format = graph_format::edge_list}) == "1 2 | 1>2");
    BOOST_TEST(read("g.txt", real_banner + "2 2 1\n1 2 3\n") == "1 2 | 1>2:3");
    BOOST_TEST(read("g.dat", real_banner + "2 2 1\n1 2 3\n") == "1 2 | 1>2:3");
    BOOST_TEST(read("g.txt", real_banner + "2 2 1\n1 2 3\n", {.weight = "none"}) == "1 2 | 1>2");
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 2 3\n", 0, "not an edge list", {.weight = "3"}));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_as_text_is_refused) {
    BOOST_TEST(throws([&] { vex::read_graph(path_of("absent.el")); }, {"absent.el: ", "No such file"}));
    BOOST_TEST(throws([&] { vex::read_graph(path_of("")); }, {"Is a directory"}));
    BOOST_TEST(refuses("g.el", std::string("1 2\n2\0 3\n", 9), 2, "not text"));
    BOOST_TEST(refuses("g.el", in_utf16("1 2\n") + "3", 2, "UTF-16"));

    std::string packed = gzipped("1 2\n2 3\n");
    for (std::size_t size = 2; size < packed.size(); ++size)
        BOOST_TEST(refuses("g.el.gz", packed.substr(0, size), 0, "truncated"));
    packed[packed.size() - 5] ^= 1;
    BOOST_TEST(refuses("g.el.gz", packed, 0, "damaged"));
}

BOOST_AUTO_TEST_CASE(progress_counts_the_bytes_of_a_file_or_pipe) {
    std::vector<std::uint64_t> counts;
    std::uint64_t total = 0;
    const vex::read_options options{.format = graph_format::edge_list,
                                    .progress = [&](std::uint64_t done, std::uint64_t of) {
                                        counts.push_back(done);
                                        total = of;
                                    }};
    const std::string packed = gzipped(replaced(std::string(100'000, '\n'), '\n', "1 2\n"));
    vex::read_graph(write("g.gz", packed), options);
    BOOST_TEST(std::ranges::is_sorted(counts));
    BOOST_TEST(counts.front() < packed.size());
    BOOST_TEST(counts.back() == packed.size());
    BOOST_TEST(total == packed.size());

    std::array<int, 2> ends{};
    BOOST_TEST_REQUIRE(pipe(ends.data()) == 0);
    BOOST_TEST(::write(ends[1], "1 2\n", 4) == 4);
    close(ends[1]);
    BOOST_TEST(outline(vex::read_graph("/dev/fd/" + std::to_string(ends[0]), options)) == "1 2 | 1>2");
    close(ends[0]);
    BOOST_TEST(counts.back() == 4U);
    BOOST_TEST(total == 0U);
}

BOOST_AUTO_TEST_CASE(a_header_alone_allocates_nothing) {
    const std::string many = " 9000000000000000000\n";
    BOOST_TEST(
        refuses("g.mtx", real_banner + "4000000000 4000000000" + many + "1 1 1\n", 3, "ends after 1 of"));
    BOOST_TEST(refuses("g.gr", "p sp 4000000000" + many + "a 1 1 1\n", 2, "ends after 1 of"));
    BOOST_TEST(refuses("g.graph", "4000000000" + many + "\n", 2, "ends after 1 of"));
    BOOST_TEST(refuses("g.gr", "p sp 4294967295 0\n", 1, "from 0 to 4294967294"));
    BOOST_TEST(throws([&] { vex::read_matrix(write("m", real_banner + "4000000000 9" + many)); }, {"m:2: "}));

    const vex::graph_file lonely = vex::read_graph(write("g.gr", "p sp 4294967294 1\na 4294967294 1 1\n"));
    BOOST_TEST(lonely.vertices == 4294967294U);
    BOOST_TEST(lonely.ids[lonely.sources.at(0)] == "4294967294");
    BOOST_TEST(lonely.ids.find("4294967294").value() == 4294967293U);
    BOOST_TEST((!lonely.ids.find("0") && !lonely.ids.find("4294967295")));
    BOOST_TEST(throws([&] { lonely.ids[lonely.vertices]; }, {"no vertex 4294967294"}));
}

BOOST_AUTO_TEST_CASE(matrix_market_as_a_graph) {
    const std::string coordinate = "%%MatrixMarket matrix coordinate ";
    BOOST_TEST(read("g.mtx", coordinate + "pattern symmetric\n3 3 2\n2 1\n2 2\n") == "1 2 3 | 2-1 2-2");
    BOOST_TEST(read("g.mtx", coordinate + "integer skew-symmetric\n2 2 1\n2 1 4\n") == "1 2 | 2>1:4 1>2:-4");
    BOOST_TEST(read("g.mtx", real_banner + "2 2 2\n1 2 0\n2 1 +.5E1\n") == "1 2 | 1>2:0 2>1:5");
    BOOST_TEST(read("g.mtx", real_banner + "0 0 0\n") == "|");

    BOOST_TEST(refuses("g.mtx", "", 0, "begins with"));
    BOOST_TEST(refuses("g.mtx", "2 2 1\n1 2\n", 1, "begins with"));
    BOOST_TEST(refuses("g.mtx", coordinate + "complex general\n", 1, "'complex'"));
    BOOST_TEST(refuses("g.mtx", coordinate + "pattern skew-symmetric\n2 2 1\n1 1\n", 1, "pattern"));
    BOOST_TEST(refuses("g.mtx", coordinate + "real skew-symmetric\n2 2 1\n1 1 1\n", 3, "diagonal"));
    BOOST_TEST(refuses("g.mtx", real_banner, 1, "ends before the sizes"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 3 0\n", 2, "square"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n0 1 1\n", 3, "the row is '0'"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 3 1\n", 3, "the column is '3'"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 2\n", 3, "ends before the value"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 2 1,5\n", 3, "'1,5'"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 2 1 0\n", 3, "should end"));
    BOOST_TEST(refuses("g.mtx", real_banner + "2 2 1\n1 2 1\n2 1 1\n", 4, "more entries"));
}

BOOST_AUTO_TEST_CASE(matrix_market_as_a_matrix) {
    const auto matrix = [&](const std::string& text) {
        return dense(vex::read_matrix(write("m", "%%MatrixMarket matrix " + text)));
    };
    BOOST_TEST(
        holds(matrix("coordinate real general\n3 2 4\n3 2 1\n1 2 2\n3 1 3\n3 2 4\n"), {0, 2, 0, 0, 3, 5}));
    BOOST_TEST(holds(matrix("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"), {0, 1, 1, 1}));
    BOOST_TEST(holds(matrix("coordinate integer skew-symmetric\n2 2 1\n2 1 4\n"), {0, -4, 4, 0}));
    BOOST_TEST(holds(matrix("array real general\n2 3\n1\n2\n0\n4\n5\n6\n"), {1, 0, 5, 2, 4, 6}));
    BOOST_TEST(holds(matrix("array real symmetric\n2 2\n1\n2\n3\n"), {1, 2, 2, 3}));
    BOOST_TEST(holds(matrix("array real skew-symmetric\n3 3\n1\n2\n3\n"), {0, -1, -2, 1, 0, -3, 2, 3, 0}));
    BOOST_TEST(holds(matrix("coordinate real general\n1 2 0\n"), {0, 0}));

    BOOST_TEST(throws([&] { matrix("coordinate real symmetric\n2 3 0\n"); }, {"m:2: ", "square"}));
    BOOST_TEST(
        throws([&] { matrix("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"); }, {"m:4: ", "triangle"}));
}

BOOST_AUTO_TEST_CASE(metis_in_all_its_format_codes) {
    const std::string plain = "1 2 3 | 1>3 3>1";
    const std::string weighted = "1 2 3 | 1>3:7 3>1:7";
    BOOST_TEST(read("g.graph", "3 1\n3\n\n1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 000\n3\n\n1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 001\n3 7\n\n1 7\n") == weighted);
    BOOST_TEST(read("g.graph", "3 1 10\n9 3\n9\n9 1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 010 2\n9 8 3\n9 8\n9 8 1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 11\n9 3 7\n9\n9 1 7\n") == weighted);
    BOOST_TEST(read("g.graph", "3 1 100\n5 3\n5\n5 1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 101\n5 3 7\n5\n5 1 7\n") == weighted);
    BOOST_TEST(read("g.graph", "3 1 110\n5 9 3\n5 9\n5 9 1\n") == plain);
    BOOST_TEST(read("g.graph", "3 1 111 2\n5 9 8 3 7\n5 9 8\n5 9 8 1 7\n") == weighted);
    BOOST_TEST(read("g.graph", "3 2\n1 2\n1\n\n") == "1 2 3 | 1>1 1>2 2>1");

    BOOST_TEST(refuses("g.graph", "2 1 2\n2\n1\n", 1, "format code"));
    BOOST_TEST(refuses("g.graph", "2 1 1 2\n2 1\n1 1\n", 1, "vertex weights"));
    BOOST_TEST(refuses("g.graph", "2 0 100\n1\n\n", 3, "vertex size"));
    BOOST_TEST(refuses("g.graph", "2 1 1\n2 1\n1\n", 3, "edge weight"));
    BOOST_TEST(refuses("g.graph", "2 1\n2\n0\n", 3, "from 1 to 2"));
    BOOST_TEST(refuses("g.graph", "2 1\n2\n\n1\n", 4, "a blank line is a vertex"));
    BOOST_TEST(refuses("g.graph", "2 2\n2\n1\n", 1, "list 2 neighbours, not 4"));
    BOOST_TEST(refuses("g.graph", "3 1\n\n% remark\n3\n1\n", 4, "vertex 2 lists 3, but line 5"));
    BOOST_TEST(refuses("g.graph", "2 1 1\n2 5\n1 6\n", 2, "same weight"));
}

BOOST_AUTO_TEST_CASE(dimacs_arcs_and_edges) {
    BOOST_TEST(read("g.col", "p edge 3 1\nn 1 9\ne 1 2\n") == "1 2 3 | 1-2");
    BOOST_TEST(read("g.clq", "p col 2 1\ne 1 2 4\n") == "1 2 | 1-2:4");
    BOOST_TEST(read("g.max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 4\n") == "1 2 | 1>2:4");

    BOOST_TEST(refuses("g.gr", "c only\n", 1, "ends before"));
    BOOST_TEST(refuses("g.gr", "a 1 2 3\np sp 2 1\n", 1, "must come before"));
    BOOST_TEST(refuses("g.gr", "p cnf 2 1\n", 1, "'cnf'"));
    BOOST_TEST(refuses("g.gr", "p sp 2 1\ne 1 2 3\n", 2, "begin with 'a'"));
    BOOST_TEST(refuses("g.gr", "p sp 2 1\na 1 3 3\n", 2, "the target is '3'"));
    BOOST_TEST(refuses("g.gr", "p sp 2 1\na 1 2\n", 2, "ends before the weight"));
    BOOST_TEST(refuses("g.gr", "p sp 2 1\na 1 2 3\na 2 1 3\n", 3, "more edges"));
}

BOOST_AUTO_TEST_CASE(graphalytics_pairs_and_adjacency_lists) {
    BOOST_TEST(refuses("g.e", "10 2 0.5\n", 0, "g.v, which is missing"));
    BOOST_TEST(read("g.v", "10\n2\n7") == "2 7 10 | 10>2:0.5");
    BOOST_TEST(read("g.e", "2 10\n") == "2 7 10 | 2>10");
    BOOST_TEST(read("g.e", "") == "2 7 10 |");
    BOOST_TEST(refuses("g.e", "2 10\n\n2 3\n", 3, "'3' is not in"));
    BOOST_TEST(refuses("g.v", "2\n3 4\n", 2, "should end"));
    BOOST_TEST(refuses("g.txt", "1 2\n", 0, "pair of files", {.format = graph_format::graphalytics}));

    write("h.v.gz", gzipped("1\n2\n"));
    write("h.properties", "graph.h.vertex-file = h.v\ngraph.h.directed = false\n");
    BOOST_TEST(read("h.e", "1 2\n") == "1 2 | 1-2");

    BOOST_TEST(read("dir-input", "1 2 30\n4\n2 1") == "1 2 4 30 | 1>2 1>30 2>1");
    BOOST_TEST(read("g.adjlist", "b a\nc\n") == "a b c | b>a");
}

BOOST_AUTO_TEST_SUITE_END()
