#pragma once

#include "cairn/v1/cairn.pb.h"
#include "core/bodies.hpp"

namespace cairn::proto {

inline sim::CellPos read_cell(const v1::Position& from) { return {from.x(), from.y(), from.z()}; }
inline sim::ChunkPos read_chunk(const v1::Position& from) { return {from.x(), from.y(), from.z()}; }
inline sim::Vector3 read_vector(const v1::Vector& from) { return {from.x(), from.y(), from.z()}; }
inline sim::Box read_box(const v1::Box& from) {
  return sim::Box::between(read_cell(from.low()), read_cell(from.high()));
}

/// For a cell or a chunk.
template <class Pos>
void write(const Pos& from, v1::Position* to) {
  to->set_x(from.x);
  to->set_y(from.y);
  to->set_z(from.z);
}

inline void write(sim::Vector3 from, v1::Vector* to) {
  to->set_x(from.x);
  to->set_y(from.y);
  to->set_z(from.z);
}

inline void write(const sim::Box& from, v1::Box* to) {
  write(from.low, to->mutable_low());
  write(from.high, to->mutable_high());
}

}  // namespace cairn::proto
