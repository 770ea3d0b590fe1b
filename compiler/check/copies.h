// Follows copies of state through locals, arguments and results, since a method that waits on one waits alone.
#pragma once

#include <map>

#include "compiler/ir/program.h"

namespace devsc::checking {

// What a value may be a copy of, or of a part of. The greater stands for both.
enum class Original {
  Nothing,
  OwnStruct,  // that of the method in which it stands
  Passed,     // state or such a struct, by way of a call
  State,
};

struct Copy {
  Original original = Original::Nothing;
  Location where;
};

class Copies {
 public:
  explicit Copies(const Program& program);

  Copy of_local(const Function& function, std::uint32_t local) const;

 private:
  Original original_of(const Function& function, const Node& value) const;
  void follow(const Function& function);
  void raise(Copy& known, Original original, Location where);

  const Program& program_;
  std::map<std::pair<const Function*, std::uint32_t>, Copy> locals_;
  std::map<const Function*, Copy> results_;
  bool changed_ = true;
};

}  // namespace devsc::checking
