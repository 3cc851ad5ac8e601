// Runs a random soup of Conway's Life on a torus, and has Golly's `bgolly` do the same. Usage: life_bench [SIZE
// [TICKS]]
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>

#include "sim/engine/engine.hpp"
#include "tests/bench/life.hpp"

namespace {

using namespace cairn::sim;
using Cells = std::set<CellPos>;

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void write_rle(const std::string& path, int size, const Cells& cells) {
  std::ofstream out(path);
  out << "x = " << size << ", y = " << size << ", rule = B3/S23:T" << size << ',' << size << '\n';
  for (int z = 0; z < size; ++z) {
    for (int x = 0; x < size; ++x) out << (cells.contains({x, 0, z}) ? 'o' : 'b') << (x % 64 == 63 ? "\n" : "");
    out << (z + 1 < size ? "$\n" : "!\n");
  }
}

/// It starts at the corner of the live cells, which in a large soup is the torus's own.
Cells read_rle(const std::string& path) {
  std::ifstream in(path);
  for (std::string line; std::getline(in, line) && !line.starts_with("x =");) {
  }
  Cells cells;
  CellPos pos;
  int run = 0;
  for (char letter = 0; in >> letter && letter != '!';) {
    if (letter >= '0' && letter <= '9') {
      run = 10 * run + letter - '0';
      continue;
    }
    for (int left = std::max(1, std::exchange(run, 0)); left > 0; --left) {
      if (letter == 'o') cells.insert(pos);
      pos = letter == '$' ? CellPos{0, 0, pos.z + 1} : pos + CellPos{1, 0, 0};
    }
  }
  return cells;
}

}  // namespace

int main(int argc, char** argv) try {
  const int size = argc > 1 ? std::stoi(argv[1]) : 1024;
  const int ticks = argc > 2 ? std::stoi(argv[2]) : 1000;
  const Box torus{{}, {size - 1, 0, size - 1}};
  const std::vector<CellPos> alive = cairn::bench::random_soup(torus.size());
  const Cells soup(alive.begin(), alive.end());
  Cells outcome;
  const auto report = [&](const std::string& who, double seconds) {
    std::printf("%-18s %.2f billion cells a second\n", who.c_str(), 1e-9 * size * size * ticks / seconds);
  };
  for (const int threads : std::set{1, Workers::available()}) {
    Engine sim(cairn::bench::life(torus.size(), alive), {threads});
    report("cairn, " + std::to_string(threads) + " threads", seconds_of([&] { sim.run_to(ticks); }));
    torus.for_each_cell([&](CellPos pos) {
      if (sim.world().at(pos).material != air) outcome.insert(pos);
    });
  }

  const std::string file = std::filesystem::temp_directory_path() / ("life-" + std::to_string(getpid()) + ".rle");
  bool ran = true;
  const auto golly = [&](int generations) {
    write_rle(file, size, soup);
    const std::string command =
        "bgolly -q -q -m " + std::to_string(generations) + " -o '" + file + "' '" + file + "' >/dev/null 2>&1";
    return seconds_of([&] { ran = ran && std::system(command.c_str()) == 0; });
  };
  const double loading = golly(0);
  const double seconds = golly(ticks) - loading;
  const bool same = read_rle(file) == outcome;
  std::filesystem::remove(file);
  if (!ran) throw std::runtime_error("bgolly did not run; it is in Debian's package golly");
  report("bgolly", seconds);
  std::printf("The %zu live cells are %s.\n", outcome.size(), same ? "the same" : "NOT THE SAME");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
