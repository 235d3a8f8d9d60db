// Opening, residence, refreshing, and the forms in which rows come out.
#include "sql/reference.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <fstream>

using namespace test;

namespace {

const std::string people_table =
    "CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT, height REAL, photo BLOB);"
    "INSERT INTO person VALUES (1, 'c', 1.5, x'00ff'), (2, NULL, NULL, NULL), (300, 'a', 1.75, x''), (400, "
    "'c', 2, x'01')";

std::string numbers_table(int rows) {
    return "CREATE TABLE t(a, b, c);" + counting_to(rows) +
           "INSERT INTO t SELECT i * 100, i % 3 + 0.1, i * 0.7 FROM n";
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_database)

BOOST_AUTO_TEST_CASE(columns_stay_until_the_database_changes) {
    for (const std::string mode : {"delete", "wal"}) {
        const scratch_folder folder;
        const std::string path = folder.path() / "data.db";
        reference_database writer("PRAGMA journal_mode = " + mode + ";" + numbers_table(10), path);
        vex::sql::database by_path(make_queues(), path);
        vex::sql::database by_handle(make_queues(), writer.handle());
        const auto both_say = [&](const char* what) {
            for (vex::sql::database* ours : {&by_path, &by_handle}) {
                BOOST_TEST(writer.agrees_on_device(*ours, "SELECT a FROM t"));
                BOOST_TEST(mentions(writer.explanation, {what}));
            }
        };
        both_say("loaded 1 column.");
        both_say("resident");
        for (const char* change : {"UPDATE t SET a = -a WHERE a = 500", "DELETE FROM t WHERE a > 700",
                                   "DROP TABLE t; CREATE TABLE t(x, a); INSERT INTO t VALUES (1, 'b')"}) {
            writer.execute(change);
            both_say("loaded");
        }
        writer.execute("CREATE TEMP TABLE other(x)");
        both_say("resident");

        const reference_database migrator("ALTER TABLE t ADD COLUMN z DEFAULT 5", path);
        BOOST_TEST(by_path.query("SELECT * FROM t").names().size() == 3U);

        writer.execute("BEGIN; UPDATE t SET a = 'never committed'");
        BOOST_TEST(writer.agrees_on_device(by_handle, "SELECT a FROM t"));
        writer.execute("ROLLBACK");
        BOOST_TEST(writer.agrees_on_device(by_handle, "SELECT a FROM t"));
    }
}

BOOST_AUTO_TEST_CASE(the_budget_is_kept) {
    reference_database sqlite(numbers_table(3000));
    vex::sql::database ours(make_queues(), sqlite.handle(), {.memory = 30'000, .device_only = true});
    for (const char* query : {"SELECT b FROM t", "SELECT c FROM t", "SELECT b FROM t"}) {
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
        BOOST_TEST(mentions(sqlite.explanation, {"loaded"}));
        BOOST_TEST(ours.resident_bytes() == 24'000U);
    }
    for (const char* query : {"SELECT * FROM t", "SELECT * FROM t LIMIT 1500 OFFSET 1400",
                              "SELECT b, sum(a), avg(c) FROM t GROUP BY b"}) {
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
        BOOST_TEST(mentions(sqlite.explanation, {"chunks"}));
        BOOST_TEST(ours.resident_bytes() <= 30'000U);
    }
    BOOST_TEST(throws([&] { ours.load_table("t"); }, {"over the memory budget"}));
}

// On a connection of our own, a function in the scan takes most rows, and the statement returns the rest.
BOOST_AUTO_TEST_CASE(a_file_gives_each_row_once_and_in_order) {
    const scratch_folder folder;
    const std::string path = folder.path() / "data.db";
    std::string wide = "CREATE TABLE wide AS SELECT 0 AS c0";
    for (int column = 1; column < 127; ++column)
        wide += ", 1 AS c" + std::to_string(column);
    reference_database sqlite("CREATE TABLE t(id INTEGER PRIMARY KEY, r REAL, s TEXT, b BLOB);" +
                                  counting_to(140'000) +
                                  "INSERT INTO t SELECT i, i % 7, iif(i % 5, 99 - i % (1 + i / 2000), NULL), "
                                  "zeroblob(i % 3) FROM n;"
                                  "ALTER TABLE t ADD COLUMN later REAL DEFAULT 4; CREATE TABLE empty(a);"
                                  "CREATE TABLE keyed(k PRIMARY KEY, v) WITHOUT ROWID; INSERT INTO keyed "
                                  "SELECT -id, s FROM t LIMIT 99;" +
                                  wide,
                              path);
    for (const std::size_t memory : {0, 900'000}) {
        for (const int devices : {1, 2}) {
            vex::sql::database ours(make_queues(devices), path, {.memory = memory});
            for (const char* query : {"SELECT s FROM t", "SELECT * FROM t", "SELECT count(*) FROM t",
                                      "SELECT * FROM empty", "SELECT * FROM keyed", "SELECT * FROM wide"})
                BOOST_TEST(sqlite.agrees_on_device(ours, query));
        }
    }
}

BOOST_AUTO_TEST_CASE(devices_share_a_table) {
    reference_database sqlite(numbers_table(3000));
    for (const queue_list& queues : {make_queues(2), make_weighted_queues({1, 0, 1})}) {
        vex::sql::database ours(queues, sqlite.handle());
        BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT count(*), sum(c) FROM t WHERE c > 100"));
        BOOST_TEST(ours.resident_bytes() < 13'000U);
    }
}

BOOST_AUTO_TEST_CASE(another_literal_compiles_nothing_and_no_text_reaches_a_kernel) {
    mock_machine machine;
    const scoped_variable no_disk_cache("VEXIL_CACHE_SIZE_MB", "0");
    std::string texts;
    machine.compile = [&](const std::string& text, const std::string&) {
        texts += text;
        return text;
    };
    const reference_database sqlite(
        "CREATE TABLE secret(secret_id, secret_name); INSERT INTO secret VALUES (1, 'secret'), (2, 'b')");
    vex::sql::database ours({make_queue(machine)}, sqlite.handle(), {.device_only = true});
    ours.query("SELECT sum(secret_id * 3) FROM secret WHERE secret_name > 'secret*/' OR secret_name LIKE "
               "'secret%' OR secret_id < 1.5");
    const std::size_t compiled = texts.size();
    ours.query("SELECT sum(secret_id * 5000000000) FROM secret WHERE secret_name > 'b' OR secret_name LIKE "
               "'_' OR secret_id < 7e9");
    BOOST_TEST((compiled > 0 && texts.size() == compiled));
    BOOST_TEST(texts.find("secret") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_result_gives_columns_rows_and_structs) {
    const reference_database sqlite(people_table);
    const vex::sql::result rows =
        vex::sql::database(make_queues(), sqlite.handle()).query("SELECT * FROM person");
    BOOST_TEST(holds(rows.column<int>("ID"), {1, 2, 300, 400}));
    BOOST_TEST(
        (rows.column<std::optional<double>>(2) == std::vector<std::optional<double>>{1.5, {}, 1.75, 2}));
    BOOST_TEST((rows[0] == vex::sql::row{1, "c", 1.5, vex::sql::blob{{'\0', '\xff'}}}));
    BOOST_TEST(throws([&] { rows.column<std::int8_t>("id"); }, {"id in row 2", "-128 to 127"}));
    BOOST_TEST(throws([&] { rows.column<std::string>("name"); }, {"NULL", "std::optional"}));
    BOOST_TEST(throws([&] { rows.column("age"); }, {"age", "id, name, height, photo"}));
    BOOST_TEST(throws([&] { rows.get(4, 0); }, {"no row 4"}));

    struct entry {
        char name[4];
        float height;
        char initial[1];
    };
    std::array<entry, 3> entries{};
    const vex::sql::result known =
        vex::sql::database(make_queues(), sqlite.handle())
            .query("SELECT height, name FROM person WHERE id IN (VALUES (1), (300))");
    known.copy_rows(entries.data(), entries.size(), &entry::height, &entry::name);
    BOOST_TEST((entries[0].height == 1.5F && entries[1].name == std::string("a") && entries[2].height == 0));
    BOOST_TEST(throws([&] { known.copy_rows(entries.data(), 1, &entry::height, &entry::name); },
                      {"2 rows but room for 1"}));
    BOOST_TEST(
        throws([&] { known.copy_rows(entries.data(), 3, &entry::height, &entry::initial); }, {"char[1]"}));
}

BOOST_AUTO_TEST_CASE(loaded_columns_become_vectors) {
    const reference_database sqlite(people_table);
    const vex::backend::context shared = make_queues()[0].context();
    vex::sql::database ours({vex::command_queue(shared), vex::command_queue(shared)}, sqlite.handle());
    for (const vex::sql::table& people :
         {ours.load_table("Person"), ours.load("SELECT * FROM person WHERE id > ?", {0})}) {
        BOOST_TEST(holds(people.column<std::int64_t>("id"), {1, 2, 300, 400}));
        BOOST_TEST(holds(people.column<float>("height", -1), {1.5F, -1, 1.75F, 2}));
        BOOST_TEST(holds(people.nulls("name"), {0, 1, 0, 0}));
        BOOST_TEST(holds(people.dictionary("name"), {"a", "c"}));
        BOOST_TEST(holds(people.column<int>("name", -1), {1, -1, 0, 1}));
        BOOST_TEST(throws([&] { people.column<double>("height"); }, {"height has NULLs"}));
        BOOST_TEST(throws([&] { people.column<int>("height", 0); }, {"do not fit in int"}));
    }
    BOOST_TEST(mentions(ours.query("SELECT id FROM person").explain(), {"resident"}));
    BOOST_TEST(ours.load("SELECT 1 WHERE 0").column<int>(0).size() == 0U);
    BOOST_TEST(throws([&] { ours.load("SELECT 1 AS x UNION SELECT 'a'"); }, {"x: it mixes"}));
    BOOST_TEST(throws([&] { ours.load_table("person", {"age"}); }, {"no column age"}));
}

BOOST_AUTO_TEST_CASE(mistakes_get_clear_errors_and_nothing_is_written) {
    const scratch_folder folder;
    const std::string path = folder.path() / "data.db";
    const auto open = [&] { return vex::sql::database(make_queues(), path); };
    BOOST_TEST(throws<vex::sql::error>(open, {path, "No such file"}));
    BOOST_TEST(std::filesystem::is_empty(folder.path()));

    reference_database writer(numbers_table(3000), path);
    vex::sql::database by_path = open();
    vex::sql::database by_handle(make_queues(), writer.handle());
    for (const char* change : {"DELETE FROM t", "DROP TABLE t", "VACUUM", "PRAGMA user_version = 3"})
        BOOST_TEST(throws<vex::sql::error>([&] { by_handle.query(change); }, {"would write"}));
    BOOST_TEST(throws([&] { by_handle.query("SELECT 1; DELETE FROM t"); }, {"several statements"}));
    BOOST_TEST(throws([&] { by_handle.query("SELECT ?, ?", {1}); }, {"2 parameters, but got 1"}));
    BOOST_TEST(by_handle.query("SELECT count(*) FROM t; -- all").get<int>(0, 0) == 3000);

    writer.execute("BEGIN EXCLUSIVE");
    BOOST_TEST(throws<vex::sql::error>([&] { by_path.query("SELECT a FROM t"); }, {"locked"}));
    writer.execute("ROLLBACK");

    std::fstream(path).seekp(8192) << std::string(4096, '\xff');
    BOOST_TEST(throws<vex::sql::error>([&] { open().query("SELECT a FROM t"); }, {"malformed"}));
    std::ofstream(path) << std::string(200, 'x');
    BOOST_TEST(throws<vex::sql::error>(open, {path, "not a database"}));
}

BOOST_AUTO_TEST_SUITE_END()
