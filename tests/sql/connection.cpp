// Whatever the owner of a borrowed connection does between two queries, the second gives SQLite's answer.
#include "sql/reference.hpp"
#include "support/process.hpp"

#include <sqlite3.h>

using namespace test;

namespace {

const std::string staff_table = "CREATE TABLE staff(id INTEGER PRIMARY KEY, pay, name TEXT, note BLOB, "
                                "size AS (abs(pay)));"
                                "CREATE VIEW payroll AS SELECT name, pay AS wage FROM staff;"
                                "INSERT INTO staff VALUES (1, -5, 'ann', x'01'), (2, NULL, 'Bob', x'02')";

/// A connection whose columns are resident.
struct borrowed_staff {
    explicit borrowed_staff(const std::string& path = ":memory:") : sqlite(staff_table, path) {
        BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT * FROM staff"));
    }

    void require_agreement() {
        for (const char* query :
             {"SELECT * FROM staff", "SELECT pay FROM staff", "SELECT name FROM staff",
              "SELECT abs(pay), coalesce(pay, 0), name LIKE 'b%' FROM staff",
              "SELECT upper('x'), name < 'a' FROM staff", "SELECT count(*), sum(pay) FROM staff",
              "SELECT wage FROM payroll", "SELECT rank() OVER () FROM staff"})
            BOOST_TEST(sqlite.agrees(ours, query));
    }

    reference_database sqlite;
    vex::sql::database ours{make_queues(), sqlite.handle()};
};

/// An authorizer gives this answer to one action on one name, or on all if that is empty.
struct access_rule {
    int action = 0;
    std::string name{};
    int answer = SQLITE_OK;
};

int apply_rule(void* data, int action, const char* first, const char* second, const char*, const char*) {
    const auto& rule = *static_cast<const access_rule*>(data);
    const auto is_named = [&](const char* name) { return name != nullptr && name == rule.name; };
    const bool applies = action == rule.action && (rule.name.empty() || is_named(first) || is_named(second));
    return applies ? rule.answer : SQLITE_OK;
}

void give_42(sqlite3_context* call, int, sqlite3_value**) {
    sqlite3_result_int(call, 42);
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_connection)

BOOST_AUTO_TEST_CASE(an_authorizer_is_obeyed_whenever_it_changes_its_mind) {
    const std::vector<access_rule> rules{{SQLITE_PRAGMA},
                                         {SQLITE_PRAGMA, "table_xinfo"},
                                         {SQLITE_PRAGMA, "encoding"},
                                         {SQLITE_READ, "pay"},
                                         {SQLITE_READ, "id"},
                                         {SQLITE_READ, "wage"},
                                         {SQLITE_FUNCTION, "rank"},
                                         {SQLITE_READ, "sqlite_master"},
                                         {SQLITE_SELECT},
                                         {SQLITE_FUNCTION, "abs"},
                                         {SQLITE_FUNCTION, "coalesce"},
                                         {SQLITE_FUNCTION, "like"},
                                         {SQLITE_FUNCTION, "upper"},
                                         {SQLITE_FUNCTION, "sum"},
                                         {SQLITE_FUNCTION, "count"}};
    access_rule current;
    borrowed_staff staff;
    for (const int answer : {SQLITE_IGNORE, SQLITE_DENY}) {
        for (const access_rule& rule : rules) {
            BOOST_TEST_CONTEXT(rule.action << ' ' << rule.name << ' ' << answer) {
                current = {rule.action, rule.name, answer};
                staff.require_agreement();
                sqlite3_set_authorizer(staff.sqlite.handle(), apply_rule, &current);
                staff.require_agreement();
                current = {};
                staff.require_agreement();
                BOOST_TEST(staff.sqlite.ran_on_device);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_loaded_table_shows_only_what_an_authorizer_lets_through) {
    access_rule current;
    borrowed_staff staff;
    sqlite3_set_authorizer(staff.sqlite.handle(), apply_rule, &current);
    const auto pay = [&] { return staff.ours.load_table("staff", {"pay"}).column<int>("pay", 7); };
    BOOST_TEST(holds(pay(), {-5, 7}));
    current = {SQLITE_READ, "pay", SQLITE_IGNORE};
    BOOST_TEST(holds(pay(), {7, 7}));
    BOOST_TEST(staff.sqlite.agrees_on_device(staff.ours, "SELECT name FROM staff"));
    current.answer = SQLITE_DENY;
    BOOST_TEST(throws<vex::sql::error>(pay, {"staff.pay is prohibited"}));
    current = {SQLITE_PRAGMA, "", SQLITE_DENY};
    BOOST_TEST(holds(pay(), {-5, 7}));
}

// One that takes any number of arguments hides SQLite's own, but has no statement compiled again.
BOOST_AUTO_TEST_CASE(a_replaced_function_or_collation_is_used) {
    borrowed_staff staff;
    for (const char* name : {"like", "coalesce", "abs", "upper", "sum", "count"}) {
        sqlite3_create_function(staff.sqlite.handle(), name, -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                give_42, nullptr, nullptr);
        staff.require_agreement();
    }

    reference_database sqlite(staff_table);
    vex::sql::database ours(make_queues(), sqlite.handle());
    const std::string query = "SELECT upper('x'), name < 'a' FROM staff";
    BOOST_TEST(sqlite.agrees_on_device(ours, query));
    const auto ignoring_case = [](void*, int size_a, const void* a, int size_b, const void* b) {
        const int order = sqlite3_strnicmp(static_cast<const char*>(a), static_cast<const char*>(b),
                                           std::min(size_a, size_b));
        return order != 0 ? order : size_a - size_b;
    };
    sqlite3_create_collation(sqlite.handle(), "BINARY", SQLITE_UTF8, nullptr, ignoring_case);
    BOOST_TEST(sqlite.agrees(ours, query));
}

BOOST_AUTO_TEST_CASE(a_shared_cache_shows_its_locks_and_its_uncommitted_rows) {
    const scratch_folder folder;
    const std::string path = "file:" + (folder.path() / "data.db").string() + "?cache=shared";
    borrowed_staff staff(path);
    for (const std::string setting : {"0", "1"}) {
        staff.sqlite.execute("PRAGMA read_uncommitted = " + setting);
        BOOST_TEST(staff.sqlite.agrees_on_device(staff.ours, "SELECT * FROM staff"));
        const reference_database writer("", path);
        for (const char* step : {"BEGIN; UPDATE staff SET pay = 1", "UPDATE staff SET pay = 2", "ROLLBACK",
                                 "UPDATE staff SET pay = pay - 1"}) {
            writer.execute(step);
            staff.require_agreement();
        }
    }
}

BOOST_AUTO_TEST_CASE(other_changes_are_heeded) {
    borrowed_staff staff;
    sqlite3* const handle = staff.sqlite.handle();
    for (const char* step :
         {"SAVEPOINT a; UPDATE staff SET pay = 1", "SAVEPOINT b; UPDATE staff SET pay = 2", "ROLLBACK TO b",
          "ROLLBACK TO a", "RELEASE a", "CREATE TEMP VIEW staff AS SELECT 3 AS pay, 'view' AS name",
          "DROP VIEW staff", "BEGIN; CREATE TEMP TABLE staff(pay, name)", "ROLLBACK",
          "PRAGMA short_column_names = 0"}) {
        staff.sqlite.execute(step);
        staff.require_agreement();
    }
    BOOST_TEST(staff.sqlite.ran_on_device);

    staff.sqlite.execute("CREATE TABLE notes AS SELECT note FROM staff");
    sqlite3_blob* note = nullptr;
    for (const char* byte : {"x", "y"}) {
        BOOST_TEST(staff.sqlite.agrees_on_device(staff.ours, "SELECT note FROM notes"));
        if (note == nullptr)
            BOOST_REQUIRE(sqlite3_blob_open(handle, "main", "notes", "note", 1, 1, &note) == SQLITE_OK);
        sqlite3_blob_write(note, byte, 1, 0);
    }
    sqlite3_blob_close(note);
    BOOST_TEST(staff.sqlite.agrees_on_device(staff.ours, "SELECT note FROM notes"));
    staff.require_agreement();

    const reference_database source(staff_table + ", (3, 9, printf('%.999c', 'x'), NULL)");
    sqlite3_backup* const backup = sqlite3_backup_init(handle, "main", source.handle(), "main");
    BOOST_TEST(sqlite3_backup_step(backup, -1) == SQLITE_DONE);
    sqlite3_backup_finish(backup);
    staff.require_agreement();
    sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, 500);
    BOOST_TEST(staff.sqlite.agrees(staff.ours, "SELECT name FROM staff"));
}

BOOST_AUTO_TEST_SUITE_END()
