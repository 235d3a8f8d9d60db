// SQL over SQLite tables, run on devices. Link Vexil::SQL beside a backend; docs/sql.md is the manual.
#pragma once

#include <vexil/sql/database.hpp>
