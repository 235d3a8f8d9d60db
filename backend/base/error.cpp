#include <vexil/error.hpp>

#include <ostream>

std::ostream& vex::operator<<(std::ostream& out, const error& failure) {
    return out << failure.what();
}
