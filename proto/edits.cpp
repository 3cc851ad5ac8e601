#include "proto/edits.hpp"

#include "proto/framing.hpp"
#include "proto/geometry.hpp"

namespace cairn::proto {
namespace {

std::uint8_t read_byte(std::uint32_t value) {
  if (value > UINT8_MAX) throw Malformed("a variant or a material's id is from 0 to 255");
  return static_cast<std::uint8_t>(value);
}

struct RequestWriter {
  v1::ClientMessage& message;

  void operator()(const sim::Fill& edit) const {
    write(edit.box, message.mutable_fill()->mutable_box());
    message.mutable_fill()->set_material(edit.material);
    message.mutable_fill()->set_variant(edit.variant);
  }
  void operator()(const sim::Ignite& edit) const { write(edit.box, message.mutable_ignite()->mutable_box()); }
  void operator()(const sim::Place& edit) const {
    v1::SetCells* body = message.mutable_set();
    for (const sim::Placement& cell : edit.cells) {
      v1::Placement* placement = body->add_cells();
      write(cell.pos, placement->mutable_position());
      placement->set_material(cell.material);
      placement->set_variant(cell.variant);
    }
  }
  void operator()(const sim::Explode& edit) const {
    write(edit.centre, message.mutable_explode()->mutable_centre());
    message.mutable_explode()->set_radius(edit.radius);
    message.mutable_explode()->set_force(edit.force);
  }
  void operator()(const sim::SetWind& edit) const { write(edit.wind, message.mutable_set_wind()); }
  void operator()(const sim::SpawnOoze& edit) const {
    v1::SpawnOoze* body = message.mutable_spawn_ooze();
    write(edit.head, body->mutable_head());
    body->set_material(edit.material);
    body->set_particles(edit.particles);
    write(edit.heading, body->mutable_heading());
  }
  void operator()(const sim::SteerOoze& edit) const {
    message.mutable_steer_ooze()->set_ooze(edit.id);
    write(edit.heading, message.mutable_steer_ooze()->mutable_heading());
    message.mutable_steer_ooze()->set_dissolve(edit.dissolve);
    message.mutable_steer_ooze()->set_all(edit.all);
  }
  static void write_throw(const auto& edit, auto* body) {
    write(edit.box, body->mutable_box());
    write(edit.velocity, body->mutable_velocity());
    write(edit.spin, body->mutable_spin());
  }
  void operator()(const sim::Loosen& edit) const { write_throw(edit, message.mutable_loosen()); }
  void operator()(const sim::Launch& edit) const {
    write_throw(edit, message.mutable_launch());
    message.mutable_launch()->set_material(edit.material);
    message.mutable_launch()->set_variant(edit.variant);
  }
  void operator()(const sim::Push& edit) const {
    message.mutable_push()->set_body(edit.body);
    write(edit.impulse, message.mutable_push()->mutable_impulse());
    if (edit.at) write(*edit.at, message.mutable_push()->mutable_at());
  }
  void operator()(const sim::SetFocus& edit) const { write(edit.regions, message.mutable_focus()); }
};

using Reader = sim::Edit (*)(const v1::ClientMessage&);

/// Null for a request that is no edit.
Reader reader_of(v1::ClientMessage::BodyCase kind) {
  using Message = v1::ClientMessage;
  switch (kind) {
    case Message::kSet:
      return [](const Message& message) -> sim::Edit { return read_cells(message.set()); };
    case Message::kFill:
      return [](const Message& message) -> sim::Edit {
        const v1::Fill& fill = message.fill();
        return sim::Fill{read_box(fill.box()), read_byte(fill.material()), read_byte(fill.variant())};
      };
    case Message::kIgnite:
      return [](const Message& message) -> sim::Edit { return sim::Ignite{read_box(message.ignite().box())}; };
    case Message::kExplode:
      return [](const Message& message) -> sim::Edit {
        return sim::Explode{read_cell(message.explode().centre()), message.explode().radius(),
                            message.explode().force()};
      };
    case Message::kSetWind:
      return [](const Message& message) -> sim::Edit { return sim::SetWind{read_wind(message.set_wind())}; };
    case Message::kSpawnOoze:
      return [](const Message& message) -> sim::Edit {
        const v1::SpawnOoze& spawn = message.spawn_ooze();
        return sim::SpawnOoze{read_cell(spawn.head()), read_byte(spawn.material()), static_cast<int>(spawn.particles()),
                              read_cell(spawn.heading())};
      };
    case Message::kSteerOoze:
      return [](const Message& message) -> sim::Edit {
        const v1::SteerOoze& steer = message.steer_ooze();
        return sim::SteerOoze{steer.ooze(), read_cell(steer.heading()), steer.dissolve(), steer.all()};
      };
    case Message::kLoosen:
      return [](const Message& message) -> sim::Edit {
        const v1::Loosen& loosen = message.loosen();
        return sim::Loosen{read_box(loosen.box()), read_vector(loosen.velocity()), read_vector(loosen.spin())};
      };
    case Message::kLaunch:
      return [](const Message& message) -> sim::Edit {
        const v1::Launch& launch = message.launch();
        return sim::Launch{read_box(launch.box()), read_byte(launch.material()), read_byte(launch.variant()),
                           read_vector(launch.velocity()), read_vector(launch.spin())};
      };
    case Message::kPush:
      return [](const Message& message) -> sim::Edit {
        const v1::Push& push = message.push();
        return sim::Push{push.body(), read_vector(push.impulse()),
                         push.has_at() ? std::optional(read_vector(push.at())) : std::nullopt};
      };
    case Message::kFocus:
      return [](const Message& message) -> sim::Edit { return sim::SetFocus{read_focus(message.focus())}; };
    default:
      return nullptr;
  }
}

}  // namespace

bool is_edit(const v1::ClientMessage& message) { return reader_of(message.body_case()) != nullptr; }

sim::Edit read_edit(const v1::ClientMessage& message) {
  if (const Reader read = reader_of(message.body_case())) return read(message);
  throw Malformed("an edit is of an unknown kind");
}

sim::Place read_cells(const v1::SetCells& cells) {
  sim::Place place;
  for (const v1::Placement& cell : cells.cells()) {
    place.cells.push_back({read_cell(cell.position()), read_byte(cell.material()), read_byte(cell.variant())});
  }
  return place;
}

v1::ClientMessage make_request(const sim::Edit& edit) {
  v1::ClientMessage message;
  std::visit(RequestWriter{message}, edit);
  return message;
}

sim::SetFocus::Regions read_focus(const v1::Focus& focus) {
  if (focus.everywhere()) return std::nullopt;
  std::vector<sim::Box> regions;
  std::ranges::transform(focus.regions(), std::back_inserter(regions), read_box);
  return regions;
}

void write(const sim::SetFocus::Regions& from, v1::Focus* to) {
  to->set_everywhere(!from);
  if (!from) return;
  for (const sim::Box& region : *from) write(region, to->add_regions());
}

sim::Wind read_wind(const v1::Wind& wind) {
  if (!(std::abs(wind.x()) <= 1 && std::abs(wind.z()) <= 1)) throw Malformed("each part of a wind is from -1 to 1");
  return sim::Wind::of(wind.x(), wind.z());
}

void write(sim::Wind from, v1::Wind* to) {
  to->set_x(static_cast<double>(from.x) / sim::Wind::gale);
  to->set_z(static_cast<double>(from.z) / sim::Wind::gale);
}

}  // namespace cairn::proto
