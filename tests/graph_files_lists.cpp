// Edge lists: their ids, separators, headers and weights.
#include "support/sample_files.hpp"

#include <random>
#include <vector>

using namespace test;

BOOST_FIXTURE_TEST_SUITE(graph_files_lists, sample_files)

BOOST_AUTO_TEST_CASE(loops_repeats_and_emptiness_are_kept) {
    BOOST_TEST(read("g.el", "1 1\n1 2\n1 2 # again\n") == "1 2 | 1>1 1>2 1>2");
    BOOST_TEST(read("g.el", "") == "|");
    BOOST_TEST(read("g.txt", "# Nodes: 0\n") == "|");
    BOOST_TEST(read("g.csv", "source,target,weight,type\n") == "|");
}

BOOST_AUTO_TEST_CASE(integers_ascend_by_value_and_names_by_their_bytes) {
    BOOST_TEST(read("g.el", "10 9\n0 18446744073709551615\n") ==
               "0 9 10 18446744073709551615 | 10>9 0>18446744073709551615");
    BOOST_TEST(read("g.el", "3 -1\n-9223372036854775808 3\n") ==
               "-9223372036854775808 -1 3 | 3>-1 -9223372036854775808>3");
    BOOST_TEST(read("g.el", "12.0 1e+05\n+12 1.000000000000000000e+00\n") == "1 12 100000 | 12>100000 12>1");
    BOOST_TEST(read("g.el", "90 100\n007 116374117927631468606\n") ==
               "007 90 100 116374117927631468606 | 90>100 007>116374117927631468606");
    BOOST_TEST(read("g.el", "b Z\n\xc3\xa9 10\n9 b\n") == "10 9 Z b \xc3\xa9 | b>Z \xc3\xa9>10 9>b");
    BOOST_TEST(read("g.el", "1.0 1.1\n1.1 1.10\n") == "1.0 1.1 1.10 | 1.0>1.1 1.1>1.10");
}

// Up to 12 bytes, a name is its own key in the hash table.
BOOST_AUTO_TEST_CASE(names_of_any_length_may_differ_in_any_one_byte) {
    std::vector<std::string> names;
    for (std::size_t size = 1; size <= 14; ++size) {
        names.emplace_back(size, 'n');
        for (std::size_t at = 0; at < size; ++at)
            names.emplace_back(size, 'n')[at] = '\xe9';
    }
    std::string text;
    for (const std::string& name : names)
        text.append(name).append(" ").append(name) += '\n';

    const vex::graph_file graph = vex::read_graph(write("g.el", text), {.names = true});
    BOOST_TEST(graph.vertices == names.size());
    BOOST_TEST(holds(graph.sources, graph.targets));
    for (std::size_t n = 0; n < names.size(); ++n)
        BOOST_TEST(graph.ids[graph.sources.at(n)] == names[n]);
}

BOOST_AUTO_TEST_CASE(ids_that_may_be_mistakes_need_the_names_option) {
    BOOST_TEST(refuses("g.el", "1 2\n2 x\n", 2, "'x' is not an integer"));
    BOOST_TEST(refuses("g.el", "1 x\n2 3\n", 1, "'x' is not an integer"));
    BOOST_TEST(refuses("g.el", "1 2\n2 2.5\n", 2, "--names"));
    BOOST_TEST(refuses("g.el", "1 2\n2 1.23457E+11\n", 2, "--names"));
    BOOST_TEST(refuses("g.el", "7 2\n007 3\n", 2, "one vertex or two"));
    BOOST_TEST(refuses("g.el", "-1 2\n18446744073709551615 3\n", 2, "neither signed nor unsigned"));
    BOOST_TEST(refuses("g.el", "-1 2\n03 2\n", 2, "negative"));
    BOOST_TEST(read("g.el", "7 2\n007 x\n", {.names = true}) == "007 2 7 x | 7>2 007>x");
}

BOOST_AUTO_TEST_CASE(ids_map_both_ways) {
    for (const char* text : {"5 1\n9 1\n", "5 -1\n9 0\n", "05 1\n9 1\n", "x 1\nx 9\n", "% bip\n1 1\n9 2\n"}) {
        const vex::vertex_ids ids = vex::read_graph(write("g.el", text)).ids;
        for (std::size_t vertex = 0; vertex < ids.size(); ++vertex)
            BOOST_TEST(ids.find(ids[vertex]).value() == vertex);
        for (const char* absent : {"", "2", "10", "-2", "y", "R9", "18446744073709551615"})
            BOOST_TEST(!ids.find(absent), absent << " is found in " << text);
    }
    BOOST_TEST(!vex::vertex_ids().find("1"));
}

BOOST_AUTO_TEST_CASE(many_ids_get_their_ranks_however_they_are_spread) {
    std::mt19937_64 random(1);
    for (const int bits : {15, 32, 64}) {
        for (const std::string prefix : {"", "v", "urn:example:v"}) {
            std::vector<std::string> pool(10'000);
            for (std::string& id : pool)
                id = prefix + std::to_string(random() >> (64 - bits));
            std::vector<std::string> mentions(40'000);
            std::string text;
            for (std::size_t i = 0; i < mentions.size(); ++i) {
                mentions[i] = pool[random() % pool.size()];
                text += mentions[i] + (i % 2 == 0 ? ' ' : '\n');
            }

            const vex::graph_file graph = vex::read_graph(write("g.el", text));
            std::vector<std::string> ids(graph.vertices);
            for (std::size_t vertex = 0; vertex < ids.size(); ++vertex)
                ids[vertex] = graph.ids[vertex];
            std::vector<std::string> ends;
            for (std::size_t edge = 0; edge < graph.sources.size(); ++edge)
                ends.insert(ends.end(), {ids.at(graph.sources[edge]), ids.at(graph.targets[edge])});
            BOOST_TEST(holds(ends, mentions));

            std::sort(mentions.begin(), mentions.end(), [&](const std::string& a, const std::string& b) {
                return prefix.empty() && a.size() != b.size() ? a.size() < b.size() : a < b;
            });
            mentions.erase(std::unique(mentions.begin(), mentions.end()), mentions.end());
            BOOST_TEST(holds(ids, mentions));
        }
    }
}

BOOST_AUTO_TEST_CASE(tables_as_programs_export_them) {
    for (const char* text :
         {"1,2,0.5\n2,3,4\n", "1\t2\t.5\n2 3\t4e0\n", "1|2|0.5\n2|3|4\n", "1, 2, 0.5\n2 ,\t3 , 4\n",
          "1,\t2,\t0.5\n2,\t3,\t4\n", "1,2,0.5,\n2,3,4,\n,,,\n", "1 2 0.5 1262304000\n2 3 4 1262304001\n",
          "a b c\n1 2 0.5\n2 3 4\n", "a\tb\tc\n1 2 0.5\n2\t3\t4\n", "sep=;\nvon;nach;km\n1;2;0,5\n2;3;4\n",
          "\"a\",\"b\",\"c\"\n\"1\",\"2\",\"0.5\"\n\"2\",\"3\",\"4\"\n", ",u,v,w\n0,1,2,0.5\n1,2,3,4\n",
          "\tu\tv\tw\n0\t1\t2\t0.5\n1\t2\t3\t4\n",
          "Weight,To Node,note,FromNodeId\n0.5,2,\"a, b\",1\n4,3,,2\n",
          "src,dst,time,cost,note\n1,2,99,0.5,x\n2,3,99,4\n",
          "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,0.5\n2,3,Directed,1,,4\n"}) {
        BOOST_TEST_INFO(text);
        BOOST_TEST(read("g.csv", text) == "1 2 3 | 1>2:0.5 2>3:4");
    }
    BOOST_TEST(read("g.csv", "Source,Target,Type\na,b,Undirected\n") == "a b | a-b");
    BOOST_TEST(read("g.csv", "from,to,timestamp\n1,2,99\n") == "1 2 | 1>2");
    BOOST_TEST(read("g.edgelist", "1 2 {}\n") == "1 2 | 1>2");
}

BOOST_AUTO_TEST_CASE(names_may_hold_separators) {
    BOOST_TEST(read("g.csv", "from,to\n\"Doe; \"\"J\"\", Jr\",New York\n") ==
               "Doe; \"J\", Jr New York | Doe; \"J\", Jr>New York");
    BOOST_TEST(read("g.tsv", "Doe, J\tNew York\t2\n") == "Doe, J New York | Doe, J>New York:2");
    BOOST_TEST(read("g.el", "\"a b\" #c\n") == "#c a b | a b>#c");
}

BOOST_AUTO_TEST_CASE(a_first_row_of_words_is_never_guessed_at) {
    BOOST_TEST(read("g.csv", "ann,bob\nbob,cy\n") == "ann bob cy | ann>bob bob>cy");
    BOOST_TEST(read("g.csv", "Source,Target\nann,bob\n") == "ann bob | ann>bob");
    BOOST_TEST(read("g.csv", "who,whom,times\nann,bob,2\n") == "ann bob | ann>bob:2");
    BOOST_TEST(read("g.el", "a b\nc d\n") == "a b c d | a>b c>d");

    const std::string doubtful = "# friends\nwho,whom\nann,bob\n";
    BOOST_TEST(refuses("g.csv", doubtful, 2, "--header yes or --header no"));
    BOOST_TEST(read("g.csv", doubtful, {.header = true}) == "ann bob | ann>bob");
    BOOST_TEST(read("g.csv", doubtful, {.header = false}) == "ann bob who whom | who>whom ann>bob");
    BOOST_TEST(read("g.csv", "0,1\n5,6\n", {.header = true}) == "5 6 | 5>6");

    BOOST_TEST(refuses("g.wel", "ann bob n/a\nbob cy 2\n", 1, "--header"));
    BOOST_TEST(refuses("g.csv", "ann,bob,n/a\nbob,cy,2\n", 1, "--header"));
    BOOST_TEST(refuses("g.csv", "from,to\nann,bob\nfrom,to\nbob,cy\n", 1, "--header"));
    BOOST_TEST(refuses("g.csv", "id,a,b\n0,1,2\n", 1, "call them source and target"));
    BOOST_TEST(refuses("g.csv", "source,weight\n1,2\n", 1, "call them source and target"));
}

BOOST_AUTO_TEST_CASE(the_weight_option_picks_a_column) {
    const std::string table = "from,to,km,Hours\n1,2,30,4\n";
    BOOST_TEST(read("g.csv", table) == "1 2 | 1>2:30");
    BOOST_TEST(read("g.csv", table, {.weight = "hours"}) == "1 2 | 1>2:4");
    BOOST_TEST(read("g.csv", table, {.weight = "none"}) == "1 2 | 1>2");
    BOOST_TEST(refuses("g.csv", table, 1, "none of the 4 columns", {.weight = "5"}));
    BOOST_TEST(read("g.el", "1 2 likes 4\n", {.weight = "4"}) == "1 2 | 1>2:4");
    BOOST_TEST(read("g.el", "1 2 {}\n2 3 {'a': 1}\n", {.weight = "none"}) == "1 2 3 | 1>2 2>3");
    BOOST_TEST(read("g.el", "1 2 -inf\n1 2 NaN\n") == "1 2 | 1>2:-inf 1>2:nan");
}

BOOST_AUTO_TEST_CASE(numbers_that_may_be_weights_are_never_dropped_in_silence) {
    for (const std::string gap : {"", "n/a", "NaN", "#DIV/0!"})
        BOOST_TEST(
            refuses("g.csv", "from,to,km\n1,2," + gap + "\n2,3,40\n", 3, "--weight 3 or --weight none"));

    const std::string reversed = "km,to,from\n30,2,1\n";
    BOOST_TEST(refuses("g.csv", reversed, 2, "--weight 1 or --weight none"));
    BOOST_TEST(read("g.csv", reversed, {.weight = "1"}) == "1 2 | 1>2:30");
    BOOST_TEST(read("g.csv", reversed, {.weight = "none"}) == "1 2 | 1>2");

    for (const char* text : {"from,to,road\n1,2,E6\n", ",from,to\n0,1,2\n", "Edge ID,from,to\n7,1,2\n"})
        BOOST_TEST(read("g.csv", text) == "1 2 | 1>2");
}

BOOST_AUTO_TEST_CASE(konect_says_what_kind_of_graph_it_is) {
    BOOST_TEST(read("out.club", "% sym unweighted\n% 1 2 2\n1 2 \n") == "1 2 | 1-2");
    BOOST_TEST(read("out.mail", "% asym positive\n1 2\t3\t1262304000\n") == "1 2 | 1>2:3");
    BOOST_TEST(read("out.films", "% bip unweighted\n10 2\n2 2\n") == "L2 L10 R2 | L10-R2 L2-R2");
    BOOST_TEST(read("g.txt", "% sym is not what this is\n1 2\n") == "1 2 | 1>2");
    BOOST_TEST(refuses("out.club", "% sym unweighted\n% 2 3 3\n1 2\n", 3, "ends after 1 of the 2"));
}

BOOST_AUTO_TEST_CASE(a_faulty_row_is_blamed) {
    BOOST_TEST(refuses("g.el", "# one\n1\n", 2, "needs a source and a target"));
    BOOST_TEST(refuses("g.el", "1 2\n\n3", 3, "has 2 fields, but '3' has 1"));
    BOOST_TEST(refuses("g.el", "1 2 1\n2 3\n", 2, "the weight, in column 3, is missing"));
    BOOST_TEST(refuses("g.el", "a b\t1\n", 1, "both a tab and a space"));
    BOOST_TEST(refuses("g.csv", ",2,5\n3,4,5\n", 1, "empty"));
    BOOST_TEST(refuses("g.el", "1 2\n2 3 1\n", 2, "has 2 fields"));
    BOOST_TEST(refuses("g.el", "1 2 x\n2 3 1\n", 1, "the weight is 'x'"));
    BOOST_TEST(refuses("g.el", "1 2 1\n2 3 1e999\n", 2, "'1e999'"));
    BOOST_TEST(refuses("g.csv", "1,2\n,3\n", 2, "empty"));
    BOOST_TEST(refuses("g.csv", "1,2\n\"2,3\n", 2, "not closed"));
    BOOST_TEST(refuses("g.csv", "1,2\n\"2\"2,3\n", 2, "closing quote"));
    BOOST_TEST(refuses("g.csv", "1,2\n#N/A,3\n", 2, "a comment or an edge"));
    BOOST_TEST(refuses("g.csv", "1,2,1\n2,3,\"1,234\"\n", 2, "'1,234'"));
    BOOST_TEST(refuses("g.csv", "1;2;0,5\n2;3;1.234\n", 2, "points and commas"));
    BOOST_TEST(refuses("g.csv", "from,to,type\n1,2,Directed\n2,3,Undirected\n", 3, "cannot mix"));
    BOOST_TEST(refuses("g.csv", "1" + std::string(70'000, ','), 1, "more fields than the limit"));
}

BOOST_AUTO_TEST_SUITE_END()
