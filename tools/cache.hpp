// `vexil cache`.
#pragma once

namespace command {

void print_cache_info();
void clear_cache();

} // namespace command
