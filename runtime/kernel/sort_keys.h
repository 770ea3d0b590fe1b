// Sorts a page of the calendar in linear time and with few branches, which std::sort would spend most of a run on.
#pragma once

#include "runtime/kernel/calendar.h"

namespace devs {

// Spoils `unsorted`. There must be a key before `sorted` that is not above any of these.
void sort_keys(Key* unsorted, std::size_t count, Key* sorted);

}  // namespace devs
