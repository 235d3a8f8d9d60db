#include <vexil/context.hpp>
#include <vexil/sql.hpp>

int main() {
    const vex::Context ctx(vex::Filter::Env);
    vex::sql::database empty(ctx, ":memory:");
    return empty.query("SELECT 6 * 7").get<int>(0, 0) == 42 ? 0 : 1;
}
