// The text of --log: the messages of one output of the root as a plain table, with a column for each field.
#pragma once

#include <string>
#include <vector>

#include "runtime/kernel/model.h"

namespace devs {

class PortLog {
 public:
  // Throws InputError if the root has no such output.
  PortLog(const ModelInfo& model, const std::string& port);

  // `leading` names the columns that come before `time`.
  std::string header(std::vector<std::string> leading = {}) const;

  bool takes(Message message) const { return message.port == number_; }
  // From `time` to the line break.
  void append_row(std::string& text, Time time, Message message) const;

 private:
  const PortInfo* port_;
  std::size_t number_;
  Int decimals_;
};

}  // namespace devs
