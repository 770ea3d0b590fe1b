#include "runtime/data/read_cell.h"

#include "runtime/data/cell.h"
#include "runtime/data/messages.h"

namespace devs {

const Word* read_cell(const TypeInfo* type, const char* text, std::size_t length, Int decimals, const char* epoch) try {
  // With room for one word, even a value that has none is somewhere.
  thread_local std::vector<Word> words(1);
  words.clear();
  CellReader({decimals, epoch}).read(type, {text, length}, words);
  return words.data();
} catch (const BadValue&) {
  return nullptr;
}

}  // namespace devs
