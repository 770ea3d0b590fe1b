// Fetches the lists of a model's scheduler ahead of an event, in a network that outgrows the cache. Each stage reads
// only what the one before has fetched.
#include "compiler/codegen/emit/records.h"

namespace devsc {

using V = Emitter::V;

namespace {

class SchedulerLists {
 public:
  explicit SchedulerLists(RecordEmitter& out) : out_(out), field_(field_named(out.model(), "$scheduler")) {}

  explicit operator bool() const { return field_.has_value(); }

  struct List {
    Type type;
    V value;
  };

  List member(std::initializer_list<const char*> path) const {
    Type type = out_.model().fields[*field_].type;
    Word offset = out_.layout().fields[*field_];
    for (const char* name : path) {
      offset += member_named(type, name).offset;
      type = member_named(type, name).type;
    }
    return {type, out_.load(type, out_.offset(out_.self, offset))};
  }

  // Those that have an entry for each slot.
  std::vector<List> by_slot() const {
    std::vector<List> lists{member({"slots"}), member({"tickets"})};
    if (const std::optional<std::uint32_t> frames = field_named(out_.model(), "$frames"))
      lists.push_back({out_.model().fields[*frames].type, out_.field(out_.id, out_.self, *frames)});
    return lists;
  }

  V byte_of(const List& list, V byte) const {
    return out_.CreateGEP(out_.getInt8Ty(), out_.CreateExtractValue(list.value, 0), byte);
  }

  V entry(const List& list, V index) const {
    return byte_of(list, out_.CreateAdd(out_.CreateMul(index, out_.word(list.type->element->size)),
                                        out_.word(sizeof(devs::Buffer))));
  }

  void prefetch_top(const List& list) const {
    out_.prefetch(byte_of(list, out_.word(0)));
    out_.prefetch(entry(list, out_.length(list.value)));
  }

 private:
  RecordEmitter& out_;
  std::optional<std::uint32_t> field_;
};

}  // namespace

void prefetch_timers(RecordEmitter& out) {
  const SchedulerLists lists(out);
  if (!lists) return;
  constexpr Word most_lines = 10;
  const auto heap = lists.member({"waits", "heap"});
  V end = out.CreateMul(out.length(heap.value), out.word(heap.type->element->size));
  for (Word line = 0; line < most_lines; ++line)
    out.prefetch(lists.byte_of(heap, out.CreateBinaryIntrinsic(llvm::Intrinsic::umin, out.word(line * cache_line),
                                                               out.CreateAdd(end, out.word(sizeof(devs::Buffer))))));
  lists.prefetch_top(lists.member({"free_slots"}));
}

// A message to a component that nothing could foresee would otherwise wait for these one after another.
void prefetch_for_start(RecordEmitter& out) {
  const SchedulerLists lists(out);
  lists.prefetch_top(lists.member({"free_slots"}));
  // The slot that was freed last is often the one that ran last.
  for (const auto& list : lists.by_slot()) out.prefetch(lists.entry(list, lists.member({"current"}).value));
  const auto heap = lists.member({"waits", "heap"});
  lists.prefetch_top(heap);
  for (const Word level : {1, 2}) out.prefetch(lists.entry(heap, out.CreateLShr(out.length(heap.value), level)));
}

void prefetch_process(RecordEmitter& out) {
  const SchedulerLists lists(out);
  if (!lists) return;
  const auto heap = lists.member({"waits", "heap"});
  out.when(out.CreateIsNotNull(out.length(heap.value)), [&] {
    // As in stdlib/_scheduler.devs.
    constexpr Word cell_mask = (Word{1} << 28) - 1;
    V ticket = out.load(int_type,
                        out.offset(lists.entry(heap, out.word(0)), member_named(heap.type->element, "ticket").offset));
    for (const auto& list : lists.by_slot()) out.prefetch(lists.entry(list, out.CreateAnd(ticket, cell_mask)));
  });
}

}  // namespace devsc
