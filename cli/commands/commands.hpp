#pragma once

#include <optional>
#include <string>

#include "client/load/load_test.hpp"
#include "server/access/claims.hpp"
#include "server/access/token_options.hpp"
#include "server/host/host_options.hpp"
#include "server/nats/link_options.hpp"

/// One function for each subcommand. It returns the exit status, or throws.
namespace cairn::commands {

struct ServeOptions : server::HostOptions {
  client::Address listen{.port = 7420}, http{.port = 7421};
  server::TokenOptions tokens{};
  proto::Identity tls{};
  server::LinkOptions link{};
  std::vector<std::string> origins{}, unknown_variables{};
  std::string viewer_dir{}, log_format = "text", log_level = "info";
  std::optional<double> stop_when_empty{};
  double stuck_seconds = 30;
  bool wait_for_client = false, no_save = false;
  /// What the variables alone would have given, which is where `cairn health` looks first.
  client::Address unflagged_http = http;
  bool unflagged_tls = false;
};
int serve(const ServeOptions& options);
/// It takes no notice of what is about the world itself.
int gateway(const ServeOptions& options);

/// How to reach a server that listens on this address, which may stand for every interface.
client::Address from_this_host(const client::Address& listening);

/// How a command gets in to a server.
struct AccessOptions {
  std::string token, tokens_file, ca_file;
  bool tls = false;

  /// Takes the token of this role from the file, if there is one. Throws formats::InputError.
  [[nodiscard]] client::ClientOptions for_role(v1::Role role) const;
};

struct HealthOptions {
  ServeOptions local;    ///< As the variables and the config file would have `serve` run.
  client::Address http;  ///< With port 0, the local one.
  bool ready = false, tls = false;
};
int health(const HealthOptions& options);

/// What the commands that read one file or folder have in common.
struct ReadOptions {
  std::string path;
  int threads = 1;
  bool json = false;
};
int check(const ReadOptions& options);
int info(const ReadOptions& options);

struct RunOptions : ReadOptions {
  std::string script, dump, bake, simd = "auto";
  std::string picture, slice, colour = "material";
  int picture_width = 1200;
  std::uint64_t ticks = 0;
  bool until_rest = false;
  server::Limits limits{};
};
int run(const RunOptions& options);

struct ReplayOptions : ReadOptions {
  std::optional<std::uint64_t> until;
  std::string save;
  bool no_verify = false;
};
int replay(const ReplayOptions& options);

struct BackupOptions : ReadOptions {
  std::string to;
  bool drop_damaged = false, piecemeal = false;
};
int backup(const BackupOptions& options);

struct ExportOptions : ReadOptions {
  std::string to;
  std::vector<int> box;  ///< Two corners, or nothing.
};
int export_region(const ExportOptions& options);

struct GenerateOptions : ReadOptions {
  std::optional<std::uint64_t> map_seed, reroll;
  std::vector<std::string> pins;
  std::string load, save, picture;
  int picture_width = RunOptions{}.picture_width;
};
int generate(const GenerateOptions& options);

struct LoadOptions {
  static constexpr int most_clients = 65536, most_servers = 256;
  static constexpr double most_seconds = 86400;

  client::LoadPlan plan{.servers = {ServeOptions{}.listen}};
  AccessOptions access;
  std::optional<int> clients;
  std::optional<double> seconds, verify_share;
  double slow_share = 0;
  std::string recording, html;
  std::optional<double> max_ack_p99_ms, max_join_p99_ms, min_tick_rate, max_refused;
  double max_disconnects = 0;
  bool json = false;
};
int load(const LoadOptions& options);

struct SigningOptions {
  ServeOptions local;  ///< As the variables and the config file would have `serve` run.
  std::string key, audience, role = "player";
  server::Claims claims;
  std::int64_t seconds = 86400;
};
int token(const SigningOptions& options);

struct AdminOptions {
  ServeOptions local;      ///< As the variables and the config file would have `serve` run.
  client::Address server;  ///< With port 0, the local one.
  AccessOptions access;
  v1::ClientMessage request;
  std::string file;      ///< To amend with, or to paste.
  std::string material;  ///< For all that is pasted.
  bool json = false, send_token_in_clear = false;
};
int admin(const AdminOptions& options);

}  // namespace cairn::commands
