#include "sql_command.hpp"

#include "base/text_reader.hpp"
#include "output.hpp"
#include "sql/parse/tokens.hpp"
#include "sql/sqlite/sqlite.hpp"

#include <vexil/sql.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

namespace command {
namespace {

using vex::detail::formatted;

bool needs_csv_quotes(std::string_view field) {
    return field.empty() || std::ranges::any_of(field, [](unsigned char letter) {
               return letter <= ' ' || letter >= 0x7f || letter == '"' || letter == '\'' || letter == ',';
           });
}

class sql_shell {
public:
    sql_shell(const sql_request& request, const device_request& devices)
        : request_(request),
          database_([devices] { return open_devices(devices).queue(); }, request.path,
                    {.memory = request.memory.value_or(0), .device_only = request.device_only}) {}

    /// Runs the statements that are complete, and returns the rest.
    std::string_view run_complete(std::string_view text) {
        while (const auto length = vex::detail::sql::statement_length(text)) {
            run(text.substr(0, *length));
            text.remove_prefix(*length);
        }
        return text;
    }

    void run(std::string_view statement) {
        if (vex::detail::sql::is_blank_statement(statement)) return;
        const auto start = std::chrono::steady_clock::now();
        const vex::sql::result rows = database_.query(statement);
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

        if (request_.has_header && rows.size() > 0)
            print_lines(1, [&](std::string& text, std::size_t) {
                append_row(text, {rows.names().begin(), rows.names().end()});
            });
        print_lines(rows.size(),
                    [&](std::string& text, std::size_t index) { append_row(text, rows[index]); });
        if (request_.explains) std::fprintf(stderr, "%s\n", rows.explain().c_str());
        if (request_.times) std::fprintf(stderr, "Run Time: real %.6f\n", time.count());
    }

private:
    // As in the sqlite3 shell, a field ends at its first zero byte.
    void append_row(std::string& text, const vex::sql::row& items) const {
        for (const vex::sql::value& item : items) {
            if (&item != items.data()) text += request_.as_csv ? ',' : '|';
            if (std::holds_alternative<vex::sql::null>(item)) continue;
            const std::string whole = vex::sql::to_string(item);
            const std::string_view field = std::string_view(whole).substr(0, whole.find('\0'));
            text += request_.as_csv && needs_csv_quotes(field) ? vex::detail::sql::quoted_name(field) : field;
        }
    }

    const sql_request& request_;
    vex::sql::database database_;
};

class input_lines {
public:
    /// Returns false at the end.
    bool read(std::string& line) {
        for (std::size_t searched = given_; text_.find('\n', searched) == std::string::npos;) {
            text_.erase(0, std::exchange(given_, 0));
            searched = text_.size();
            if (reader_.append_block(text_, where)) continue;
            if (text_.empty()) return false;
            text_ += '\n';
        }
        const std::size_t end = text_.find('\n', given_);
        line.assign(text_, given_, end - given_);
        given_ = end + 1;
        return true;
    }

private:
    static constexpr vex::detail::place where{"standard input"};
    vex::detail::text_reader reader_{"-", nullptr, where};
    std::string text_;
    std::size_t given_ = 0; ///< of `text_`
};

/// Each statement runs as soon as its line has come. A failure is reported, and the next one goes on.
void run_standard_input(sql_shell& shell) {
    std::size_t failures = 0;
    std::size_t number = 0;
    std::size_t first_line = 0; // of the statement
    const auto report = [&](const char* cause) {
        ++failures;
        print_error(formatted("line {}: {}", first_line, cause).c_str());
    };
    const auto run = [&](std::string_view statement) {
        try {
            shell.run(statement);
        } catch (const vex::error& failure) {
            report(failure.what());
        }
        first_line = number;
    };

    std::string pending;
    input_lines input;
    for (std::string line; input.read(line);) {
        ++number;
        if (line.ends_with('\r')) line.pop_back();
        if (pending.find_first_not_of(" \t\n") == std::string::npos) first_line = number;
        if (line.starts_with('.') && vex::detail::sql::is_blank_statement(pending)) {
            first_line = number;
            report("the dot commands of the sqlite3 shell are not offered; see vexil sql --help");
            continue;
        }
        pending += line + '\n';
        if (line.find(';') == std::string::npos) continue;
        while (const auto length = vex::detail::sql::statement_length(pending)) {
            run(std::string_view(pending).substr(0, *length));
            pending.erase(0, *length);
        }
    }
    run(pending);
    if (failures > 0)
        throw vex::error(formatted("{}{} failed", failures, failures == 1 ? " statement" : " statements"));
}

} // namespace

void run_sql(const sql_request& request, const device_request& devices) {
    sql_shell shell(request, devices);
    if (request.statements)
        shell.run(shell.run_complete(*request.statements));
    else
        run_standard_input(shell);
}

} // namespace command
