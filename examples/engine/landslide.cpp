// The engine inside a program, with no server: a platform of sand loses its post.
#include <iostream>

#include "sim/simulation.hpp"

using namespace cairn::sim;

int main() try {
  Scene scene{.bounds = {{0, 0, 0}, {31, 31, 31}}};
  const Box post{{16, 0, 16}, {16, 9, 16}};
  scene.edits = {{0, Fill{post, scene.materials.id("steel")}},
                 {0, Fill{{{14, 10, 14}, {18, 10, 18}}, scene.materials.id("wood")}},
                 {0, Fill{{{15, 11, 15}, {17, 11, 17}}, scene.materials.id("sand")}}};
  Simulation world(scene, {.threads = 2});

  // What players do comes in as edits. What changed, and what was heard, comes out.
  for (std::vector<Edit> edits{Fill{post, air}}; !edits.empty() || !world.at_rest(); edits.clear()) {
    for (const Event& event : world.step(edits).events) {
      if (event.kind == Event::Kind::landed)
        std::cout << event.blocks << " blocks landed at tick " << world.tick() << ".\n";
    }
  }
  std::cout << "At rest, with " << world.world().materials().name(world.world().at({16, 0, 16}).material)
            << " where the post stood.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
