#include "compiler/ir/value.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "compiler/ir/symbols.h"

namespace devsc {

Word Value::settled() const { return Symbols::in_use->settle(*this); }

template <class Contents>
Value Value::boxing(Form form, Contents contents) {
  Box* box = new BoxOf<Contents>(std::move(contents));
  return {form, reinterpret_cast<Word>(box)};
}

Value Value::of_string(std::string text) { return boxing(Form::Text, std::move(text)); }
Value Value::of_items(Items items) { return boxing(Form::Items, std::move(items)); }
Value Value::of_entries(Entries entries) { return boxing(Form::Entries, std::move(entries)); }

Value::Items& Value::own_items() {
  if (shared()) *this = of_items(items());
  return contents<Items>();
}

Value::Entries& Value::own_entries() {
  if (shared()) *this = of_entries(entries());
  return contents<Entries>();
}

void Value::release() {
  // Reading is much cheaper than counting down, and a last owner has no one to tell.
  if (shared() && box()->owners.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  switch (form_) {
    case Form::Text: delete static_cast<BoxOf<std::string>*>(box()); break;
    case Form::Items: delete static_cast<BoxOf<Items>*>(box()); break;
    case Form::Entries: delete static_cast<BoxOf<Entries>*>(box()); break;
    case Form::Whole:
    case Form::Symbol:
    case Form::Real: break;
  }
}

std::partial_ordering Value::compare(const Value& a, const Value& b) {
  if (a.is_symbol() || b.is_symbol()) return Symbols::in_use->order(a, b);
  switch (a.form_) {
    case Form::Whole:
    case Form::Symbol: break;
    case Form::Real: return a.as_real() <=> b.as_real();
    case Form::Text: return a.text() <=> b.text();
    case Form::Items:
      return std::lexicographical_compare_three_way(a.items().begin(), a.items().end(), b.items().begin(),
                                                    b.items().end(), compare);
    case Form::Entries:
      return std::lexicographical_compare_three_way(a.entries().begin(), a.entries().end(), b.entries().begin(),
                                                    b.entries().end(), [](const auto& left, const auto& right) {
                                                      const auto keys = compare(left.first, right.first);
                                                      return std::is_eq(keys) ? compare(left.second, right.second)
                                                                              : keys;
                                                    });
  }
  return a.as_int() <=> b.as_int();
}

bool Value::holds_nan() const { return !std::is_eq(compare(*this, *this)); }

bool Value::operator==(const Value& other) const {
  if (form_ != other.form_) return false;
  if (word_ == other.word_) return true;
  switch (form_) {
    case Form::Text: return text() == other.text();
    case Form::Items:
      // Most parts are scalars or shared, and need no call.
      return std::ranges::equal(items(), other.items(), [](const Value& left, const Value& right) {
        return (left.word_ == right.word_ && left.form_ == right.form_) || (left.boxed() && left == right);
      });
    case Form::Entries: return entries() == other.entries();
    case Form::Whole:
    case Form::Symbol:
    case Form::Real: break;
  }
  return false;
}

std::size_t Value::hash() const {
  std::size_t seed = 0;
  switch (form_) {
    case Form::Text: return std::hash<std::string>()(text());
    case Form::Items:
      for (const Value& item : items())
        seed = (std::rotl(seed, 23) + (item.boxed() ? item.hash() : item.word_) + 1) * 0x9e3779b97f4a7c15U;
      return seed;
    case Form::Entries:
      for (const auto& [key, value] : entries()) {
        boost::hash_combine(seed, key.hash());
        boost::hash_combine(seed, value.hash());
      }
      return seed;
    case Form::Whole:
    case Form::Symbol:
    case Form::Real: break;
  }
  return word_;
}

}  // namespace devsc
