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

// Up to 12 bytes, a name is its own key in the hash map.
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

BOOST_AUTO_TEST_CASE(many_ids_get_their_ordinals_however_they_are_spread) {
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

BOOST_AUTO_TEST_CASE(lists_as_programs_export_them) {
    for (const char* text :
         {"1,2,0.5\n2,3,4\n", "1\t2\t.5\n2 3\t4e0\n", "1|2|0.5\n2|3|4\n", "1, 2, 0.5\n2 ,\t3 , 4\n",
          "1,\t2,\t0.5\n2,\t3,\t4\n", "1,2,0.5,\n2,3,4,\n,,,\n", "1 2 0.5 1262304000\n2 3 4 1262304001\n",
          "a b c\n1 2 0.5\n2 3 4\n", "a\tb\tc\n1 2 0.5\n2\t3\t4\n", "sep=;\nvon;nach;km\n1;2;0,5\n2;3;4\n",
          "\"a\",\"b\",\"c\"\n\"1\",\"2\",\"0.5\"\n\"2\",\"3\",\"4\"\n", ",u,v,w\n0,1,2,0.5\n1,2,3,4\n",
          "Unnamed: 0,payer,payee,amount\n0,1,2,0.5\n1,2,3,4\n", "#u,v,w\n1,2,0.5\n#7,8,9\n2,3,4\n",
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

BOOST_AUTO_TEST_CASE(networkx_writes_weights_as_attributes) {
    const std::string text = "a b {'note': \"x, 'weight': 9\", 'at': (1, 2), 'weight': 4}\n"
                             "b c {}\n"
                             "c a {'weight': np.float64(0.5), 'km': 7}\n";
    BOOST_TEST(read("g.txt", text) == "a b c | a>b:4 b>c:1 c>a:0.5");
    BOOST_TEST(read("g.txt", text, {.weight = "km"}) == "a b c | a>b:1 b>c:1 c>a:7");
    BOOST_TEST(read("g.txt", text, {.weight = "none"}) == "a b c | a>b b>c c>a");
    BOOST_TEST(read("g.csv", "0,1,{}\n1,2,{'a': 1, 'weight': 4}\n") == "0 1 2 | 0>1:1 1>2:4");
    BOOST_TEST(read("g.el", "0 1 {'colour': 'red'}\n") == "0 1 | 0>1");
    BOOST_TEST(refuses("g.txt", text, 0, "no edge has that attribute", {.weight = "miles"}));
    BOOST_TEST(refuses("g.txt", text + "a c {'weight': 4", 4, "not a dictionary"));
    BOOST_TEST(refuses("g.txt", text + "a c {'weight': None}", 4, "the weight is 'None'"));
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
    BOOST_TEST(refuses("g.csv", "id,a,b\n0,1,2\n", 1, "--from and --to"));
    BOOST_TEST(refuses("g.csv", "source,weight\n1,2\n", 1, "--from and --to"));
}

BOOST_AUTO_TEST_CASE(a_header_that_leaves_the_ends_in_doubt_is_listed) {
    const std::string header = "tx,from_account,to_account,amount\n";
    for (const char* row : {"1,70,80,5\n", "T1,ann,bob,5.5\n", "1,ann,bob,5\n", "T1,ann,bob,n/a\n"})
        BOOST_TEST(refuses("g.csv", header + row, 1,
                           "--from and --to. The columns are 1 'tx', 2 'from_account', 3 'to_account', 4 "
                           "'amount'"));
    for (const char* text :
         {"tx,payer,payee\n1,70,80\n", "tx,payer,payee\n1,ann,bob\n", "tx,payer,payee\nT1,ann,bob\n",
          "tx,payer,payee\nT1,70,80\n", "tx,user,merchant,amount\nT1,ann,7,2.5\n",
          "tx,day,payer,payee\n1,2,ann,bob\n", "time,a,b\n99,1,2\n", "weight,a,b\n0.5,1,2\n",
          "amount,a\n5,1\n", "to_account,from_account\n1,2\n", "dst,other\n1,2\n",
          "source,from,to\nweb,1,2\n", "source_id,source,target,target_id\n1,ann,bob,2\n",
          "src_ip,src_port,dst_ip,dst_port\na,1,b,2\n", ",tx,a,b\n0,7,1,2\n",
          "SUID,interaction,name,selected\n91,pp,a (pp) b,false\n", "a pp b\nb pp c\n",
          "# tx,from_account,to_account\n1,70,80\n", "# target source\n1 2\n"}) {
        BOOST_TEST_INFO(text);
        BOOST_TEST(refuses("g.csv", text, 1, "--from and --to"));
    }
}

BOOST_AUTO_TEST_CASE(the_options_pick_the_ends) {
    const std::string text = "tx,from_account,to_account,amount\n1,70,80,5\n";
    BOOST_TEST(read("g.csv", text, {.from = "From_Account", .to = "to_account"}) == "70 80 | 70>80:5");
    BOOST_TEST(read("g.csv", text, {.from = "3", .to = "2"}) == "70 80 | 80>70:5");
    BOOST_TEST(read("g.csv", "source,from,to\nweb,1,2\n", {.from = "from"}) == "1 2 | 1>2");
    BOOST_TEST(read("g.csv", "n,a,b\nx,ann,bob\n", {.from = "a", .to = "b"}) == "ann bob | ann>bob");
    BOOST_TEST(read("g.csv", "a,b,km\n1,2,3\n", {.weight = "km"}) == "1 2 | 1>2:3");
    BOOST_TEST(read("g.txt", "a pp b\nb pp c\n", {.from = "1", .to = "3"}) == "a b c | a>b b>c");
    BOOST_TEST(refuses("g.txt", "9 1 2\n", 1, "--weight 1 or", {.from = "2", .to = "3"}));
    BOOST_TEST(read("g.txt", "9 1 2\n", {.from = "2", .to = "3", .needs_weights = false}) == "1 2 | 1>2");

    BOOST_TEST(refuses("g.csv", text, 1, "--from and --to", {.from = "2"}));
    BOOST_TEST(refuses("g.csv", text, 1, "--to is 'payee', but none", {.from = "2", .to = "payee"}));
    BOOST_TEST(refuses("g.csv", text, 1, "a column each", {.from = "2", .to = "from_account"}));
    BOOST_TEST(refuses("g.csv", "id,id\n1,2\n", 1, "several columns", {.from = "id", .to = "2"}));
    BOOST_TEST(refuses("g.gr", "p sp 2 0\n", 0, "for edge lists", {.from = "1", .to = "2"}));
}

BOOST_AUTO_TEST_CASE(a_matrix_is_not_taken_for_a_list) {
    for (const char* text :
         {",a,b\na,0,1\nb,1,0\n", "name,a,b,c\na,0,1,0.5\nb,1,0,1\nc,0,1,0\n", ",0,1\n0,0,1\n1,1,0\n"})
        BOOST_TEST(refuses("g.csv", text, 1, "adjacency matrix"));
    for (const char* text : {"0 1 0\n1 0 1\n0 1 0\n", "1,1,0\n0,1,1\n1,0,1\n", "0,5,2\n5,0,7\n2,7,0\n",
                             "1.0 0.5 0.2\n0.5 1.0 0.3\n0.2 0.3 1.0\n", "a,0,5,2\nb,5,0,7\nc,2,7,0\n",
                             "a,b,c\n0,2,0.5\n2,0,1\n3,1,0\n", "1 2 3 4\n2 3 4 5\n3 4 5 6\n4 5 6 7\n",
                             "0 1 0 0 1 1\n1 0 1 0 0 0\n1 1 0 1 0 0\n", "0,1,2\n0,1,0\n1,0,1\n0,1,0\n",
                             "10,20,30,40\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n"}) {
        BOOST_TEST_INFO(text);
        BOOST_TEST(refuses("g.csv", text, 0, "adjacency matrix"));
        BOOST_TEST(refuses("g.csv", text, 0, "adjacency matrix", {.needs_weights = false}));
    }
    BOOST_TEST(read("g.csv", "0,1,5\n1,2,7\n2,0,0\n") == "0 1 2 | 0>1:5 1>2:7 2>0:0");
    BOOST_TEST(read("g.csv", "0,1,5\n1,2,7\n2,0,3\n2,1,4\n") == "0 1 2 | 0>1:5 1>2:7 2>0:3 2>1:4");
    BOOST_TEST(read("g.wel", "0 1 1\n1 0 1\n0 0 1\n") == "0 1 | 0>1:1 1>0:1 0>0:1");
    BOOST_TEST(read("g.txt", "0 1 1\n1 0 1\n0 0 1\n", {.from = "1", .to = "2"}) == "0 1 | 0>1:1 1>0:1 0>0:1");
}

BOOST_AUTO_TEST_CASE(a_row_that_begins_like_a_comment_is_not_dropped_in_silence) {
    const std::string_view advice = "--comments yes or --comments no";
    for (const std::string tag : {"#cpp", "#2024", "#\xc3\xa9t\xc3\xa9", "#New York", "%off", "#"}) {
        BOOST_TEST_INFO_SCOPE(tag);
        const std::string row = tag + ",ann\n";
        const std::string graph = (tag + " ann | ").append(tag).append(">ann");
        BOOST_TEST(refuses("g.csv", row, 1, advice));
        BOOST_TEST(refuses("g.csv", row + "ann,bob\nbob,ann\n", 1, advice));
        BOOST_TEST(refuses("g.csv", "from,to\n" + row, 2, advice));
        BOOST_TEST(refuses("g.csv", "from,to\nann,bob\n" + row, 3, advice));
        BOOST_TEST(read("g.csv", "from,to\n" + row, {.comments = false}) == graph);
        BOOST_TEST(read("g.csv", (row + "from,to\na,b\n").append(row), {.comments = true}) == "a b | a>b");
    }
    BOOST_TEST(refuses("g.csv", "order,from,to\nA7,1,2\n#1001,2,3\n", 3, advice));
    BOOST_TEST(refuses("g.csv", "#,a,b\n1,7,8\n", 1, advice));
    BOOST_TEST(read("g.csv", "#,a,b\n1,7,8\n", {.comments = false}) == "7 8 | 7>8");
    BOOST_TEST(read("g.csv", "# friends, in 2020\n#all\nfrom,to\na,b\n# b, c\n") == "a b | a>b");
    BOOST_TEST(refuses("g.csv", "from,to\n# 1 fan,bob\nann,bob\n", 2, advice));
    BOOST_TEST(refuses("g.csv", "from,to\n#1,#2\n4,5\n", 2, advice));
}

BOOST_AUTO_TEST_CASE(the_weight_option_picks_a_column) {
    const std::string text = "from,to,km,Hours\n1,2,30,4\n";
    BOOST_TEST(read("g.csv", text) == "1 2 | 1>2:30");
    BOOST_TEST(read("g.csv", text, {.weight = "hours"}) == "1 2 | 1>2:4");
    BOOST_TEST(read("g.csv", text, {.weight = "none"}) == "1 2 | 1>2");
    BOOST_TEST(refuses("g.csv", text, 1, "none of the 4 columns", {.weight = "5"}));
    BOOST_TEST(read("g.el", "1 2 likes 4\n", {.weight = "4"}) == "1 2 | 1>2:4");
    BOOST_TEST(read("g.el", "1 2 {}\n2 3 {'a': 1}\n", {.weight = "none"}) == "1 2 3 | 1>2 2>3");
    BOOST_TEST(read("g.el", "1 2 -inf\n1 2 NaN\n") == "1 2 | 1>2:-inf 1>2:nan");
}

BOOST_AUTO_TEST_CASE(numbers_that_may_be_weights_are_never_dropped_in_silence) {
    for (const std::string gap : {"", "n/a", "NaN", "#DIV/0!"})
        BOOST_TEST(
            refuses("g.csv", "from,to,km\n1,2," + gap + "\n2,3,40\n", 3, "--weight 3 or --weight none"));

    for (const std::string amount : {"30 km", "$30", "\"1,030.5\""})
        BOOST_TEST(refuses("g.csv", "from,to,toll\n1,2," + amount, 2, "--weight 3 or --weight none"));

    const std::string measures = "from,to,distance,cost\n1,2,30,4\n";
    BOOST_TEST(refuses("g.csv", measures, 1, "say which with --weight"));
    BOOST_TEST(read("g.csv", measures, {.needs_weights = false}) == "1 2 | 1>2");

    const std::string reversed = "km,to,from\n30,2,1\n";
    BOOST_TEST(refuses("g.csv", reversed, 2, "--weight 1 or --weight none"));
    BOOST_TEST(read("g.csv", reversed, {.weight = "1"}) == "1 2 | 1>2:30");
    BOOST_TEST(read("g.csv", reversed, {.weight = "none"}) == "1 2 | 1>2");

    for (const char* text : {"from,to,road\n1,2,E6\n", ",from,to\n0,1,2\n", "Edge ID,from,to\n7,1,2\n"})
        BOOST_TEST(read("g.csv", text) == "1 2 | 1>2");
}

BOOST_AUTO_TEST_CASE(konect_says_what_kind_of_graph_it_is) {
    BOOST_TEST(read("out.club", "% sym unweighted\n% 1 2 2\n1 2 \n") == "1 2 | 1-2");
    BOOST_TEST(read("club.konect", "% sym unweighted\n1 2\n") == "1 2 | 1-2");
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
    BOOST_TEST(refuses("g.csv", "1,2\n#N/A,3\n", 2, "a comment or a row"));
    BOOST_TEST(refuses("g.csv", "1,2,1\n2,3,\"1,234\"\n", 2, "'1,234'"));
    BOOST_TEST(refuses("g.csv", "1;2;0,5\n2;3;1.234\n", 2, "points and commas"));
    BOOST_TEST(refuses("g.csv", "from,to,type\n1,2,Directed\n2,3,Undirected\n", 3, "cannot mix"));
    BOOST_TEST(refuses("g.csv", "1" + std::string(70'000, ','), 1, "more fields than the limit"));
}

BOOST_AUTO_TEST_SUITE_END()
