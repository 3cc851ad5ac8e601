#pragma once

#include <arpa/inet.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

namespace cairn::test {

/// A temporary folder.
class Folder {
 public:
  Folder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const { return path_ + "/" + name; }
  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(path(name)).rdbuf()).str();
  }

 private:
  std::string path_ = testing::TempDir() + "cairn-XXXXXX";
};

/// One run of a program, which is `cairn` unless another is named, killed if it is still going at the end.
class Program {
 public:
  using Words = std::vector<std::string>;

  /// Each of `variables` is NAME=VALUE.
  explicit Program(Words arguments, const Words& variables = {}, const std::string& program = CAIRN_PROGRAM) {
    arguments.insert(arguments.begin(), program);
    arguments.insert(arguments.begin(), variables.begin(), variables.end());
    arguments.insert(arguments.begin(), {"env", "XDG_STATE_HOME=" + output_.path("state")});
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, output_.write("err", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) throw std::runtime_error("cannot start " + program);
  }
  ~Program() {
    if (pid_ != 0) stop(SIGKILL);
  }

  /// The exit status, or -1 if a signal ended it.
  int wait() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  void signal(int number) const { kill(pid_, number); }
  int stop(int number) {
    signal(number);
    return wait();
  }
  [[nodiscard]] std::string out() const { return output_.read("out"); }
  [[nodiscard]] std::string err() const { return output_.read("err"); }

  /// Waits for `text` in the log, and returns what follows it.
  std::string await_log(const std::string& text) const {
    for (int attempt = 0; attempt < 6000; ++attempt) {
      const std::string log = err();
      if (const auto at = log.find(text); at != std::string::npos) return log.substr(at + text.size());
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    throw std::runtime_error("the log never said " + text + ": " + err());
  }

 private:
  Folder output_;
  pid_t pid_ = 0;
};

/// Sends bytes to a loopback port, and returns all that comes back before the other side closes. `second` follows once
/// something has come.
inline std::string round_trip(std::uint16_t port, std::string_view bytes, std::string_view second = {}) {
  const int fd = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const timeval patience{30, 0};
  setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  EXPECT_EQ(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  EXPECT_EQ(send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL), std::ssize(bytes));
  std::string received;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = recv(fd, block.data(), block.size(), 0)) > 0;) {
    if (received.empty()) send(fd, second.data(), second.size(), MSG_NOSIGNAL);
    received.append(block.data(), size);
  }
  close(fd);
  return received;
}

}  // namespace cairn::test
