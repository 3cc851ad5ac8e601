#pragma once

#include "server/script/api/program.hpp"

namespace cairn::script {

/// A client's edit as its handlers see it.
struct EditTable {
  lua::Ref table;  ///< The fields of its message, with `kind`, `box`, `places` and `replaces`.
  /// The blocks that it swaps for fresh ones of their own material. The ledger sees no change there, but a game must.
  std::vector<sim::Amount> renewed;
};

EditTable describe_edit(Program& program, const v1::ClientMessage& message, const sim::Edit& edit);
/// What came of an edit.
void push_result(const Program& program, lua_State* state, bool is_of_ooze, const sim::Receipt& receipt,
                 sim::ObjectId made);

}  // namespace cairn::script
