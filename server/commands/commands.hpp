#pragma once

#include <optional>
#include <string>

#include "client/load_test.hpp"

/// One function for each subcommand. It returns the exit status, or throws.
namespace cairn::commands {

struct ServeOptions {
  std::string scene;
  client::Address listen{.port = 7420}, http{.port = 7421};
  int threads = 1;
  int tick_rate = 20;
};
int serve(const ServeOptions& options);

struct RunOptions {
  std::string scene, dump, simd = "auto";
  std::uint64_t ticks = 0;
  int threads = 1;
  bool until_rest = false, json = false;
};
int run(const RunOptions& options);

struct CheckOptions {
  std::string scene;
  int threads = 1;
  bool json = false;
};
int check(const CheckOptions& options);

struct LoadOptions {
  client::LoadPlan plan{.server = ServeOptions{}.listen};
  bool json = false;
};
int load(const LoadOptions& options);

struct AdminOptions {
  client::Address server = ServeOptions{}.listen;
  double wind_x = 0, wind_z = 0;
};
int set_wind(const AdminOptions& options);

}  // namespace cairn::commands
