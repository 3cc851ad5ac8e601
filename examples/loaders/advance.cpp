// Runs a scene or a saved world for five seconds, and saves the result. Usage: advance SCENE_OR_FOLDER NEW_FOLDER
#include <iostream>

#include "formats/loaders.hpp"

using namespace cairn;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: advance SCENE_OR_FOLDER NEW_FOLDER");
  const std::filesystem::path from = argv[1];
  sim::Simulation world = is_directory(from) ? formats::load_world(from) : sim::Simulation(formats::load_scene(from));
  world.run_to(world.tick() + 100);
  formats::save_world(world, argv[2]);
  std::cout << "Saved at tick " << world.tick() << ", with " << world.problems().size() << " problems.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
