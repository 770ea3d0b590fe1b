// A value at compile time and in the interpreter. Copies are cheap: they share their contents until one is changed.
#pragma once

#include <atomic>
#include <compare>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/types.h"
#include "compiler/support/sequence.h"

namespace devsc {

class Value {
 public:
  struct KeyOrder {
    bool operator()(const Value& a, const Value& b) const { return std::is_lt(compare(a, b)); }
  };
  using Items = Sequence<Value>;  // a list's elements, or a struct's fields
  using Entries = std::map<Value, Value, KeyOrder>;

  Value() = default;
  Value(const Value& other) : form_(other.form_), word_(other.word_) {
    if (boxed()) box()->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept : form_(std::exchange(other.form_, Form::Whole)), word_(other.word_) {}
  Value& operator=(Value other) noexcept {
    std::swap(form_, other.form_);
    std::swap(word_, other.word_);
    return *this;
  }
  ~Value() {
    if (boxed()) release();
  }

  // A bool, int, time or enum.
  static Value of_int(Int whole) { return {Form::Whole, static_cast<Word>(whole)}; }
  static Value of_bool(bool truth) { return of_int(truth ? 1 : 0); }
  static Value of_real(double real) { return {Form::Real, std::bit_cast<Word>(real)}; }
  static Value of_word(Type scalar, Word word) { return {scalar->kind == Kind::Real ? Form::Real : Form::Whole, word}; }
  static Value of_string(std::string text);
  static Value of_items(Items items);
  static Value of_entries(Entries entries);
  // A time or an int that a search does not know as one number. See symbols.h.
  static Value of_symbol(Word number) { return {Form::Symbol, number}; }

  bool is_symbol() const { return form_ == Form::Symbol; }
  Word symbol() const { return word_; }

  Int as_int() const { return static_cast<Int>(as_word()); }
  bool as_bool() const { return word_ != 0; }
  double as_real() const { return std::bit_cast<double>(word_); }
  Word as_word() const { return is_symbol() ? settled() : word_; }
  const std::string& text() const { return contents<std::string>(); }
  const Items& items() const { return contents<Items>(); }
  const Entries& entries() const { return contents<Entries>(); }

  // For any value: a string's length, else 0; and the elements, fields, keys and values directly inside it.
  std::size_t text_size() const { return form_ == Form::Text ? text().size() : 0; }
  template <class Visit>
  void for_each_part(const Visit& visit) const {
    if (form_ == Form::Items) {
      for (const Value& item : items()) visit(item);
    } else if (form_ == Form::Entries) {
      for (const auto& [key, value] : entries()) {
        visit(key);
        visit(value);
      }
    }
  }

  // For changing: first makes this value the only owner of its contents.
  Items& own_items();
  Entries& own_entries();
  bool shared() const { return boxed() && box()->owners.load(std::memory_order_acquire) > 1; }

  // The language's comparison of two values of one type; anything that holds a NaN may be unordered.
  static std::partial_ordering compare(const Value& a, const Value& b);
  bool holds_nan() const;

  // Identity bit for bit, which is what tables of values need: NaN is itself, and 0.0 is not -0.0.
  bool operator==(const Value& other) const;
  std::size_t hash() const;

 private:
  enum class Form : std::uint8_t { Whole, Real, Symbol, Text, Items, Entries };
  struct Box {
    std::atomic<std::size_t> owners = 1;
  };
  template <class Contents>
  struct BoxOf : Box {
    explicit BoxOf(Contents given) : contents(std::move(given)) {}
    Contents contents;
  };

  Value(Form form, Word word) : form_(form), word_(word) {}
  template <class Contents>
  static Value boxing(Form form, Contents contents);
  bool boxed() const { return form_ >= Form::Text; }
  [[gnu::cold]] Word settled() const;
  Box* box() const { return reinterpret_cast<Box*>(word_); }
  template <class Contents>
  Contents& contents() const {
    return static_cast<BoxOf<Contents>*>(box())->contents;
  }
  void release();

  Form form_ = Form::Whole;
  Word word_ = 0;
};

struct ValueHash {
  std::size_t operator()(const Value& value) const { return value.hash(); }
};

}  // namespace devsc
