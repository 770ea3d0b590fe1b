// Gives the root's settable parameters their values from the command line. Errors are InputError.
#pragma once

#include "runtime/data/dates.h"
#include "runtime/host/engine_provider.h"

namespace devs {

// `option` is the one that named the parameter, for messages.
std::size_t find_parameter(const ModelInfo& model, const std::string& option, const std::string& name);

// A number, time, bool, enum member, string, list of numbers, `none` or @FILE, in wire form.
std::vector<Word> read_parameter(const ModelInfo& model, const TimeBase& base, const std::string& option,
                                 const Setting& setting);

// What --set has given: the value of each parameter, if any.
class ParameterValues {
 public:
  ParameterValues(const ModelInfo& model, const TimeBase& base, const std::vector<Setting>& settings);
  ParameterValues(const ParameterValues&) = delete;

  // As RunSetup::parameters takes them.
  const std::vector<const Word*>& pointers() const { return pointers_; }

 private:
  std::vector<std::vector<Word>> values_;
  std::vector<const Word*> pointers_;
};

// For --help.
std::string describe_parameters(const ModelInfo& model);

}  // namespace devs
