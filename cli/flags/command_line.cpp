#include "cli/flags/command_line.hpp"

#include "cli/flags/admin_orders.hpp"
#include "cli/flags/options.hpp"
#include "cli/flags/settings.hpp"
#include "cli/picture/picture.hpp"

namespace cairn {
namespace {

using namespace cli;
using namespace commands;

void add_input(CLI::App& command, ReadOptions& options, const std::string& name, const std::string& help) {
  command.add_option(name, options.path, help)->required();
  add_threads(command, options.threads);
}

constexpr const char* scene_or_world = "A scene file, a model, a schematic, or a world's folder";

void add_health(CLI::App& command, HealthOptions& options) {
  add_local_settings(command, options.local);
  add_address(command, "--http", options.http, "The server's HTTP port");
  command.get_option("--http")->default_str("where `serve` listens");
  command.add_flag("--tls", options.tls, "Connect with TLS");
  command.add_flag("--ready", options.ready, "Ask whether it is ready, not only alive");
}

CLI::Option* add_picture(CLI::App& command, std::string& path, int& width, const std::string& help) {
  CLI::Option* file = command.add_option("--picture", path, help);
  command.add_option("--picture-width", width, "In pixels, at most")->check(between(16, picture::widest))->needs(file);
  return file;
}

void add_run(CLI::App& command, RunOptions& options) {
  add_input(command, options, "scene", scene_or_world);
  command.add_option("--ticks", options.ticks, "Ticks to run; 0 gives the starting world")
      ->required()
      ->check(between(0, 1e9));
  command.add_flag("--until-rest", options.until_rest, "Stop early once nothing moves");
  command.add_option("--script", options.script, "Run this game too, and its tests; it fails if the script does")
      ->type_name("FILE");
  add_script_limits(command, options.limits);
  command.add_option("--simd", options.simd, "auto, scalar, or the name of an instruction set");
  command.add_option("--dump", options.dump, "Write each cell that is not air to this CSV file");
  command.add_option("--bake", options.bake, "Write each tick's changes to this file, for `serve --play`");
  CLI::Option* file =
      add_picture(command, options.picture, options.picture_width, "Draw the last tick in this PNG file");
  command.add_option("--slice", options.slice, "Draw one plane, such as y=12, and not the whole")->needs(file);
  command.add_option("--colour", options.colour, "What the picture's colours show")
      ->transform(CLI::IsMember({"material", "utilisation"}, CLI::ignore_case))
      ->needs(file);
  add_json(command, options.json);
}

void add_check(CLI::App& command, ReadOptions& options) {
  add_input(command, options, "scene", scene_or_world);
  add_json(command, options.json);
}

void add_generate(CLI::App& command, GenerateOptions& options) {
  add_input(command, options, "scene", "A scene file with [tiles] or [terrain]");
  CLI::Option* load = command.add_option("--load", options.load, "Take the map and its tiles from this saved table");
  command.add_option("--map-seed", options.map_seed, "Make another map, from this seed")
      ->check(between(0, 1e15))
      ->excludes(load);
  command.add_option("--reroll", options.reroll, "Choose the same map's tiles again, from this seed")
      ->check(between(0, 1e15));
  command.add_option("--pin", options.pins, "Give a room this tile, or one of this family; may be repeated")
      ->allow_extra_args(false)
      ->option_text("X,STOREY,Z=TILE[@TURN]");
  command.add_option("--save", options.save, "Write the tile table to this file");
  add_picture(command, options.picture, options.picture_width, "Draw the starting world in this PNG file");
  add_json(command, options.json);
}

void add_info(CLI::App& command, ReadOptions& options) {
  add_input(command, options, "path", "A world's folder, a recording or a bake");
  add_json(command, options.json);
}

void add_replay(CLI::App& command, ReplayOptions& options) {
  add_input(command, options, "recording", "A file from `serve --record`");
  command.add_option("--until", options.until, "Stop at this tick")->check(between(0, 1e15));
  command.add_option("--save", options.save, "Save where it stops as a world, in this new folder");
  command.add_flag("--no-verify", options.no_verify, "Do not compare hashes");
  add_json(command, options.json);
}

void add_backup(CLI::App& command, BackupOptions& options) {
  add_input(command, options, "world", "A world's folder");
  command.add_option("copy", options.to, "A new folder")->required();
  command.add_flag("--drop-damaged", options.drop_damaged, "Make damaged chunks air in the copy");
  command.add_flag("--piecemeal", options.piecemeal,
                   "Apply the journal's edits a little at a time, without its physics");
}

void add_export(CLI::App& command, ExportOptions& options) {
  add_input(command, options, "world", scene_or_world);
  command.add_option("file", options.to, "The .vox or .schem file to write")->required();
  command.add_option("--box", options.box, "Two opposite corners; without it, the whole world")
      ->expected(6)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->option_text("X,Y,Z,X,Y,Z");
}

void add_load_addresses(CLI::App& command, std::vector<client::Address>& addresses) {
  const auto parse = [&addresses](const std::vector<std::string>& lists) {
    addresses.clear();
    try {
      for (const std::string& list : lists) {
        // Without the added comma, an empty last address would pass unnoticed.
        for (const std::string& text : CLI::detail::split(list + ',', ','))
          addresses.push_back(client::Address::parse(text));
      }
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError("--connect", error.what());
    }
    if (addresses.size() > LoadOptions::most_servers)
      throw CLI::ValidationError("--connect", fmt::format("takes at most {} addresses", LoadOptions::most_servers));
  };
  command
      .add_option_function<std::vector<std::string>>("--connect", parse,
                                                     "The server's game port, or several of one world; may be repeated")
      ->allow_extra_args(false)
      ->type_name("HOST:PORT,...")
      ->default_str(addresses.front().text());
}

void add_load(CLI::App& command, LoadOptions& options) {
  client::LoadPlan& plan = options.plan;
  add_load_addresses(command, plan.servers);
  add_access(command, options.access);
  command.add_option("--clients", options.clients, "Connections; 10, or a recording's players")
      ->check(between(1, LoadOptions::most_clients));
  add_threads(command, plan.threads);
  command.get_option("--threads")->description("Threads to play the clients on; never more than there are clients");
  command.add_option("--seconds", options.seconds, "How long; 10, or a recording's length")
      ->check(between(0.1, LoadOptions::most_seconds));
  command.add_option("--ramp", plan.ramp_seconds, "Connect evenly over the first so many seconds")
      ->check(between(0, LoadOptions::most_seconds));
  command.add_option("--seed", plan.seed, "For the clients' places and choices")->check(between(0, 1e15));
  CLI::Option* recording =
      command.add_option("--recording", options.recording, "Play this recording's players, not bots");
  command.add_option("--speed", plan.speed, "Of the recording")->check(between(0.01, 1000))->needs(recording);
  command
      .add_option("--fly", plan.flight_speed,
                  "Cells a second that each bot flies east or west, to explore a large world")
      ->check(between(0, 1000))
      ->excludes(recording);
  command
      .add_flag_callback(
          "--no-avatars", [&] { plan.walks = false; }, "Bots only watch and edit, and do not walk")
      ->excludes(recording);
  command.add_flag("--only-build", plan.only_builds, "Bots build and dig, but neither flood nor burn")
      ->excludes(recording);
  command.add_option("--edit-rate", plan.edits_per_second, "Edits a second of each bot")
      ->check(between(0, 1000))
      ->excludes(recording);
  command.add_option("--verify", options.verify_share, "The share that keep a verified mirror; 16 clients")
      ->check(between(0, 1));
  command.add_option("--slow", options.slow_share, "The share that read slowly")->check(between(0, 1));
  command.add_option("--slow-rate", plan.slow_bytes_per_second, "Bytes a second that those read")
      ->check(between(0, 1e9));
  command.add_option("--html", options.html, "Also write the report, with charts, to this file");
  add_json(command, options.json);
  const auto add_threshold = [&](const std::string& flag, auto& limit, const std::string& help) {
    command.add_option(flag, limit, help)
        ->check(between(0, 1e9))
        ->group("Thresholds, beyond which the exit status is 1");
  };
  add_threshold("--max-ack-p99", options.max_ack_p99_ms, "In milliseconds");
  add_threshold("--max-join-p99", options.max_join_p99_ms, "In milliseconds");
  add_threshold("--min-tick-rate", options.min_tick_rate, "Ticks a second");
  add_threshold("--max-refused", options.max_refused, "Requests");
  add_threshold("--max-disconnects", options.max_disconnects, "Not counting slow readers");
}

void add_token(CLI::App& command, SigningOptions& options) {
  const auto at_most = [](std::size_t bytes) {
    return [=](const std::string& text) {
      return text.empty() || text.size() > bytes ? fmt::format("must be 1 to {} bytes", bytes) : "";
    };
  };
  command
      .add_option("--jwt-key", options.key,
                  "The secret for HS256, or a PEM private key for ES256; as `serve` has it if left out")
      ->type_name("FILE");
  command.add_option("--sub", options.claims.subject, "Who it is for: an id that never changes")
      ->required()
      ->check(at_most(server::Claims::longest_subject));
  command.add_option("--role", options.role)
      ->transform(CLI::IsMember({"viewer", "player", "operator"}, CLI::ignore_case));
  command.add_option("--name", options.claims.name, "What other players see")
      ->check(at_most(sim::AvatarReport::longest_name));
  command.add_option("--team", options.claims.team)->check(at_most(sim::AvatarReport::longest_name));
  command.add_option("--seconds", options.seconds, "Until it expires")->check(between(1, 1e9));
  command.add_option("--jwt-audience", options.audience, "Its `aud`");
  add_local_settings(command, options.local);
}

/// As CLI11 takes them. It would read "-.5" as a flag.
std::vector<std::string> words_from_last(int argc, char** argv) {
  std::vector<std::string> words(std::make_reverse_iterator(argv + argc), std::make_reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.size() > 2 && word.starts_with("-.") && word.find_first_not_of("0123456789", 2) == std::string::npos)
      word.insert(1, "0");
  }
  return words;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "cairn " CAIRN_VERSION);
    app_.option_defaults()->always_capture_default();
    app_.require_subcommand(0, 1);
    add("serve", "Serve a world to game clients", add_settings, serve);
    add("gateway", "Serve more players of a world that `serve --nats` runs", add_gateway_settings, gateway);
    add("run", "Simulate a scene offline, as fast as possible", add_run, commands::run);
    add("check", "List what floats or is overloaded in a scene's starting world", add_check, check);
    add("generate", "Make a scene's tile map and show or save it, or show its terrain's biomes", add_generate,
        generate);
    add("admin", "Watch or change a running server", add_admin, admin);
    add("token", "Make a JWT for a player, as a login service would", add_token, token);
    add("health", "Ask the server on this host whether it is well", add_health, health);
    add("backup", "Copy a world, even while it is being served", add_backup, backup);
    add("info", "Describe a world, a recording or a bake", add_info, info);
    add("export", "Write a region of a world as a MagicaVoxel file or a schematic", add_export, export_region);
    add("replay", "Simulate a recording again, and verify its hashes", add_replay, replay);
    add("load", "Load a server with bots or recorded players, which change its world", add_load, load);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(words_from_last(argc, argv));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : bad_input;
    }
    if (chosen_) return chosen_();
    std::fputs(app_.help().c_str(), stderr);
    return bad_input;
  }

 private:
  template <class Options>
  void add(const std::string& name, const std::string& help, void (*add_options)(CLI::App&, Options&),
           int (*command)(const Options&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* subcommand = app_.add_subcommand(name, help);
    add_options(*subcommand, *options);
    subcommand->final_callback(
        [this, options, command] { chosen_ = [options, command] { return command(*options); }; });
  }

  CLI::App app_{"A physics server for voxel games", "cairn"};
  std::function<int()> chosen_;
};

}  // namespace

int run_command_line(int argc, char** argv) { return CommandLine().run(argc, argv); }

}  // namespace cairn
