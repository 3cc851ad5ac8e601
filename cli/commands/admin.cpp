#include "cli/commands/commands.hpp"
#include "cli/commands/player_report.hpp"
#include "formats/input_error.hpp"
#include "formats/scene/amendment.hpp"
#include "formats/text/limits.hpp"
#include "formats/text/text.hpp"
#include "formats/world/files.hpp"
#include "proto/geometry.hpp"
#include "server/access/tokens.hpp"

namespace cairn::commands {
namespace {

constexpr std::chrono::seconds time_to_be_welcomed{30};
/// A thousand steps at one a second.
constexpr std::chrono::minutes time_to_obey{20};

/// The local server's own secrets are used for that server alone.
client::ClientOptions way_in(const AdminOptions& options, const client::Address& server) {
  client::ClientOptions way = options.access.for_role(v1::ROLE_OPERATOR);
  way.unscripted = true;
  if (options.server.port != 0 && !server.is_loopback()) {
    if (way.tls || way.token.empty() || options.send_token_in_clear) return way;
    throw formats::InputError("the token would go to " + formats::escaped(server.text()) +
                              " in the clear. Give --tls or --tls-ca, or else --send-token-in-clear");
  }
  const ServeOptions& local = options.local;
  if (way.token.empty()) way.token = server::Tokens(local.tokens, local.data).token_for(v1::ROLE_OPERATOR);
  if (!way.tls && !local.tls.certificate_file.empty()) way.tls = client::Trust{.verify = false};
  return way;
}

v1::ClientMessage request_of(const AdminOptions& options) {
  constexpr std::size_t most_amendment_bytes = 512 << 10;
  v1::ClientMessage request = options.request;
  if (request.has_paste()) {
    request.mutable_paste()->set_name(formats::printable(std::filesystem::path(options.file).filename().string()));
    request.mutable_paste()->set_file(formats::read_file(options.file, formats::most_model_bytes));
  }
  if (request.admin().action() != v1::Admin::ACTION_AMEND) return request;
  request.mutable_admin()->set_name(formats::shown(options.file));
  request.mutable_admin()->set_text(formats::read_amendment(options.file, most_amendment_bytes));
  return request;
}

/// Only the server can say what its materials are, and how long a request it takes.
void fit_paste(const AdminOptions& options, const v1::Welcome& welcome, v1::ClientMessage& request) {
  if (!options.material.empty()) {
    const auto found =
        std::ranges::find(welcome.materials(), formats::lower_case(options.material), &v1::Material::name);
    if (found == welcome.materials().end() || found->id() == sim::air)
      throw formats::InputError("--material: the world has no " + formats::in_quotes(options.material) +
                                " to build with");
    request.mutable_paste()->set_material(found->id());
  }
  if (!client::fits(request, welcome)) {
    throw formats::InputError(fmt::format("{} is too large to paste: the server takes requests of up to {} KiB",
                                          formats::shown(options.file), welcome.limits().message_bytes() >> 10));
  }
}

v1::ServerMessage carry_out(const AdminOptions& options) {
  v1::ClientMessage request = request_of(options);
  const client::Address server = options.server.port != 0 ? options.server : from_this_host(options.local.listen);
  client::Loop loop;
  std::optional<v1::ServerMessage> reply;
  std::uint64_t number = 0;
  bool dismissed = false;
  const auto hear = [&](const v1::ServerMessage& message) {
    if (number != 0 && message.number() == number) reply = message;
    dismissed |= message.has_goodbye();
  };
  client::Client client(loop, server, hear, way_in(options, server));
  if (loop.run_until([&] { return client.welcome() || client.closed(); }, time_to_be_welcomed) && client.welcome()) {
    if (request.has_paste()) fit_paste(options, *client.welcome(), request);
    for (v1::Clients earlier;;) {
      number = client.send(request);
      loop.run_until([&] { return reply || client.closed(); }, time_to_obey);
      if (!reply || !reply->has_clients()) break;
      // A long list comes in parts.
      earlier.mutable_clients()->MergeFrom(reply->clients().clients());
      if (!reply->clients().more()) {
        *reply->mutable_clients() = std::move(earlier);
        break;
      }
      request.mutable_admin()->set_client(earlier.clients().rbegin()->id());
      reply.reset();
    }
  }
  if (!reply) {
    throw std::runtime_error(fmt::format("{} at {}: {}", dismissed ? "turned away" : "no server answered",
                                         server.text(), formats::escaped(client.closed().value_or("timed out"))));
  }
  if (reply->refusal().reason() == v1::Refusal::REASON_OUT_OF_RANGE && !options.file.empty())
    throw formats::InputError(formats::escaped(reply->refusal().detail()));
  if (reply->has_refusal())
    throw std::runtime_error("the server refused: " + formats::escaped(reply->refusal().detail()));
  return *reply;
}

Json describe_status(const v1::Status& status) {
  return {{"tick", status.tick()},
          {"paused", status.paused()},
          {"at_rest", status.at_rest()},
          {"clients", status.clients()},
          {"tick_ms_mean", std::round(status.tick_ms_mean() * 1000) / 1000},
          {"tick_ms_max", std::round(status.tick_ms_max() * 1000) / 1000},
          {"changed_chunks", status.changed_chunks()},
          {"bytes_streamed", status.bytes_streamed()},
          {"recording", text_or_null(status.recording())},
          {"disk_fault", text_or_null(status.disk_fault())}};
}

Json channels_of(const v1::Clients::Entry& client) {
  constexpr std::string_view prefix = "CHANNEL_";
  Json names = Json::array();
  for (const int channel : client.channels()) {
    // A later server may have more channels.
    if (v1::Channel_IsValid(channel))
      names.push_back(formats::lower_case(v1::Channel_Name(channel).substr(prefix.size())));
  }
  return names;
}

Json describe_clients(const v1::Clients& clients) {
  Json list = Json::array();
  for (const v1::Clients::Entry& each : clients.clients()) {
    list.push_back({{"id", each.id()},
                    {"address", each.address()},
                    {"role", server::name_of(each.role())},
                    {"joined_tick", each.joined_tick()},
                    {"edits", each.edits()},
                    {"unsent_bytes", each.unsent_bytes()},
                    {"region", each.has_region() ? as_json(proto::read_box(each.region())) : Json()},
                    {"channels", channels_of(each)},
                    {"player", describe_player(each.player())},
                    {"avatar", each.avatar() != 0 ? Json(each.avatar()) : Json()},
                    {"gateway", each.gateway().empty() ? Json() : Json(each.gateway())}});
  }
  return {{"clients", list}};
}

void print_clients(const Json& clients) {
  constexpr std::string_view row = "{:>6}  {:<22} {:<9}{:>12}{:>9}{:>14}  {:<18} {:<36} {}\n";
  fmt::print(row, "id", "address", "role", "joined tick", "edits", "unsent bytes", "channels", "region", "player");
  for (const Json& each : clients) {
    std::string channels;
    for (const Json& name : each["channels"]) channels += (channels.empty() ? "" : ",") + name.get<std::string>();
    fmt::print(
        row, each["id"].dump(), formats::escaped(each["address"].get<std::string>()), each["role"].get<std::string>(),
        each["joined_tick"].dump(), each["edits"].dump(), each["unsent_bytes"].dump(),
        channels.empty() ? "-" : channels, each["region"].is_null() ? "-" : each["region"].dump(),
        label_of(each["player"]) +
            (each["gateway"].is_null() ? "" : ", through " + formats::escaped(each["gateway"].get<std::string>())));
  }
}

Json describe_paste(const v1::Pasted& pasted) {
  Json unknown = Json::object();
  for (const v1::Pasted::Unknown& block : pasted.unknown()) unknown[block.name()] = block.count();
  return {{"tick", pasted.tick()},
          {"box", as_json(proto::read_box(pasted.box()))},
          {"cells", pasted.cells()},
          {"player", pasted.player()},
          {"unknown", unknown}};
}

void print_paste(const v1::Pasted& pasted, bool is_preview) {
  const sim::Box box = proto::read_box(pasted.box());
  fmt::print("{} {} cells, from {} to {}.\n", is_preview ? "It would build" : "Built", pasted.cells(),
             formats::to_text(box.low), formats::to_text(box.high));
  if (!is_preview) fmt::print("To take it back: cairn admin undo {} --since {}\n", pasted.player(), pasted.tick());
  for (const v1::Pasted::Unknown& block : pasted.unknown())
    fmt::print("unknown  {} ({})\n", formats::escaped(block.name()), block.count());
}

}  // namespace

int admin(const AdminOptions& options) {
  const v1::ServerMessage reply = carry_out(options);
  Json facts{{"tick", reply.ack().tick()}};
  if (reply.has_status()) facts = describe_status(reply.status());
  if (reply.has_clients()) facts = describe_clients(reply.clients());
  if (reply.has_players()) facts = describe_players(reply.players());
  if (reply.has_history()) facts = describe_history(reply.history());
  if (reply.has_pasted()) facts = describe_paste(reply.pasted());
  const bool is_undo = options.request.admin().action() == v1::Admin::ACTION_UNDO;
  if (is_undo) facts["cells"] = reply.ack().cells();
  if (options.json) {
    Json report{{"version", 1}};
    report.update(facts);
    print_json(report);
  } else if (reply.has_clients()) {
    print_clients(facts["clients"]);
  } else if (reply.has_players()) {
    print_players(facts);
  } else if (reply.has_history()) {
    print_history(facts);
  } else if (reply.has_pasted()) {
    print_paste(reply.pasted(), options.request.paste().preview());
  } else if (is_undo) {
    fmt::print("Put back {} cells, at tick {}.\n", reply.ack().cells(), reply.ack().tick());
  } else if (reply.has_status()) {
    print_table(facts);
  } else {
    fmt::print("Done, at tick {}.\n", reply.ack().tick());
  }
  return 0;
}

}  // namespace cairn::commands
