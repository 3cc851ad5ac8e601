// Reading the world.
#include "formats/text/text.hpp"
#include "proto/enums.hpp"
#include "proto/geometry.hpp"
#include "server/script/api/program.hpp"

namespace cairn::script {
namespace {

/// By the same handler as a client's, and for its price.
v1::ServerMessage ask_as(Program& program, lua_State* state, const server::Request& request,
                         bool has_analysis = false) {
  constexpr lua::Instructions per_question = 100, per_work = 20;
  const server::Handler handler = server::handler_of(request.message);
  server::Context context = program.stage.context();
  context.has_analysis = has_analysis;
  program.sandbox.charge(state, per_question + per_work * handler.check(request.message, context).work);
  return handler.answer(request, context);
}

sim::Author player_of_avatar(const Program& program, sim::ObjectId id) {
  return program.stage.source.simulation()->avatar(id)->player;
}

int bounds(Program& program, lua_State* state) {
  program.tables.push(state, program.stage.source.world().bounds());
  return 1;
}

int describe_material(Program& program, lua_State* state) {
  const sim::MaterialSpec& spec = program.stage.materials().spec(program.tables.read_material(state, 1, "the name"));
  lua_newtable(state);
  lua::set_field(state, "name", spec.name);
  lua::set_field(state, "kind",
                 formats::short_name(v1::Material::Kind_Name(proto::on_wire<v1::Material::Kind>(spec.kind))));
  lua::set_field(state, "weight", spec.weight);
  lua::set_field(state, "flammability", spec.flammability);
  lua::set_field(state, "anchor", spec.anchor);
  return 1;
}

int material_at(Program& program, lua_State* state) {
  const sim::Cell cell = program.stage.source.world().at(Tables::read_cell(state, 1, "the cell"));
  if (cell.material == sim::outside) lua_pushnil(state);
  if (cell.material != sim::outside) lua::push(state, program.stage.materials().name(cell.material));
  return 1;
}

int inspect_cell(Program& program, lua_State* state) {
  Stage& stage = program.stage;
  const sim::CellPos pos = Tables::read_cell(state, 1, "the cell");
  if (!stage.source.world().bounds().contains(pos)) return material_at(program, state);
  const sim::ColumnPos column = column_of(pos);
  const bool has_analysis =
      !stage.is_mid_tick && (!stage.source.is_paging() || stage.admission.loader().examine(column));
  if (has_analysis) stage.source.simulation()->examine({&column, 1});
  server::Request request;
  proto::write(pos, request.message.mutable_inspect()->mutable_position());
  program.tables.push(state, ask_as(program, state, request, has_analysis).cell());
  return 1;
}

int cast_ray(Program& program, lua_State* state) {
  constexpr std::array<std::string_view, 1> others{"ignore"};
  server::Request request;
  program.tables.read(state, 1, *request.message.mutable_cast_ray(), "the ray", others);
  if (lua::get_field(state, 1, "ignore") != LUA_TNIL) {
    if (const Seats::Seat* seat = program.stage.seats.find(Tables::read_player(state, -1)))
      request.from = seat->pilot();
  }
  const v1::Hit hit = ask_as(program, state, request).hit();
  if (hit.kind() == v1::Hit::KIND_UNSPECIFIED) {
    lua_pushnil(state);
    return 1;
  }
  program.tables.push(state, hit);
  if (hit.kind() == v1::Hit::KIND_BODY) lua::set_field(state, "body", hit.id());
  program.tables.push_player(state, hit.kind() == v1::Hit::KIND_AVATAR ? player_of_avatar(program, hit.id()) : 0);
  lua::set_field(state, "player");
  return 1;
}

int list_contents(Program& program, lua_State* state) {
  const sim::Box box = Tables::read_box(state, 1, "the box").clipped(program.stage.source.world().bounds());
  server::Request request;
  proto::write(box, request.message.mutable_ask_box()->mutable_box());
  v1::Contents contents = box.empty() ? v1::Contents() : ask_as(program, state, request).contents();
  google::protobuf::RepeatedPtrField<v1::Avatar> avatars;
  avatars.Swap(contents.mutable_avatars());
  program.tables.push(state, contents);
  lua_pushnil(state);
  lua::set_field(state, "avatars");
  lua_newtable(state);
  for (int i = 0; const v1::Avatar& avatar : avatars) {
    program.tables.push_player(state, avatar.player());
    lua_rawseti(state, -2, ++i);
  }
  lua::set_field(state, "players");
  return 1;
}

int describe_body(Program& program, lua_State* state) {
  const double id = lua::read_number(state, 1, "the body's id");
  const std::vector<sim::ObjectReport>& objects = program.stage.context().objects();
  program.sandbox.charge(state, std::ssize(objects) / 4);
  const auto found = std::ranges::find(objects, id, sim::id_of);
  const auto* body = found != objects.end() ? std::get_if<sim::BodyReport>(&*found) : nullptr;
  if (body == nullptr) {
    lua_pushnil(state);
    return 1;
  }
  lua_newtable(state);
  lua::set_field(state, "id", body->id);
  lua::set_field(state, "weight", body->shape->weight);
  lua::set_field(state, "blocks", body->shape->blocks.size());
  program.tables.set(state, "position", body->position);
  program.tables.set(state, "velocity", body->velocity);
  program.tables.set(state, "spin", body->spin);
  program.tables.set(state, "box", body->place());
  return 1;
}

}  // namespace

void define_queries(Program& program) {
  program.define("bounds", bounds);
  program.define("material", describe_material);
  program.define("material_at", material_at);
  program.define("inspect", inspect_cell);
  program.define("cast_ray", cast_ray);
  program.define("contents", list_contents);
  program.define("body", describe_body);
}

}  // namespace cairn::script
