// What the structs of std.stats stand for. A report that holds one shows this, and not its private fields.
#pragma once

#include <vector>

#include "runtime/kernel/type_info.h"

namespace devs {

// The type of the statistics that `type` keeps, or null if it is not one of those structs.
const TypeInfo* statistics_type(const TypeInfo& type);

// A value of statistics_type(type), as of `now`. What has nothing to go on, such as the mean of no values, is `none`.
std::vector<Word> statistics_of(const TypeInfo& type, const Word* words, Time now);

}  // namespace devs
