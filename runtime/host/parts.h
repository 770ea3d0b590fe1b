// The numbers in a report, each with a name of its own: `wait`, `level[3]`, `share[urgent]`, `waits.mean`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/kernel/model.h"

namespace devs {

struct PartName {
  std::string text;
  std::string family;  // without the indices: `level`, `by_hour.mean`
  std::string rank;    // bytes that sort as the parts stand in the reports
  Kind kind = Kind::Int;
  std::size_t report_length = 0;  // of the report's own name, which `text` begins with
  std::size_t index_start = 0;    // of what stands between the last pair of brackets; 0 without any
  std::size_t index_length = 0;

  // Whether a name on the command line means this part: it is the part's own, or that of a list which holds it.
  bool is_meant_by(const std::string& name) const;
};

struct Part {
  PartName name;
  std::optional<Word> word;  // nothing for `none`

  // A time is in seconds, and `none` is NaN.
  double number(Int decimals) const;
};

// Takes reports apart as they are computed. The parts are the ints, reals, times and bools.
class PartSplitter {
 public:
  // `roots` are the root's reports, which come first; `now` is the time that the reports are of.
  PartSplitter(Span<ReportInfo> roots, Int decimals, Time now, std::function<void(const Part&)> take)
      : roots_(roots), decimals_(decimals), now_(now), take_(std::move(take)) {}

  void split(const char* report, const TypeInfo& type, const Word* words);
  ReportSink sink();

 private:
  void visit(const TypeInfo& type, const Word* words);
  void visit_elements(const TypeInfo& type, const Word* words);

  Span<ReportInfo> roots_;
  Int decimals_;
  Time now_;
  std::function<void(const Part&)> take_;
  Part part_;
  Word reports_ = 0;
};

// Numbers the parts as they are first met, since not every run or moment has the same.
class PartNumbers {
 public:
  std::size_t number_of(const PartName& name);
  const PartName& operator[](std::size_t number) const { return names_[number]; }
  bool contains(const PartName& name) const { return numbers_.contains(name.text); }
  std::size_t size() const { return names_.size(); }
  std::vector<std::size_t> in_report_order() const;

 private:
  std::vector<PartName> names_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::size_t expected_ = 0;
};

// What a name on the command line stands for among the root's reports.
struct NamedParts {
  Kind kind;
  bool many;  // it leaves out an index
};

// Throws InputError, in the name of `option`, if the name can mean no number.
NamedParts find_parts(const ModelInfo& model, const std::string& option, const std::string& name);

}  // namespace devs
