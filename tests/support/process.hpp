// What lies outside one call: other processes, the environment, folders and the standard streams.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace test {

/// The folder of the test program.
std::filesystem::path program_folder();

std::size_t resident_bytes();

/// Code that needs a process of its own. Declare one at namespace scope; the test program runs it, in place
/// of any tests, when it is started with `--helper NAME`.
class helper {
public:
    helper(const char* name, void (*body)());
    const char* name() const { return name_; }

    /// Returns the exit status.
    static int run(const std::string& name);

private:
    const char* name_;
};

struct process_result {
    int status = 0; ///< as a shell gives it: the exit status, or 128 plus the signal that ended the process
    std::string output; ///< standard output and error
};

/// A helper that is running, in the current environment.
class process {
public:
    explicit process(const helper& task);
    process_result wait();

private:
    std::shared_ptr<std::FILE> output_;
    pid_t id_ = 0;
};

inline process_result run(const helper& task) {
    return process(task).wait();
}

/// Whatever the call, or a driver beneath it, writes to standard output and error.
std::string output_of(const std::function<void()>& call);

/// Sets or unsets an environment variable until the end of the scope.
class scoped_variable {
public:
    scoped_variable(std::string name, const std::optional<std::string>& value);
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;
    ~scoped_variable();

private:
    std::string name_;
    std::optional<std::string> previous_;
};

/// An empty folder, which is removed at the end of the scope.
class scratch_folder {
public:
    scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder();

    const std::filesystem::path& path() const { return path_; }

    /// The regular files at any depth.
    std::vector<std::filesystem::path> files() const;

private:
    std::filesystem::path path_;
};

} // namespace test
