#include "support/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <map>
#include <system_error>
#include <utility>

namespace test {

namespace fs = std::filesystem;

namespace {

constexpr const char* driver_files_variable = "OCL_ICD_FILENAMES";
const std::string driver_files = [] {
    const char* at_start = std::getenv(driver_files_variable);
    return at_start != nullptr ? at_start : "";
}();

constexpr const char* this_program = "/proc/self/exe";

[[noreturn]] void fail(const char* call, int code = errno) {
    throw std::system_error(code, std::generic_category(), call);
}

std::map<std::string, void (*)()>& helpers() {
    static std::map<std::string, void (*)()> bodies;
    return bodies;
}

std::shared_ptr<std::FILE> make_temporary_file() {
    std::FILE* file = std::tmpfile();
    if (file == nullptr) fail("tmpfile");
    return {file, std::fclose};
}

std::string contents_of(std::FILE* file) {
    if (std::fseek(file, 0, SEEK_SET) != 0) fail("fseek");
    std::string text;
    for (int next = std::fgetc(file); next != EOF; next = std::fgetc(file))
        text.push_back(static_cast<char>(next));
    return text;
}

/// Sends a standard stream to a file until the end of the scope.
class redirection {
public:
    redirection(int stream, std::FILE* file) : stream_(stream), original_(dup(stream)) {
        switch_to(fileno(file));
    }
    redirection(const redirection&) = delete;
    redirection& operator=(const redirection&) = delete;
    ~redirection() {
        switch_to(original_);
        close(original_);
    }

private:
    void switch_to(int descriptor) const {
        std::cout.flush();
        static_cast<void>(std::fflush(nullptr));
        dup2(descriptor, stream_);
    }

    int stream_;
    int original_;
};

void set_variable(const std::string& name, const std::optional<std::string>& value) {
    if (value)
        setenv(name.c_str(), value->c_str(), 1);
    else
        unsetenv(name.c_str());
}

} // namespace

fs::path program_folder() {
    return fs::read_symlink(this_program).parent_path();
}

helper::helper(const char* name, void (*body)()) : name_(name) {
    helpers().emplace(name, body);
}

int helper::run(const std::string& name) {
    try {
        helpers().at(name)();
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::cerr << name << ": " << error.what() << '\n';
        return EXIT_FAILURE;
    }
}

process::process(const helper& task) : output_(make_temporary_file()) {
    // Khronos' OpenCL loader cuts this list short, in place, when it reads it.
    if (!driver_files.empty()) setenv(driver_files_variable, driver_files.c_str(), 1);

    std::array<std::string, 3> words{"vexil_tests", "--helper", task.name()};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
    const int code = posix_spawn(&id_, this_program, &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) fail("posix_spawn", code);
}

process_result process::wait() {
    int status = 0;
    if (waitpid(id_, &status, 0) != id_) fail("waitpid");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents_of(output_.get())};
}

std::string output_of(const std::function<void()>& call) {
    const std::shared_ptr<std::FILE> file = make_temporary_file();
    {
        const redirection output(STDOUT_FILENO, file.get());
        const redirection errors(STDERR_FILENO, file.get());
        call();
    }
    return contents_of(file.get());
}

scoped_variable::scoped_variable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
    if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
    set_variable(name_, value);
}

scoped_variable::~scoped_variable() {
    set_variable(name_, previous_);
}

scratch_folder::scratch_folder() {
    std::string name = fs::temp_directory_path() / "vexil-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) fail("mkdtemp");
    path_ = name;
}

scratch_folder::~scratch_folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::vector<fs::path> scratch_folder::files() const {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_))
        if (entry.is_regular_file()) found.push_back(entry.path());
    return found;
}

std::size_t resident_bytes() {
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

} // namespace test
