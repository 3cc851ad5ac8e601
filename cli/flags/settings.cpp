#include "cli/flags/settings.hpp"

#include "cli/flags/options.hpp"
#include "cli/flags/variables.hpp"
#include "formats/input_error.hpp"
#include "formats/text/config_file.hpp"
#include "formats/text/text.hpp"

namespace cairn::cli {
namespace {

constexpr const char* config_help = "A TOML file whose keys are the flags of `serve`";

void add_path(CLI::App& command, const std::string& flag, std::string& path, const char* kind,
              const std::string& help) {
  command.add_option(flag, path, help)->type_name(kind);
}

void add_world(CLI::App& command, commands::ServeOptions& options) {
  add_path(command, "scene", options.scene, "FILE", "A scene file, a model or a schematic; without one, the demo");
  add_path(command, "--script", options.script, "FILE", "The game's rules, in Lua");
  // An unset shell variable would otherwise give a world with no rules.
  command.get_option("--script")->check([](const std::string& path) { return path.empty() ? "is empty" : ""; });
  add_address(command, "--listen", options.listen, "Where game clients connect");
  add_address(command, "--http", options.http, "Where the viewer, /metrics, /healthz and /readyz are");
  add_path(command, "--data", options.data, "DIR", "Keep the world in this folder, or resume the one there");
  // An unset shell variable would otherwise give a new world.
  command.get_option("--data")->check([](const std::string& path) { return path.empty() ? "is empty" : ""; });
  command.add_flag("--no-save", options.no_save,
                   "Keep no world. Otherwise, without --data, it goes under ~/.local/state/cairn");
  command.add_option("--checkpoint-seconds", options.checkpoint_seconds, "Time between checkpoints")
      ->check(between(0.01, 3600));
  add_path(command, "--record", options.record, "FILE", "Record play to this file");
  add_path(command, "--recordings", options.recordings, "DIR", "Where `admin record` writes; DATA/recordings");
  command.add_option("--max-recording-mib", options.recording_mib, "A recording stops at this size")
      ->check(between(1, 1 << 20));
  add_path(command, "--play", options.play, "FILE", "Stream a bake, and simulate nothing");
  command.add_flag("--loop", options.loop, "Start the bake again when it ends");
  command.add_option("--tick-rate", options.tick_rate, "Ticks a second")->check(between(1, 1000));
  add_threads(command, options.threads);
  static const int usual_memory_mib = server::usual_memory_mib();
  options.memory_mib = usual_memory_mib;
  command.add_option("--memory-mib", options.memory_mib, "For cells and their analysis; the rest is evicted")
      ->check(between(1, 1 << 20));
  command
      .add_option("--simulation-distance", options.simulation_distance,
                  "Pause what is further than this many cells from every player; 0 for never")
      ->check(between(0, 1 << 20));
  command.add_flag("--wait-for-client", options.wait_for_client, "Run no tick until the first client has come");
  command
      .add_option("--stop-when-empty", options.stop_when_empty, "Stop this many seconds after the last player leaves")
      ->check(between(0, 86400));
  command.add_option("--stuck-seconds", options.stuck_seconds, "A tick that takes longer makes the server unhealthy")
      ->check(between(0.01, 86400));
  add_path(command, "--viewer-dir", options.viewer_dir, "DIR", "Serve the viewer from this folder");
  command.add_option("--log-format", options.log_format)->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case));
  command.add_option("--log-level", options.log_level)
      ->transform(CLI::IsMember({"info", "warn", "error"}, CLI::ignore_case));
}

void add_access(CLI::App& command, commands::ServeOptions& options) {
  command.option_defaults()->group("Access");
  server::TokenOptions& tokens = options.tokens;
  command.add_option("--operator-token", tokens.operator_, "May do anything");
  command.add_option("--player-token", tokens.player, "May edit, within limits");
  command.add_option("--viewer-token", tokens.viewer, "May watch");
  add_path(command, "--tokens-file", tokens.file, "FILE", "Lines of ROLE TOKEN");
  command
      .add_option("--jwt-key", tokens.jwt_keys,
                  "Also take JWTs: a secret for HS256, or a PEM public key for ES256; may be repeated")
      ->type_name("FILE")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
  command.add_option("--jwt-audience", tokens.jwt_audience, "The `aud` that JWTs must have");
  command.add_flag("--make-tokens", tokens.make, "If there are none, make some in DATA/tokens");
  command.add_flag("--no-auth", tokens.no_auth, "Listen beyond loopback without tokens");
  add_path(command, "--tls-cert", options.tls.certificate_file, "FILE", "A PEM chain; both ports then use TLS");
  add_path(command, "--tls-key", options.tls.key_file, "FILE", "Its PEM key");
  command.add_option("--allow-origin", options.origins, "Other pages that may open a WebSocket")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
}

void add_limits(CLI::App& command, server::Limits& limits) {
  command.option_defaults()->group("Limits");
  const auto add = [&](const std::string& flag, auto& limit, double least, double most, const std::string& help) {
    command.add_option(flag, limit, help)->check(between(least, most));
  };
  add("--max-clients", limits.clients, 1, 65536, "On both ports together");
  add("--max-clients-per-address", limits.clients_per_address, 1, 65536, "If not set, 64, and any number on loopback");
  add("--max-message-kib", limits.message_kib, 4, 1024, "From a client");
  add("--max-world-mib", limits.world_mib, 1, 1 << 20, "Size of the world, beyond which no edit may add to it");
  add("--hello-seconds", limits.hello_seconds, 0.1, 600, "Time for the handshake");
  add("--idle-seconds", limits.idle_seconds, 1, 86400, "Time that a client may be silent, or not read");
  add("--edits-per-second", limits.edits_per_second, 1, 100000, "Of a player");
  add("--cells-per-edit", limits.cells_per_edit, 1, server::limits::cells_per_edit, "Of a player");
  add("--chunks-per-region", limits.chunks_per_region, 1, server::limits::chunks_per_region, "That a client watches");
  add("--work-ms-per-second", limits.work_ms_per_second, 1, 100000,
      "A player's or viewer's share of the server's work");
  add("--query-ms-per-second", limits.query_ms_per_second, 0, 1000, "Time for one client's what-if and awake queries");
  add("--client-buffer-kib", limits.buffer_kib, 16, 65536, "Unsent to a client, beyond which its stream pauses");
  add_script_limits(command, limits);
}

void add_link(CLI::App& command, server::LinkOptions& link) {
  command.option_defaults()->group("Gateways");
  const auto add_list = [&](const std::string& flag, auto& list, const char* kind, const std::string& help) {
    command.add_option(flag, list, help)->type_name(kind)->delimiter(',')->allow_extra_args(false)->default_str("");
  };
  add_list("--nats", link.urls, "URL", "The broker on which a world and its gateways meet; may be repeated");
  command.add_option("--world", link.world, "The world's name there")->check([](const std::string& name) {
    const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
    return !name.empty() && name.size() <= server::LinkOptions::longest_world_name && std::ranges::all_of(name, fits)
               ? ""
               : fmt::format("must be 1 to {} letters, digits, '-' or '_'", server::LinkOptions::longest_world_name);
  });
  add_list("--gateway-key", link.gateway_keys, "FILE",
           "A secret that the world and its gateways share; may be repeated");
  add_path(command, "--nats-creds", link.credentials_file, "FILE", "A NATS credentials file");
  add_path(command, "--nats-ca", link.ca_file, "FILE", "Use TLS to the broker, and trust this certificate");
  add_path(command, "--nats-cert", link.certificate_file, "FILE", "A PEM chain to show the broker");
  add_path(command, "--nats-key", link.key_file, "FILE", "Its PEM key");
  command.add_option("--link-seconds", link.seconds, "Time that a link may be silent before its players are dropped")
      ->check(between(2, 600));
}

void add_all(CLI::App& command, commands::ServeOptions& options) {
  add_world(command, options);
  add_link(command, options.link);
  add_access(command, options);
  add_limits(command, options.limits);
}

/// An empty variable counts as none.
std::optional<formats::Setting> from_environment(const std::string& key) {
  const char* value = std::getenv(variable_for(key).c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return formats::Setting{{value}, variable_for(key)};
}

void give(CLI::Option& option, const formats::Setting& setting) try {
  option.add_result(setting.values)->run_callback();
} catch (const CLI::ParseError& error) {
  // CLI11 would repeat the values.
  const bool is_secret = option.get_single_name().ends_with("-token");
  throw formats::InputError(setting.origin + ": " + (is_secret ? "must be one token" : formats::escaped(error.what())));
}

/// Returns the variables that are ignored. `others` are keys that may be given, and mean nothing to this command.
std::vector<std::string> fill_in(CLI::App& command, std::string config, std::span<const std::string_view> others = {}) {
  if (const auto named = from_environment("config"); named && config.empty()) config = named->values.front();
  const std::vector<CLI::Option*> options = command.get_options(
      [](const CLI::Option* each) { return each->get_single_name() != "help" && each->get_single_name() != "config"; });
  std::vector<std::string_view> keys(others.begin(), others.end());
  for (const CLI::Option* option : options) keys.emplace_back(option->get_single_name());
  std::vector<std::string> unknown = check_variables(keys);
  auto in_file = config.empty() ? formats::Settings() : formats::read_config(config, keys);
  for (CLI::Option* option : options) {
    if (option->count() > 0) continue;
    if (const auto variable = from_environment(option->get_single_name())) {
      give(*option, *variable);
    } else if (const auto entry = in_file.find(option->get_single_name()); entry != in_file.end()) {
      const bool is_path = option->get_type_name() == "FILE" || option->get_type_name() == "DIR";
      for (std::string& value : entry->second.values) {
        if (is_path && !value.empty()) value = std::filesystem::path(config).parent_path() / value;
      }
      if (!entry->second.values.empty()) give(*option, entry->second);
    }
  }
  return unknown;
}

void fill_in_without_flags(commands::ServeOptions& options, const std::string& config) {
  CLI::App serve;
  add_all(serve, options);
  fill_in(serve, config);
}

std::shared_ptr<std::string> add_config(CLI::App& command) {
  auto config = std::make_shared<std::string>();
  add_path(command, "--config", *config, "FILE", config_help);
  return config;
}

/// The settings of `serve` that a gateway has no use for.
constexpr auto worlds_keys = std::to_array<std::string_view>(
    {"scene", "script", "no-save", "checkpoint-seconds", "record", "recordings", "max-recording-mib", "play", "loop",
     "tick-rate", "simulation-distance", "wait-for-client", "stop-when-empty", "make-tokens", "max-world-mib",
     "script-instructions", "script-memory-mib"});

void fill_in_when_parsed(CLI::App& command, commands::ServeOptions& options, const std::shared_ptr<std::string>& config,
                         std::span<const std::string_view> others = {}) {
  command.footer(
      "Each flag is also a variable: --max-clients is CAIRN_MAX_CLIENTS. A flag beats a variable, and that beats the "
      "file.");
  command.parse_complete_callback([&command, &options, config, others] {
    options.unknown_variables = fill_in(command, *config, others);
    commands::ServeOptions unflagged;
    try {
      fill_in_without_flags(unflagged, "");
    } catch (const formats::InputError&) {
      return;  // A flag has overruled a bad variable.
    }
    options.unflagged_http = unflagged.http;
    options.unflagged_tls = !unflagged.tls.certificate_file.empty();
  });
}

}  // namespace

void add_script_limits(CLI::App& command, server::Limits& limits) {
  command.add_option("--script-instructions", limits.script_instructions, "The budget of one call of the script")
      ->check(between(1e5, 1e9));
  command.add_option("--script-memory-mib", limits.script_memory_mib, "That the script may hold")
      ->check(between(4, 4096));
}

void add_settings(CLI::App& command, commands::ServeOptions& options) {
  const auto config = add_config(command);
  add_all(command, options);
  fill_in_when_parsed(command, options, config);
}

void add_gateway_settings(CLI::App& command, commands::ServeOptions& options) {
  const auto config = add_config(command);
  add_all(command, options);
  for (const std::string_view key : worlds_keys)
    command.remove_option(command.get_option((key == "scene" ? "" : "--") + std::string(key)));
  command.get_option("--data")->description("The world's folder, only for its tokens");
  command.get_option("--memory-mib")->description("For copies of the chunks that are watched");
  command.get_option("--stuck-seconds")->description("A gateway that is stuck for longer is unhealthy");
  command.get_option("--threads")->description("Threads that prepare the clients' streams")->default_str("1");
  options.threads = 1;
  // The world holds a player to the lower of its own limit and the gateway's.
  for (const char* flag : {"--edits-per-second", "--cells-per-edit", "--chunks-per-region", "--work-ms-per-second",
                           "--query-ms-per-second"}) {
    command.get_option(flag)->default_str("the world's");
  }
  options.limits.edits_per_second = options.limits.cells_per_edit = INT_MAX;
  options.limits.work_ms_per_second = options.limits.query_ms_per_second = INFINITY;
  fill_in_when_parsed(command, options, config, worlds_keys);
}

void add_local_settings(CLI::App& command, commands::ServeOptions& options) {
  command.parse_complete_callback(
      [&options, config = add_config(command)] { fill_in_without_flags(options, *config); });
}

}  // namespace cairn::cli
