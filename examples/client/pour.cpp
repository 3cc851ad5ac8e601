// Pours water from the top of a served world, and watches it fall. Usage: pour HOST:PORT
#include <iostream>

#include "client/client.hpp"
#include "client/requests.hpp"

using namespace cairn;
using namespace std::chrono_literals;

int main(int argc, char** argv) try {
  client::Loop loop;
  client::Client player(loop, client::Address::parse(argc > 1 ? argv[1] : "127.0.0.1:7420"));
  const auto await = [&](const auto& done) {
    loop.run_until([&] { return done() || player.closed(); }, 10s);
    if (!done()) throw std::runtime_error(player.closed().value_or("the server took too long"));
  };
  await([&] { return player.welcome().has_value(); });

  const sim::Box world = proto::read_box(player.welcome()->bounds());
  const sim::CellPos spout{(world.low.x + world.high.x) / 2, world.high.y, (world.low.z + world.high.z) / 2};
  const sim::MaterialId water = player.material("water");
  player.send(client::request::subscribe(sim::Box::around(spout, 32)));
  await([&] { return player.in_sync(); });

  player.send(client::request::fill(sim::Box::around(spout, 2).clipped(world), water));
  await([&] { return player.cells().at(spout - sim::CellPos{0, 4, 0}).material == water; });
  std::cout << "The water was four cells down at tick " << player.last_tick().tick() << ".\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
