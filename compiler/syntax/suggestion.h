// "Did you mean ...?"
#pragma once

#include <llvm/ADT/StringRef.h>

#include "compiler/support/diagnostics.h"

namespace devsc {

class Suggestion {
 public:
  explicit Suggestion(std::string written) : written_(std::move(written)), distance_(written_.size() / 3 + 2) {}

  void consider(const std::string& candidate) {
    const std::size_t distance = llvm::StringRef(written_).edit_distance_insensitive(candidate, true, distance_);
    if (distance < distance_ && distance < written_.size() && candidate != written_) {
      distance_ = distance;
      best_ = candidate;
    }
  }

  bool add_to(Diagnostic& diagnostic) const {
    if (!best_.empty()) diagnostic.help("did you mean `" + best_ + "`?");
    return !best_.empty();
  }

 private:
  std::string written_;
  std::string best_;
  std::size_t distance_;
};

}  // namespace devsc
