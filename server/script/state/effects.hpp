#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "server/work.hpp"

namespace cairn::script {

/// What a call has done outside Lua. Unless it is committed, all of that is taken back.
class Effects {
 public:
  using Step = std::function<void()>;

  Effects() = default;
  Effects(Effects&& other) noexcept { append(other); }
  Effects& operator=(Effects&&) = delete;
  ~Effects() { roll_back(); }

  /// For what the call itself can see, and so is done at once.
  void on_roll_back(Step undo) { undoing_.push_back(std::move(undo)); }
  /// For what cannot be taken back.
  void on_commit(Step step) { pending_.push_back(std::move(step)); }
  void append(Effects& later) {
    for (Step& step : std::exchange(later.undoing_, {})) undoing_.push_back(std::move(step));
    for (Step& step : std::exchange(later.pending_, {})) pending_.push_back(std::move(step));
    work += std::exchange(later.work, 0);
  }

  void commit() {
    undoing_.clear();
    for (const Step& step : std::exchange(pending_, {})) step();
  }
  void roll_back() {
    pending_.clear();
    for (; !undoing_.empty(); undoing_.pop_back()) undoing_.back()();
    work = 0;
  }

  server::Work work = 0;  ///< The price of its edits.

 private:
  std::vector<Step> undoing_, pending_;
};

}  // namespace cairn::script
