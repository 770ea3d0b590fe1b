// What generated code and the step loop call out of line. These are compiled once, with devsc, and not with each model.
#pragma once

#include "runtime/kernel/run.h"

namespace devs {

#define DEVS_AT Run *run, Record *self, Site site

struct Elements;
struct RunningSum;
struct Summing;

extern "C" {

// values.cpp
void devs_free(Run* run, Buffer* buffer, std::uint32_t head, std::uint32_t length, const TypeInfo* type);
// -1, 0 or 1; 2 if a NaN leaves them unordered.
int devs_compare(const TypeInfo* type, const void* left, const void* right);
void devs_decode(Run* run, const TypeInfo* type, const Word* words, void* value);
void devs_keep_argument(Run* run, const TypeInfo* type, const char* value);

// views.cpp
// The value in its C form, for as long as it does not change and until that is dropped.
void* devs_make_view(Run* run, const TypeInfo* type, const char* value);
void devs_drop_view(Run* run, void* view);

// lists.cpp
// Makes the list or map the only owner of a buffer with room for `more` elements.
void devs_reserve(DEVS_AT, Ref* ref, const TypeInfo* type, Int more);
// Returns the slot of the new element.
void* devs_list_insert(DEVS_AT, Ref* list, const TypeInfo* type, Int index);
void devs_list_remove(DEVS_AT, Ref* list, const TypeInfo* type, Int index, void* removed);
void devs_list_fill(DEVS_AT, Ref* list, const TypeInfo* type, const void* element, Int count);
void devs_list_sort(DEVS_AT, Ref* list, const TypeInfo* type);
// Keeps the buffer for the next elements, unless it is shared.
void devs_list_clear(Run* run, Ref* list, const TypeInfo* type);

// maps.cpp
// Both need a buffer that is not shared. This adds the key that has been put in the slot after the last entry. In a
// tree `way` is its side of `parent`, and in a table its hash.
void devs_map_attach(Ref* map, const TypeInfo* type, std::uint32_t parent, std::uint32_t way);
// The node's key and value have been taken.
void devs_map_detach(Ref* map, const TypeInfo* type, std::uint32_t node);
// Makes it a tree, if it is not one.
void devs_map_order(Buffer* buffer, std::uint32_t length, const TypeInfo* type);
Word devs_digest_text(Buffer* buffer, std::uint32_t length);
[[noreturn, gnu::cold]] void devs_map_lacks(DEVS_AT, const TypeInfo* type, const void* key);
void devs_map_list(DEVS_AT, const Ref* map, const TypeInfo* type, Ref* list, const TypeInfo* list_type, bool values);

// strings.cpp
void devs_append_text(DEVS_AT, Ref* text, const Ref* more);
void devs_str(DEVS_AT, Ref* text, const TypeInfo* type, const void* value);
void devs_print(DEVS_AT, const Ref* line);
Int devs_text_byte(DEVS_AT, const Ref* text, Int position);
void devs_text_cut(DEVS_AT, Ref* cut, const Ref* text, Int from, Int to);
Int devs_text_find(const Ref* text, const Ref* part, Int from);
void devs_text_parse(DEVS_AT, char* optional, const TypeInfo* type, const Ref* text);

// failure.cpp
void devs_warn(DEVS_AT, const Ref* text);
// For a fault in the address of the message that is on its way.
[[noreturn, gnu::cold]] void devs_misaddress(DEVS_AT, Fault fault, Word first, Word second);
// For each turn of a process in the second half of an overlong instant.
void devs_watch_turns(DEVS_AT, const char* process);

// observe.cpp
void devs_output(Run* run, std::uint32_t port, std::uint32_t index, const TypeInfo* type, const void* value);
void devs_trace_message(Run* run, Record* self, bool output, std::uint32_t port, std::uint32_t index,
                        const TypeInfo* type, const void* value);
// The running process begins to wait at `site`, or has ended.
void devs_trace_wait(DEVS_AT, bool has_ended);
// Traces the transitions of these components, and checks the invariants that can see them.
void devs_review_step(Run* run, const Handle* touched, std::size_t count);

// running_sum.cpp
void devs_begin_sum(DEVS_AT, Summing* summing, RunningSum* sum, const TypeInfo* list_type, const Children* array,
                    Int first, Int lo, Int hi);
// Sets the loop's variable and the total for one more round of its body; or else the final total, and returns false.
bool devs_next_term(Run* run, Summing* summing, Int* variable, Int* total);
// Likewise for a loop that lists the terms of a `min` or a `max`. In the end the list has the same extreme as theirs.
bool devs_next_entrant(DEVS_AT, Summing* summing, Int* variable, Ref* list, const TypeInfo* list_type, bool greatest);

// schedule.cpp
void devs_grow_outbox(Run* run);
void devs_sort_handles(Run* run, Handle* handles, std::size_t count);
void devs_thin_due_now(Run* run);
// Scan, for times too large for its keys: lists and stamps those due first, if that is by `limit`.
std::size_t devs_scan_gather(Run* run, Word limit);
std::uint32_t devs_scan_slot(Run* run, Record* self);

// calendar.cpp
// For an event whose page is not in the ring.
void devs_calendar_add(Run* run, Word due, Handle handle);
// Starts a page's new last chunk, and returns where its next key goes.
Key* devs_calendar_extend(Run* run, Key* end);
// As gather_from_calendar, for every case.
std::size_t devs_calendar_gather(Run* run, Word limit);

// select.cpp
Handle devs_select(Run* run);
// One has joined Run::ready, or left it.
void devs_count_ready(Run* run, Handle handle, std::int32_t change);

// supply.cpp
// Out of line, so that a draw from a batch is short enough to be inlined.
[[gnu::const]] double devs_exponential_of(Word bits);

// elements.cpp
void devs_shape_elements(Run* run, Elements* array, Word key, Record* guardian);
// Until Run::making is set back to `outer`, components are made in the new element. Returns its key if the model
// `draws`.
Word devs_begin_element(Run* run, Record* owner, Elements* array, Int index, bool draws, Making* outer);
void devs_order_elements(Run* run, Elements* array);

// changes.cpp
// Without a maker it asks for a `delete`. Returns where the arguments go, which are of this type.
void* devs_ask_for_change(DEVS_AT, Elements* array, Int index, const char* name, ElementMaker maker,
                          const TypeInfo* type);
// Reviews the step as well.
void devs_change_structure(Run* run);

// ties.cpp
void devs_sort_imminent(Run* run, std::size_t count);
void devs_enter_ties(Run* run, Handle handle);
void devs_leave_ties(Run* run, Handle handle);
}

// clang-format off
#define DEVS_SERVICES(X) \
  X(devs_fail) X(devs_free) X(devs_compare) X(devs_decode) X(devs_reserve) X(devs_list_insert) X(devs_list_remove) \
  X(devs_list_fill) X(devs_list_sort) X(devs_list_clear) X(devs_map_attach) X(devs_map_detach) X(devs_map_lacks) \
  X(devs_map_order) X(devs_count_ready) X(devs_map_list) X(devs_append_text) X(devs_str) X(devs_print) X(devs_output) \
  X(devs_trace_message) X(devs_review_step) X(devs_grow_outbox) X(devs_sort_handles) X(devs_thin_due_now) \
  X(devs_calendar_add) X(devs_calendar_extend) X(devs_calendar_gather) X(devs_scan_gather) X(devs_scan_slot) \
  X(devs_select) X(devs_text_byte) X(devs_text_cut) X(devs_text_find) X(devs_text_parse) X(devs_warn) \
  X(devs_watch_turns) X(devs_misaddress) X(devs_shape_elements) X(devs_begin_element) X(devs_order_elements) \
  X(devs_ask_for_change) X(devs_change_structure) X(devs_sort_imminent) X(devs_enter_ties) X(devs_leave_ties) \
  X(devs_trace_wait) X(devs_keep_argument) X(devs_make_view) X(devs_drop_view) X(devs_begin_sum) \
  X(devs_next_term) X(devs_exponential_of) X(devs_digest_text) X(devs_next_entrant)
// clang-format on

}  // namespace devs
