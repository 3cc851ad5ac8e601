#include "formats/world/orders.hpp"

#include "formats/world/state_codec.hpp"
#include "proto/edits.hpp"
#include "proto/framing.hpp"

namespace cairn::formats {

void Orders::add(const v1::ClientMessage& message, const sim::Engine& simulation) {
  constexpr std::int64_t most_expected_cells = 1 << 20;
  sim::Edit& edit = edits.emplace_back(proto::read_edit(message));
  if (auto* amendment = std::get_if<sim::Amend>(&edit)) {
    disk::v1::Setup setup;
    proto::parse(message.amend().setup(), setup);
    amendment->scene = std::make_shared<sim::Scene>(read_amendable(setup));
  }
  const sim::World& world = simulation.world();
  const auto strays = [&](const sim::Terms::Expectation& expected) {
    return !world.bounds().contains(expected.box) || expected.box.volume() > most_expected_cells;
  };
  if (check(edit, world.bounds(), world.materials()) != sim::EditFault::none ||
      std::ranges::any_of(terms.emplace_back(proto::read_terms(message)).expected, strays))
    throw proto::Malformed("it has an edit that no server would have taken");
}

v1::ClientMessage make_amendment(const sim::Scene& scene) {
  v1::ClientMessage message;
  message.mutable_amend()->set_setup(encode_amendable(scene).SerializeAsString());
  return message;
}

}  // namespace cairn::formats
