// The `vexil` command. Results go to standard output and errors to standard error; docs/command.md has the
// rest.
#include "command_line.hpp"
#include "launch.hpp"
#include "output.hpp"

#include <exception>
#include <new>

namespace {

int report(const char* message, int status) {
    command::print_error(message);
    return status;
}

} // namespace

int main(int argc, char** argv) {
    try {
        command::run(argc, argv);
        return 0;
    } catch (const command::usage_error& failure) {
        return report(failure.what(), 2);
    } catch (const command::reported_failure&) {
        return 1;
    } catch (const std::bad_alloc&) {
        return report("out of memory", 1);
    } catch (const std::exception& failure) {
        return report(failure.what(), 1);
    }
}
