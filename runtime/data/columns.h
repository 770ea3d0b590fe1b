// Decides which column of a table fills which field of a struct.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/csv_parser.h"
#include "runtime/kernel/type_info.h"

namespace devs {

// What `load` was told about a table. The keys are fields, with dots for those of a field: `order.id`.
struct ColumnOptions {
  std::map<std::string, std::string> headers;
  std::map<std::string, Time> units;
};

struct Heading {
  std::size_t column;
  std::string_view text;  // without the names of the fields that hold this struct
};

// Where one field's value stands: in one column, in the columns of its own fields, or nowhere.
struct FieldColumns {
  const FieldInfo* field;
  std::string path;
  std::optional<std::size_t> column = {};
  std::vector<FieldColumns> parts = {};
  std::vector<std::size_t> rivals = {};  // without a `column`: those that fit it equally well
  bool is_loose = false;                 // whether it takes more than letter case to make its headers fit

  bool is_filled() const { return column || !parts.empty(); }
};

// For each field of `record`, the first of these that there is: the header that `named` gives it; one that is its name;
// its name in another letter case; dotted ones for its own fields; one that fits loosely.
std::vector<FieldColumns> match_columns(const TypeInfo& record, const std::vector<Heading>& headings,
                                        const std::map<std::string, std::string>& named, const std::string& path = "");

std::vector<Heading> headings_of(const Cells& header);

// In lower case, with one `_` for each run of anything but letters and digits, and none at the ends.
std::string loosened(std::string_view name);

}  // namespace devs
